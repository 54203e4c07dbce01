//! What runs on each node.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::order;
use crate::pod::Pod;
use crate::tally::{self, Tally};
use crate::text::Text;
use crate::usage::Inventory;

/// The pods that hold room on a node, which a terminating pod still does and a finished one does not.
#[derive(Clone, Debug, Default)]
pub struct Load {
    pub requested: Tally,
    pub pods: Vec<Arc<Pod>>,
}

impl Load {
    pub fn add(&mut self, pod: &Arc<Pod>) {
        self.requested.add(&pod.size.requests);
        self.pods.push(pod.clone());
    }

    pub(super) fn remove(&mut self, pod: &Arc<Pod>) {
        if let Some(at) = self.pods.iter().position(|each| Arc::ptr_eq(each, pod)) {
            self.pods.swap_remove(at);
            self.requested.merge(&pod.size.requests, i64::saturating_sub);
        }
    }

    /// Of a resource that a node offers, of which `pods` is one.
    pub fn taken(&self, resource: &str) -> i64 {
        if resource == tally::PODS { self.pods.len() as i64 } else { self.requested.get(resource) }
    }
}

#[derive(Debug, Default)]
pub struct Occupancy {
    /// Sorted by namespace and name. Finished pods are among them.
    pub pods: Vec<Arc<Pod>>,
    pub unscheduled: Vec<Arc<Pod>>,
    /// False if only some of the cluster's pods were read. Then a node may be fuller than it seems.
    pub is_whole: bool,
    by_node: FxHashMap<Text, Load>,
    idle: Load,
    /// Those whose anti-affinity keeps out pods of other namespaces.
    pub(super) repelling_widely: Vec<Arc<Pod>>,
    /// The others that have an anti-affinity, sorted.
    pub(super) repelling: Vec<Arc<Pod>>,
}

impl Occupancy {
    pub fn new(pods: Vec<Arc<Pod>>, is_whole: bool) -> Self {
        let mut occupancy = Self { is_whole, ..Self::default() };
        for pod in pods.iter().filter(|pod| !pod.is_finished()) {
            if pod.node.is_empty() {
                occupancy.unscheduled.extend(pod.is_unscheduled().then(|| pod.clone()));
                continue;
            }
            occupancy.by_node.entry(pod.node.clone()).or_default().add(pod);
            match pod.peers.as_ref().map(|peers| peers.anti_affinity.as_slice()) {
                None | Some([]) => {}
                Some(terms) if terms.iter().all(|term| term.stays_in_own_namespace()) => {
                    occupancy.repelling.push(pod.clone())
                }
                Some(_) => occupancy.repelling_widely.push(pod.clone()),
            }
        }
        Self { pods, ..occupancy }
    }

    /// Of the few nodes or projects whose pods an inventory holds. None if it holds none's.
    pub fn of_some(inventory: &Inventory) -> Option<Self> {
        let of_projects = inventory.projects.values().filter_map(|project| project.pods.as_ref());
        let lists: Vec<&Vec<Arc<Pod>>> = inventory.pods_by_node.values().chain(of_projects).collect();
        let mut pods: Vec<Arc<Pod>> = lists.iter().copied().flatten().cloned().collect();
        order::sort_by(&mut pods, |a, b| a.meta.key().cmp(&b.meta.key()));
        pods.dedup_by(|a, b| a.meta.key() == b.meta.key());
        (!lists.is_empty()).then(|| Self::new(pods, false))
    }

    pub fn on(&self, node: &str) -> &Load {
        self.by_node.get(node).unwrap_or(&self.idle)
    }
}
