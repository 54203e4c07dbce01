//! Reads what a snapshot holds: of the whole cluster, or of one quota.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::audit::add_needs;
use model::meta::{named, names_of};
use model::object::Kind;
use model::project::{Coverage, Project};
use model::quota::{NearMisses, Quota, QuotaIndex};
use model::text::Text;
use model::usage::{Gap, Inventory, Need, Needs};
use snapshot::resource::{ALL, NAMESPACES, NODES, QUOTAS, SCHEDULERS};
use snapshot::{Collected, Header, Kept, Resource};
use wire::{Decode, List};

use super::inventory::By;
use super::{Api, Failure, collection_path, members_of_each};
use crate::platform::browser::{Pacer, now};

type Objects = Vec<Arc<Kept>>;

pub struct Saving {
    pub header: Header,
    pub objects: Vec<(Resource, Objects)>,
}

impl Saving {
    fn add(&mut self, resource: Resource, List { items: objects, unreadable, .. }: List<Kept>, collected: Collected) {
        if let Some(first) = unreadable.first() {
            self.header.failures.insert(
                resource.name.into(),
                format!("{} could not be saved: {}", first.name, first.reason).trim().into(),
            );
        }
        self.header.collected.insert(resource.name.into(), collected);
        self.objects.push((resource, objects));
    }

    fn lack(&mut self, resource: &str, failure: &Failure) {
        if failure.code() == Some(404) {
            self.header.not_installed.insert(resource.into());
        } else {
            self.header.failures.insert(resource.into(), failure.to_string());
        }
    }
}

async fn decoded<T: Decode>(objects: &[Arc<Kept>]) -> Vec<Arc<T>> {
    let (mut all, mut pacer) = (Vec::new(), Pacer::start());
    for kept in objects {
        all.extend(T::from_json(kept.json.as_bytes()).ok().map(Arc::new));
        pacer.pace().await;
    }
    all
}

/// Those that the quota selects, lists, or just misses.
fn bearing_on(quota: &Arc<Quota>, projects: &[Arc<Project>]) -> BTreeSet<Text> {
    let index = QuotaIndex::new(std::slice::from_ref(quota));
    let mut misses = NearMisses::new(&quota.selector, &index);
    let bears = |each: &&Arc<Project>| {
        quota.selector.matches(&each.meta) || quota.row(&each.meta.name).is_some() || misses.of(&each.meta).is_some()
    };
    projects.iter().filter(bears).map(|each| each.meta.name.clone()).collect()
}

