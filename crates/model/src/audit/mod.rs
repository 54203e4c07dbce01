//! Whether a quota's status is true: membership and usage, worked out afresh and compared by exact value.

mod checking;
mod finding;
mod html;
mod report;
mod tracker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use checking::Checking;
pub use finding::{Check, Finding, FindingKind};
pub use report::{QuotaReport, Report, Unchecked, Verdict};
pub use tracker::{PATIENCE, Tracker};

use crate::gap::Gap;
use crate::meta::{is_known, named};
use crate::project::Project;
use crate::quantity::Quantity;
use crate::quota::{Quota, SELECTS_NOTHING, Status, advice};
use crate::text::Text;
use crate::usage::{Counter, Inventory, Need, Needs, is_counted_elsewhere};

/// How much of a quota's status is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Membership, totals and limits, which need nothing but the quotas and the projects.
    Status,
    /// Also the usage of kinds that can be listed and watched.
    Listed,
    /// Also kinds that are only counted, which takes a request for each project.
    Full,
}

impl Depth {
    pub fn covers(self, need: &Need) -> bool {
        self >= if need.resource().is_some() { Self::Listed } else { Self::Full }
    }
}

/// A quota and all that it is compared with, as read at one time.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub quota: &'a Arc<Quota>,
    /// The projects that its selector matches, by name.
    pub members: &'a [Arc<Project>],
    /// The projects that can be seen, where those are not all.
    pub only_seen: Option<&'a [Arc<Project>]>,
    pub inventory: &'a Inventory,
    pub depth: Depth,
    pub now: i64,
}

/// What the status says, and what it should say. For membership, any amount stands for a row.
type Reading = (Option<Quantity>, Option<Quantity>);

/// Adds what must be read to audit the quota.
pub fn add_needs(needs: &mut Needs, quota: &Quota, members: &[Arc<Project>], depth: Depth) {
    for need in quota.needs().filter(|need| depth.covers(need) && !members.is_empty()).collect::<BTreeSet<_>>() {
        needs.entry(need).or_default().extend(members.iter().map(|project| project.meta.name.clone()));
    }
}

