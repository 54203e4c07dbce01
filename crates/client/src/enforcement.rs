//! Tests whether quotas are enforced, by dry runs. Nothing is made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use model::audit::{Depth, Evidence};
use model::enforcement::{Attempt, Enforcement, Outcome, Probe, Reply, SAMPLE_LIMIT, Trial, Verdict};
use model::impact::Cluster;
use model::meta::named;
use model::project::{Coverage, Project};
use model::quantity::Amounts;
use model::quota::{Quota, QuotaIndex};
use model::resource::{CLAIMS, PODS, SERVICES};
use model::text::Text;
use model::usage::{Inventory, Need, Needs, ProjectInventory};
use wire::Encoding;

use crate::retry::ATTEMPTS;
use crate::transport::path_below;
use crate::{Client, Pacer, Request};

/// When many quotas are tested, each one's sample shrinks so that about this many projects are tried in all.
const PROJECTS_BUDGET: usize = 3_000;
const LEAST_SAMPLE: usize = 3;
const QUOTAS_AT_ONCE: usize = 4;
/// A status that only lags behind a new member or a new limit has caught up by then.
const CONFIRMATION_PAUSE: Duration = Duration::from_secs(2);

/// The cluster's quotas and projects as they are now, each sorted by name.
#[derive(Default)]
pub struct Tested {
    pub quotas: Vec<Arc<Quota>>,
    pub projects: Vec<Arc<Project>>,
    pub coverage: Coverage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Counting,
    /// How many quotas are done, and of how many.
    Probing(usize, usize),
    Confirming,
}

/// A test's result, with the usage that it rests on.
type Results = BTreeMap<Text, (Enforcement, Amounts)>;

/// An accusation that could not be checked again is dropped.
fn replace_accused(results: &mut Results, later: Results) {
    results.retain(|_, (test, _)| test.verdict != Verdict::NotEnforced);
    results.extend(later);
}

impl Tested {
    pub fn of(cluster: &Cluster) -> Self {
        Self {
            quotas: cluster.known_quotas().into(),
            projects: cluster.known_projects().into(),
            coverage: cluster.coverage,
        }
    }
}

impl Client {
    /// Tests the quotas that have these names. `counted` may hold recent counts, which are then not taken again.
    ///
    /// A probe may be accepted only because the status lags, or because usage fell after it was counted. So such a
    /// quota is tested again after a pause, and then counted once more.
    pub async fn test_enforcement(
        &self,
        names: &[Text],
        cluster: &impl AsyncFn() -> Tested,
        counted: Inventory,
        tell: &dyn Fn(Step),
    ) -> BTreeMap<Text, Enforcement> {
        let size = (PROJECTS_BUDGET / names.len().max(1)).clamp(LEAST_SAMPLE, SAMPLE_LIMIT);
        let accused = |results: &Results| {
            Vec::from_iter(
                results
                    .iter()
                    .filter(|(_, (test, _))| test.verdict == Verdict::NotEnforced)
                    .map(|(name, _)| name.clone()),
            )
        };
        let probe_all = async |trial: &mut Trial<'_>, _: &Text, over: &Over<'_>| {
            let attempts = self.probe_sample(trial, over).await;
            Some(trial.conclude(attempts))
        };
        tell(Step::Counting);
        let mut results = self
            .round(names, &cluster().await, counted, size, &|done| tell(Step::Probing(done, names.len())), probe_all)
            .await;
        if !accused(&results).is_empty() {
            tell(Step::Confirming);
            self.clock.sleep(CONFIRMATION_PAUSE).await;
            let again =
                self.round(&accused(&results), &cluster().await, Inventory::default(), size, &|_| {}, probe_all).await;
            replace_accused(&mut results, again);
            let recount = async |trial: &mut Trial<'_>, name: &Text, _: &Over<'_>| {
                results.get(name).map(|(test, used)| trial.confirm(test, used))
            };
            let confirmed =
                self.round(&accused(&results), &cluster().await, Inventory::default(), size, &|_| {}, recount).await;
            replace_accused(&mut results, confirmed);
        }
        results.into_iter().map(|(name, (test, _))| (name, test)).collect()
    }

