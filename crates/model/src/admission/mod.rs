//! Whether the API server would admit some pods into a project: its LimitRanges first, and then every quota over it.

pub mod blocked;
mod readmission;
mod refusal;
mod rollout;
pub mod typed;

use std::sync::Arc;

pub use readmission::Readmission;
pub use refusal::{Cause, QuotaRefusal};
pub use rollout::Rollout;

use crate::amount::Unit;
use crate::limit_range::{self, LimitRange};
use crate::meta::Meta;
use crate::order;
use crate::placement::Rule;
use crate::pod::Pod;
use crate::pod::toleration::{self, ALLOWED_KEY, DEFAULTS_KEY};
use crate::project::Project;
use crate::quantity::{Amounts, Quantity};
use crate::quota::{LocalQuota, Quota};
use crate::text::Text;
use crate::usage::{Counter, Need, Scope};

const REPLICA_SET_COUNT: &str = "count/replicasets.apps";

/// The usage and the limit, if a quota's status has no room for one more ReplicaSet. No scope takes ReplicaSets.
fn full_replica_sets(scopes: &[Scope], used: &Amounts, hard: &Amounts) -> Option<[Quantity; 2]> {
    let (used, hard) = (*used.get(REPLICA_SET_COUNT)?, *hard.get(REPLICA_SET_COUNT)?);
    (scopes.is_empty() && used + Quantity::whole(1) > hard).then_some([used, hard])
}

/// A quota as admission sees it. That goes by the status, whether or not it is true.
#[derive(Clone, Debug, PartialEq)]
pub struct Allowance {
    pub quota: Text,
    pub is_cluster_quota: bool,
    pub scopes: Vec<Scope>,
    pub hard: Amounts,
    pub used: Amounts,
}

/// Those that admission applies to the project. `selecting` are the cluster quotas that select it.
pub fn allowances(project: &Project, selecting: &[Arc<Quota>], local: &[Arc<LocalQuota>]) -> Vec<Allowance> {
    let shared = selecting.iter().filter(|_| project.is_quota_enforced());
    let shared = shared.filter_map(|quota| Some((&quota.meta, true, &quota.scopes, quota.status.as_ref()?)));
    let all = shared.chain(local.iter().map(|quota| (&quota.meta, false, &quota.scopes, &quota.status)));
    all.map(|(meta, is_cluster_quota, scopes, status)| Allowance {
        quota: meta.name.clone(),
        is_cluster_quota,
        scopes: scopes.clone(),
        hard: status.hard.clone(),
        used: status.used.clone(),
    })
    .collect()
}

/// Why the project takes no pod at all, whatever its quotas say.
pub fn obstacle(project: &Meta, default_node_selector: Option<&Text>) -> Option<&'static str> {
    match Rule::of(project, default_node_selector) {
        _ if project.deleted.is_some() => Some("It is being deleted."),
        Rule::Invalid { .. } => Some("Its node selector is invalid."),
        _ => [DEFAULTS_KEY, ALLOWED_KEY]
            .into_iter()
            .any(|key| toleration::annotated(project, key).is_err())
            .then_some("Its tolerations are malformed."),
    }
}

/// What the pods ask of one limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Charge {
    pub quota: Text,
    pub is_cluster_quota: bool,
    pub resource: Text,
    pub each: Quantity,
    pub used: Quantity,
    pub hard: Quantity,
    /// The most that they add at any moment: if the rollout goes one pod at a time, and at its full surge.
    pub least: Quantity,
    pub full: Quantity,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Refused,
    /// The rollout finishes, but part of its surge is refused.
    Slowed,
    Admitted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// With its defaults.
    pub pod: Pod,
    /// Why no such pod is admitted, however much room there is.
    pub refusal: Option<String>,
    /// Worst first, and then quota by quota.
    pub charges: Vec<Charge>,
    pub new_pods: usize,
}

impl Allowance {
    /// Its limits on pods and on what they ask for.
    pub fn pod_limits(&self) -> impl Iterator<Item = (&Text, Counter<'_>, Quantity)> {
        let all = self.hard.iter().filter_map(|(resource, hard)| Some((resource, Counter::of(resource)?, *hard)));
        all.filter(|(_, counter, _)| counter.need() == Need::Pods)
    }

    /// None if it has no limit on the resource, or does not know the usage.
    pub fn left(&self, resource: &str) -> Option<Quantity> {
        Some((*self.hard.get(resource)? - *self.used.get(resource)?).max(Quantity::ZERO))
    }

    /// What a Deployment's new ReplicaSet asks of it, if it has no room for one.
    fn lack_of_replica_sets(&self) -> Option<Charge> {
        let ([used, hard], one) = (full_replica_sets(&self.scopes, &self.used, &self.hard)?, Quantity::whole(1));
        Some(Charge {
            quota: self.quota.clone(),
            is_cluster_quota: self.is_cluster_quota,
            resource: REPLICA_SET_COUNT.into(),
            each: one,
            used,
            hard,
            least: one,
            full: one,
        })
    }

    /// The figures that it makes every container state, and that the pod does not.
    fn unstated_by(&self, pod: &Pod) -> Vec<Text> {
        let limits = self.pod_limits().filter(|_| self.scopes.iter().all(|scope| scope.takes_pod(pod)));
        let unstated =
            limits.filter(|(_, counter, _)| counter.demand().is_some_and(|(side, name)| !pod.size.states(side, name)));
        unstated.map(|(resource, ..)| resource.clone()).collect()
    }

