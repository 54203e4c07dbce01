//! Readings of the whole cluster, for a caller that does not follow it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use model::audit::Report;
use model::compare::Side;
use model::footprint;
use model::gap::Gap;
use model::impact::Cluster;
use model::meta::{DynObject, FromDyn, downcast_all, names_of, position};
use model::object::Kind;
use model::project::Coverage;
use model::quota::{Quota, QuotaCoverage};
use model::resource::Resource;
use model::text::Text;
use model::usage::{Inventory, Need, Needs, SEPARATE_LISTS_LIMIT};
use wire::{Decode, List};

use crate::applied::AppliedQuotas;
use crate::retry::ATTEMPTS;
use crate::{Auditor, Client, Failure, Request, Scope, Subjects};

/// A little over a quarter of the time that a status may lag.
const REREAD_PAUSE: Duration = Duration::from_millis(1_300);

pub struct Audited {
    pub cluster: Cluster,
    pub report: Report,
    pub inventory: Inventory,
    /// What the inventory was read for.
    met: Needs,
}

fn take<T: FromDyn>(
    cluster: &mut Cluster,
    kind: Kind,
    read: Result<List, Failure>,
) -> Result<Option<Arc<Vec<Arc<T>>>>, Failure> {
    match read {
        Err(failure) if !failure.is_refusal() => Err(failure),
        Err(refusal) => Ok(snapshot::take_list(cluster, kind, (List::default(), Some(refusal.gap())))),
        Ok(list) => Ok(snapshot::take_list(cluster, kind, (list, None))),
    }
}

/// Those of `wanted` that are not among `met`.
fn unmet(wanted: &Needs, met: &Needs) -> Needs {
    let rest = |(need, names): (&Need, &BTreeSet<Text>)| {
        (need.clone(), met.get(need).map_or(names.clone(), |met| names - met))
    };
    wanted.iter().map(rest).filter(|(_, names)| !names.is_empty()).collect()
}

impl Client {
    /// Fails if the server is out of reach, or does not know the user.
    pub async fn greet(&self) -> Result<(), Failure> {
        self.json_with_retries(ATTEMPTS, Request::get("/api")).await.map(drop)
    }

    /// All the cluster's objects of a resource, and why there may be more.
    pub async fn read_everywhere(&self, resource: Resource) -> (Vec<DynObject>, Option<Gap>) {
        match self.list_with_retries(resource, &Scope::Cluster, wire::decoder_of_many(resource)).await {
            Ok(list) => {
                let gap = list.hole(resource).map(Gap::Failed);
                (list.items, gap)
            }
            Err(failure) => (Vec::new(), Some(failure.gap())),
        }
    }

    /// A list that is forbidden or not installed is a gap. Any other failure ends the reading.
    pub async fn read_cluster(&self, kinds: &BTreeSet<Kind>) -> Result<Cluster, Failure> {
        let (mut cluster, list) = (Cluster::default(), async |kind: Kind| {
            self.list_with_retries(kind.resource(), &Scope::Cluster, wire::decoder_of(kind.resource())).await
        });
        let projects = self.list_projects(model::project::Project::decoder()).await;
        cluster.coverage = projects.as_ref().map_or(Coverage::Partial, |(_, coverage)| *coverage);
        cluster.projects = take(&mut cluster, Kind::Project, projects.map(|(list, _)| list))?;
        if kinds.contains(&Kind::Quota) {
            let quotas = match list(Kind::Quota).await {
                Err(refusal) if refusal.is_forbidden() => {
                    cluster.quota_coverage = QuotaCoverage::OverProjects;
                    let visible = names_of(cluster.known_projects());
                    AppliedQuotas::new(self, Quota::decoder()).read_all(&visible, refusal).await
                }
                all => all,
            };
            cluster.quotas = take(&mut cluster, Kind::Quota, quotas)?;
        }
        if kinds.contains(&Kind::Node) {
            cluster.nodes = take(&mut cluster, Kind::Node, list(Kind::Node).await)?;
        }
        if kinds.contains(&Kind::Scheduler) {
            let schedulers = take(&mut cluster, Kind::Scheduler, list(Kind::Scheduler).await)?;
            cluster.set_schedulers(schedulers);
        }
        Ok(cluster)
    }

