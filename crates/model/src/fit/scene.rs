//! A world in which pods can be taken off their nodes and put on others, to see what would fit.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Load, World};
use crate::meta::{in_namespace, position};
use crate::node::Node;
use crate::order;
use crate::pod::{NodeSelection, Pod, Toleration};
use crate::text::Text;

/// For each node, once it has been asked: whether its labels, taints and cordon let a kind of pod in.
pub(super) type Admissions = Rc<[Cell<Option<bool>>]>;
type NodeRules = (Arc<NodeSelection>, Arc<Vec<Toleration>>);

/// Nodes are known by their positions in the world's list.
pub struct Scene<'a> {
    pub world: &'a World,
    loads: Vec<Cow<'a, Load>>,
    touched: Vec<usize>,
    lifted: FxHashSet<*const Pod>,
    /// By namespace.
    placed: BTreeMap<Text, Vec<(Arc<Pod>, usize)>>,
    placed_repelling_widely: Vec<(Arc<Pod>, usize)>,
    /// A node that has failed.
    pub(super) lost: Option<usize>,
    admissions: RefCell<FxHashMap<NodeRules, Admissions>>,
}

/// A pod, and the node that was found for what replaces it.
pub type Placing = (Arc<Pod>, Option<Arc<Node>>);

impl<'a> Scene<'a> {
    pub fn new(world: &'a World) -> Self {
        let loads = world.nodes.iter().map(|node| Cow::Borrowed(world.occupancy.on(&node.meta.name))).collect();
        Self {
            world,
            loads,
            touched: Vec::new(),
            lifted: FxHashSet::default(),
            placed: BTreeMap::new(),
            placed_repelling_widely: Vec::new(),
            lost: None,
            admissions: RefCell::default(),
        }
    }

    pub fn check<'s>(&'s self, pod: &'s Pod) -> Check<'s> {
        Check::new(self, pod)
    }

    pub fn position(&self, node: &str) -> Option<usize> {
        position(&self.world.nodes, ("", node)).ok()
    }

