//! An audit, of a live cluster or of a snapshot. Only a live one can be read again.

use std::cell::Cell;
use std::sync::Arc;

use leptos::prelude::ReadValue;
use model::audit::{Evidence, FindingKind, QuotaReport, Report, Unchecked, add_needs};
use model::project::{Coverage, Project};
use model::quota::Quota;
use model::text::Text;
use model::usage::{Gap, Inventory, Needs};
use snapshot::Snapshot;
use snapshot::resource::{NAMESPACES, QUOTAS};
use wire::List;

use super::Source;
use crate::cluster::{Failure, members_of_each};
use crate::platform::browser::Pacer;
use crate::store::Store;

#[derive(Clone, PartialEq)]
pub enum Extent {
    All,
    /// Membership, totals and limits, which need nothing but the quotas and the namespaces.
    AllButUsage,
    One(Text),
}

#[derive(Clone, Copy, PartialEq)]
pub struct AuditProgress {
    pub step: &'static str,
    pub fraction: f64,
}

impl Source {
    pub async fn audit(self, store: Store, extent: &Extent, tell: &dyn Fn(AuditProgress)) -> Result<Report, Failure> {
        tell(AuditProgress { step: "Reading quotas and projects", fraction: 0.0 });
        let (only, has_usage) =
            (if let Extent::One(name) = extent { Some(name) } else { None }, *extent != Extent::AllButUsage);
        let (quotas, projects, coverage) = match self {
            Self::Live(api) => api.quotas_and_projects(only).await?,
            Self::Files(snapshot) => quotas_and_projects(&snapshot.read_value(), only)?,
        };
        let members = members_of_each(&quotas.items, &projects.items).await;
        let members_of = |quota: &Quota| members.get(&quota.meta.name).map_or(&[][..], |members| members);

        let (mut needs, mut inventory, mut pacer) = (Needs::new(), Inventory::default(), Pacer::start());
        for quota in quotas.items.iter().filter(|_| has_usage) {
            add_needs(&mut needs, quota, members_of(quota));
            pacer.pace().await;
        }
        let (done, total) = (Cell::new(0), needs.values().map(|names| names.len()).sum::<usize>().max(1));
        let count = |more: usize| {
            done.set(done.get() + more);
            tell(AuditProgress {
                step: "Counting what each project holds",
                fraction: 0.1 + 0.8 * done.get() as f64 / total as f64,
            });
        };
        count(0);
        self.inventory(&needs, &mut inventory, &count).await;

        let (mut reports, only_seen) = (Vec::new(), coverage.only_seen(&projects.items));
        for quota in &quotas.items {
            pacer.pace().await;
            reports.push(
                Evidence { quota, members: members_of(quota), only_seen, inventory: &inventory, now: store.time() }
                    .audit(),
            );
        }
        // Freeing every pod is a task's worth of work.
        pacer.pace().await;
        drop(inventory);
        pacer.pace().await;
        match self {
            Self::Live(api) => {
                let tell = |fraction: f64| {
                    tell(AuditProgress { step: "Confirming the audit’s findings", fraction: 0.9 + 0.1 * fraction })
                };
                reports = api.settle(reports, (projects.items, coverage), has_usage, &tell).await?;
            }
            Self::Files(snapshot) => {
                reports.iter_mut().for_each(|report| excuse_changing(&snapshot.read_value(), report))
            }
        }
        for bad in &projects.unreadable {
            let gap = Unchecked { resource: "namespaces".into(), reason: bad.reason.to_string(), projects: 1 };
            reports.iter_mut().for_each(|report| report.add_unchecked(gap.clone()));
        }
        let (unlisted, unreadable): (Vec<_>, _) =
            quotas.unreadable.into_iter().map(|each| (each.name, each.reason.0)).partition(|(name, _)| name.is_empty());
        Ok(Report {
            at: store.time(),
            has_usage,
            quotas: reports.into_iter().map(Arc::new).collect(),
            unreadable,
            unlisted: unlisted.into_iter().map(|(_, reason)| reason).collect(),
            ..Report::default()
        })
    }
}

fn quotas_and_projects(
    snapshot: &Snapshot,
    only: Option<&Text>,
) -> Result<(List<Quota>, List<Project>, Coverage), Failure> {
    let mut quotas: List<Quota> = snapshot.list(QUOTAS, "").map_err(|gap| match gap {
        Gap::NoSuchResource => Failure::NotInstalled,
        Gap::Failed(reason) => Failure::NotCollected(reason),
    })?;
    quotas.items.retain(|quota| only.is_none_or(|only| quota.meta.name == *only));
    quotas.unreadable.retain(|_| only.is_none());
    Ok((quotas, snapshot.list(NAMESPACES, "").unwrap_or_default(), snapshot.coverage))
}

/// A row that moved while the snapshot was taken need not match the objects in it.
fn excuse_changing(snapshot: &Snapshot, report: &mut QuotaReport) {
    let Some(changing) = snapshot.header.changing.get(&report.quota.meta.name) else { return };
    let is_moot = |kind: FindingKind, project: &Option<Text>| {
        kind != FindingKind::WrongLimit && project.as_ref().is_some_and(|name| changing.contains(name))
    };
    for finding in report
        .findings
        .extract_if(.., |finding| is_moot(finding.check.kind, &finding.check.project))
        .collect::<Vec<_>>()
    {
        let resource = finding.check.resource.unwrap_or_else(|| "namespaces".into());
        report.add_unchecked(Unchecked {
            resource,
            reason: "It changed while the snapshot was being taken.".into(),
            projects: 1,
        });
    }
}
