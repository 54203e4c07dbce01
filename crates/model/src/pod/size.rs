//! A pod's requests and limits, as quotas and the scheduler add them up.

use crate::quantity::{Amounts, Quantity};
use crate::tally::Tally;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Size {
    /// Init containers in their order, then the others.
    pub containers: Vec<Container>,
    /// Stated for the pod as a whole.
    pub resources: Resources,
    pub overhead: Amounts,
    pub resize_is_infeasible: bool,
    /// The room that it takes on a node. `tallied` works this out from the rest.
    pub requests: Tally,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub role: ContainerRole,
    pub resources: Resources,
    /// What the kubelet reports, which differs from the spec during a resize.
    pub actual: Option<Resources>,
    pub allocated: Amounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

impl Size {
    pub fn tallied(self) -> Self {
        let of_containers = self.containers.iter().flat_map(|each| [&each.resources.requests, &each.allocated]);
        let names = of_containers.chain([&self.resources.requests, &self.overhead]).flat_map(Amounts::iter);
        let costs: Amounts = names.map(|(name, _)| (name.clone(), self.cost(Side::Requests, name))).collect();
        Self { requests: Tally::of(&costs), ..self }
    }

    pub fn is_best_effort(&self) -> bool {
        !self.resources.claim_compute() && !self.containers.iter().any(|each| each.resources.claim_compute())
    }

    /// Whether it states the figure as a quota demands: for the pod as a whole, or in every container.
    pub fn states(&self, side: Side, resource: &str) -> bool {
        self.resources != Resources::default()
            || self.containers.iter().all(|each| each.resources.get(side, resource).is_some())
    }

    /// The cost without the overhead. None if neither the pod nor any container states the figure.
    pub fn stated(&self, side: Side, resource: &str) -> Option<Quantity> {
        let is_stated = self.containers.iter().any(|each| each.resources.get(side, resource).is_some());
        self.resources.get(side, resource).or_else(|| is_stated.then(|| self.cost_of_containers(side, resource)))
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
