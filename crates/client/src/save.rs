//! Reads what a snapshot holds: of the whole cluster, or of one quota.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::audit::Depth;
use model::gap::Gap;
use model::meta::{DynObject, downcast_all, named, names_of};
use model::project::{Coverage, Project};
use model::quota::{NearMisses, Quota, QuotaIndex};
use model::resource::{NAMESPACES, QUOTAS, Resource};
use model::text::Text;
use model::usage::SEPARATE_LISTS_LIMIT;
use snapshot::{Collected, Header};
use wire::{Decode, List, Slim, slimmer_of};

use crate::applied::AppliedQuotas;
use crate::count::each_of;
use crate::{Auditor, Client, Failure, Held, Pacer, Scope, Subjects};

#[derive(Default)]
pub struct Saving {
    pub header: Header,
    pub objects: Vec<(Resource, Vec<Arc<Slim>>)>,
}

impl Saving {
    fn add(&mut self, resource: Resource, list: List, collected: Collected) {
        if let Some(first) = list.unreadable.first() {
            let reason = format!("{} could not be saved: {}", first.name, first.reason);
            self.header.failures.insert(resource.name.into(), reason.trim().into());
        }
        self.header.collected.insert(resource.name.into(), collected);
        self.objects.push((resource, list.typed().items));
    }

    fn lack(&mut self, resource: &str, gap: Gap) {
        match gap {
            Gap::NotInstalled => _ = self.header.not_installed.insert(resource.into()),
            gap => _ = self.header.failures.entry(resource.into()).or_insert(gap.to_string()),
        }
    }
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

impl Client {
    /// `tell` hears of each step. What could not be read is named in the header's `failures`.
    pub async fn save(&self, only: Option<&Text>, tell: &dyn Fn(&str)) -> Result<Saving, Failure> {
        let mut saving = Saving::default();
        tell("projects and quotas");
        let (mut namespaces, coverage) = self.list_projects(slimmer_of(NAMESPACES)).await?;
        let visible = names_of(&namespaces.items);
        let earlier = self.quotas_to_save(only, &visible).await;
        let quotas: Vec<Arc<Quota>> = self.decoded(earlier.as_ref().map_or(&[], |(list, _)| &list.items)).await;
        let projects: Vec<Arc<Project>> = self.decoded(&namespaces.items).await;
        let names: BTreeSet<Text> = match (only, quotas.first()) {
            (Some(_), Some(quota)) => bearing_on(quota, &projects),
            (Some(_), None) => return Err(earlier.err().unwrap_or(Failure::status(404, "The quota has gone."))),
            (None, _) => visible.iter().cloned().collect(),
        };
        let is_whole = only.is_none() && coverage == Coverage::Whole;
        let extent = |read: BTreeSet<Text>| {
            if is_whole && read.len() == names.len() { Collected::Everywhere } else { Collected::Projects(read) }
        };
        namespaces.items.retain(|each| names.contains(&each.meta().name));
        saving.add(NAMESPACES, namespaces, extent(names.clone()));

        let unserved = if is_whole { self.unserved().await.unwrap_or_default() } else { BTreeMap::new() };
        unserved.iter().for_each(|(name, gap)| saving.lack(name, gap.clone()));
        let others = model::resource::all()
            .filter(|each| !unserved.contains_key(each.name))
            .filter(|each| ![NAMESPACES, QUOTAS].contains(each) && (is_whole || !each.is_auxiliary()));
        for resource in others.clone().filter(|each| !each.is_namespaced && only.is_none()) {
            tell(resource.name);
            match self.list_with_retries(resource, &Scope::Cluster, slimmer_of(resource)).await {
                Ok(list) => saving.add(resource, list, Collected::Everywhere),
                Err(failure) => saving.lack(resource.name, failure.gap()),
            }
        }
        tell("the kinds that are only counted");
        self.save_counts(&mut saving, &quotas, &projects).await;
        // Pods change most, so they come last, next to the statuses.
        for resource in others.filter(|each| each.is_namespaced).rev() {
            tell(resource.name);
            let (items, read) = self.objects_to_save(&mut saving, resource, &names).await;
            saving.add(resource, List { items, ..List::default() }, extent(read));
        }
        tell("the quotas again");
        match earlier.and(self.quotas_to_save(only, &visible).await) {
            Ok((later, collected)) => {
                saving.header.changing = changed_rows(&quotas, &self.decoded(&later.items).await);
                saving.add(QUOTAS, later, collected);
            }
            Err(failure) if failure.is_refusal() => saving.lack(QUOTAS.name, failure.gap()),
            Err(failure) => return Err(failure),
        }
        let Header { format, time, .. } = Header::new(self.seconds());
        let quota = only.filter(|_| coverage == Coverage::Whole).cloned();
        Ok(Saving { header: Header { format, time, quota, ..saving.header }, ..saving })
    }