    /// Counts afresh, and hands each quota's trial to `run`.
    async fn round(
        &self,
        names: &[Text],
        Tested { quotas, projects, coverage }: &Tested,
        counted: Inventory,
        size: usize,
        tell: &dyn Fn(usize),
        run: impl AsyncFn(&mut Trial<'_>, &Text, &Over<'_>) -> Option<Enforcement>,
    ) -> Results {
        let tested: Vec<Arc<Quota>> = names.iter().filter_map(|name| named(quotas, name).cloned()).collect();
        let (members, mut needs, mut pacer) =
            (QuotaIndex::new(&tested).members(projects), Needs::new(), Pacer::start(&*self.clock));
        let members_of = |quota: &Quota| members.get(&quota.meta.name).map_or(&[][..], |members| members);
        for quota in &tested {
            Trial::add_needs(&mut needs, quota, members_of(quota), size);
            pacer.pace().await;
        }
        let (inventory, index) = (self.read_inventory(&needs, counted).await, QuotaIndex::new(quotas));
        let over = |project: &Project| {
            index.selecting(&project.meta).iter().filter_map(|name| named(quotas, name).cloned()).collect()
        };
        let one = async |quota: &Arc<Quota>| {
            let only_seen = coverage.only_seen(projects);
            let evidence = Evidence {
                quota,
                members: members_of(quota),
                only_seen,
                inventory: &inventory,
                depth: Depth::Full,
                now: self.seconds(),
            };
            let mut trial = Trial::new(evidence, size);
            let test = run(&mut trial, &quota.meta.name, &over).await?;
            Some((quota.meta.name.clone(), (test, trial.used().clone())))
        };
        let (mut finished, mut results) =
            (stream::iter(&tested).map(one).buffer_unordered(QUOTAS_AT_ONCE), Results::new());
        while let Some(result) = finished.next().await {
            results.extend(result);
            tell(results.len());
            pacer.pace().await;
        }
        results
    }

    /// Admission goes by the quota's total. So each limit is tried until one project refuses it, and each project until
    /// it has given one clear answer.
    async fn probe_sample(&self, trial: &mut Trial<'_>, over: &Over<'_>) -> Vec<Attempt> {
        let (mut attempts, mut settled, mut failed) = (Vec::new(), BTreeSet::new(), false);
        for project in trial.sample.clone() {
            let mut is_clear = false;
            for probe in trial.probes(&project.meta.name, &over(&project)) {
                if is_clear && (settled.contains(&probe.resource) || !project.is_quota_enforced()) {
                    continue;
                }
                let attempt = self.send_probe(trial, probe, &mut failed).await;
                is_clear |= attempt.outcome != Outcome::Inconclusive;
                settled.extend(
                    matches!(attempt.outcome, Outcome::Refused | Outcome::Accepted).then(|| attempt.resource.clone()),
                );
                attempts.push(attempt);
            }
        }
        attempts
    }

    /// Once the server has failed, the quota's other probes are tried only once each.
    async fn send_probe(&self, trial: &Trial<'_>, probe: Probe, failed: &mut bool) -> Attempt {
        let request = Request::with_body("POST", path_below("/api/v1", &probe.project, probe.plural), &probe.body)
            .with("dryRun", "All");
        let made = self.retry(if *failed { 1 } else { ATTEMPTS }, async || self.bytes(request.clone()).await).await;
        let (json, answer) = match made {
            Ok(json) => (json, Reply { code: Some(201), message: "Created, in a dry run.".into() }),
            Err(failure) => {
                let answer = Reply { code: failure.code(), message: failure.to_string() };
                *failed |= failure.is_transient();
                (probe.body.to_string().into_bytes(), answer)
            }
        };
        let object = holding_only(&probe, &json);
        trial.judge(probe, &object, request.target(), answer)
    }
}

/// The cluster quotas over a project.
type Over<'a> = dyn Fn(&Project) -> Vec<Arc<Quota>> + 'a;

fn holding_only(probe: &Probe, json: &[u8]) -> ProjectInventory {
    let mut inventory = Inventory::default();
    match [(PODS, Need::Pods), (SERVICES, Need::Services), (CLAIMS, Need::Claims)]
        .into_iter()
        .find(|(kind, _)| kind.name == probe.plural)
    {
        Some((kind, need)) => inventory.insert(
            &need,
            &probe.project,
            (wire::decoder_of(kind).decode)(Encoding::Json, json).ok().as_slice(),
        ),
        None => _ = inventory.project_mut(&probe.project).counts.insert(probe.plural.into(), 1),
    }
    inventory.projects.remove(&probe.project).unwrap_or_default()
}
