//! Emptying nodes as `oc adm drain` does: which pods go, what stands in the way, and where they can go.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::admission::Readmission;
use crate::change::{Change, Edit, Field, ObjectChange, Plan, Verb};
use crate::fit::{Occupancy, Scene, World};
use crate::meta::{Meta, downcast_all, position};
use crate::node::{Node, Taint};
use crate::object::{Kind, Object, Target};
use crate::pod::Pod;
use crate::quota::Quota;
use crate::resource::BUDGETS;
use crate::selector::Selector;
use crate::text::Text;
use crate::usage::{Inventory, Need, Needs};

/// A PodDisruptionBudget.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    pub meta: Meta,
    /// With none, it covers no pod.
    pub selector: Option<Selector>,
    pub always_lets_unready_go: bool,
    pub allowed: usize,
    pub healthy: usize,
    pub desired: usize,
    pub expected: usize,
}

impl Budget {
    /// Whether it allows no eviction even with all its pods healthy, so that waiting cannot help.
    pub fn never_allows(&self) -> bool {
        self.allowed == 0 && self.healthy >= self.expected
    }

    fn is_spent_by(&self, pod: &Pod) -> bool {
        pod.is_ready || !(self.always_lets_unready_go || self.desired > 0 && self.healthy >= self.desired)
    }
}

/// Pods that stop a drain unless a choice allows for them. Each is a flag of `oc adm drain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    IgnoreDaemonSets,
    Force,
    DeleteEmptyDirData,
}

impl Choice {
    pub const ALL: [Self; 3] = [Self::IgnoreDaemonSets, Self::Force, Self::DeleteEmptyDirData];

    pub fn flag(self) -> &'static str {
        match self {
            Self::IgnoreDaemonSets => "--ignore-daemonsets",
            Self::Force => "--force",
            Self::DeleteEmptyDirData => "--delete-emptydir-data",
        }
    }

    fn concerns(self, pod: &Pod) -> bool {
        !pod.is_finished()
            && match self {
                Self::IgnoreDaemonSets => pod.is_daemon(),
                Self::Force => pod.is_movable() && pod.controller.is_none(),
                Self::DeleteEmptyDirData => pod.is_movable() && pod.has_empty_dir,
            }
    }
}

/// The budgets that a drain would run into.
#[derive(Default)]
pub struct Holdups {
    /// Each with the pods that would spend it, which are more than it allows now.
    pub budgets: Vec<(Arc<Budget>, Vec<Arc<Pod>>)>,
    /// The Eviction API refuses a pod that two budgets cover.
    pub doubly_covered: Vec<Arc<Pod>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Node(Text),
    /// Nothing that was checked keeps it off some node.
    NotSure,
    NotFound,
    /// It tolerates the cordon, so the scheduler may put it back on a drained node.
    MayReturn,
    Refused(String),
    /// Why a quota would refuse its replacement.
    OverQuota(String),
    /// It has finished, or has no controller.
    NotReplaced,
}

#[derive(Default)]
pub struct Drain {
    pub nodes: Vec<Arc<Node>>,
    pub evicted: Vec<Arc<Pod>>,
    /// DaemonSet pods and mirror pods.
    pub staying: Vec<Arc<Pod>>,
    /// They are on their way already.
    pub terminating: Vec<Arc<Pod>>,
}

impl Drain {
    /// The nodes are sorted by name.
    pub fn new(nodes: Vec<Arc<Node>>, occupancy: &Occupancy) -> Self {
        let names: rustc_hash::FxHashSet<&str> = nodes.iter().map(|node| &*node.meta.name).collect();
        let mut drain = Self::default();
        for pod in occupancy.pods.iter().filter(|pod| names.contains(&*pod.node)) {
            match pod {
                _ if pod.is_mirror() || pod.is_daemon() && !pod.is_finished() => drain.staying.push(pod.clone()),
                _ if pod.meta.deleted.is_some() => drain.terminating.push(pod.clone()),
                _ => drain.evicted.push(pod.clone()),
            }
        }
        Self { nodes, ..drain }
    }

    /// The pods that stop the drain unless the choice is made.
    pub fn concerned_by(&self, choice: Choice) -> impl Iterator<Item = &Arc<Pod>> {
        self.evicted.iter().chain(&self.staying).filter(move |pod| choice.concerns(pod))
    }

    pub fn needs(&self) -> Needs {
        let mut needs = Readmission::needs(self.evicted.iter().filter(|pod| pod.is_movable()));
        for pod in &self.evicted {
            needs.entry(Need::Listed(BUDGETS)).or_default().insert(pod.meta.namespace.clone());
        }
        needs
    }

