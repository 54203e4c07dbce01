//! Pods, and what each one costs a quota.

use crate::meta::Meta;
use crate::node::Taint;
use crate::quantity::{Amounts, Quantity};
use crate::text::Text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub meta: Meta,
    pub phase: Text,
    pub node: Text,
    /// Init containers in their order, then the others.
    pub containers: Vec<Container>,
    /// Stated for the pod as a whole.
    pub resources: Resources,
    pub overhead: Amounts,
    pub priority_class: Text,
    pub tolerations: Vec<Toleration>,
    pub has_deadline: bool,
    pub has_cross_namespace_affinity: bool,
    pub resize_is_infeasible: bool,
    pub deletion_grace_seconds: Option<i64>,
}

/// An empty key or effect stands for any, and so does no value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Toleration {
    pub key: Text,
    pub value: Option<Text>,
    pub effect: Text,
    pub seconds: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub role: ContainerRole,
    pub resources: Resources,
    /// What the kubelet reports, which differs from the spec during a resize.
    pub actual: Option<Resources>,
    pub allocated: Amounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerRole {
    Init,
    Sidecar,
    #[default]
    App,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    pub requests: Amounts,
    pub limits: Amounts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Requests,
    Limits,
}

impl Resources {
    pub fn get(&self, side: Side, resource: &str) -> Option<Quantity> {
        match side {
            Side::Requests => self.requests.get(resource).copied(),
            Side::Limits => self.limits.get(resource).copied(),
        }
    }

    fn claim_compute(&self) -> bool {
        let is_claimed = |side, resource| self.get(side, resource).is_some_and(|amount| amount > Quantity::ZERO);
        ["cpu", "memory"].into_iter().any(|name| is_claimed(Side::Requests, name) || is_claimed(Side::Limits, name))
    }
}

impl Pod {
    /// Whether it is charged for more than `count/pods` at the time `now`.
    pub fn is_charged(&self, now: i64) -> bool {
        let is_stuck = self
            .meta
            .deleted
            .zip(self.deletion_grace_seconds)
            .is_some_and(|(deleted, grace)| now > deleted.saturating_add(grace));
        !matches!(&*self.phase, "Succeeded" | "Failed") && !is_stuck
    }

    pub fn is_best_effort(&self) -> bool {
        !self.resources.claim_compute() && !self.containers.iter().any(|each| each.resources.claim_compute())
    }

    /// Whether it states the figure as a quota demands: for the pod as a whole, or in every container.
    pub fn states(&self, side: Side, resource: &str) -> bool {
        self.resources != Resources::default()
            || self.containers.iter().all(|each| each.resources.get(side, resource).is_some())
    }

    /// How long it stays on a node that gets this NoExecute taint. None if for good.
    pub fn seconds_until_evicted(&self, taint: &Taint) -> Option<i64> {
        let fits = |wanted: &Text, actual: &Text| wanted.is_empty() || wanted == actual;
        let toleration = self.tolerations.iter().find(|each| {
            fits(&each.key, &taint.key)
                && fits(&each.effect, &taint.effect)
                && each.value.as_ref().is_none_or(|value| *value == taint.value)
        });
        toleration.map_or(Some(0), |toleration| toleration.seconds)
    }

    pub fn cost(&self, side: Side, resource: &str) -> Quantity {
        let cost = self.resources.get(side, resource).unwrap_or_else(|| self.cost_of_containers(side, resource));
        match self.overhead.get(resource) {
            Some(&overhead) if side == Side::Requests || !cost.is_zero() => cost + overhead,
            _ => cost,
        }
    }

    /// The larger of what runs together in the end, and of each init container with the sidecars before it.
    fn cost_of_containers(&self, side: Side, resource: &str) -> Quantity {
        let (mut running, mut peak) = (Quantity::ZERO, Quantity::ZERO);
        for container in &self.containers {
            let stated = container.resources.get(side, resource).unwrap_or_default();
            match (container.role, &container.actual) {
                (ContainerRole::Init, _) => peak = peak.max(running + stated),
                (_, None) => running = running + stated,
                (_, Some(actual)) => {
                    let allocated = container.allocated.get(resource).copied().filter(|_| side == Side::Requests);
                    let held = actual.get(side, resource).max(allocated).unwrap_or_default();
                    running = running + if self.resize_is_infeasible { held } else { held.max(stated) };
                }
            }
        }
        peak.max(running)
    }
}
