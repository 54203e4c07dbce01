//! Whatever makes pods from a template, and the events in which its controller says that it could not.

use crate::meta::Meta;
use crate::pod::{Controller, Pod};
use crate::resource::{DAEMON_SETS, DEPLOYMENTS, Resource, STATEFUL_SETS};
use crate::text::Text;

/// The kinds that replace their pods when their template changes.
pub const ROLLING: [Resource; 3] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    pub meta: Meta,
    pub controller: Option<Controller>,
    /// Absent from a file that holds only names.
    pub template: Option<Pod>,
    /// A Job that will make no more pods.
    pub is_finished: bool,
    /// How many pods it wants now, how many it has, and how many of those are of its present template.
    pub wanted: usize,
    pub present: usize,
    pub updated: usize,
    pub strategy: Strategy,
    /// The message of its ReplicaFailure condition.
    pub failure: Option<Text>,
    /// Why a Deployment could not make the ReplicaSet for its present template.
    pub replica_set_failure: Option<Text>,
}

/// What is absent takes the kind's default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Strategy {
    pub is_recreate: bool,
    pub max_surge: Option<Share>,
    pub max_unavailable: Option<Share>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    Pods(usize),
    Percent(usize),
}

/// How many pods a rollout may add to its replicas, and how many of those it may do without.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    pub surge: usize,
    pub unavailable: usize,
}

/// An Event with the reason FailedCreate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FailedCreation {
    pub meta: Meta,
    /// The kind and the uid of the workload.
    pub kind: Text,
    pub uid: Text,
    pub message: Text,
}

impl Share {
    fn of(self, replicas: usize, rounds_up: bool) -> usize {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) if rounds_up => replicas.saturating_mul(percent).div_ceil(100),
            Self::Percent(percent) => replicas.saturating_mul(percent) / 100,
        }
    }
}

impl Workload {
    /// As its controller would send it.
    pub fn pod(&self) -> Option<Pod> {
        let mut pod = self.template.clone()?;
        pod.meta.namespace = self.meta.namespace.clone();
        Some(pod)
    }

    pub fn missing(&self) -> usize {
        if self.is_finished || self.meta.deleted.is_some() { 0 } else { self.wanted.saturating_sub(self.present) }
    }

    /// Whether some of its pods are of an earlier template.
    pub fn is_rolling(&self, kind: Resource) -> bool {
        ROLLING.contains(&kind) && self.updated < self.present
    }

    pub fn pace(&self, kind: Resource, replicas: usize) -> Pace {
        let Strategy { is_recreate, max_surge, max_unavailable } = self.strategy;
        let defaults = if kind == DEPLOYMENTS { [Share::Percent(25); 2] } else { [Share::Pods(0), Share::Pods(1)] };
        let [surge, unavailable] = [max_surge.unwrap_or(defaults[0]), max_unavailable.unwrap_or(defaults[1])];
        match (surge.of(replicas, true), unavailable.of(replicas, kind == DAEMON_SETS)) {
            _ if is_recreate => Pace { surge: 0, unavailable: replicas },
            (0, 0) => Pace { surge: 0, unavailable: 1 },
            (surge, unavailable) => Pace { surge, unavailable },
        }
    }

    /// A Deployment names each of its ReplicaSets after itself and the hash that their pods carry.
    pub fn owns(&self, kind: Resource, pod: &Pod) -> bool {
        pod.controller.as_ref().is_some_and(|owner| match owner.name.strip_prefix(&*self.meta.name) {
            Some(rest) if kind == DEPLOYMENTS => {
                let hash = pod.meta.labels.get("pod-template-hash");
                &*owner.kind == "ReplicaSet" && hash.is_some_and(|hash| rest.strip_prefix('-') == Some(hash))
            }
            rest => *owner.kind == *kind.kind && rest == Some(""),
        })
    }
}
