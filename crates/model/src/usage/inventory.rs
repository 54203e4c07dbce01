//! What must be read to count usage or to preview an edit, and what came of reading it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ProjectInventory;
use crate::gap::Gap;
use crate::limit_range::LimitRange;
use crate::meta::{DynObject, FromDyn, downcast_all, in_namespace, named};
use crate::pod::Pod;
use crate::quota::LocalQuota;
use crate::resource::{CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS, PODS, RESOURCES, Resource, SERVICES};
use crate::text::Text;

/// Past this many projects or nodes, one list of the whole cluster is lighter than a list for each.
pub const SEPARATE_LISTS_LIMIT: usize = 24;

/// Objects that are read for each project, or for `PodsOnNode`, for each node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Need {
    Pods,
    Services,
    Claims,
    LimitRanges,
    LocalQuotas,
    PodsOnNode,
    /// The objects of any other resource. One that is cluster-scoped is wanted for the project with no name.
    Listed(Resource),
    /// How many there are of a `resource.group`.
    Count(Text),
}

impl Need {
    /// The list that answers it. None for a kind that is only counted, and never downloaded.
    pub fn resource(&self) -> Option<Resource> {
        Some(match self {
            Self::Pods | Self::PodsOnNode => PODS,
            Self::Services => SERVICES,
            Self::Claims => CLAIMS,
            Self::LimitRanges => LIMIT_RANGES,
            Self::LocalQuotas => LOCAL_QUOTAS,
            Self::Listed(resource) => *resource,
            Self::Count(name) => {
                *RESOURCES.iter().find(|each| each.is_namespaced && !each.is_auxiliary() && each.name == &**name)?
            }
        })
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Count(name) = self { name } else { self.resource().map_or("", |each| each.name) })
    }
}

/// Each need, and the projects or nodes that it is wanted for.
pub type Needs = BTreeMap<Need, BTreeSet<Text>>;

#[derive(Clone, Default)]
pub struct Inventory {
    pub projects: FxHashMap<Text, ProjectInventory>,
    pub pods_by_node: FxHashMap<Text, Vec<Arc<Pod>>>,
    /// By project. Each list is sorted by name.
    pub listed: BTreeMap<&'static str, FxHashMap<Text, Vec<DynObject>>>,
    /// Why a need is not met, for some of its projects or all.
    pub gaps: BTreeMap<Need, Gap>,
    /// When the oldest part that is not watched was read, in seconds since the epoch.
    pub oldest: Option<i64>,
}

impl Inventory {
    pub fn project_mut(&mut self, project: &Text) -> &mut ProjectInventory {
        self.projects.entry(project.clone()).or_default()
    }

    /// Takes the objects that meet a need for one project or node.
    pub fn insert(&mut self, need: &Need, name: &Text, objects: &[DynObject]) {
        match need {
            Need::Pods => self.project_mut(name).pods = Some(downcast_all(objects)),
            Need::Services => self.project_mut(name).services = Some(downcast_all(objects)),
            Need::Claims => self.project_mut(name).claims = Some(downcast_all(objects)),
            Need::LimitRanges => self.project_mut(name).limit_ranges = Some(downcast_all(objects)),
            Need::LocalQuotas => self.project_mut(name).local_quotas = Some(downcast_all(objects)),
            Need::PodsOnNode => _ = self.pods_by_node.insert(name.clone(), downcast_all(objects)),
            Need::Listed(resource) => {
                _ = self.listed.entry(resource.name).or_default().insert(name.clone(), objects.to_vec())
            }
            Need::Count(kind) => _ = self.project_mut(name).counts.insert(kind.clone(), objects.len()),
        }
    }

    /// So that what cannot be read again does not pass for current. Only what quotas count is dropped.
    pub fn forget(&mut self, needs: &Needs) {
        for (need, name) in needs.iter().flat_map(|(need, names)| names.iter().map(move |name| (need, name))) {
            let held = self.project_mut(name);
            match need {
                Need::Pods => held.pods = None,
                Need::Services => held.services = None,
                Need::Claims => held.claims = None,
                Need::Count(kind) => _ = held.counts.remove(kind),
                _ => {}
            }
        }
    }

    /// Takes what meets a need for each of these projects or nodes, out of a sorted list of the whole cluster.
    pub fn insert_all(&mut self, need: &Need, names: &BTreeSet<Text>, objects: &[DynObject]) {
        if *need != Need::PodsOnNode {
            return names.iter().for_each(|name| self.insert(need, name, in_namespace(objects, name)));
        }
        self.pods_by_node.extend(names.iter().map(|node| (node.clone(), Vec::new())));
        for pod in downcast_all::<Pod>(objects) {
            self.pods_by_node.get_mut(&pod.node).into_iter().for_each(|pods| pods.push(pod.clone()));
        }
    }

    /// What met a `Need::Listed`. None if it is not met.
    pub fn list(&self, resource: Resource, project: &str) -> Option<&[DynObject]> {
        self.listed.get(resource.name)?.get(project).map(Vec::as_slice)
    }

    /// None if its list was not read, and `Some(None)` if there is no such object.
    pub fn find<T: FromDyn>(&self, resource: Resource, project: &str, name: &str) -> Option<Option<Arc<T>>> {
        Some(named(self.list(resource, project)?, name).cloned().and_then(T::from_dyn))
    }

    /// Of several gaps in one need, the gravest is kept.
    pub fn add_gap(&mut self, need: &Need, gap: Gap) {
        if self.gaps.get(need).is_none_or(|known| *known < gap) {
            self.gaps.insert(need.clone(), gap);
        }
    }

    /// The gravest of its gaps.
    pub fn gap(&self) -> Option<Gap> {
        self.gaps.values().max().cloned()
    }

    pub fn limit_ranges(&self, project: &str) -> Option<&[Arc<LimitRange>]> {
        self.projects.get(project)?.limit_ranges.as_deref()
    }

    pub fn local_quotas(&self, project: &str) -> Option<&[Arc<LocalQuota>]> {
        self.projects.get(project)?.local_quotas.as_deref()
    }

    pub fn is_loading(&self) -> bool {
        self.gaps.values().any(|gap| *gap == Gap::Loading)
    }
}
