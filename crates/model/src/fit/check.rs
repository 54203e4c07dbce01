//! The one rule of fit: every reason why a pod may not go on a node.

use std::ops::ControlFlow;

use super::peers::Peers;
use super::scene::Admissions;
use super::volumes::Volumes;
use super::{Load, Reason, Scene, World};
use crate::node::{Health, Node, NodeState, Taint};
use crate::pod::Pod;
use crate::tally::PODS;
use crate::text::{Text, quoted};

/// Hears of each reason, and may end the search there.
pub(super) type Report<'r> = &'r mut dyn FnMut(Reason) -> ControlFlow<()>;

/// What a pod uses, and the rule does not judge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unjudged {
    Scheduler(Text),
    Gates,
    UnboundClaims,
    UnreadVolumes,
    ExclusiveClaims,
    Devices,
    Preemption,
}

impl Unjudged {
    pub fn in_words(&self) -> String {
        match self {
            Self::Scheduler(name) => return format!("The scheduler {} places it, by rules of its own.", quoted(name)),
            Self::Gates => "It has scheduling gates, so no scheduler tries it until they are removed.",
            Self::UnboundClaims => {
                "It has a claim that is not bound yet, and where that volume can be made is not judged."
            }
            Self::UnreadVolumes => "Its volumes could not be read, so the nodes that they reach are not known.",
            Self::ExclusiveClaims => {
                "It has a ReadWriteOncePod claim, and whether another pod holds that is not judged."
            }
            Self::Devices => "It claims devices through ResourceClaims, which are not judged.",
            Self::Preemption => "Its priority may let it evict other pods to make room, which is not judged.",
        }
        .into()
    }
}

/// One pod, ready to be set against each node of a scene.
pub struct Check<'a> {
    scene: &'a Scene<'a>,
    pod: &'a Pod,
    admissions: Admissions,
    volumes: Volumes,
    peers: Peers<'a>,
}

impl<'a> Check<'a> {
    pub(super) fn new(scene: &'a Scene<'a>, pod: &'a Pod) -> Self {
        Self {
            scene,
            pod,
            admissions: scene.admissions(pod),
            volumes: Volumes::of(pod, &scene.world.inventory),
            peers: Peers::new(scene, pod),
        }
    }

    /// In the order of the scheduler's filters. None if the pod fits.
    pub fn reasons(&self, at: usize) -> Vec<Reason> {
        let mut reasons = Vec::new();
        let report: Report<'_> = &mut |reason| {
            reasons.push(reason);
            ControlFlow::Continue(())
        };
        if let Some((node, load)) = self.scene.node(at).zip(self.scene.load(at)) {
            _ = entry(self.pod, node, report);
            _ = self.surroundings(node, load, report);
        }
        reasons
    }

    pub fn fits(&self, at: usize) -> bool {
        let Some((node, known)) = self.scene.node(at).zip(self.admissions.get(at)) else { return false };
        let is_admitted = known.get().unwrap_or_else(|| self.pod.may_enter(node));
        known.set(Some(is_admitted));
        is_admitted
            && self
                .scene
                .load(at)
                .is_some_and(|load| self.surroundings(node, load, &mut |_| ControlFlow::Break(())).is_continue())
    }

    /// A node that is down is no refuge, even for a pod that tolerates its taints.
    pub fn first_fit(&self) -> Option<usize> {
        self.first_fit_from(0)
    }

    pub(super) fn first_fit_from(&self, start: usize) -> Option<usize> {
        let is_up = |at: usize| {
            self.scene.lost != Some(at)
                && self
                    .scene
                    .node(at)
                    .and_then(|node| node.state.as_ref())
                    .is_some_and(|state| state.health() != Health::Down)
        };
        let open = self.admissions.iter().enumerate().skip(start).filter(|(_, known)| known.get() != Some(false));
        open.map(|(at, _)| at).find(|&at| self.fits(at) && is_up(at))
    }

    /// The same for all pods that fit the same nodes, where only labels, taints, CPU and memory decide that.
    pub(super) fn likeness(&self) -> Option<(*const (), i64, i64)> {
        let Pod { size, host_ports, claims, .. } = self.pod;
        let is_plain =
            host_ports.is_empty() && claims.is_empty() && size.requests.others.is_empty() && self.peers.is_empty();
        is_plain.then(|| (std::rc::Rc::as_ptr(&self.admissions).cast(), size.requests.cpu, size.requests.memory))
    }

    fn surroundings(&self, node: &Node, load: &Load, report: Report<'_>) -> ControlFlow<()> {
        for port in &self.pod.host_ports {
            if load.pods.iter().any(|other| other.host_ports.iter().any(|taken| taken.clashes_with(port))) {
                report(Reason::Port(port.clone()))?;
            }
        }
        node.state.iter().try_for_each(|state| room(self.pod, state, load, report))?;
        self.volumes.check(&node.meta, report)?;
        self.peers.check(&node.meta, report)
    }
}

impl World {
    pub fn unjudged(&self, pod: &Pod) -> impl Iterator<Item = Unjudged> + use<> {
        let of_pod = [
            (!pod.scheduler.is_empty()).then(|| Unjudged::Scheduler(pod.scheduler.clone())),
            pod.is_gated.then_some(Unjudged::Gates),
            pod.has_device_claims.then_some(Unjudged::Devices),
            pod.may_preempt.then_some(Unjudged::Preemption),
        ];
        of_pod.into_iter().flatten().chain(Volumes::of(pod, &self.inventory).unjudged)
    }

    /// Whether a node that passes every check may still not take the pod.
    pub fn is_in_doubt(&self, pod: &Pod) -> bool {
        // Preemption only opens more nodes.
        self.unjudged(pod).any(|each| each != Unjudged::Preemption)
    }
}

impl Pod {
    /// Whether the node's cordon, taints and labels let the pod in, whatever else runs there.
    pub fn may_enter(&self, node: &Node) -> bool {
        entry(self, node, &mut |_| ControlFlow::Break(())).is_continue()
    }
}

fn entry(pod: &Pod, node: &Node, report: Report<'_>) -> ControlFlow<()> {
    let is_cordoned = node.state.as_ref().is_some_and(|state| state.cordoned);
    if is_cordoned && !pod.tolerates(&Taint::of_cordon()) {
        report(Reason::Cordoned)?;
    }
    for taint in node.repelling_taints().filter(|taint| !(pod.tolerates(taint) || is_cordoned && taint.is_of_cordon()))
    {
        report(Reason::Taint(taint.clone()))?;
    }
    for (key, value) in pod.selection.unmet_labels(&node.meta) {
        report(Reason::Label { key: key.clone(), value: value.clone() })?;
    }
    if pod.selection.affinity_holds(&node.meta) { ControlFlow::Continue(()) } else { report(Reason::NodeAffinity) }
}

fn room(pod: &Pod, node: &NodeState, load: &Load, report: Report<'_>) -> ControlFlow<()> {
    for (resource, needs) in pod.size.requests.iter().chain([(PODS, 1)]) {
        let has = node.allocatable.get(resource);
        let free = has.saturating_sub(load.taken(resource));
        if needs > free {
            report(Reason::Short { resource: resource.into(), needs, free: free.max(0), has })?;
        }
    }
    ControlFlow::Continue(())
}
