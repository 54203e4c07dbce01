//! Workloads that are short of pods because a quota refuses them.
//!
//! Only some kinds get a condition for that, but every controller records an event. So the events say which few
//! workloads to read, and those say whether they are still short.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Allowance, Answer, Cause, QuotaRefusal, Rollout, full_replica_sets, shortage};
use crate::meta::downcast_all;
use crate::quota::Quota;
use crate::resource::{DAEMON_SETS, DEPLOYMENTS, FAILED_CREATIONS, Resource, WORKLOADS};
use crate::text::Text;
use crate::usage::{Inventory, Need, Needs};
use crate::workload::{FailedCreation, Workload};

#[derive(Clone, Debug, PartialEq)]
pub struct Blocked {
    pub project: Text,
    /// Of a Deployment's ReplicaSet, the Deployment's.
    pub kind: Text,
    pub name: Text,
    pub missing: usize,
    pub quota: Text,
    pub is_cluster_quota: bool,
    /// What its next pod needs, and what is left.
    pub detail: String,
}

impl Blocked {
    /// As `oc` names it: "Deployment/web".
    pub fn workload(&self) -> String {
        format!("{}/{}", self.kind, self.name)
    }
}

fn makers() -> impl Iterator<Item = Resource> {
    WORKLOADS.into_iter().chain([DAEMON_SETS])
}

/// What must be read to follow up the events that an inventory holds.
pub fn needs_after(events: &Inventory) -> Needs {
    let mut needs = Needs::new();
    let all = events.listed.get(FAILED_CREATIONS.name).into_iter().flat_map(|by_project| by_project.values());
    for event in all.flat_map(|events| downcast_all::<FailedCreation>(events)) {
        let maker =
            makers().find(|each| *each.kind == *event.kind).filter(|_| QuotaRefusal::parse(&event.message).is_some());
        for need in maker.into_iter().flat_map(|maker| [Need::Listed(maker), Need::LocalQuotas]) {
            needs.entry(need).or_default().insert(event.meta.namespace.clone());
        }
    }
    needs
}

/// Whether the quota would refuse a Deployment's next ReplicaSet. That leaves another event than a refused pod does.
pub fn has_no_room_for_replica_sets(quota: &Quota) -> bool {
    quota.status.as_ref().is_some_and(|status| full_replica_sets(&quota.scopes, &status.used, &status.hard).is_some())
}

/// What must be read to find the Deployments in these projects that are refused a ReplicaSet.
pub fn add_needs_for_replica_sets(needs: &mut Needs, projects: impl Iterator<Item = Text>) {
    for project in projects {
        for need in [Need::Listed(DEPLOYMENTS), Need::LocalQuotas] {
            needs.entry(need).or_default().insert(project.clone());
        }
    }
}

/// What must be read where there are no events, as in files.
pub fn needs_without_events(projects: &BTreeSet<Text>) -> Needs {
    makers()
        .map(Need::Listed)
        .chain([Need::Listed(DEPLOYMENTS), Need::LocalQuotas, Need::LimitRanges])
        .map(|need| (need, projects.clone()))
        .collect()
}

/// `allowances` gives those over a project, and `sees_quotas` tells whether all its cluster quotas are among them.
pub fn find(
    events: &Inventory,
    inventory: &Inventory,
    allowances: impl Fn(&str) -> Vec<Allowance>,
    sees_quotas: impl Fn(&Text) -> bool,
    now: i64,
) -> Vec<Blocked> {
    let are_all = |project: &Text| sees_quotas(project) && inventory.local_quotas(project).is_some();
    let mut found = Vec::new();
    for (project, workloads, kind) in makers().flat_map(|kind| {
        inventory.listed.get(kind.name).into_iter().flatten().map(move |(project, all)| (project, all, kind))
    }) {
        for workload in downcast_all::<Workload>(workloads).iter().filter(|workload| workload.missing() > 0) {
            let (events, allowances) = (events.list(FAILED_CREATIONS, project), allowances(project));
            let latest = events.and_then(|events| latest_message(&downcast_all(events), workload));
            let told = latest.as_ref().or(workload.failure.as_ref());
            let refusal = match (told, events) {
                (None, None) => foreseen(workload, inventory, &allowances, now),
                _ => told.and_then(|message| QuotaRefusal::parse(message)),
            };
            let Some(refusal) = refusal else { continue };
            let (allowance, detail) = standing("Its next pod", &refusal, &allowances, are_all(project));
            // An event outlives its cause. A condition stays only until a pod is made.
            let waiting = || {
                workload
                    .failure
                    .as_ref()
                    .map(|_| format!("{} has room now. The controller’s next try may be minutes away", refusal.quota))
            };
            let Some(detail) = detail.or_else(waiting) else { continue };
            let owner = workload.controller.as_ref().filter(|owner| &*owner.kind == "Deployment");
            let (kind, name) =
                owner.map_or((kind.kind.into(), &workload.meta.name), |owner| (owner.kind.clone(), &owner.name));
            let is_cluster_quota = allowance.is_some_and(|it| it.is_cluster_quota);
            found.push(Blocked {
                project: project.clone(),
                kind,
                name: name.clone(),
                missing: workload.missing(),
                quota: refusal.quota,
                is_cluster_quota,
                detail,
            });
        }
    }
    let deployments = inventory.listed.get(DEPLOYMENTS.name).into_iter().flat_map(|by_project| by_project.values());
    found.extend(
        deployments
            .flat_map(|all| downcast_all::<Workload>(all))
            .filter_map(|each| without_replica_set(&each, &allowances, are_all)),
    );
    crate::order::sort_by_key(&mut found, |each| (each.project.clone(), each.workload()));
    // A Deployment's old and new ReplicaSets may both be short.
    found.dedup_by(|later, first| {
        let is_same = (&later.project, &later.kind, &later.name) == (&first.project, &first.kind, &first.name);
        first.missing += if is_same { later.missing } else { 0 };
        is_same
    });
    found
}

