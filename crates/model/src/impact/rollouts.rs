//! Workloads that could roll out before a step tightens a quota, and could not after it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::membership::Revision;
use super::{Consequence, Severity, subject};
use crate::admission::{Allowance, Answer, Rollout, Verdict};
use crate::limit_range::{LimitRange, with_defaults};
use crate::meta::{downcast_all, named};
use crate::object::{Kind, Target};
use crate::pod::Pod;
use crate::project::Project;
use crate::quota::{Gauge, Quota};
use crate::resource::DEPLOYMENTS;
use crate::resource::Resource;
use crate::text::Text;
use crate::usage::{Counter, Inventory, Need, Needs};
use crate::workload::{ROLLING, Workload};

/// Whether a rollout stalls hardly depends on the replicas past this many.
const REPLICAS_LIMIT: usize = 10_000;

fn allowance(quota: &Quota, gauges: impl Iterator<Item = Gauge>) -> Allowance {
    let (hard, used): (Vec<_>, Vec<_>) =
        gauges.filter_map(|it| Some(((it.resource.clone(), it.limit.amount?), (it.resource, it.used?)))).unzip();
    let (hard, used) = (hard.into_iter().collect(), used.into_iter().collect());
    Allowance { quota: quota.meta.name.clone(), is_cluster_quota: true, scopes: quota.scopes.clone(), hard, used }
}

impl Revision {
    /// The members whose rollouts may have less room than before.
    fn squeezed(&self) -> impl Iterator<Item = &Arc<Project>> {
        let is_tighter = self.after.iter().any(|after| {
            let mut limits =
                after.hard.iter().filter(|(name, _)| Counter::of(name).is_some_and(|it| it.need() == Need::Pods));
            let before = self.before.as_ref().filter(|before| before.scopes == after.scopes && self.joining.is_empty());
            limits.any(|(name, limit)| {
                before.and_then(|before| before.hard.get(name)).is_none_or(|old| limit.amount < old.amount)
            })
        });
        self.members
            .iter()
            .filter(move |project| is_tighter && project.is_quota_enforced() && !project.meta.is_manifest())
    }

    pub fn add_rollout_needs(&self, needs: &mut Needs) {
        for need in ROLLING.map(Need::Listed).into_iter().chain([Need::LimitRanges]) {
            needs.entry(need).or_default().extend(self.squeezed().map(|project| project.meta.name.clone()));
        }
    }

    /// A pod that is refused whatever the room is named by another consequence.
    pub fn stalled_rollouts(&self, inventory: &Inventory, now: i64) -> Option<Consequence> {
        let quota = self.after.as_ref().filter(|_| self.squeezed().next().is_some())?;
        let after = [allowance(quota, self.gauges_after(quota, inventory, now).into_iter())];
        let before = self.before.as_ref().map(|before| allowance(before, before.gauges()));
        let (mut names, mut projects, mut first) = (Vec::new(), BTreeSet::<&Text>::new(), None);
        for project in self.squeezed().map(|project| &project.meta.name) {
            let Some(ranges) = inventory.limit_ranges(project) else { continue };
            let before = if named(&self.joining, project).is_some() { &[] } else { before.as_slice() };
            for kind in ROLLING {
                for workload in downcast_all::<Workload>(inventory.list(kind, project).unwrap_or_default()) {
                    let Some(rollout) = restart(kind, &workload, ranges) else { continue };
                    let answer = Answer::new(&rollout, ranges, &after, now);
                    let Some(short) = answer.short().next().filter(|_| answer.verdict() == Verdict::Refused) else {
                        continue;
                    };
                    if Answer::new(&rollout, ranges, before, now).verdict() != Verdict::Refused {
                        first.get_or_insert_with(|| {
                            format!("To roll, {} in {project} {}.", workload.meta.name, short.shortage("would have"))
                        });
                        names.push(format!("{} {project}/{}", kind.kind, workload.meta.name));
                        projects.insert(project);
                    }
                }
            }
        }
        let title = format!(
            "{} under {}",
            subject(names.len(), "workload", "could not roll out", "could not roll out"),
            quota.meta.name
        );
        let objects = projects.into_iter().map(|name| Target::named(Kind::Project, name)).collect();
        Some(Consequence {
            names,
            ..Consequence::new(Severity::Warning, title, format!("{} Running pods stay.", first?), objects)
        })
    }
}

/// Its pods are taken to be like its template, which spares reading them.
fn restart(kind: Resource, workload: &Workload, ranges: &[Arc<LimitRange>]) -> Option<Rollout> {
    let (pod, replicas) = (workload.pod().filter(|_| workload.present > 0)?, workload.wanted.min(REPLICAS_LIMIT));
    let running = Arc::new(Pod { size: with_defaults(&pod.size, ranges).into(), ..pod.clone() });
    let old = vec![running; workload.present.min(replicas)];
    let makes_replica_set = kind == DEPLOYMENTS;
    Some(Rollout { pod, replicas, old, pace: workload.pace(kind, replicas), makes_replica_set, ..Rollout::default() })
}