    async fn decoded<T: Decode>(&self, objects: &[DynObject]) -> Vec<Arc<T>> {
        let (mut all, mut pacer) = (Vec::new(), Pacer::start(&*self.clock));
        for slim in downcast_all::<Slim>(objects) {
            all.extend(T::from_json(slim.json().as_bytes()).ok().map(Arc::new));
            pacer.pace().await;
        }
        all
    }

    async fn quotas_to_save(&self, only: Option<&Text>, visible: &[Text]) -> Result<(List, Collected), Failure> {
        let decoder = slimmer_of(QUOTAS);
        let direct = match only {
            Some(name) => {
                self.read_quota(name, None, decoder).await.map(|quota| List { items: vec![quota], ..List::default() })
            }
            None => self.list_with_retries(QUOTAS, &Scope::Cluster, decoder).await,
        };
        let (mut list, collected) = match direct {
            Err(refusal) if refusal.is_forbidden() => (
                AppliedQuotas::new(self, decoder).read_all(visible, refusal).await?,
                Collected::Projects(visible.iter().cloned().collect()),
            ),
            direct => (direct?, Collected::Everywhere),
        };
        list.items.retain(|quota| only.is_none_or(|only| quota.meta().name == *only));
        Ok((list, if only.is_some() { Collected::NOWHERE } else { collected }))
    }

    /// The objects in these projects, and the projects that could be read.
    async fn objects_to_save(
        &self,
        saving: &mut Saving,
        resource: Resource,
        projects: &BTreeSet<Text>,
    ) -> (Vec<DynObject>, BTreeSet<Text>) {
        let decoder = wire::slimmer_of_many(resource);
        if projects.len() > SEPARATE_LISTS_LIMIT || resource.is_auxiliary() {
            match self.whole_list(resource, &Scope::Cluster, decoder).await {
                Ok(mut all) => {
                    all.retain(|object| projects.contains(&object.meta().namespace));
                    return (all, projects.clone());
                }
                // The user may have the right in single projects, and one unreadable object spoils only its own.
                Err(Failure::Refused { code: 403, .. } | Failure::Unreadable(_)) if !resource.is_auxiliary() => {}
                Err(failure) => {
                    saving.lack(resource.name, failure.gap());
                    return Default::default();
                }
            }
        }
        let (mut read, names) = (BTreeMap::new(), Vec::from_iter(projects.iter().cloned()));
        let list = async |name: &Text| self.whole_list(resource, &Scope::Namespace(name.clone()), decoder).await;
        each_of(&names, list, &mut |name, objects| match objects {
            Ok(objects) => _ = read.insert(name.clone(), objects),
            Err(gap) => saving.lack(resource.name, gap),
        })
        .await;
        (read.values().flatten().cloned().collect(), read.into_keys().collect())
    }

    async fn save_counts(&self, saving: &mut Saving, quotas: &[Arc<Quota>], projects: &[Arc<Project>]) {
        let (mut auditor, quotas) =
            (Auditor::default(), quotas.iter().map(|quota| (quota.clone(), Depth::Full)).collect());
        auditor
            .set_subjects(Subjects { quotas, projects: projects.to_vec(), coverage: Coverage::Whole }, &*self.clock)
            .await;
        for (need, names) in auditor.needs().iter().filter(|(need, _)| need.resource().is_none()) {
            let kind = Text::from(need.to_string());
            let mut keep = |project: &Text, held| match held {
                Ok(Held::Count(count)) => {
                    _ = saving.header.counts.entry(kind.clone()).or_default().insert(project.clone(), count)
                }
                Ok(Held::Objects(_)) => {}
                Err(gap) => saving.lack(&kind, gap),
            };
            self.read_each(need, &Vec::from_iter(names.iter().cloned()), &mut keep).await;
        }
    }
}

/// By quota, the projects whose rows differ between two readings.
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
