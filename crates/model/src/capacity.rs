//! Pools of nodes: what they offer, what is taken, and whether their pods would outlive the loss of a node.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::admission::Readmission;

use crate::fit::{Load, Occupancy, Scene};
use crate::node::{Node, Readiness};
use crate::pod::Pod;
use crate::quota::NEAR_LIMIT;
use crate::tally::{CPU, MEMORY, PODS, Tally};
use crate::text::Text;
use crate::usage::Needs;

/// An item of metrics.k8s.io, for a node or a pod.
#[derive(Debug)]
pub struct Metrics {
    pub meta: crate::meta::Meta,
    pub usage: Tally,
}

/// What each node, or each project, uses now by metrics.k8s.io.
pub type UsageByName = FxHashMap<Text, Tally>;

#[derive(Clone, Debug, Default)]
pub struct Pool {
    pub name: Text,
    pub nodes: Vec<Arc<Node>>,
    pub allocatable: Tally,
    /// Absent until the pods are read.
    pub taken: Option<Taken>,
}

#[derive(Clone, Debug, Default)]
pub struct Taken {
    /// `pods` is among these.
    pub requested: Tally,
    /// On the nodes that are ready and uncordoned.
    pub free: Tally,
    /// The room on the node that has the most CPU free, and on the one that has the most memory free.
    pub largest: Option<[Room; 2]>,
    pub projects: usize,
}

#[derive(Clone, Debug)]
pub struct Room {
    pub node: Text,
    pub cpu: i64,
    pub memory: i64,
}

/// A node is in one pool. `worker` and `control-plane` only count where they tell something.
pub fn role_of(node: &Node) -> Text {
    let mut roles: Vec<&str> = node.roles().map(|role| role.name).collect();
    let has_master = roles.contains(&"master");
    let has_other = roles.iter().any(|role| *role != "worker");
    roles.retain(|role| !(*role == "worker" && has_other || *role == "control-plane" && has_master));
    roles.dedup();
    if roles.is_empty() { "(no role)".into() } else { roles.join(", ").into() }
}

/// By the value of a label, or with no key, by role.
pub fn pools(nodes: &[Arc<Node>], key: &str, occupancy: Option<&Occupancy>) -> Vec<Arc<Pool>> {
    let mut groups: BTreeMap<Text, Vec<Arc<Node>>> = BTreeMap::new();
    for node in nodes {
        let name = match node.meta.labels.get(key) {
            _ if key.is_empty() => role_of(node),
            Some(value) if value.is_empty() => "(empty)".into(),
            value => value.cloned().unwrap_or_else(|| "(not set)".into()),
        };
        groups.entry(name).or_default().push(node.clone());
    }
    groups.into_iter().map(|(name, nodes)| Arc::new(Pool::new(name, nodes, occupancy))).collect()
}

impl Pool {
    pub fn new(name: Text, nodes: Vec<Arc<Node>>, occupancy: Option<&Occupancy>) -> Self {
        let mut allocatable = Tally::default();
        nodes.iter().flat_map(|node| &node.state).for_each(|state| allocatable.add(&state.allocatable));
        Self { name, allocatable, taken: occupancy.map(|occupancy| Taken::new(&nodes, occupancy)), nodes }
    }

    /// None if a node that is ready does not report, since the sum would then be too low.
    pub fn usage(&self, all: &UsageByName) -> Option<Tally> {
        let mut sum = None;
        for node in &self.nodes {
            match all.get(&node.meta.name) {
                Some(usage) => sum.get_or_insert_with(Tally::default).add(usage),
                None if node.state.as_ref()?.readiness == Readiness::Ready => return None,
                None => {}
            }
        }
        sum
    }

    /// The fullest resource, with what is requested and offered, if that is nearly all.
    pub fn nearly_full(&self) -> Option<(&str, i64, i64)> {
        let requested = &self.taken.as_ref()?.requested;
        let share = |(_, taken, offered): &(&str, i64, i64)| *taken as f64 / *offered as f64;
        let all = self.allocatable.iter().map(|(name, offered)| (name, requested.get(name), offered));
        all.max_by(|a, b| share(a).total_cmp(&share(b))).filter(|fullest| share(fullest) >= NEAR_LIMIT)
    }