    /// Audits the named quotas, or with no name, all. What differs is read again until it has outlasted any lag.
    pub async fn audit(&self, kinds: &BTreeSet<Kind>, only: &[Text], tell: &dyn Fn(&str)) -> Result<Audited, Failure> {
        tell("Reading quotas and projects…");
        let mut cluster = self.read_cluster(kinds).await?;
        let (mut auditor, mut inventory, mut met) = (Auditor::default(), Inventory::default(), Needs::new());
        tell("Counting what each project holds…");
        loop {
            auditor.set_subjects(Subjects::in_full(&cluster, only), &*self.clock).await;
            inventory = self.read_inventory(&unmet(auditor.needs(), &met), inventory).await;
            met = auditor.needs().clone();
            auditor.observe(Arc::new(inventory.clone()), None, self.seconds(), &*self.clock).await;
            let (quotas, usage) = auditor.unconfirmed();
            if quotas.is_empty() || auditor.reports().iter().all(|each| each.is_finished) {
                let report = Report { at: self.seconds(), ..auditor.report(&cluster, only) };
                return Ok(Audited { cluster, report, inventory, met });
            }
            tell("Confirming the audit’s findings…");
            self.clock.sleep(REREAD_PAUSE).await;
            inventory.forget(&usage);
            inventory = self.read_inventory(&usage, inventory).await;
            if auditor.doubts_members() {
                let projects = self.read_cluster(&BTreeSet::new()).await?;
                (cluster.projects, cluster.coverage) = (projects.projects, projects.coverage);
                cluster.gaps.extend(projects.gaps);
            }
            self.reread_quotas(&mut cluster, &quotas).await?;
        }
    }

    async fn reread_quotas(&self, cluster: &mut Cluster, quotas: &[(Text, Option<Text>)]) -> Result<(), Failure> {
        if quotas.len() > SEPARATE_LISTS_LIMIT || cluster.quota_coverage != QuotaCoverage::Whole {
            let fresh = self.read_cluster(&[Kind::Quota].into()).await?;
            // A list that can no longer be read whole must not make its findings vanish.
            let reach = |it: &Cluster| (it.quota_coverage, it.gaps.get(&Kind::Quota).cloned());
            if reach(&fresh) != reach(cluster) {
                return Err(Failure::status(409, "The quotas that can be read changed during the audit."));
            }
            (cluster.quotas, cluster.unreadable_quotas) = (fresh.quotas, fresh.unreadable_quotas);
            return Ok(());
        }
        let Some(all) = cluster.quotas.as_mut().map(Arc::make_mut) else { return Ok(()) };
        for (name, _) in quotas {
            let Ok(at) = position(all, ("", name)) else { continue };
            match self.read_quota(name, None, Quota::decoder()).await {
                Ok(quota) => _ = all.splice(at..=at, downcast_all(&[quota])),
                Err(failure) if failure.is_not_found() => _ = all.remove(at),
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    /// The cluster as it is now, as one side of a comparison.
    pub async fn side(&self, tell: &dyn Fn(&str)) -> Result<Side, Failure> {
        let Audited { cluster, report, inventory, met } = self.audit(&Kind::CLUSTER.into(), &[], tell).await?;
        tell("Reading pods and claims…");
        let needs = unmet(&footprint::needs(cluster.known_projects()), &met);
        let footprints = footprint::of_inventory(&self.read_inventory(&needs, inventory).await, self.seconds());
        let audit = cluster.quotas.is_some().then(|| Arc::new(report));
        Ok(Side {
            title: "the live cluster".into(),
            time: Some(self.seconds()),
            mark: None,
            cluster,
            audit,
            footprints,
        })
    }
}
