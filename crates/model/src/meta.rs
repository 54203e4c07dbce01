//! What every object has: a name, an identity, labels and annotations.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::order;
use crate::text::Text;

/// A small map, kept as a vector sorted by key. An absent map is an empty one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortedMap<V>(Vec<(Text, V)>);

/// Labels or annotations.
pub type Pairs = SortedMap<Text>;

impl<V> Default for SortedMap<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> SortedMap<V> {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(present, _)| (**present).cmp(key))
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        // Comparing lengths first makes a scan quicker than a search at the usual sizes.
        if self.0.len() <= 24 {
            return self.0.iter().find(|(present, _)| **present == *key).map(|(_, value)| value);
        }
        self.0.get(self.position(key).ok()?).map(|(_, value)| value)
    }

    /// Sets the key, or removes it when given no value.
    pub fn set(&mut self, key: &Text, value: Option<V>) {
        let at = match self.position(key) {
            Ok(at) => {
                self.0.remove(at);
                at
            }
            Err(at) => at,
        };
        if let Some(value) = value {
            self.0.insert(at, (key.clone(), value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &V)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The last value of a repeated key wins.
impl<K: Into<Text>, V> FromIterator<(K, V)> for SortedMap<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries: Vec<(Text, V)> = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            order::sort_by(&mut entries, |a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        entries.shrink_to_fit();
        Self(entries)
    }
}

/// Which of an object's two maps a key is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Label,
    Annotation,
}

impl Space {
    pub const BOTH: [Self; 2] = [Self::Label, Self::Annotation];

    pub fn with_article(self) -> &'static str {
        if self == Self::Label { "a label" } else { "an annotation" }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Annotation => "annotation",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meta {
    pub name: Text,
    /// Empty for a cluster-scoped object.
    pub namespace: Text,
    pub uid: Text,
    pub resource_version: Text,
    /// Seconds since the epoch.
    pub created: Option<i64>,
    /// The deletionTimestamp, in seconds since the epoch.
    pub deleted: Option<i64>,
    pub labels: Pairs,
    pub annotations: Pairs,
}

impl Meta {
    pub fn pairs(&self, space: Space) -> &Pairs {
        match space {
            Space::Label => &self.labels,
            Space::Annotation => &self.annotations,
        }
    }

    /// Resource versions of one kind are decimal numbers of any length.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.resource_version, &other.resource_version);
        (mine.len(), mine) < (theirs.len(), theirs)
    }
}

pub trait HasMeta {
    fn meta(&self) -> &Meta;
}

/// In a list that is sorted by name: where the object is, or where it would go.
pub fn position<T: HasMeta>(objects: &[Arc<T>], name: &str) -> Result<usize, usize> {
    objects.binary_search_by(|object| (*object.meta().name).cmp(name))
}

pub fn names_of<T: HasMeta>(objects: &[Arc<T>]) -> Vec<Text> {
    objects.iter().map(|object| object.meta().name.clone()).collect()
}

pub fn named<'a, T: HasMeta>(objects: &'a [Arc<T>], name: &str) -> Option<&'a Arc<T>> {
    objects.get(position(objects, name).ok()?)
}

macro_rules! has_meta {
    ($($object:ty),*) => {$(
        impl HasMeta for $object {
            fn meta(&self) -> &Meta {
                &self.meta
            }
        }
    )*};
}

has_meta!(
    crate::node::Node,
    crate::placement::Scheduler,
    crate::pod::Pod,
    crate::usage::LimitRange,
    crate::project::Project,
    crate::quota::LocalQuota,
    crate::quota::Quota,
    crate::usage::Claim,
    crate::usage::Service
);

impl HasMeta for Meta {
    fn meta(&self) -> &Meta {
        self
    }
}
