//! Keeps the audit of many quotas current. Each round checks only the quotas whose evidence has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::audit::{Checking, Depth, Evidence, FindingKind, QuotaReport, Report, Tracker, add_needs};
use model::impact::Cluster;
use model::meta::are_same;
use model::project::{Coverage, Project};
use model::quota::{Members, Quota, QuotaIndex};
use model::text::Text;
use model::usage::{Counter, Inventory, Needs};
use snapshot::Snapshot;

use crate::{Clock, Pacer};

/// The quotas to audit, sorted by name, and the projects that they may select.
pub struct Subjects {
    pub quotas: Vec<(Arc<Quota>, Depth)>,
    pub projects: Vec<Arc<Project>>,
    pub coverage: Coverage,
}

impl Subjects {
    /// The named quotas, or with no name, all.
    pub(crate) fn in_full(cluster: &Cluster, only: &[Text]) -> Self {
        let quotas = cluster.known_quotas().iter().filter(|quota| only.is_empty() || only.contains(&quota.meta.name));
        Self {
            quotas: quotas.map(|quota| (quota.clone(), Depth::Full)).collect(),
            projects: cluster.known_projects().into(),
            coverage: cluster.coverage,
        }
    }
}

struct Case {
    quota: Arc<Quota>,
    depth: Depth,
    members: Arc<[Arc<Project>]>,
    tracker: Tracker,
    report: Option<Arc<QuotaReport>>,
    has_changed: bool,
}

#[derive(Default)]
pub struct Auditor {
    cases: BTreeMap<Text, Case>,
    projects: Vec<Arc<Project>>,
    coverage: Coverage,
    inventory: Arc<Inventory>,
    needs: Needs,
}

impl Auditor {
    /// What must be in the inventory, as of the latest subjects.
    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    pub async fn set_subjects(&mut self, Subjects { quotas, projects, coverage }: Subjects, clock: &dyn Clock) {
        let (mut pacer, has_new_projects) =
            (Pacer::start(clock), coverage != self.coverage || !are_same(&projects, &self.projects));
        let is_new = |quota: &&Arc<Quota>| {
            has_new_projects
                || self.cases.get(&quota.meta.name).is_none_or(|case| case.quota.selector != quota.selector)
        };
        let reselected: Vec<Arc<Quota>> = quotas.iter().map(|(quota, _)| quota).filter(is_new).cloned().collect();
        let index = QuotaIndex::new(&reselected);
        let mut members = Members::new(&index);
        for some in projects.chunks(64).filter(|_| !reselected.is_empty()) {
            some.iter().for_each(|project| members.add(project));
            pacer.pace().await;
        }
        let (mut members, mut earlier) = (members.finish(), std::mem::take(&mut self.cases));
        let mut has_new_needs = quotas.len() != earlier.len();
        for (quota, depth) in quotas {
            let name = quota.meta.name.clone();
            let known = earlier.remove(&name).filter(|case| case.quota.meta.uid == quota.meta.uid);
            let members = members.remove(&name).or_else(|| Some(known.as_ref()?.members.clone())).unwrap_or_default();
            let has_same_needs =
                |case: &Case| case.depth == depth && case.quota.hard == quota.hard && are_same(&case.members, &members);
            let is_same = known.as_ref().is_some_and(has_same_needs);
            has_new_needs |= !is_same;
            let has_changed =
                known.as_ref().is_none_or(|case| case.has_changed || !is_same || !Arc::ptr_eq(&case.quota, &quota))
                    || has_new_projects && (coverage != Coverage::Whole || coverage != self.coverage);
            let is_deeper = known.as_ref().is_some_and(|case| depth > case.depth);
            let (mut tracker, report) = known.map(|case| (case.tracker, case.report)).unwrap_or_default();
            if is_deeper {
                tracker.reopen();
            }
            self.cases.insert(name, Case { quota, depth, members, tracker, report, has_changed });
        }
        (self.projects, self.coverage) = (projects, coverage);
        if has_new_needs {
            self.needs.clear();
            for case in self.cases.values() {
                add_needs(&mut self.needs, &case.quota, &case.members, case.depth);
                pacer.pace().await;
            }
        }
    }

