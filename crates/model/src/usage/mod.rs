//! How a quota counts what a project holds.

mod counter;
mod inventory;
mod scope;

use std::sync::Arc;

pub use counter::{COUNTED_VERBS, Counter, is_counted_elsewhere};
pub use inventory::{Inventory, Need, Needs, SEPARATE_LISTS_LIMIT};
use rustc_hash::FxHashMap;
pub use scope::Scope;

use crate::limit_range::LimitRange;
use crate::meta::{Meta, are_same};
use crate::pod::{Pod, Side};
use crate::quantity::{Amounts, Quantity};
use crate::quota::{LocalQuota, Quota};
use crate::text::Text;

/// The older way to name a claim's storage class.
pub const STORAGE_CLASS_KEY: &str = "volume.beta.kubernetes.io/storage-class";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub meta: Meta,
    pub kind: Text,
    pub ports: usize,
    pub ports_with_node_port: usize,
    pub allocates_node_ports: bool,
}

impl Service {
    fn is_load_balancer(&self) -> bool {
        &*self.kind == "LoadBalancer"
    }

    fn node_ports(&self) -> usize {
        match &*self.kind {
            "LoadBalancer" if !self.allocates_node_ports => self.ports_with_node_port,
            "LoadBalancer" | "NodePort" => self.ports,
            _ => 0,
        }
    }
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub meta: Meta,
    pub storage_class: Text,
    /// The volume that it is bound to. Empty until it is.
    pub volume: Text,
    /// Whether only one pod may use it at a time.
    pub is_exclusive: bool,
    pub requested: Option<Quantity>,
    pub allocated: Option<Quantity>,
    /// The volume attributes classes that it wants, has, or is moving to.
    pub attribute_classes: Vec<Text>,
}

impl Claim {
    fn is_of(&self, class: Option<&str>) -> bool {
        let annotated = self.meta.annotations.get(STORAGE_CLASS_KEY);
        class.is_none_or(|class| **annotated.unwrap_or(&self.storage_class) == *class)
    }

    pub fn cost(&self) -> Quantity {
        self.requested
            .map_or(Quantity::ZERO, |requested| requested.max(self.allocated.unwrap_or_default()).rounded_up())
    }
}

/// What one project holds. What has not been read is absent, which is not the same as empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjectInventory {
    pub pods: Option<Vec<Arc<Pod>>>,
    pub services: Option<Vec<Arc<Service>>>,
    pub claims: Option<Vec<Arc<Claim>>>,
    pub limit_ranges: Option<Vec<Arc<LimitRange>>>,
    pub local_quotas: Option<Vec<Arc<LocalQuota>>>,
    /// By `resource.group`.
    pub counts: FxHashMap<Text, usize>,
}

impl ProjectInventory {
    /// What the project is charged under `resource`, unless nothing counts that name or its objects are unread.
    pub fn charge(&self, resource: &str, scopes: &[Scope], now: i64) -> Option<Quantity> {
        // No scope takes anything but pods and claims.
        let services = || Some(self.services.as_ref()?.iter().filter(|_| scopes.is_empty()));
        let claims = |class| {
            let in_scope = |claim: &&Arc<Claim>| scopes.iter().all(|scope| scope.takes_claim(claim));
            Some(self.claims.as_ref()?.iter().filter(in_scope).filter(move |claim| claim.is_of(class)))
        };
        Some(match Counter::of(resource)? {
            counter @ (Counter::AllPods | Counter::ChargedPods | Counter::PodCost(..)) => {
                counter.of_pods(self.pods.as_ref()?, scopes, now)
            }
            Counter::Services => Quantity::whole(services()?.count()),
            Counter::NodePorts => Quantity::whole(services()?.map(|service| service.node_ports()).sum()),
            Counter::LoadBalancers => Quantity::whole(services()?.filter(|each| each.is_load_balancer()).count()),
            Counter::Claims(class) => Quantity::whole(claims(class)?.count()),
            Counter::Storage(class) => claims(class)?.map(|claim| claim.cost()).sum(),
            Counter::Objects(kind) => {
                let count = *self.counts.get(kind)?;
                Quantity::whole(if scopes.is_empty() { count } else { 0 })
            }
        })
    }

    /// Whether it holds the very same versions of all that usage is counted from.
    pub fn is_same_as(&self, other: &Self) -> bool {
        fn same<T>(a: &Option<Vec<Arc<T>>>, b: &Option<Vec<Arc<T>>>) -> bool {
            a.as_ref().zip(b.as_ref()).map_or(a.is_none() && b.is_none(), |(a, b)| are_same(a, b))
        }
        same(&self.pods, &other.pods)
            && same(&self.services, &other.services)
            && same(&self.claims, &other.claims)
            && self.counts == other.counts
    }

    pub fn has_default(&self, side: Side, resource: &str) -> bool {
        self.limit_ranges.iter().flatten().any(|range| range.defaults.get(side, resource).is_some())
    }

    /// The project's row in the quota's status.
    pub fn usage(&self, quota: &Quota, now: i64) -> Amounts {
        let charged = |(name, _): (&Text, _)| Some((name.clone(), self.charge(name, &quota.scopes, now)?));
        quota.hard.iter().filter_map(charged).collect()
    }
}
