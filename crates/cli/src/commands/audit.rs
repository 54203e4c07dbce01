//! `shiftmeter audit`.

use model::text::reveal_in_json;
use std::collections::BTreeSet;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use client::{Audited, Auditor, Step, Tested};
use model::audit::{Report, Verdict};
use model::enforcement;
use model::gap::Gap;
use model::impact::Cluster;
use model::meta::names_of;
use model::object::Kind;
use model::quota::QuotaCoverage;
use model::text::{Text, quoted};

use super::Status;
use crate::connection::Connection;
use crate::render;
use crate::source::Source;
use crate::terminal::{print, progress, remark};
use crate::transport::SystemClock;

#[derive(Args)]
pub struct Options {
    /// Without a name, every quota is audited
    #[arg(value_name = "QUOTA")]
    quotas: Vec<String>,
    /// Also ask the server, by dry runs, to create what each quota forbids
    #[arg(long, conflicts_with = "from")]
    enforcement: bool,
    /// The form of the report
    #[arg(short, long, default_value = "text", value_name = "FORMAT")]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    Html,
}

pub async fn run(options: Options, source: &Source) -> Result<Status> {
    let only: Vec<Text> = options.quotas.iter().map(|name| name.trim().into()).collect();
    let (cluster, report) = match source {
        Source::Live(live) => of_cluster(live, &only, options.enforcement).await?,
        Source::Files(_) if options.enforcement => bail!("enforcement can be tested only on a live cluster"),
        Source::Files(snapshot) => {
            let cluster = snapshot.cluster();
            let report = Auditor::of_snapshot(snapshot, &cluster, &only, &SystemClock).await;
            check_quotas(&cluster, &report, &only)?;
            (cluster, report)
        }
    };
    let sees_all = !only.is_empty() || cluster.quota_coverage == QuotaCoverage::Whole;
    if !sees_all {
        remark("Only some of the cluster’s quotas can be seen.");
    }
    print([match options.output {
        Format::Text => render::audit::text(&report),
        Format::Json => reveal_in_json(&report.to_json()),
        Format::Junit => render::audit::junit(&report),
        Format::Html => report.to_html(),
    }])?;
    let has_unenforced = report.enforcement.values().any(|test| test.verdict == enforcement::Verdict::NotEnforced);
    let is_partial = report.count(Verdict::Partial) > 0 || !report.unlisted.is_empty() || !sees_all;
    Ok(Status::of(
        report.count(Verdict::Differs) > 0 || has_unenforced,
        is_partial || report.enforcement.values().any(|test| test.is_partial()) || source.has_skipped_files(),
    ))
}

/// An audit of nothing must not pass for a clean one.
fn check_quotas(cluster: &Cluster, report: &Report, only: &[Text]) -> Result<()> {
    match cluster.gaps.get(&Kind::Quota) {
        Some(Gap::NotInstalled) => bail!("the cluster has no ClusterResourceQuotas, which are part of OpenShift"),
        Some(gap) if cluster.quotas.is_none() => bail!("the quotas are not known. {gap}"),
        _ => {}
    }
    let is_known = |name: &Text| report.of(name).is_some() || report.unreadable.iter().any(|(each, _)| each == name);
    match only.iter().find(|name| !is_known(name)) {
        Some(name) if cluster.has_all(Kind::Quota) => bail!("there is no quota {}", quoted(name)),
        Some(name) => bail!("the quota {} is not among those that can be seen", quoted(name)),
        None => Ok(()),
    }
}

async fn of_cluster(live: &Connection, only: &[Text], tests_enforcement: bool) -> Result<(Cluster, Report)> {
    let kinds = BTreeSet::from([Kind::Project, Kind::Quota]);
    let audited = live.client.audit(&kinds, only, &progress).await;
    let Audited { cluster, mut report, inventory, .. } = audited.map_err(|failure| live.explain(failure))?;
    check_quotas(&cluster, &report, only)?;
    (report.cluster, report.user) = live.cluster_and_user();
    if tests_enforcement {
        let names = names_of(&report.quotas.iter().map(|each| each.quota.clone()).collect::<Vec<_>>());
        let tested = async || live.client.read_cluster(&kinds).await.map(|now| Tested::of(&now)).unwrap_or_default();
        let tell = |step| match step {
            Step::Counting => progress("Counting for the test of enforcement…"),
            Step::Probing(done, all) => progress(&format!("Tested {done} of {all} quotas…")),
            Step::Confirming => progress("Confirming what is not enforced…"),
        };
        let tests = live.client.test_enforcement(&names, &tested, inventory, &tell).await;
        if let Some(name) = names.iter().find(|name| !tests.contains_key(*name)) {
            bail!("the enforcement of {} was not tested, since it could not be read again", quoted(name));
        }
        report.enforcement = tests.into_iter().map(|(name, test)| (name, test.into())).collect();
    }
    Ok((cluster, report))
}
