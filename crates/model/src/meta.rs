//! What every object has: a name, an identity, labels and annotations.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::order;
use crate::text::Text;

/// A small map, kept as a vector sorted by key. An absent map is an empty one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
        match (self.position(key), value) {
            (Ok(at), Some(value)) => _ = self.0.get_mut(at).map(|entry| entry.1 = value),
            (Ok(at), None) => _ = self.0.remove(at),
            (Err(at), Some(value)) => self.0.insert(at, (key.clone(), value)),
            (Err(_), None) => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &V)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut V)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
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
    /// Its `managedFields`, for the tools that put an object back. Kept only of cluster-scoped objects.
    pub managers: Option<Arc<Vec<crate::owner::Manager>>>,
    /// Only the name is known, as of a project whose pods are in a snapshot and whose own file is not.
    pub is_placeholder: bool,
}

impl Meta {
    /// What lists are sorted by, and what tells the objects of one kind apart.
    pub fn key(&self) -> (&str, &str) {
        (&self.namespace, &self.name)
    }

    pub fn pairs(&self, space: Space) -> &Pairs {
        match space {
            Space::Label => &self.labels,
            Space::Annotation => &self.annotations,
        }
    }

    /// Whether the object has never been stored, as one in Git or one that a change is yet to make.
    pub fn is_manifest(&self) -> bool {
        self.uid.is_empty() && self.resource_version.is_empty()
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

/// An object of any kind.
pub trait AnyObject: HasMeta + Any + Send + Sync {}

impl<T: HasMeta + Any + Send + Sync> AnyObject for T {}

pub type DynObject = Arc<dyn AnyObject>;

/// What a list can hold: objects of one type, or of any.
pub trait FromDyn: HasMeta + Send + Sync + 'static {
    fn from_dyn(object: DynObject) -> Option<Arc<Self>>;
}

impl<T: AnyObject> FromDyn for T {
    fn from_dyn(object: DynObject) -> Option<Arc<Self>> {
        (object as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

impl FromDyn for dyn AnyObject {
    fn from_dyn(object: DynObject) -> Option<Arc<Self>> {
        Some(object)
    }
}

pub fn downcast_all<T: FromDyn>(objects: &[DynObject]) -> Vec<Arc<T>> {
    objects.iter().cloned().filter_map(T::from_dyn).collect()
}

/// Objects never change in place, so two lists hold the same versions if they hold the same allocations.
pub fn are_same<T: ?Sized>(a: &[Arc<T>], b: &[Arc<T>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b))
}

/// In a sorted list: where the object with this namespace and name is, or where it would go.
pub fn position<T: HasMeta + ?Sized>(objects: &[Arc<T>], key: (&str, &str)) -> Result<usize, usize> {
    objects.binary_search_by(|object| object.meta().key().cmp(&key))
}

/// The part of a sorted list that lies in one namespace.
pub fn in_namespace<'a, T: HasMeta + ?Sized>(objects: &'a [Arc<T>], namespace: &str) -> &'a [Arc<T>] {
    let rest = objects.split_at(objects.partition_point(|each| *each.meta().namespace < *namespace)).1;
    rest.split_at(rest.iter().take_while(|each| *each.meta().namespace == *namespace).count()).0
}

pub fn names_of<T: HasMeta + ?Sized>(objects: &[Arc<T>]) -> Vec<Text> {
    objects.iter().map(|object| object.meta().name.clone()).collect()
}

/// In a sorted list of a cluster-scoped kind, or of one namespace.
pub fn named<'a, T: HasMeta + ?Sized>(objects: &'a [Arc<T>], name: &str) -> Option<&'a Arc<T>> {
    objects.get(objects.binary_search_by(|object| (*object.meta().name).cmp(name)).ok()?)
}

/// Whether the list has the object, with its labels and annotations.
pub fn is_known<T: HasMeta>(objects: &[Arc<T>], name: &str) -> bool {
    named(objects, name).is_some_and(|object| !object.meta().is_placeholder)
}

impl HasMeta for Meta {
    fn meta(&self) -> &Meta {
        self
    }
}
