//! Pods: what each one costs, and what it asks of a node.

mod rules;
mod size;
pub mod toleration;

use std::sync::Arc;

pub use rules::{AffinityTerm, HostPort, NodeSelection, NodeTerm, PeerRules, Spread};
pub use size::{Container, ContainerRole, Resources, Side, Size};
pub use toleration::Toleration;

use crate::meta::Meta;
use crate::node::Taint;
use crate::text::Text;

/// Marks the API server's copy of a pod that a kubelet runs from a file.
pub const MIRROR_KEY: &str = "kubernetes.io/config.mirror";

/// The parts behind an `Arc` are shared by all pods that have the same, which keeps a pod small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub meta: Meta,
    pub phase: Text,
    pub node: Text,
    pub controller: Option<Controller>,
    pub size: Arc<Size>,
    pub selection: Arc<NodeSelection>,
    pub tolerations: Arc<Vec<Toleration>>,
    pub peers: Option<Arc<PeerRules>>,
    pub host_ports: Vec<HostPort>,
    /// The names of its PersistentVolumeClaims.
    pub claims: Vec<Text>,
    pub priority_class: Text,
    pub runtime_class: Text,
    /// Empty for the default one.
    pub scheduler: Text,
    pub waiting: Option<Box<Waiting>>,
    pub is_ready: bool,
    pub is_gated: bool,
    pub is_on_host_network: bool,
    pub may_preempt: bool,
    pub has_empty_dir: bool,
    pub has_ephemeral_claim: bool,
    pub has_device_claims: bool,
    pub has_deadline: bool,
    pub has_cross_namespace_affinity: bool,
    pub deletion_grace_seconds: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Controller {
    pub kind: Text,
    pub name: Text,
}

/// What the scheduler said when it last failed to place a pod.
#[derive(Clone, Debug, PartialEq)]
pub struct Waiting {
    pub message: Text,
    /// Seconds since the epoch.
    pub since: Option<i64>,
}

impl Pod {
    pub fn is_finished(&self) -> bool {
        matches!(&*self.phase, "Succeeded" | "Failed")
    }

    /// Whether it waits for a node. The phase Pending also covers pods that have one, and are starting there.
    pub fn is_unscheduled(&self) -> bool {
        self.node.is_empty() && !self.is_finished() && self.meta.deleted.is_none()
    }

    pub fn is_mirror(&self) -> bool {
        self.meta.annotations.get(MIRROR_KEY).is_some()
    }

    pub fn is_daemon(&self) -> bool {
        self.controller.as_ref().is_some_and(|controller| &*controller.kind == "DaemonSet")
    }

    /// Whether it would need another node if it lost its own.
    pub fn is_movable(&self) -> bool {
        !(self.node.is_empty()
            || self.is_finished()
            || self.meta.deleted.is_some()
            || self.is_daemon()
            || self.is_mirror())
    }

    /// Whether it is charged for more than `count/pods` at the time `now`.
    pub fn is_charged(&self, now: i64) -> bool {
        let is_stuck = self
            .meta
            .deleted
            .zip(self.deletion_grace_seconds)
            .is_some_and(|(deleted, grace)| now > deleted.saturating_add(grace));
        !self.is_finished() && !is_stuck
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }

    /// How long it stays on a node that gets this NoExecute taint. None if for good.
    pub fn seconds_until_evicted(&self, taint: &Taint) -> Option<i64> {
        self.tolerations.iter().find(|each| each.tolerates(taint)).map_or(Some(0), |toleration| toleration.seconds)
    }
}