    pub fn node(&self, at: usize) -> Option<&'a Arc<Node>> {
        self.world.nodes.get(at)
    }

    pub fn load(&self, at: usize) -> Option<&Load> {
        self.loads.get(at).map(|load| &**load)
    }

    fn change_load(&mut self, at: usize, change: impl FnOnce(&mut Load)) {
        self.touched.push(at);
        self.loads.get_mut(at).map(Cow::to_mut).into_iter().next().map(change);
    }

    /// Takes the world's pod of this name off its node. The caller's copy may come from another list.
    pub fn lift(&mut self, pod: &Pod) {
        let pods = &self.world.occupancy.pods;
        let Some(pod) = position(pods, pod.meta.key()).ok().and_then(|at| pods.get(at)) else { return };
        if let Some(at) = self.position(&pod.node).filter(|_| self.lifted.insert(Arc::as_ptr(pod))) {
            self.change_load(at, |load| load.remove(pod));
        }
    }

    /// Takes a node away, with all its pods.
    pub fn lose(&mut self, at: usize) {
        let pods = self.node(at).map(|node| &self.world.occupancy.on(&node.meta.name).pods);
        self.lifted.extend(pods.into_iter().flatten().map(Arc::as_ptr));
        self.lost = Some(at);
    }

    pub fn place(&mut self, pod: &Arc<Pod>, at: usize) {
        self.change_load(at, |load| load.add(pod));
        self.placed.entry(pod.meta.namespace.clone()).or_default().push((pod.clone(), at));
        if pod.peers.iter().flat_map(|peers| &peers.anti_affinity).any(|term| !term.stays_in_own_namespace()) {
            self.placed_repelling_widely.push((pod.clone(), at));
        }
    }

    /// Puts everything back as it is in the world.
    pub fn reset(&mut self) {
        for at in self.touched.drain(..) {
            if let Some((load, node)) = self.loads.get_mut(at).zip(self.world.nodes.get(at)) {
                *load = Cow::Borrowed(self.world.occupancy.on(&node.meta.name));
            }
        }
        self.lifted.clear();
        self.placed.clear();
        self.placed_repelling_widely.clear();
        self.lost = None;
    }

    /// Where `new` could go if `old` went, and nothing else moved. Its own node is tried first.
    pub fn place_instead(&mut self, old: &Pod, new: &Pod) -> Option<usize> {
        self.lift(old);
        let check = self.check(new);
        let found = self.position(&old.node).filter(|&own| check.fits(own)).or_else(|| check.first_fit());
        self.reset();
        found
    }

    /// Lifts the first pod of each pair, and places the second: largest first, each on the first node that it fits.
    /// A pod that finds no node here may still fit in some other arrangement.
    pub fn place_together(&mut self, mut pairs: Vec<(Arc<Pod>, Arc<Pod>)>) -> Vec<Placing> {
        pairs.iter().for_each(|(old, _)| self.lift(old));
        // A core weighs as much as 4 GiB, as on a usual node. Devices are scarcer than either.
        order::sort_by_key(&mut pairs, |(_, new)| {
            let requests = &new.size.requests;
            let devices = requests.iter().filter(|(name, _)| name.contains('/')).map(|(_, amount)| amount).max();
            Reverse((devices, requests.cpu.max(requests.memory >> 22)))
        });
        let mut found: Vec<Option<usize>> = vec![None; pairs.len()];
        // Room only shrinks here, so a pod need not try the nodes that were too full for one just like it.
        let mut starts: FxHashMap<_, usize> = FxHashMap::default();
        // Affinity and spread can let a pod in once others are placed, so those pods get further turns.
        for turn in 0.. {
            let mut has_placed = false;
            let waiting = pairs
                .iter()
                .zip(&mut found)
                .filter(|((_, new), at)| at.is_none() && (turn == 0 || new.peers.is_some()));
            for ((_, new), at) in waiting {
                let check = self.check(new);
                let mut own_start = 0;
                let start = check.likeness().map_or(&mut own_start, |likeness| starts.entry(likeness).or_default());
                *at = check.first_fit_from(*start);
                *start = at.unwrap_or(usize::MAX);
                at.iter().for_each(|&at| self.place(new, at));
                has_placed |= at.is_some();
            }
            if !has_placed {
                break;
            }
        }
        pairs.into_iter().zip(found).map(|((old, _), at)| (old, at.and_then(|at| self.node(at)).cloned())).collect()
    }

    pub(super) fn admissions(&self, pod: &Pod) -> Admissions {
        let unasked = || vec![Cell::new(None); self.loads.len()].into();
        self.admissions
            .borrow_mut()
            .entry((pod.selection.clone(), pod.tolerations.clone()))
            .or_insert_with(unasked)
            .clone()
    }

    /// The pods that `is_meant` picks, each with its node: of one namespace, or with none, of all.
    pub(super) fn find<'s>(
        &'s self,
        namespace: Option<&str>,
        is_meant: impl Fn(&Pod) -> bool,
    ) -> Vec<(&'s Arc<Pod>, &'a Node)> {
        let all = &self.world.occupancy.pods;
        let (present, placed): (_, Vec<_>) = match namespace {
            Some(namespace) => (in_namespace(all, namespace), self.placed.get(namespace).into_iter().collect()),
            None => (all.as_slice(), self.placed.values().collect()),
        };
        self.locate(present.iter(), placed.into_iter().flatten(), is_meant)
    }

    /// The pods whose anti-affinity may reach into the namespace, each with its node.
    pub(super) fn repelling<'s>(&'s self, namespace: &str) -> Vec<(&'s Arc<Pod>, &'a Node)> {
        let occupancy = &self.world.occupancy;
        let present = in_namespace(&occupancy.repelling, namespace).iter().chain(&occupancy.repelling_widely);
        let placed = self.placed.get(namespace).into_iter().flatten().chain(&self.placed_repelling_widely);
        self.locate(present, placed, |pod| pod.peers.is_some())
    }

    fn locate<'s>(
        &'s self,
        present: impl Iterator<Item = &'s Arc<Pod>>,
        placed: impl Iterator<Item = &'s (Arc<Pod>, usize)>,
        is_meant: impl Fn(&Pod) -> bool,
    ) -> Vec<(&'s Arc<Pod>, &'a Node)> {
        let present =
            present.filter(|pod| is_meant(pod) && !pod.is_finished() && !self.lifted.contains(&Arc::as_ptr(pod)));
        let present = present.filter_map(|pod| Some((pod, self.position(&pod.node)?)));
        let placed = placed.filter(|(pod, _)| is_meant(pod)).map(|(pod, at)| (pod, *at));
        present.chain(placed).filter_map(|(pod, at)| Some((pod, &**self.node(at)?))).collect()
    }
}