fn without_replica_set(
    deployment: &Workload,
    allowances: impl Fn(&str) -> Vec<Allowance>,
    are_all: impl Fn(&Text) -> bool,
) -> Option<Blocked> {
    let (refusal, project) =
        (QuotaRefusal::parse(deployment.replica_set_failure.as_ref()?)?, &deployment.meta.namespace);
    let allowances = allowances(project);
    let (allowance, detail) = standing("Its new ReplicaSet", &refusal, &allowances, are_all(project));
    Some(Blocked {
        project: project.clone(),
        kind: DEPLOYMENTS.kind.into(),
        name: deployment.meta.name.clone(),
        missing: deployment.wanted.saturating_sub(deployment.updated),
        is_cluster_quota: allowance.is_some_and(|it| it.is_cluster_quota),
        detail: detail?,
        quota: refusal.quota,
    })
}

fn latest_message(events: &[Arc<FailedCreation>], workload: &Workload) -> Option<Text> {
    let own = events.iter().filter(|event| event.uid == workload.meta.uid);
    own.reduce(|a, b| if a.meta.is_older_than(&b.meta) { b } else { a }).map(|event| event.message.clone())
}

/// What admission would say to the workload's next pod.
fn foreseen(workload: &Workload, inventory: &Inventory, allowances: &[Allowance], now: i64) -> Option<QuotaRefusal> {
    let (rollout, ranges) = (Rollout::adding(workload.pod()?, 1), inventory.limit_ranges(&workload.meta.namespace)?);
    allowances.iter().find_map(|allowance| {
        let answer = Answer::new(&rollout, ranges, std::slice::from_ref(allowance), now);
        let cause = match (allowance.unstated_by(&answer.pod), answer.short().next()) {
            (unstated, _) if !unstated.is_empty() => Cause::Unstated(unstated),
            (_, Some(_)) => {
                Cause::Exceeded(answer.short().map(|charge| (charge.resource.clone(), charge.each)).collect())
            }
            _ => return None,
        };
        Some(QuotaRefusal { quota: allowance.quota.clone(), cause })
    })
}

/// The quota that refused `subject`, and why it still would.
/// `are_all` tells whether the allowances are all that there are.
fn standing<'a>(
    subject: &str,
    refusal: &QuotaRefusal,
    allowances: &'a [Allowance],
    are_all: bool,
) -> (Option<&'a Allowance>, Option<String>) {
    let QuotaRefusal { quota, cause } = refusal;
    let why = |allowance: Option<&Allowance>| match cause {
        Cause::Exceeded(asked) => {
            let short = asked.iter().filter_map(|(resource, needed)| {
                let left = allowance.map(|it| it.left(resource).filter(|left| left < needed));
                (left != Some(None)).then(|| shortage(quota, "has", resource, *needed, left.flatten()))
            });
            short.reduce(|all, next| format!("{all}; it {next}")).map(|all| format!("{subject} {all}"))
        }
        Cause::Unstated(figures) => {
            let figures: Vec<&str> = figures
                .iter()
                .map(|name| &**name)
                .filter(|name| allowance.is_none_or(|it| it.hard.get(name).is_some()))
                .collect();
            (!figures.is_empty())
                .then(|| format!("{quota} refuses its pods until every container states {}", figures.join(" and ")))
        }
        Cause::StatusUnknown => {
            let is_unknown =
                allowance.is_none_or(|it| it.pod_limits().any(|(resource, ..)| it.used.get(resource).is_none()));
            is_unknown.then(|| format!("{quota} refuses every pod until its status has its usage"))
        }
    };
    let mut named = allowances.iter().filter(|each| each.quota == *quota);
    let first = named.clone().next();
    let refusing = named.find_map(|each| Some((Some(each), Some(why(Some(each))?))));
    refusing.unwrap_or_else(|| (first, why(None).filter(|_| first.is_none() && !are_all)))
}