    fn charges(&self, pod: &Pod, rollout: &Rollout, now: i64) -> Result<Vec<Charge>, String> {
        let (quota, mut charges, unstated) = (&self.quota, Vec::new(), self.unstated_by(pod));
        if !unstated.is_empty() {
            return Err(format!("{quota} refuses a pod unless every container states {}.", unstated.join(" and ")));
        }
        for (resource, counter, hard) in self.pod_limits() {
            let Some(each) = counter.of_pod(pod, &self.scopes, now) else { continue };

            let unknown = || format!("The status of {quota} has no usage for {resource}, so it refuses every pod.");
            let used = *self.used.get(resource).ok_or_else(unknown)?;
            if each > Quantity::ZERO {
                let [least, full] =
                    rollout.peaks(each, |old| counter.of_pod(old, &self.scopes, now).unwrap_or_default());
                let (quota, resource) = (quota.clone(), resource.clone());
                charges.push(Charge {
                    quota,
                    is_cluster_quota: self.is_cluster_quota,
                    resource,
                    each,
                    used,
                    hard,
                    least,
                    full,
                });
            }
        }
        Ok(charges)
    }
}

impl Charge {
    pub fn left(&self) -> Quantity {
        (self.hard - self.used).max(Quantity::ZERO)
    }

    /// How many more such pods it has room for now.
    pub fn fits(&self) -> usize {
        self.left().holds(self.each).unwrap_or(0)
    }

    fn verdict(&self) -> Verdict {
        match (self.used + self.least > self.hard, self.used + self.full > self.hard) {
            (true, _) => Verdict::Refused,
            (false, true) => Verdict::Slowed,
            (false, false) => Verdict::Admitted,
        }
    }

    /// The room that it must have to give a better verdict.
    pub fn need(&self) -> Quantity {
        if self.verdict() == Verdict::Refused { self.least } else { self.full }
    }

    /// The smallest limit that has that room.
    pub fn raised(&self) -> Quantity {
        self.hard + (self.used + self.need() - self.hard)
    }

    /// "needs 4 GiB of requests.memory, and owner-web has 3.5 GiB left". `has` is that verb, in the tense wanted.
    pub fn shortage(&self, has: &str) -> String {
        match self.need() > Quantity::ZERO {
            true => shortage(&self.quota, has, &self.resource, self.need(), Some(self.left())),
            false => format!("needs {} to be back within its limit on {}", self.quota, self.resource),
        }
    }
}

/// Raises these limits of one of the project's own ResourceQuotas.
pub fn raise_command(project: &str, charges: &[&Charge]) -> String {
    let hard: serde_json::Value =
        charges.iter().map(|charge| (&*charge.resource, charge.raised().lossless())).collect();
    let (name, patch) = (
        charges.first().map_or("", |charge| &charge.quota),
        serde_json::json!({ "spec": { "hard": hard } }).to_string(),
    );
    shlex::try_join(["oc", "patch", "resourcequota", name, "-n", project, "--type=merge", "-p", &patch])
        .unwrap_or_default()
}

fn shortage(quota: &str, has: &str, resource: &str, needed: Quantity, left: Option<Quantity>) -> String {
    let unit = Unit::of(resource);
    let rest = match left {
        Some(left) if left.is_zero() => format!("{quota} {has} none left"),
        Some(left) if unit.long(left) == unit.long(needed) => format!("{quota} {has} just under that left"),
        Some(left) => format!("{quota} {has} {} left", unit.long(left)),
        None => format!("{quota} had no room"),
    };
    match unit {
        Unit::Count => format!("needs {} more of {resource}, and {rest}", unit.long(needed)),
        _ => format!("needs {} of {resource}, and {rest}", unit.long(needed)),
    }
}

impl Answer {
    pub fn new(rollout: &Rollout, ranges: &[Arc<LimitRange>], allowances: &[Allowance], now: i64) -> Self {
        let pod = Pod { size: limit_range::with_defaults(&rollout.pod.size, ranges).into(), ..rollout.pod.clone() };
        let charges = limit_range::refusal(&pod.size, ranges).map_or_else(
            || allowances.iter().map(|each| each.charges(&pod, rollout, now)).collect::<Result<Vec<_>, _>>(),
            Err,
        );
        let (refusal, mut charges) =
            charges.map_or_else(|reason| (Some(reason), Vec::new()), |all| (None, all.concat()));
        charges.extend(
            allowances.iter().filter(|_| rollout.makes_replica_set).filter_map(Allowance::lack_of_replica_sets),
        );
        order::sort_by_key(&mut charges, Charge::verdict);
        Self { pod, refusal, charges, new_pods: rollout.new_pods() }
    }

    pub fn verdict(&self) -> Verdict {
        match self.refusal {
            _ if self.new_pods == 0 => Verdict::Admitted,
            Some(_) => Verdict::Refused,
            None => self.charges.first().map_or(Verdict::Admitted, Charge::verdict),
        }
    }

    /// The limit that has room for the fewest such pods now. None if nothing limits them.
    pub fn tightest(&self) -> Option<&Charge> {
        self.charges.iter().min_by_key(|charge| charge.fits())
    }

    /// The limits that must all be raised for a better verdict.
    pub fn short(&self) -> impl Iterator<Item = &Charge> {
        let verdict = self.verdict();
        self.charges.iter().filter(move |charge| verdict != Verdict::Admitted && charge.verdict() == verdict)
    }
}
