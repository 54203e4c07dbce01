//! The member `shiftmeter` of a saved snapshot: what was collected, where and when.

use std::collections::{BTreeMap, BTreeSet};

use model::clock;
use model::text::Text;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 3;

/// Resources are named as `resource.group`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    /// RFC 3339.
    pub time: String,
    pub cluster: String,
    pub user: String,
    /// Set if it holds only this quota, and every project that the quota selects or lists.
    pub quota: Option<Text>,
    pub collected: BTreeMap<Text, Collected>,
    pub not_installed: BTreeSet<Text>,
    /// Why a resource is lacking, in some projects or all.
    pub failures: BTreeMap<Text, String>,
    /// For kinds that are only counted: by resource, then by project.
    pub counts: BTreeMap<Text, BTreeMap<Text, usize>>,
    /// By quota, the projects whose rows changed while the objects were being read.
    pub changing: BTreeMap<Text, BTreeSet<Text>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Collected {
    Everywhere,
    Projects(BTreeSet<Text>),
}

impl Collected {
    /// There are objects, and no list that they are all of.
    pub const NOWHERE: Self = Self::Projects(BTreeSet::new());

    pub fn covers(&self, project: &str) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Projects(projects) => projects.contains(project),
        }
    }

    pub(crate) fn widen(&mut self, more: Self) {
        match (&mut *self, more) {
            (Self::Projects(projects), Self::Projects(more)) => projects.extend(more),
            _ => *self = Self::Everywhere,
        }
    }
}

impl Header {
    pub fn has_all_projects(&self) -> bool {
        self.collected.get(model::resource::NAMESPACES.name) == Some(&Collected::Everywhere)
    }

    pub fn new(seconds: i64) -> Self {
        Self { format: FORMAT, time: clock::format(seconds).unwrap_or_default(), ..Self::default() }
    }
}