    /// Counted across all the evictions, which a dry run of each would not do.
    pub fn holdups(&self, inventory: &Inventory) -> Holdups {
        let (mut holdups, mut spent) = (Holdups::default(), BTreeMap::new());
        for pod in self.evicted.iter().filter(|pod| !pod.is_finished() && &*pod.phase != "Pending") {
            let mut budgets: Vec<Arc<Budget>> =
                downcast_all(inventory.list(BUDGETS, &pod.meta.namespace).unwrap_or_default());
            budgets.retain(|budget| budget.selector.as_ref().is_some_and(|selector| selector.matches(&pod.meta)));
            match budgets.as_slice() {
                [_, _, ..] => holdups.doubly_covered.push(pod.clone()),
                [budget] if budget.is_spent_by(pod) => {
                    let key = (pod.meta.namespace.clone(), budget.meta.name.clone());
                    spent.entry(key).or_insert_with(|| (budget.clone(), Vec::new())).1.push(pod.clone());
                }
                _ => {}
            }
        }
        Holdups {
            budgets: spent.into_values().filter(|(budget, pods)| pods.len() > budget.allowed).collect(),
            ..holdups
        }
    }

    /// Where the evicted pods' replacements could all go together, with these nodes cordoned.
    pub fn destinations(&self, world: &World, quotas: &[Arc<Quota>]) -> Vec<(Arc<Pod>, Destination)> {
        let (mut world, mut readmission) = (world.clone(), Readmission::new(quotas));
        let nodes = Arc::make_mut(&mut world.nodes);
        for node in &self.nodes {
            let drained = position(nodes, node.meta.key()).ok().and_then(|at| nodes.get_mut(at));
            drained.into_iter().for_each(|node| Arc::make_mut(node).state.get_or_insert_default().cordoned = true);
        }
        let (mut scene, mut pairs, mut all) = (Scene::new(&world), Vec::new(), Vec::new());
        for pod in &self.evicted {
            scene.lift(pod);
            match (pod.is_movable() && pod.controller.is_some()).then(|| world.replacement(pod)) {
                Some(Ok(new))
                    if new.tolerates(&Taint::of_cordon()) && self.nodes.iter().any(|node| new.may_enter(node)) =>
                {
                    all.push((pod.clone(), Destination::MayReturn))
                }
                Some(Ok(new)) => pairs.push((pod.clone(), new)),
                Some(Err(reason)) => all.push((pod.clone(), Destination::Refused(reason))),
                None => all.push((pod.clone(), Destination::NotReplaced)),
            }
        }
        let refusal =
            |(old, new): &(Arc<Pod>, Arc<Pod>)| Some((Arc::as_ptr(old), readmission.replace(&world, old, new).err()?));
        let mut refusals: rustc_hash::FxHashMap<*const Pod, String> = pairs.iter().filter_map(refusal).collect();
        for (pod, node) in scene.place_together(pairs) {
            let destination = match (node, refusals.remove(&Arc::as_ptr(&pod))) {
                (Some(_), Some(reason)) => Destination::OverQuota(reason),
                (Some(node), _) if world.occupancy.is_whole && !world.is_in_doubt(&pod) => {
                    Destination::Node(node.meta.name.clone())
                }
                // The pods that its affinity or spread depends on may be among those that were not read.
                (None, _) if world.occupancy.is_whole || pod.peers.is_none() => Destination::NotFound,
                _ => Destination::NotSure,
            };
            all.push((pod, destination));
        }
        all
    }

    /// A node that is cordoned already stays in the plan, so that no eviction starts if someone has uncordoned it.
    pub fn plan(&self) -> Plan {
        let cordon = |node: &Arc<Node>| {
            let node = Object::Node(node.clone());
            let edit = Edit::new(Field::Cordon, Field::Cordon.read(&node), Some("true".into()));
            ObjectChange { target: node.target(), verb: Verb::Update, edits: vec![edit] }
        };
        let evict = |pod: &Arc<Pod>| ObjectChange {
            target: Target::of(Kind::Pod, &pod.meta),
            verb: Verb::Evict,
            edits: Vec::new(),
        };
        [self.nodes.iter().map(cordon).collect(), self.evicted.iter().map(evict).collect()]
            .into_iter()
            .map(|objects| Change { objects })
            .collect()
    }

    pub fn command(nodes: &[Text], choices: &[Choice]) -> String {
        let flags = Choice::ALL.into_iter().filter(|each| choices.contains(each)).map(|choice| choice.flag());
        let words = ["oc", "adm", "drain"].into_iter().chain(nodes.iter().map(|name| &**name)).chain(flags);
        shlex::try_join(words).unwrap_or_default()
    }
}
