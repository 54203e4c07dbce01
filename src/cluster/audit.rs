//! Reads what an audit needs, never from a cache, and reads each difference again before it is reported.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use gloo_timers::future::sleep;
use model::audit::{Check, Evidence, QuotaReport, Report, Suspect, Unchecked, add_needs};
use model::object::{Kind, Object, Target};
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaIndex};
use model::text::Text;
use model::usage::{Census, Needs};
use wire::List;

use super::backoff::persist;
use super::census::{ATTEMPTS, SEPARATE_LISTS_LIMIT};
use super::list::Detail;
use super::{Api, Failure, collection_path};
use crate::browser::{self, Pacer, Stopwatch};

/// How long a status may lag before a difference is a finding.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(200);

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

type Case = (QuotaReport, Vec<Suspect>);

impl Api {
    pub async fn audit(self, extent: &Extent, tell: &dyn Fn(AuditProgress)) -> Result<Report, Failure> {
        tell(AuditProgress { step: "Reading quotas and projects", fraction: 0.0 });
        let only = if let Extent::One(name) = extent { Some(vec![name.clone()]) } else { None };
        let (quotas, projects) = futures::join!(self.fresh_quotas(only.clone()), self.projects());
        let (projects, coverage) = projects?;
        let quotas = self.or_applied(quotas, only, &projects.items).await?;
        let members = QuotaIndex::new(&quotas.items).members(&projects.items);
        let only_seen = (coverage == Coverage::Partial).then_some(&projects.items[..]);
        let members_of = |quota: &Quota| members.get(&quota.meta.name).map_or(&[][..], |members| members);

        let (mut needs, mut census, mut pacer) = (Needs::new(), Census::default(), Pacer::start());
        for quota in quotas.items.iter().filter(|_| *extent != Extent::AllButUsage) {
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
        self.census(&needs, &mut census, &count).await;

        let mut cases: Vec<Case> = Vec::new();
        for quota in &quotas.items {
            let mut report =
                Evidence { quota, members: members_of(quota), only_seen, census: &census, now: browser::now() }.audit();
            let suspects = report.findings.drain(..).map(Suspect::new).collect();
            cases.push((report, suspects));
            pacer.pace().await;
        }
        self.settle(&mut cases, (projects.items, coverage), *extent != Extent::AllButUsage, tell).await?;

        let unreadable = quotas.unreadable.into_iter().map(|each| (each.name, each.reason.to_string())).collect();
        let mut quotas: Vec<QuotaReport> = cases.into_iter().map(conclude).collect();
        for bad in &projects.unreadable {
            let gap = Unchecked { resource: "namespaces".into(), reason: bad.reason.to_string(), projects: 1 };
            quotas.iter_mut().for_each(|report| report.add_unchecked(gap.clone()));
        }
        Ok(Report {
            at: browser::now(),
            has_usage: *extent != Extent::AllButUsage,
            quotas: quotas.into_iter().map(Arc::new).collect(),
            unreadable,
            ..Report::default()
        })
    }

    async fn settle(
        self,
        cases: &mut [Case],
        (mut projects, coverage): (Vec<Arc<Project>>, Coverage),
        has_usage: bool,
        tell: &dyn Fn(AuditProgress),
    ) -> Result<(), Failure> {
        let (waiting, mut deadline, mut pacer) = (Stopwatch::start(), PATIENCE, Pacer::start());
        while waiting.elapsed() < deadline && cases.iter().any(|(_, suspects)| !suspects.is_empty()) {
            tell(AuditProgress {
                step: "Reading the differences again",
                fraction: 0.9 + 0.1 * waiting.elapsed().div_duration_f64(deadline),
            });
            sleep(PAUSE).await;
            let (mut needs, mut census) = (Needs::new(), Census::default());
            let suspects = cases.iter().flat_map(|(_, suspects)| suspects);
            suspects.clone().for_each(|suspect| suspect.add_needs(&mut needs));
            if suspects.clone().any(|suspect| suspect.check().resource.is_none()) {
                projects = self.projects().await?.0.items;
            }
            self.census(&needs, &mut census, &|_| {}).await;
            // The status is read last, which gives it the most time to catch up.
            let open = cases.iter().filter(|(_, suspects)| !suspects.is_empty());
            let names: Option<Vec<Text>> = Some(open.map(|(report, _)| report.quota.meta.name.clone()).collect());
            let quotas = self.or_applied(self.fresh_quotas(names.clone()).await, names, &projects).await?.items;
            let only_seen = (coverage == Coverage::Partial).then_some(&projects[..]);
            let members = QuotaIndex::new(&quotas).members(&projects);
            for case in cases.iter_mut().filter(|(_, suspects)| !suspects.is_empty()) {
                let meta = &case.0.quota.meta;
                let Some((quota, members)) =
                    quotas.iter().find(|quota| quota.meta.uid == meta.uid).zip(members.get(&meta.name))
                else {
                    abandon(case);
                    continue;
                };
                let evidence = Evidence { quota, members, only_seen, census: &census, now: browser::now() };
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
        Ok(())
    }

    /// Audits the quota afresh, and tells whether that brought new suspects.
    async fn reopen(self, (report, suspects): &mut Case, earlier: Evidence<'_>, has_usage: bool) -> bool {
        let (mut needs, mut census) = (Needs::new(), Census::default());
        add_needs(&mut needs, &report.quota, if has_usage { earlier.members } else { &[] });
        self.census(&needs, &mut census, &|_| {}).await;
        *report = Evidence { census: &census, now: browser::now(), ..earlier }.audit();
        let known: BTreeSet<Check> = suspects.iter().map(|suspect| suspect.check().clone()).collect();
        suspects.extend(report.findings.drain(..).filter(|finding| !known.contains(&finding.check)).map(Suspect::new));
        suspects.len() > known.len()
    }

    /// Where the quotas were forbidden, those that apply to the projects.
    async fn or_applied(
        self,
        quotas: Result<List<Quota>, Failure>,
        names: Option<Vec<Text>>,
        projects: &[Arc<Project>],
    ) -> Result<List<Quota>, Failure> {
        let mut quotas = match quotas {
            Err(refusal) if refusal.is_forbidden() => self.applied_quotas(projects, refusal).await?,
            other => return other,
        };
        quotas.items.retain(|quota| names.as_ref().is_none_or(|names| names.contains(&quota.meta.name)));
        Ok(quotas)
    }

    /// At least the named ones that still exist, or with no names, all.
    async fn fresh_quotas(self, names: Option<Vec<Text>>) -> Result<List<Quota>, Failure> {
        let Some(names) = names.filter(|names| names.len() <= SEPARATE_LISTS_LIMIT) else {
            return self.latest(&collection_path(Kind::Quota, ""), Detail::Whole).await;
        };
        let read =
            async |name: &Text| match persist(ATTEMPTS, async || self.read(&Target::named(Kind::Quota, name)).await)
                .await
            {
                Ok(Object::Quota(quota)) => Ok(Some(quota)),
                Ok(_) | Err(Failure::Refused { code: 404, .. }) => Ok(None),
                Err(failure) => Err(failure),
            };
        let items = try_join_all(names.iter().map(read)).await?.into_iter().flatten().collect();
        Ok(List { items, ..List::default() })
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
    report.findings.sort_by(|a, b| a.check.cmp(&b.check));
    report
}
