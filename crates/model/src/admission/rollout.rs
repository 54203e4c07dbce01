//! New pods, and the old ones that go as they come.

use std::sync::Arc;

use crate::limit_range::{LimitRange, defaults_are_ambiguous};
use crate::order;
use crate::pod::{Pod, Size};
use crate::quantity::Quantity;
use crate::resource::DEPLOYMENTS;
use crate::resource::Resource;
use crate::resource::STATEFUL_SETS;
use crate::usage::Counter;
use crate::usage::Need;
use crate::workload::{Pace, ROLLING, Workload};

#[derive(Clone, Debug, Default)]
pub struct Rollout {
    /// As it is sent to the server.
    pub pod: Pod,
    /// How many there are in the end, and how many of those are there already.
    pub replicas: usize,
    pub kept: usize,
    pub old: Vec<Arc<Pod>>,
    pub pace: Pace,
    /// A Deployment does, for each new template.
    pub makes_replica_set: bool,
    /// A StatefulSet that grows does, if it has templates for them.
    pub may_make_claims: bool,
}

impl Rollout {
    /// Pods that replace none.
    pub fn adding(pod: Pod, replicas: usize) -> Self {
        Self { pod, replicas, ..Self::default() }
    }

    /// Scales a workload, and with `replaces`, rolls it out. A rollout that is under way is carried to its end.
    /// `pods` are those of its project.
    pub fn of(kind: Resource, workload: &Workload, pods: &[Arc<Pod>], replicas: usize, replaces: bool) -> Option<Self> {
        let is_own = |pod: &&Arc<Pod>| workload.owns(kind, pod) && !pod.is_finished() && pod.meta.deleted.is_none();
        let mut own: Vec<Arc<Pod>> = pods.iter().filter(is_own).cloned().collect();
        // The pods of the present template are the newest.
        order::sort_by(&mut own, |a, b| b.meta.created.cmp(&a.meta.created));
        let current = if workload.is_rolling(kind) { workload.updated.min(own.len()) } else { own.len() };
        let mut pod = workload.pod()?;
        if let Some(sibling) = own.first().filter(|_| current > 0) {
            take_additions(&mut pod, sibling);
        }
        let kept = if replaces && ROLLING.contains(&kind) && !workload.is_rolling(kind) { 0 } else { current };
        Some(Self {
            pod,
            replicas,
            kept,
            old: own.split_off(kept),
            pace: workload.pace(kind, replicas),
            makes_replica_set: kind == DEPLOYMENTS
                && (replaces && !workload.is_rolling(kind) || workload.replica_set_failure.is_some()),
            may_make_claims: kind == STATEFUL_SETS && replicas > workload.present,
        })
    }

    /// What admission may add to the pod, and cannot be told from here.
    pub fn doubts(&self, ranges: &[Arc<LimitRange>], allowances: &[super::Allowance]) -> Vec<&'static str> {
        let (pod, is_known) = (&self.pod, self.kept > 0 || !self.old.is_empty());
        let reads_class = allowances.iter().flat_map(|each| &each.scopes).any(|scope| &*scope.name == "PriorityClass");
        let limits_claims = allowances
            .iter()
            .flat_map(|each| each.hard.iter())
            .any(|(resource, _)| Counter::of(resource).is_some_and(|counter| counter.need() == Need::Claims));
        let doubts = [
            (
                self.may_make_claims && limits_claims,
                "A quota limits storage, and the claims that its new pods may get are not counted.",
            ),
            (
                defaults_are_ambiguous(&pod.size, ranges),
                "The project’s LimitRanges give different defaults, and a pod may get either.",
            ),
            (
                !is_known && !pod.runtime_class.is_empty(),
                "Its runtime class may add an overhead, which is not counted.",
            ),
            (
                !is_known && reads_class && pod.priority_class.is_empty(),
                "If the cluster has a default priority class, the pod gets it, and other quotas may apply.",
            ),
        ];
        doubts.into_iter().filter(|(holds, _)| *holds).map(|(_, doubt)| doubt).collect()
    }

    pub fn new_pods(&self) -> usize {
        self.replicas.saturating_sub(self.kept)
    }

    /// The most that it adds to a quota's usage: with one new pod on its way at a time, and at its full surge.
    /// The controller picks which old pods go first, so the largest are taken to go last.
    pub(super) fn peaks(&self, each: Quantity, cost: impl Fn(&Pod) -> Quantity) -> [Quantity; 2] {
        let mut costs: Vec<Quantity> = self.old.iter().map(|pod| cost(pod)).collect();
        order::sort_by(&mut costs, |a, b| b.cmp(a));
        let (new, mut gone) = (self.new_pods(), costs.iter().copied().sum::<Quantity>());
        let (available, most) = (new.saturating_sub(self.pace.unavailable), new.saturating_add(self.pace.surge));
        let mut peaks = [each.times(new) - gone; 2];
        for (remaining, cost) in (1..).zip(costs) {
            gone = gone - cost;
            let made = [
                available.checked_sub(remaining).map(|ready| ready + 1),
                most.checked_sub(remaining).filter(|made| *made > 0),
            ];
            for (peak, made) in peaks.iter_mut().zip(made) {
                *peak = made.map_or(*peak, |made| (each.times(made.min(new)) - gone).max(*peak));
            }
        }
        peaks
    }
}

/// A running pod shows what admission adds to its template: containers, an overhead and the default priority class.
fn take_additions(pod: &mut Pod, sibling: &Pod) {
    let has_more = sibling.size.containers.len() > pod.size.containers.len();
    let mut size = Size {
        overhead: sibling.size.overhead.clone(),
        ..Size::clone(if has_more { &sibling.size } else { &pod.size })
    };
    size.containers.iter_mut().for_each(|container| container.actual = None);
    (pod.size, pod.priority_class) = (size.into(), sibling.priority_class.clone());
}