impl Evidence<'_> {
    fn is_member(&self, name: &str) -> bool {
        named(self.members, name).is_some()
    }

    /// Whether the quota limits the resource, and this audit does not go deep enough to count it.
    fn is_skipped(&self, resource: &str) -> bool {
        self.quota.hard.get(resource).is_some()
            && Counter::of(resource).is_some_and(|it| !self.depth.covers(&it.need()))
    }

    fn checks(&self, status: &Status) -> Vec<Check> {
        let check = |kind, project: Option<&Text>, resource: Option<&Text>| Check {
            kind,
            project: project.cloned(),
            resource: resource.cloned(),
        };
        let in_rows = status.rows.iter().flat_map(|(_, used)| used.iter().map(|(name, _)| name));
        let in_status = status.used.iter().chain(status.hard.iter()).map(|(name, _)| name);
        let resources: BTreeSet<&Text> =
            self.quota.hard.iter().map(|(name, _)| name).chain(in_status).chain(in_rows).collect();

        let counted: Vec<&Text> = resources.iter().copied().filter(|resource| !self.is_skipped(resource)).collect();
        let mut checks: Vec<Check> =
            self.members.iter().map(|each| check(FindingKind::MissingProject, Some(&each.meta.name), None)).collect();
        for (project, _) in status.rows.iter() {
            checks.push(check(FindingKind::StaleProject, Some(project), None));
            checks.extend(counted.iter().map(|resource| check(FindingKind::WrongUsage, Some(project), Some(resource))));
        }
        for resource in resources {
            checks.extend(
                [FindingKind::WrongTotal, FindingKind::WrongLimit].map(|kind| check(kind, None, Some(resource))),
            );
            checks.extend(
                status
                    .row_limits
                    .iter()
                    .map(|(project, _)| check(FindingKind::WrongLimit, Some(project), Some(resource))),
            );
        }
        checks
    }

    /// None where the check does not apply, and an error where it could not be made.
    fn read(&self, check: &Check) -> Result<Option<Reading>, Unchecked> {
        let (project, resource) = (check.project.as_deref().unwrap_or(""), check.resource.as_deref().unwrap_or(""));
        let (status, row) = (self.quota.status.as_ref(), self.quota.row(project));
        let presence =
            |has_row: bool| Some([has_row, self.is_member(project)].map(|is| is.then(|| Quantity::whole(1))).into());
        let counted_row = || self.quota.counted_row(project);
        Ok(match check.kind {
            FindingKind::MissingProject => presence(counted_row().is_some()).filter(|_| self.is_member(project)),
            FindingKind::StaleProject => {
                presence(true).filter(|_| row.is_some() && self.only_seen.is_none_or(|seen| is_known(seen, project)))
            }
            FindingKind::WrongUsage => match counted_row().filter(|_| self.is_member(project)) {
                Some(row) => self.usage(project, resource, row.get(resource).copied())?,
                None => None,
            },
            FindingKind::WrongTotal => status.map(|status| {
                let sum = status.rows.iter().filter_map(|(_, used)| used.get(resource).copied()).sum();
                (status.used.get(resource).copied(), Some(sum))
            }),
            // With no members, the status does not follow the spec.
            FindingKind::WrongLimit => status
                .filter(|status| !status.rows.is_empty() && (!self.members.is_empty() || self.only_seen.is_some()))
                .and_then(|status| {
                    let limits = if check.project.is_some() { status.row_limits.get(project)? } else { &status.hard };
                    let reported = limits.get(resource).copied();
                    let is_told_already = check.project.is_some() && reported == status.hard.get(resource).copied();
                    (!is_told_already).then(|| (reported, self.quota.hard.get(resource).and_then(|limit| limit.amount)))
                }),
        })
    }

    fn usage(&self, project: &str, resource: &str, reported: Option<Quantity>) -> Result<Option<Reading>, Unchecked> {
        let unchecked = |gap| Err(Unchecked { resource: resource.into(), gap, projects: 1 });
        let nothing = Ok(Some((reported, Some(Quantity::ZERO))));
        if self.quota.hard.get(resource).is_none() {
            return nothing;
        }
        if is_counted_elsewhere(resource) {
            return unchecked(Gap::Skipped("The console does not know the rules by which this is counted.".into()));
        }
        let Some(source) = Counter::of(resource).map(Counter::need) else { return nothing };
        let expected =
            self.inventory.projects.get(project).and_then(|held| held.charge(resource, &self.quota.scopes, self.now));
        match (expected, self.inventory.gaps.get(&source)) {
            (Some(expected), _) => Ok(Some((reported, Some(expected)))),
            (None, Some(Gap::NotInstalled)) => nothing,
            (None, gap) => unchecked(gap.cloned().unwrap_or(Gap::Loading)),
        }
    }

    /// The report as it stands after one reading. On a live cluster its findings may be only lag: see `Tracker`.
    pub fn audit(&self) -> QuotaReport {
        Checking::new(*self).finish()
    }

    fn report(&self, findings: Vec<Finding>, mut unchecked: BTreeMap<Text, Unchecked>) -> QuotaReport {
        let rows = self.members.iter().filter(|each| self.quota.row(&each.meta.name).is_some()).count();
        for (resource, _) in self.quota.hard.iter().filter(|(resource, _)| rows > 0 && self.is_skipped(resource)) {
            let gap = Gap::Skipped("Only a full audit counts this usage.".into());
            unchecked.insert(resource.clone(), Unchecked { resource: resource.clone(), gap, projects: rows });
        }
        let mut advice = advice(self.quota, self.members, self.inventory);
        if let Some(seen) = self.only_seen {
            advice.retain(|each| each.kind != SELECTS_NOTHING);
            let reason = "Only some of the cluster’s projects can be seen. The rows of the others, and whether any of them lacks a row, are not known.";
            let gap = Unchecked {
                resource: "namespaces".into(),
                gap: Gap::NotCollected(reason.into()),
                projects: self.quota.rows_beyond(seen),
            };
            unchecked.insert(gap.resource.clone(), gap);
        }
        let mut recounted = Vec::new();
        if !findings.is_empty() && self.only_seen.is_none() {
            let pairs = self.quota.recounted(self.members, self.inventory, self.now).zip(self.quota.gauges());
            recounted.extend(
                pairs
                    .filter(|(ours, theirs)| ours.used.is_some_and(|used| used != theirs.used.unwrap_or_default()))
                    .map(|(ours, _)| ours),
            );
        }
        QuotaReport {
            depth: self.depth,
            is_finished: unchecked.values().all(|each| each.gap != Gap::Loading),
            recounted,
            quota: self.quota.clone(),
            selected: self.members.len(),
            findings,
            unchecked: unchecked.into_values().collect(),
            advice,
        }
    }
}