impl Api {
    /// `tell` hears of each step.
    pub async fn save(self, only: Option<&Text>, tell: &dyn Fn(&str)) -> Result<Saving, Failure> {
        let mut saving = Saving { header: Header::default(), objects: Vec::new() };
        tell("projects and quotas");
        let (mut namespaces, coverage) = self.projects(NAMESPACES.keeper).await?;
        let visible: Vec<Text> = names_of(&namespaces.items);
        let read_quotas = async || {
            let names = only.map(std::slice::from_ref);
            let all = self.cluster_quotas(QUOTAS.keeper, names).await;
            let collected = match (only, &all) {
                (None, Ok(_)) => Collected::Everywhere,
                (None, Err(_)) => Collected::Projects(visible.iter().cloned().collect()),
                (Some(_), _) => Collected::Projects(BTreeSet::new()),
            };
            self.or_applied(all, QUOTAS.keeper, names, &visible).await.map(|list| (list, collected))
        };
        let earlier = read_quotas().await;
        let quotas: Vec<Arc<Quota>> = decoded(earlier.as_ref().map_or(&[], |(list, _)| &list.items)).await;
        let projects: Vec<Arc<Project>> = decoded(&namespaces.items).await;

        let names: BTreeSet<Text> = match (only, quotas.first()) {
            (Some(_), Some(quota)) => bearing_on(quota, &projects),
            (Some(_), None) => {
                return Err(earlier.err().unwrap_or(Failure::NotCollected("The quota has gone.".into())));
            }
            (None, _) => visible.iter().cloned().collect(),
        };
        let is_whole = only.is_none() && coverage == Coverage::Whole;
        let extent = |read: BTreeSet<Text>| {
            if is_whole && read.len() == names.len() { Collected::Everywhere } else { Collected::Projects(read) }
        };
        namespaces.items.retain(|each| names.contains(&each.meta.name));
        saving.add(NAMESPACES, namespaces, extent(names.clone()));

        for (resource, kind) in
            [(NODES, Kind::Node), (SCHEDULERS, Kind::Scheduler)].into_iter().filter(|_| only.is_none())
        {
            tell(resource.name);
            match self.latest(&collection_path(kind, ""), resource.keeper).await {
                Ok(list) => saving.add(resource, list, Collected::Everywhere),
                Err(failure) if failure.is_refusal() => saving.lack(resource.name, &failure),
                Err(failure) => return Err(failure),
            }
        }
        tell("the kinds that are only counted");
        self.save_counts(&mut saving.header, &quotas, &projects).await;
        for resource in ALL.into_iter().filter(|resource| resource.is_namespaced).rev() {
            tell(resource.name);
            let mut reading = self.read_by(resource.name, resource.keeper, By::Project, &names).await;
            saving.header.failures.extend(reading.failure.map(|failure| (resource.name.into(), failure)));
            let read = extent(reading.objects.keys().cloned().collect());
            let items = names.iter().filter_map(|name| reading.objects.remove(name)).flatten().collect();
            saving.add(resource, List { items, ..List::default() }, read);
        }

        // The statuses are read last, and compared with the first reading.
        tell("the quotas again");
        match earlier.and(read_quotas().await) {
            Ok((later, collected)) => {
                saving.header.changing = changed_rows(&quotas, &decoded(&later.items).await);
                saving.add(QUOTAS, later, collected);
            }
            Err(failure) if failure.is_refusal() => saving.lack(QUOTAS.name, &failure),
            Err(failure) => return Err(failure),
        }
        let Header { format, time, .. } = Header::new(now());
        let quota = only.filter(|_| coverage == Coverage::Whole).cloned();
        Ok(Saving { header: Header { format, time, quota, ..saving.header }, ..saving })
    }

    async fn save_counts(self, header: &mut Header, quotas: &[Arc<Quota>], projects: &[Arc<Project>]) {
        let (mut needs, mut inventory, members) =
            (Needs::new(), Inventory::default(), members_of_each(quotas, projects).await);
        let mut pacer = Pacer::start();
        for quota in quotas {
            add_needs(&mut needs, quota, members.get(&quota.meta.name).map_or(&[], |members| members));
            pacer.pace().await;
        }
        needs.retain(|need, _| matches!(need, Need::Count(_)));
        self.inventory(&needs, &mut inventory, &|_| {}).await;
        for (project, inventory) in inventory.projects {
            for (resource, count) in inventory.counts {
                header.counts.entry(resource).or_default().insert(project.clone(), count);
            }
        }
        for (need, gap) in inventory.gaps {
            match gap {
                Gap::NoSuchResource => _ = header.not_installed.insert(need.to_string().into()),
                Gap::Failed(reason) => _ = header.failures.insert(need.to_string().into(), reason),
            }
        }
    }
}

fn changed_rows(earlier: &[Arc<Quota>], later: &[Arc<Quota>]) -> BTreeMap<Text, BTreeSet<Text>> {
    let changed = |quota: &Arc<Quota>| {
        let before = named(earlier, &quota.meta.name).cloned().unwrap_or_default();
        let rows = [&before, quota].into_iter().flat_map(|each| &each.status).flat_map(|status| status.rows.iter());
        let projects: BTreeSet<Text> =
            rows.map(|(name, _)| name).filter(|name| before.row(name) != quota.row(name)).cloned().collect();
        (!projects.is_empty()).then(|| (quota.meta.name.clone(), projects))
    };
    later.iter().filter_map(changed).collect()
}
