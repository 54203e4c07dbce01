//! What each resource name in a quota counts.

use super::{Need, Scope};
use crate::pod::{Pod, Side};
use crate::quantity::Quantity;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter<'a> {
    AllPods,
    ChargedPods,
    PodCost(Side, &'a str),
    Services,
    NodePorts,
    LoadBalancers,
    /// Of one storage class, or of all.
    Claims(Option<&'a str>),
    Storage(Option<&'a str>),
    /// The objects of a `resource.group`, if the server has such a namespaced resource.
    Objects(&'a str),
}

/// The quota controller counts only kinds that have all of these.
pub const COUNTED_VERBS: [&str; 4] = ["create", "list", "watch", "delete"];

/// Names that a real cluster may count, by rules that are not written here: dynamically allocated devices.
pub fn is_counted_elsewhere(resource: &str) -> bool {
    resource.contains("deviceclass.resource.k")
}

/// The core group's namespaced resources that have no counter of their own.
const OTHER_CORE_RESOURCES: [&str; 8] = [
    "configmaps",
    "endpoints",
    "limitranges",
    "podtemplates",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "serviceaccounts",
];

fn is_compute(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage")
}

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

impl<'a> Counter<'a> {
    /// None for a name that limits nothing.
    pub fn of(resource: &'a str) -> Option<Self> {
        if let Some((class, name)) = resource.split_once(".storageclass.storage.k8s.io/") {
            return match name {
                "persistentvolumeclaims" => Some(Self::Claims(Some(class))),
                "requests.storage" => Some(Self::Storage(Some(class))),
                _ => None,
            };
        }
        Some(match resource {
            "pods" => Self::ChargedPods,
            "count/pods" => Self::AllPods,
            "services" | "count/services" => Self::Services,
            "services.nodeports" => Self::NodePorts,
            "services.loadbalancers" => Self::LoadBalancers,
            "persistentvolumeclaims" | "count/persistentvolumeclaims" => Self::Claims(None),
            "requests.storage" => Self::Storage(None),
            "configmaps" | "secrets" | "replicationcontrollers" | "resourcequotas" => Self::Objects(resource),
            "openshift.io/imagestreams" => Self::Objects("imagestreams.image.openshift.io"),
            // These lack one of the verbs that the controller needs. A live cluster's discovery shows that, and files do not.
            "count/imagetags.image.openshift.io" | "count/rolebindings.authorization.openshift.io" => return None,
            // Quota controllers ignore events.
            "count/events" | "count/events.events.k8s.io" => return None,
            name if is_compute(name) || name.starts_with("hugepages-") => Self::PodCost(Side::Requests, name),
            _ => return Self::of_prefixed(resource),
        })
    }

    fn of_prefixed(resource: &'a str) -> Option<Self> {
        if let Some(kind) = resource.strip_prefix("count/") {
            // A name with no group is in the core group, so `count/deployments` counts nothing on any cluster.
            return (kind.contains('.') || OTHER_CORE_RESOURCES.contains(&kind)).then_some(Self::Objects(kind));
        }
        match resource.split_once('.')? {
            ("limits", name) if is_compute(name) => Some(Self::PodCost(Side::Limits, name)),
            ("requests", name) if is_compute(name) || name.starts_with("hugepages-") || is_extended(name) => {
                Some(Self::PodCost(Side::Requests, name))
            }
            _ => None,
        }
    }

    /// What one pod adds, if this counts pods and the scopes take that pod.
    pub fn of_pod(self, pod: &Pod, scopes: &[Scope], now: i64) -> Option<Quantity> {
        match self {
            _ if !scopes.iter().all(|scope| scope.takes_pod(pod)) => None,
            Self::AllPods => Some(Quantity::whole(1)),
            Self::ChargedPods => pod.is_charged(now).then(|| Quantity::whole(1)),
            Self::PodCost(side, name) => pod.is_charged(now).then(|| pod.size.cost(side, name)),
            _ => None,
        }
    }

    /// What these pods add. A workload's pods follow each other and share their size, so it is worked out once for them.
    pub fn of_pods(self, pods: &[Arc<Pod>], scopes: &[Scope], now: i64) -> Quantity {
        let cost_the_same = |a: &Arc<Pod>, b: &Arc<Pod>| {
            Arc::ptr_eq(&a.size, &b.size)
                && a.is_charged(now) == b.is_charged(now)
                && scopes.iter().all(|scope| scope.takes_pod(a) == scope.takes_pod(b))
        };
        pods.chunk_by(cost_the_same)
            .filter_map(|alike| Some(self.of_pod(alike.first()?, scopes, now)?.times(alike.len())))
            .sum()
    }

    /// The figure that a limit on this makes every container state.
    pub fn demand(self) -> Option<(Side, &'a str)> {
        if let Self::PodCost(side, name @ ("cpu" | "memory")) = self { Some((side, name)) } else { None }
    }

    pub fn need(self) -> Need {
        match self {
            Self::AllPods | Self::ChargedPods | Self::PodCost(..) => Need::Pods,
            Self::Services | Self::NodePorts | Self::LoadBalancers => Need::Services,
            Self::Claims(_) | Self::Storage(_) => Need::Claims,
            Self::Objects(kind) => Need::Count(kind.into()),
        }
    }
}