    /// What each project's pods hold here.
    pub fn projects(&self, occupancy: &Occupancy) -> BTreeMap<Text, Load> {
        let mut projects: BTreeMap<Text, Load> = BTreeMap::new();
        for pod in self.nodes.iter().flat_map(|node| &occupancy.on(&node.meta.name).pods) {
            projects.entry(pod.meta.namespace.clone()).or_default().add(pod);
        }
        projects
    }
}

impl Taken {
    fn new(nodes: &[Arc<Node>], occupancy: &Occupancy) -> Self {
        // Pods mostly share their namespace's text, and its address is quicker to hash.
        let (mut taken, mut projects, mut pods) = (Self::default(), FxHashMap::<usize, &Text>::default(), 0);
        for node in nodes {
            let load = occupancy.on(&node.meta.name);
            taken.requested.add(&load.requested);
            pods += load.taken(PODS);
            for namespace in &load.namespaces {
                projects.entry(Arc::as_ptr(namespace).addr()).or_insert(namespace);
            }
            let Some(state) = node.state.as_ref().filter(|_| node.is_schedulable()) else { continue };
            let mut free = state.allocatable.clone();
            let others = free.others.iter_mut().map(|(name, amount)| (&**name, amount));
            for (name, amount) in [(CPU, &mut free.cpu), (MEMORY, &mut free.memory)].into_iter().chain(others) {
                *amount = amount.saturating_sub(load.taken(name)).max(0);
            }
            taken.free.add(&free);
            if free.get(PODS) > 0 {
                taken.offer(Room { node: node.meta.name.clone(), cpu: free.cpu, memory: free.memory });
            }
        }
        taken.requested.others.set(&PODS.into(), Some(pods));
        Self { projects: projects.into_values().collect::<FxHashSet<_>>().len(), ..taken }
    }

    fn offer(&mut self, room: Room) {
        let [by_cpu, by_memory] = self.largest.get_or_insert_with(|| [room.clone(), room.clone()]);
        if (room.cpu, room.memory) > (by_cpu.cpu, by_cpu.memory) {
            *by_cpu = room.clone();
        }
        if (room.memory, room.cpu) > (by_memory.memory, by_memory.cpu) {
            *by_memory = room;
        }
    }
}

/// What would become of a node's pods if it failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loss {
    pub movable: usize,
    /// Those for which no placement was found.
    pub unplaced: Vec<Arc<Pod>>,
    /// Those that fit nowhere even now, so that the loss is not to blame.
    pub already_stuck: usize,
    /// Those that were placed, but use something that the rule does not judge.
    pub in_doubt: usize,
    /// Those with no controller, which nothing would make again.
    pub unowned: usize,
    /// Those whose replacements a quota would refuse.
    pub over_quota: usize,
}

impl Loss {
    /// What `of` must have in the world's inventory.
    pub fn needs(occupancy: &Occupancy) -> Needs {
        // A workload's pods follow each other, and need the same.
        let is_alike = |a: &Arc<Pod>, b: &Arc<Pod>| {
            a.meta.namespace == b.meta.namespace
                && a.controller == b.controller
                && a.claims.is_empty() == b.claims.is_empty()
        };
        let pods = occupancy.pods.chunk_by(is_alike).filter_map(|alike| alike.iter().find(|pod| pod.is_movable()));
        Readmission::needs(pods)
    }

    pub fn of(scene: &mut Scene<'_>, readmission: &mut Readmission<'_>, at: usize) -> Self {
        let world = scene.world;
        let pods = scene.node(at).into_iter().flat_map(|node| &world.occupancy.on(&node.meta.name).pods);
        let (mut loss, mut pairs) = (Self::default(), Vec::new());
        for pod in pods.filter(|pod| pod.is_movable()) {
            loss.movable += 1;
            loss.unowned += usize::from(pod.controller.is_none());
            match world.replacement(pod).ok().filter(|new| scene.place_instead(pod, new).is_some()) {
                Some(new) => pairs.push((pod.clone(), new)),
                None => loss.already_stuck += 1,
            }
        }
        let is_refused = |(old, new): &&(Arc<Pod>, Arc<Pod>)| {
            old.controller.is_some() && readmission.replace(world, old, new).is_err()
        };
        loss.over_quota = pairs.iter().filter(is_refused).count();
        readmission.reset();
        scene.lose(at);
        for (pod, node) in scene.place_together(pairs) {
            loss.in_doubt += usize::from(node.is_some() && world.is_in_doubt(&pod));
            loss.unplaced.extend(node.is_none().then_some(pod));
        }
        scene.reset();
        loss
    }
}
