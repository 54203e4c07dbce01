//! Why a pod is Pending: one sentence, how the nodes drop out, and each node's reasons.

use std::cmp::Reverse;
use std::sync::Arc;

use super::message::Cause;
use super::{Reason, Scene, Stage, Unjudged, World};
use crate::node::Node;
use crate::pod::Pod;
use crate::text::{count, counted, quoted};
use crate::{order, tally};

pub struct NodeFit {
    pub node: Arc<Node>,
    /// None if it passes every check.
    pub reasons: Vec<Reason>,
    /// Its place among the nodes, closest first.
    pub rank: usize,
}

impl NodeFit {
    pub fn failed_at(&self) -> Option<Stage> {
        self.reasons.first().map(Reason::stage)
    }

    fn is_selected(&self) -> bool {
        self.reasons.iter().all(|reason| reason.stage() != Stage::Selection)
    }

    /// "is cordoned; lacks pool=gpu".
    pub fn in_words(&self) -> String {
        self.reasons.iter().map(Reason::to_string).collect::<Vec<_>>().join("; ")
    }
}

/// One filter: what the pod brings to it, and how many nodes are left after it.
pub struct Step {
    pub stage: Stage,
    pub asks: Vec<String>,
    pub left: usize,
}

pub struct Explanation {
    /// Closest first.
    pub nodes: Vec<Arc<NodeFit>>,
    pub steps: Vec<Step>,
    pub passing: usize,
    pub unjudged: Vec<Unjudged>,
    /// Whether a node that passes is sure to fit.
    pub is_certain: bool,
}

impl Explanation {
    /// A pod that has a node is judged as if it had left it.
    pub fn new(world: &World, pod: &Pod) -> Self {
        let mut scene = Scene::new(world);
        scene.lift(pod);
        let check = scene.check(pod);
        let judge = |(at, node): (usize, &Arc<Node>)| {
            let mut reasons = check.reasons(at);
            // Among the pods that were not read may be the ones that these rules wait for.
            reasons.retain(|reason| {
                world.occupancy.is_whole || !matches!(reason, Reason::NoCompanion { .. } | Reason::Skew { .. })
            });
            NodeFit { node: node.clone(), reasons, rank: 0 }
        };
        let mut nodes: Vec<NodeFit> = world.nodes.iter().enumerate().map(judge).collect();
        order::sort_by_key(&mut nodes, |fit| (!fit.is_selected(), fit.reasons.len(), Reverse(fit.failed_at())));
        let left_after = |stage| nodes.iter().filter(|fit| fit.failed_at().is_none_or(|failed| failed > stage)).count();
        let step = |stage| {
            let is_met = || nodes.iter().any(|fit| fit.failed_at() == Some(stage));
            let asks = asks(pod, stage);
            (!asks.is_empty() || is_met()).then(|| Step { stage, asks, left: left_after(stage) })
        };
        Self {
            steps: Stage::ALL.into_iter().filter_map(step).collect(),
            passing: left_after(Stage::Peers),
            unjudged: world.unjudged(pod).collect(),
            is_certain: world.occupancy.is_whole && !world.is_in_doubt(pod),
            nodes: nodes.into_iter().enumerate().map(|(rank, fit)| Arc::new(NodeFit { rank, ..fit })).collect(),
        }
    }

    pub fn sentence(&self) -> String {
        let selected: Vec<&Arc<NodeFit>> = self.nodes.iter().filter(|fit| fit.is_selected()).collect();
        let (total, is_choosy) = (self.nodes.len(), selected.len() < self.nodes.len());
        let of_total = format!("{} of {}", count(self.passing), counted(total, "node"));
        match selected.as_slice() {
            _ if total == 0 => "The cluster has no nodes.".into(),
            _ if self.passing > 0 && self.is_certain => format!("It fits on {of_total}."),
            _ if self.passing > 0 => format!("On {of_total}, nothing that was checked keeps it out."),
            [] => {
                let asks = self.steps.iter().filter(|step| step.stage == Stage::Selection).flat_map(|step| &step.asks);
                format!(
                    "No node has the labels that it asks for: {}.",
                    asks.map(|ask| quoted(ask)).collect::<Vec<_>>().join(" and ")
                )
            }
            [only] if is_choosy => {
                format!("Only {} has the right labels, and it {}.", only.node.meta.name, only.in_words())
            }
            [closest, ..] => {
                let which = if is_choosy { " with the right labels" } else { "" };
                format!(
                    "None of the {}{which} can take it. The closest, {}, {}.",
                    counted(selected.len(), "node"),
                    closest.node.meta.name,
                    closest.in_words()
                )
            }
        }
    }

    /// Whether the scheduler counted as many nodes under each filter. It counts a node once for each resource that is
    /// short, so for room only the filter is compared.
    pub fn agrees_with(&self, causes: &[Cause]) -> bool {
        let is_same = |stage| {
            let theirs: usize =
                causes.iter().filter(|cause| cause.stage == Some(stage)).filter_map(|cause| cause.nodes).sum();
            let ours = self.nodes.iter().filter(|fit| fit.failed_at() == Some(stage)).count();
            theirs == ours || stage == Stage::Room && theirs > ours && ours > 0
        };
        self.passing == 0 && causes.iter().all(|cause| cause.stage.is_some()) && Stage::ALL.into_iter().all(is_same)
    }
}

fn asks(pod: &Pod, stage: Stage) -> Vec<String> {
    let peers = pod.peers.iter();
    match stage {
        Stage::Cordon => Vec::new(),
        Stage::Taints => pod
            .tolerations
            .iter()
            .filter(|each| !each.key.starts_with("node.kubernetes.io/"))
            .map(ToString::to_string)
            .collect(),
        Stage::Selection => {
            let terms = pod
                .selection
                .affinity
                .iter()
                .map(|terms| terms.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "));
            pod.selection.labels.iter().map(|(key, value)| format!("{key}={value}")).chain(terms).collect()
        }
        Stage::Ports => pod.host_ports.iter().map(ToString::to_string).collect(),
        Stage::Room => {
            pod.size.requests.iter().map(|(name, amount)| format!("{name} {}", tally::short(name, amount))).collect()
        }
        Stage::Volumes => pod.claims.iter().map(ToString::to_string).collect(),
        Stage::Spread => peers.flat_map(|rules| &rules.spread).map(|spread| spread.topology_key.to_string()).collect(),
        Stage::Peers => peers
            .flat_map(|rules| rules.affinity.iter().chain(&rules.anti_affinity))
            .map(|term| term.topology_key.to_string())
            .collect(),
    }
}
