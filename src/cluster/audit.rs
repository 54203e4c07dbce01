//! Reads what an audit needs, never from a cache, and reads each difference again before it is reported.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use gloo_timers::future::sleep;
use model::audit::{Evidence, QuotaReport, Report, Suspect, Unchecked, add_needs};
use model::meta::HasMeta;
use model::object::{Kind, Object, Target};
use model::project::Project;
use model::quota::{Quota, QuotaIndex};
use model::text::Text;
use model::usage::{Census, Needs};
use wire::{Decode, List};

use super::backoff::persist;
use super::census::{ATTEMPTS, SEPARATE_LISTS_LIMIT};
use super::list::{Detail, Recency};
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
        let (quotas, projects) = futures::try_join!(self.fresh_quotas(only), self.fresh::<Project>(Kind::Project))?;
        let members = QuotaIndex::new(&quotas.items).members(&projects.items);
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
                Evidence { quota, members: members_of(quota), census: &census, now: browser::now() }.audit();
            let suspects = report.findings.drain(..).map(Suspect::new).collect();
            cases.push((report, suspects));
            pacer.pace().await;
        }
        self.settle(&mut cases, projects.items, tell).await?;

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
        mut projects: Vec<Arc<Project>>,
        tell: &dyn Fn(AuditProgress),
    ) -> Result<(), Failure> {
        let (waiting, mut pacer) = (Stopwatch::start(), Pacer::start());
        while waiting.elapsed() < PATIENCE && cases.iter().any(|(_, suspects)| !suspects.is_empty()) {
            tell(AuditProgress {
                step: "Reading the differences again",
                fraction: 0.9 + 0.1 * waiting.elapsed().div_duration_f64(PATIENCE),
            });
            sleep(PAUSE).await;
            let (mut needs, mut census) = (Needs::new(), Census::default());
            let suspects = cases.iter().flat_map(|(_, suspects)| suspects);
            suspects.clone().for_each(|suspect| suspect.add_needs(&mut needs));
            if suspects.clone().any(Suspect::is_about_membership) {
                projects = self.fresh(Kind::Project).await?.items;
            }
            self.census(&needs, &mut census, &|_| {}).await;
            // The status is read last, which gives it the most time to catch up.
            let open = cases.iter().filter(|(_, suspects)| !suspects.is_empty());
            let quotas =
                self.fresh_quotas(Some(open.map(|(report, _)| report.quota.meta.name.clone()).collect())).await?.items;
            let members = QuotaIndex::new(&quotas).members(&projects);
            for (report, suspects) in cases.iter_mut().filter(|(_, suspects)| !suspects.is_empty()) {
                match quotas
                    .iter()
                    .find(|quota| quota.meta.uid == report.quota.meta.uid)
                    .zip(members.get(&report.quota.meta.name))
                {
                    Some((quota, members)) => {
                        let evidence = Evidence { quota, members, census: &census, now: browser::now() };
                        suspects.retain_mut(|suspect| suspect.read_again(&evidence));
                        report.quota = quota.clone();
                    }
                    None => {
                        suspects.clear();
                        report.add_unchecked(Unchecked {
                            resource: "status".into(),
                            reason: "The quota was deleted during the audit.".into(),
                            projects: report.selected,
                        });
                    }
                }
                pacer.pace().await;
            }
        }
        Ok(())
    }

    async fn fresh<T: Decode + HasMeta>(self, kind: Kind) -> Result<List<T>, Failure> {
        let mut list: List<T> =
            persist(ATTEMPTS, async || self.list(&collection_path(kind, ""), Detail::Whole, Recency::Latest).await)
                .await?;
        list.items.sort_by(|a, b| a.meta().name.cmp(&b.meta().name));
        Ok(list)
    }

    /// At least the named ones that still exist, or with no names, all.
    async fn fresh_quotas(self, names: Option<Vec<Text>>) -> Result<List<Quota>, Failure> {
        let Some(names) = names.filter(|names| names.len() <= SEPARATE_LISTS_LIMIT) else {
            return self.fresh(Kind::Quota).await;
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
        Ok(List { items, unreadable: Vec::new(), resource_version: Text::default() })
    }
}

fn conclude((mut report, suspects): Case) -> QuotaReport {
    for suspect in suspects {
        match suspect.conclude() {
            Ok(finding) => report.findings.push(finding),
            Err(unchecked) => report.add_unchecked(unchecked),
        }
    }
    report
}
