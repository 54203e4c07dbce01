//! What runs on each node.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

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
    /// Each pod's, in the same order. They lie together in memory, and the pods do not.
    pub(crate) namespaces: Vec<Text>,
}

impl Load {
    pub fn add(&mut self, pod: &Arc<Pod>) {
        self.requested.add(&pod.size.requests);
        self.pods.push(pod.clone());
        self.namespaces.push(pod.meta.namespace.clone());
    }

    pub(super) fn remove(&mut self, pod: &Arc<Pod>) {
        if let Some(at) = self.pods.iter().position(|each| Arc::ptr_eq(each, pod)) {
            self.pods.swap_remove(at);
            self.namespaces.swap_remove(at);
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
    by_node: FxHashMap<Text, Arc<Load>>,
    idle: Load,
    /// Those whose anti-affinity keeps out pods of other namespaces.
    pub(super) repelling_widely: Vec<Arc<Pod>>,
    /// The others that have an anti-affinity, sorted.
    pub(super) repelling: Vec<Arc<Pod>>,
}

fn sort(pods: &mut Vec<Arc<Pod>>) {
    order::sort_by(pods, |a, b| a.meta.key().cmp(&b.meta.key()));
}

/// Of two sorted lists: the pods that only the first has, and those that only the second has.
fn differences<'a>(old: &'a [Arc<Pod>], new: &'a [Arc<Pod>]) -> (Vec<&'a Arc<Pod>>, Vec<&'a Arc<Pod>>) {
    let (mut old, mut gone, mut come) = (old.iter().peekable(), Vec::new(), Vec::new());
    for pod in new {
        while let Some(earlier) = old.next_if(|each| !Arc::ptr_eq(each, pod) && each.meta.key() <= pod.meta.key()) {
            gone.push(earlier);
        }
        if old.next_if(|each| Arc::ptr_eq(each, pod)).is_none() {
            come.push(pod);
        }
    }
    gone.extend(old);
    (gone, come)
}

impl Occupancy {
    pub fn new(pods: Vec<Arc<Pod>>, is_whole: bool) -> Self {
        let mut occupancy = Self { is_whole, ..Self::default() };
        pods.iter().for_each(|pod| occupancy.add(pod));
        Self { pods, ..occupancy }
    }

    /// The same as `new` gives. Only the pods that differ from these are looked at, which on a big cluster is a few.
    pub fn updated(&self, pods: Vec<Arc<Pod>>) -> Self {
        let (gone, come) = differences(&self.pods, &pods);
        if gone.len() + come.len() > pods.len() / 4 {
            return Self::new(pods, self.is_whole);
        }
        let is_gone: FxHashSet<*const Pod> = gone.iter().copied().map(Arc::as_ptr).collect();
        let kept =
            |pods: &[Arc<Pod>]| pods.iter().filter(|pod| !is_gone.contains(&Arc::as_ptr(pod))).cloned().collect();
        let mut next = Self {
            unscheduled: kept(&self.unscheduled),
            is_whole: self.is_whole,
            by_node: self.by_node.clone(),
            repelling_widely: kept(&self.repelling_widely),
            repelling: kept(&self.repelling),
            ..Self::default()
        };
        come.iter().for_each(|pod| next.add(pod));
        for node in gone.iter().chain(&come).map(|pod| &pod.node).collect::<FxHashSet<_>>() {
            if let Some(load) = next.by_node.get_mut(node) {
                let (mut staying, mut fresh) = (kept(&load.pods), Load::default());
                sort(&mut staying);
                staying.iter().for_each(|pod| fresh.add(pod));
                *load = Arc::new(fresh);
            }
        }
        [&mut next.unscheduled, &mut next.repelling, &mut next.repelling_widely].into_iter().for_each(sort);
        Self { pods, ..next }
    }

    fn add(&mut self, pod: &Arc<Pod>) {
        if pod.is_finished() || pod.node.is_empty() {
            return self.unscheduled.extend(pod.is_unscheduled().then(|| pod.clone()));
        }
        Arc::make_mut(self.by_node.entry(pod.node.clone()).or_default()).add(pod);
        match pod.peers.as_ref().map(|peers| peers.anti_affinity.as_slice()) {
            None | Some([]) => {}
            Some(terms) if terms.iter().all(|term| term.stays_in_own_namespace()) => self.repelling.push(pod.clone()),
            Some(_) => self.repelling_widely.push(pod.clone()),
        }
    }

    /// Of the few nodes or projects whose pods an inventory holds. None if it holds none's.
    pub fn of_some(inventory: &Inventory) -> Option<Self> {
        let of_projects = inventory.projects.values().filter_map(|project| project.pods.as_ref());
        let lists: Vec<&Vec<Arc<Pod>>> = inventory.pods_by_node.values().chain(of_projects).collect();
        let mut pods: Vec<Arc<Pod>> = lists.iter().copied().flatten().cloned().collect();
        sort(&mut pods);
        pods.dedup_by(|a, b| a.meta.key() == b.meta.key());
        (!lists.is_empty()).then(|| Self::new(pods, false))
    }

    pub fn on(&self, node: &str) -> &Load {
        self.by_node.get(node).map_or(&self.idle, |load| load)
    }
}