    /// The quotas that have a difference which may be only lag, each with one of its projects; and the usage behind
    /// those differences. Whatever of this is not watched must be read again before the next round.
    pub fn unconfirmed(&self) -> (Vec<(Text, Option<Text>)>, Needs) {
        let (mut quotas, mut needs) = (Vec::new(), Needs::new());
        for (name, case) in self.cases.iter().filter(|(_, case)| case.tracker.unconfirmed().next().is_some()) {
            quotas.push((name.clone(), case.members.first().map(|member| member.meta.name.clone())));
            for check in case.tracker.unconfirmed().filter(|check| check.kind == FindingKind::WrongUsage) {
                if let Some(counter) = check.resource.as_deref().and_then(Counter::of) {
                    needs.entry(counter.need()).or_default().extend(check.project.clone());
                }
            }
        }
        (quotas, needs)
    }

    /// One round. `snapshot` is given for files, which cannot lag or be read again. `now` is the time that rules go by.
    pub async fn observe(
        &mut self,
        inventory: Arc<Inventory>,
        snapshot: Option<&Snapshot>,
        now: i64,
        clock: &dyn Clock,
    ) {
        let (mut pacer, at, earlier) =
            (Pacer::start(clock), clock.now(), std::mem::replace(&mut self.inventory, inventory));
        let (inventory, only_seen) = (&*self.inventory, self.coverage.only_seen(&self.projects));
        let is_new = !std::ptr::eq(inventory, &*earlier);
        let has_new_gaps = inventory.gaps != earlier.gaps;
        let holds_other =
            |project: &Arc<Project>| match [inventory, &earlier].map(|each| each.projects.get(&project.meta.name)) {
                [Some(now), Some(before)] => !now.is_same_as(before),
                [now, before] => now.is_some() != before.is_some(),
            };
        for case in self.cases.values_mut() {
            let has_other_usage =
                || is_new && case.depth > Depth::Status && (has_new_gaps || case.members.iter().any(holds_other));
            if !(case.has_changed || case.tracker.unconfirmed().next().is_some() || has_other_usage()) {
                continue;
            }
            let evidence =
                Evidence { quota: &case.quota, members: &case.members, only_seen, inventory, depth: case.depth, now };
            let mut checking = Checking::new(evidence);
            while checking.step() {
                pacer.pace().await;
            }
            let mut report = checking.finish();
            match snapshot {
                Some(snapshot) => snapshot.withhold_unsupported(&mut report),
                None => report = case.tracker.observe(&evidence, report, at),
            }
            (case.report, case.has_changed) = (Some(Arc::new(report)), false);
            pacer.pace().await;
        }
    }

    /// Audits the named quotas of a snapshot, or with no name, all. `cluster` is the snapshot's.
    pub async fn of_snapshot(snapshot: &Snapshot, cluster: &Cluster, only: &[Text], clock: &dyn Clock) -> Report {
        let mut auditor = Self::default();
        auditor.set_subjects(Subjects::in_full(cluster, only), clock).await;
        let (inventory, at) =
            (snapshot.inventory(auditor.needs()), snapshot.time.unwrap_or(clock.now().as_secs() as i64));
        auditor.observe(Arc::new(inventory), Some(snapshot), at, clock).await;
        let (name, user) = snapshot.cluster_and_user();
        Report { cluster: name, user, at, ..auditor.report(cluster, only) }
    }

    /// With those of the quotas that were asked for and could not be read.
    pub(crate) fn report(&self, cluster: &Cluster, only: &[Text]) -> Report {
        let unreadable = cluster.unreadable_quotas.iter().filter(|(name, _)| only.is_empty() || only.contains(name));
        Report::new(self.reports(), unreadable.cloned())
    }

    /// Whether a difference that may be only lag is about which projects a quota has.
    pub(crate) fn doubts_members(&self) -> bool {
        self.cases.values().flat_map(|case| case.tracker.unconfirmed()).any(|check| check.resource.is_none())
    }

    /// Sorted by name.
    pub fn reports(&self) -> Vec<Arc<QuotaReport>> {
        self.cases.values().filter_map(|case| case.report.clone()).collect()
    }
}
