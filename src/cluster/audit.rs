//! Reads what an audit needs, never from a cache, and reads each difference again before it is reported.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use gloo_timers::future::sleep;
use model::audit::{Check, Evidence, QuotaReport, Suspect, Unchecked, add_needs};
use model::meta::names_of;
use model::order;
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaIndex};
use model::text::Text;
use model::usage::{Inventory, Needs};
use rustc_hash::FxHashMap;
use wire::{Decode, List};

use super::{Api, Failure};
use crate::platform::browser::{self, Pacer, Stopwatch, yield_to_browser};

/// How long a status may lag before a difference is a finding.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(200);
const QUOTAS_PER_TASK: usize = 50;

type Case = (QuotaReport, Vec<Suspect>);

/// The projects of each quota, worked out between frames.
pub async fn members_of_each(quotas: &[Arc<Quota>], projects: &[Arc<Project>]) -> FxHashMap<Text, Arc<[Arc<Project>]>> {
    let mut members = FxHashMap::default();
    for some in quotas.chunks(QUOTAS_PER_TASK) {
        yield_to_browser().await;
        members.extend(QuotaIndex::new(some).members(projects));
    }
    members
}

impl Api {
    pub async fn quotas_and_projects(
        self,
        only: Option<&Text>,
    ) -> Result<(List<Quota>, List<Project>, Coverage), Failure> {
        let (decoder, names) = (Quota::decoder(), only.map(std::slice::from_ref));
        let (quotas, projects) = futures::join!(self.cluster_quotas(decoder, names), self.projects(Project::decoder()));
        let (projects, coverage) = projects?;
        Ok((self.or_applied(quotas, decoder, names, &names_of(&projects.items)).await?, projects, coverage))
    }

    /// Keeps only the findings that last. `tell` hears how much of the time has passed.
    pub async fn settle(
        self,
        reports: Vec<QuotaReport>,
        (mut projects, coverage): (Vec<Arc<Project>>, Coverage),
        has_usage: bool,
        tell: &dyn Fn(f64),
    ) -> Result<Vec<QuotaReport>, Failure> {
        let case = |mut report: QuotaReport| {
            let suspects = report.findings.drain(..).map(Suspect::new).collect();
            (report, suspects)
        };
        let mut cases: Vec<Case> = reports.into_iter().map(case).collect();
        let (waiting, mut deadline, mut pacer) = (Stopwatch::start(), PATIENCE, Pacer::start());
        while waiting.elapsed() < deadline && cases.iter().any(|(_, suspects)| !suspects.is_empty()) {
            tell(waiting.elapsed().div_duration_f64(deadline));
            sleep(PAUSE).await;
            let (mut needs, mut inventory) = (Needs::new(), Inventory::default());
            let suspects = cases.iter().flat_map(|(_, suspects)| suspects);
            suspects.clone().for_each(|suspect| suspect.add_needs(&mut needs));
            if suspects.clone().any(|suspect| suspect.check().resource.is_none()) {
                projects = self.projects(Project::decoder()).await?.0.items;
            }
            self.inventory(&needs, &mut inventory, &|_| {}).await;
            // The status is read last, which gives it the most time to catch up.
            let open = cases.iter().filter(|(_, suspects)| !suspects.is_empty());
            let names: Vec<Text> = open.map(|(report, _)| report.quota.meta.name.clone()).collect();
            let quotas = self.quotas(Quota::decoder(), Some(&names), &names_of(&projects)).await?.items;
            let only_seen = coverage.only_seen(&projects);
            let members = members_of_each(&quotas, &projects).await;
            for case in cases.iter_mut().filter(|(_, suspects)| !suspects.is_empty()) {
                let meta = &case.0.quota.meta;
                let Some((quota, members)) =
                    quotas.iter().find(|quota| quota.meta.uid == meta.uid).zip(members.get(&meta.name))
                else {
                    abandon(case);
                    continue;
                };
                let evidence = Evidence { quota, members, only_seen, inventory: &inventory, now: browser::now() };
                let has_caught_up = case
                    .1
                    .extract_if(.., |suspect| !suspect.read_again(&evidence))
                    .filter(|cleared| !cleared.is_about_usage())
                    .count()
                    > 0;
                case.0.quota = quota.clone();
                // Rows or limits that came late have not been checked at all.
                if has_caught_up && waiting.elapsed() < PATIENCE && self.reopen(case, evidence, has_usage).await {
                    deadline = waiting.elapsed() + PATIENCE;
                }
                pacer.pace().await;
            }
        }
        Ok(cases.into_iter().map(conclude).collect())
    }

    /// Audits the quota afresh, and tells whether that brought new suspects.
    async fn reopen(self, (report, suspects): &mut Case, earlier: Evidence<'_>, has_usage: bool) -> bool {
        let (mut needs, mut inventory) = (Needs::new(), Inventory::default());
        add_needs(&mut needs, &report.quota, if has_usage { earlier.members } else { &[] });
        self.inventory(&needs, &mut inventory, &|_| {}).await;
        *report = Evidence { inventory: &inventory, now: browser::now(), ..earlier }.audit();
        let known: BTreeSet<Check> = suspects.iter().map(|suspect| suspect.check().clone()).collect();
        suspects.extend(report.findings.drain(..).filter(|finding| !known.contains(&finding.check)).map(Suspect::new));
        suspects.len() > known.len()
    }
}

fn abandon((report, suspects): &mut Case) {
    suspects.clear();
    let reason = "The quota was deleted during the audit.".into();
    report.add_unchecked(Unchecked { resource: "status".into(), reason, projects: report.selected });
}

fn conclude((mut report, suspects): Case) -> QuotaReport {
    for suspect in suspects {
        match suspect.conclude() {
            Ok(finding) => report.findings.extend(finding),
            Err(unchecked) => report.add_unchecked(unchecked),
        }
    }
    order::sort_by(&mut report.findings, |a, b| a.check.cmp(&b.check));
    report
}
