//! The member `shiftmeter` of a saved snapshot: what was collected, where and when.

use std::collections::{BTreeMap, BTreeSet};

use model::clock;
use model::resource::{NAMESPACES, QUOTAS, Resource};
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
    /// The list that whoever saved the cluster, or one quota, could see only part of.
    pub fn seen_in_part(&self, is_of_quota: bool) -> Option<&'static str> {
        let is_partial = |resource: Resource| matches!(self.collected.get(resource.name), Some(Collected::Projects(_)));
        match is_of_quota {
            true => self.quota.is_none().then_some("projects"),
            false => is_partial(NAMESPACES).then_some("projects").or(is_partial(QUOTAS).then_some("quotas")),
        }
    }

    pub fn new(seconds: i64) -> Self {
        Self { format: FORMAT, time: clock::format(seconds).unwrap_or_default(), ..Self::default() }
    }
}
