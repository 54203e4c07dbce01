//! What must be read to count usage or to foresee an edit, and what came of reading it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ProjectInventory;
use crate::pod::Pod;
use crate::text::Text;

/// Objects that are read for each project, or for `PodsOnNode`, for each node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Need {
    Pods,
    Services,
    Claims,
    LimitRanges,
    PodsOnNode,
    /// Of a `resource.group`, whose objects are counted and never downloaded.
    Count(Text),
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pods | Self::PodsOnNode => "pods",
            Self::Services => "services",
            Self::Claims => "persistentvolumeclaims",
            Self::LimitRanges => "limitranges",
            Self::Count(kind) => kind,
        })
    }
}

/// Each need, and the projects or nodes that it is wanted for.
pub type Needs = BTreeMap<Need, BTreeSet<Text>>;

/// Why a need was not read, for some projects or all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The server has no such namespaced resource, so the quota controller does not count it either.
    NoSuchResource,
    Failed(String),
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub projects: FxHashMap<Text, ProjectInventory>,
    pub pods_by_node: FxHashMap<Text, Vec<Arc<Pod>>>,
    pub gaps: BTreeMap<Need, Gap>,
}

impl Inventory {
    pub fn project_mut(&mut self, project: &Text) -> &mut ProjectInventory {
        self.projects.entry(project.clone()).or_default()
    }
}
