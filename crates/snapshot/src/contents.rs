//! What a snapshot holds. A kind that it lacks is "not collected", which is never the same as none.

use std::collections::{BTreeMap, BTreeSet};
use wire::PackedJson;

use model::audit::{Check, FindingKind, QuotaReport, Unchecked};
use model::gap::Gap;
use model::meta::{DynObject, FromDyn, Meta};
use model::object::Target;
use model::project::Coverage;
use model::quota::QuotaCoverage;
use model::resource::{NAMESPACES, PODS, QUOTAS, Resource, SCHEDULERS};
use model::text::Text;
use model::usage::{Inventory, Need, Needs};
use rustc_hash::FxHashMap;
use wire::{DecodeError, List, Unreadable};

use crate::header::{Collected, Header};
use crate::resource::{may_exist, with_type};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub path: String,
    pub line: Option<usize>,
    pub reason: String,
}

pub(crate) struct Entry {
    /// Its name, namespace, uid and version alone.
    pub identity: Meta,
    /// The position of the file that it came from.
    pub file: usize,
    /// The object and its JSON. Nothing for a kind that is only counted.
    pub content: Result<Option<(DynObject, PackedJson)>, DecodeError>,
}

impl Entry {
    pub fn json(&self) -> Option<String> {
        self.content.as_ref().ok()?.as_ref()?.1.unpack()
    }

    pub fn is_manifest(&self) -> bool {
        self.identity.is_manifest()
    }
}

/// Most hold a few objects, and the map makes room for eleven at a time.
type Shelf = BTreeMap<Text, Box<Entry>>;

#[derive(Default)]
pub struct Snapshot {
    /// Those of all the files, merged, with what the other files were found to hold.
    pub header: Header,
    /// Seconds since the epoch.
    pub time: Option<i64>,
    pub coverage: Coverage,
    pub quota_coverage: QuotaCoverage,
    /// Whether a list is taken to be whole only because it looks so.
    pub has_loose_lists: bool,
    pub(crate) has_applied_quotas: bool,
    /// Among the files that Shiftmeter saved. Earlier formats kept less of each object.
    pub(crate) oldest_format: Option<u32>,
    /// The paths of files that hold no Kubernetes object.
    pub without_objects: Vec<String>,
    /// Of the files that were read.
    pub paths: Vec<String>,
    pub problems: Vec<Problem>,
    pub passed_over: usize,
    /// By resource, then by namespace.
    pub(crate) objects: FxHashMap<Text, FxHashMap<Text, Shelf>>,
    /// Why a resource has a hole: in one namespace, or with none, anywhere.
    pub(crate) spoiled: BTreeMap<(Text, Text), String>,
    /// Those that were saved with all their projects.
    pub(crate) vouched_quotas: BTreeSet<Text>,
}

impl Snapshot {
    fn hole(&self, resource: &str, namespace: &str) -> Option<&String> {
        [namespace, ""].into_iter().find_map(|scope| self.spoiled.get(&(resource.into(), scope.into())))
    }

    fn entries(&self, resource: &str, namespace: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.objects
            .get(resource)
            .and_then(|all| all.get(namespace))
            .into_iter()
            .flat_map(Shelf::values)
            .map(Box::as_ref)
    }

    /// Why the snapshot does not tell what objects of the resource there are in the namespace.
    fn gap(&self, resource: &str, namespace: &str) -> Option<Gap> {
        let collected = self.header.collected.get(resource);
        if let Some(reason) = self.hole(resource, namespace).filter(|_| !namespace.is_empty() || collected.is_none()) {
            return Some(Gap::NotCollected(reason.clone()));
        }
        // `Coverage` and `QuotaCoverage` tell how much of those lists is here, and there is only one Scheduler.
        let is_told_apart = [NAMESPACES, QUOTAS, SCHEDULERS].iter().any(|each| each.name == resource);
        let failure = self.header.failures.get(resource).map(|failure| format!(" {failure}")).unwrap_or_default();
        match collected {
            Some(collected) if is_told_apart || collected.covers(namespace) => None,
            _ if self.header.not_installed.contains(resource) || !may_exist(resource) => Some(Gap::NotInstalled),
            _ if self.entries(resource, namespace).next().is_some() => Some(Gap::NotCollected(format!(
                "The files hold single {resource}, and no list that says there are no others."
            ))),
            _ => Some(Gap::NotCollected(format!("The {resource} were not collected.{failure}"))),
        }
    }

    /// The objects that are here, sorted by name, and why they may not be all.
    pub fn objects(&self, resource: Resource, namespace: &str) -> (List, Option<Gap>) {
        let mut list = List::default();
        for Entry { identity, content, .. } in self.entries(resource.name, namespace) {
            let (namespace, name) = (identity.namespace.clone(), identity.name.clone());
            match content {
                Ok(content) => list.items.extend(content.iter().map(|(object, _)| object.clone())),
                Err(reason) => list.unreadable.push(Unreadable { namespace, name, reason: reason.clone() }),
            }
        }
        list.unreadable.extend(self.hole(resource.name, namespace).cloned().map(Unreadable::unnamed));
        (list, self.gap(resource.name, namespace))
    }

    /// Fails unless the list was collected. The namespace is empty for a cluster-scoped resource.
    pub fn list<T: FromDyn + ?Sized>(&self, resource: Resource, namespace: &str) -> Result<List<T>, Gap> {
        let (list, gap) = self.objects(resource, namespace);
        gap.map_or_else(|| Ok(list.typed()), Err)
    }

    /// Fails if an object cannot be read, since a sum without it would be wrong.
    fn whole(&self, resource: Resource, namespace: &str) -> Result<Vec<DynObject>, Gap> {
        let list: List = self.list(resource, namespace)?;
        list.hole(resource).map_or(Ok(list.items), |reason| Err(Gap::NotCollected(reason)))
    }

    pub fn json(&self, target: &Target) -> Option<String> {
        let resource = target.kind.resource();
        Some(with_type(resource, &self.objects.get(resource.name)?.get(&target.namespace)?.get(&target.name)?.json()?))
    }

    pub fn has_hole_in(&self, resource: &str) -> bool {
        self.spoiled.keys().any(|(spoiled, _)| **spoiled == *resource)
    }

    /// Each resource that was collected, with the number of its objects.
    pub fn tally(&self) -> Vec<(Text, usize, Collected)> {
        let held =
            |resource: &str| self.objects.get(resource).into_iter().flat_map(FxHashMap::values).map(Shelf::len).sum();
        let listed = self
            .header
            .collected
            .iter()
            .map(|(resource, collected)| (resource.clone(), held(resource), collected.clone()));
        let counted = self.header.counts.iter().filter(|(resource, _)| !self.header.collected.contains_key(*resource));
        let counted = counted.map(|(resource, counts)| {
            (
                resource.clone(),
                counts.values().fold(0, |sum: usize, more| sum.saturating_add(*more)),
                Collected::Projects(counts.keys().cloned().collect()),
            )
        });
        listed.chain(counted).collect()
    }

    pub fn inventory(&self, needs: &Needs) -> Inventory {
        let mut inventory = Inventory::default();
        for (need, names) in needs {
            let gap = match need {
                Need::PodsOnNode => self.all_pods().map(|pods| inventory.insert_all(need, names, &pods)).err(),
                // Only what a rollout needs is read of these by project.
                Need::Listed(model::resource::DEPLOYMENTS) if self.admission_gap().is_some() => self.admission_gap(),
                _ => names.iter().filter_map(|project| self.read_into(&mut inventory, need, project).err()).max(),
            };
            inventory.gaps.extend(gap.map(|gap| (need.clone(), gap)));
        }
        inventory
    }

    fn read_into(&self, inventory: &mut Inventory, need: &Need, project: &Text) -> Result<(), Gap> {
        match (need, need.resource()) {
            (Need::Count(resource), _) => {
                let saved = self.header.counts.get(resource).and_then(|counts| counts.get(project)).copied();
                let count =
                    || self.gap(resource, project).map_or_else(|| Ok(self.entries(resource, project).count()), Err);
                inventory.project_mut(project).counts.insert(resource.clone(), saved.map_or_else(count, Ok)?);
            }
            (_, Some(resource)) => inventory.insert(need, project, &self.whole(resource, project)?),
            (_, None) => {}
        }
        Ok(())
    }

    /// Why the pods here cannot be set against nodes.
    pub fn fit_gap(&self) -> Option<Gap> {
        self.gap_before(2, "What pods ask of nodes was")
    }

    /// Why it cannot be told here what admission would say.
    pub fn admission_gap(&self) -> Option<Gap> {
        self.gap_before(3, "LimitRanges’ bounds and workloads’ replicas were")
    }

    fn gap_before(&self, format: u32, what: &str) -> Option<Gap> {
        (self.oldest_format? < format)
            .then(|| Gap::NotCollected(format!("{what} not collected, since an earlier release saved this snapshot.")))
    }

    /// The objects of all namespaces, and why they may not be all.
    pub fn everywhere(&self, resource: Resource) -> (List, Option<Gap>) {
        if !resource.is_namespaced {
            return self.objects(resource, "");
        }
        let (mut all, mut gap) = (List::default(), self.gap(resource.name, ""));
        for namespace in self.objects.get(resource.name).into_iter().flat_map(FxHashMap::keys) {
            let mut list = self.objects(resource, namespace).0;
            all.items.append(&mut list.items);
            all.unreadable.append(&mut list.unreadable);
            if self
                .entries(resource.name, namespace)
                .any(|entry| entry.is_manifest() && entry.json().is_some_and(|json| !json.contains("\"spec\"")))
            {
                gap = Some(Gap::NotCollected(format!("Only the names of the {} were collected.", resource.name)));
            }
        }
        (
            all,
            gap.or_else(|| {
                self.has_hole_in(resource.name)
                    .then(|| Gap::NotCollected(format!("Some {} could not be read.", resource.name)))
            }),
        )
    }

    /// Sorted by namespace and name.
    pub fn all_pods(&self) -> Result<Vec<DynObject>, Gap> {
        if self.header.collected.get(PODS.name) != Some(&Collected::Everywhere) || self.hole(PODS.name, "").is_some() {
            return Err(Gap::NotCollected("The pods of some projects were not collected.".into()));
        }
        let namespaces: BTreeSet<&Text> = self.objects.get(PODS.name).into_iter().flat_map(FxHashMap::keys).collect();
        Ok(namespaces.into_iter().map(|namespace| self.whole(PODS, namespace)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Turns findings that these files cannot support into parts that were not checked.
    pub fn withhold_unsupported(&self, report: &mut QuotaReport) {
        let quota = report.quota.clone();
        if quota.meta.is_manifest() && quota.status.is_none() {
            let gap = Gap::NotCollected("It is a manifest, which has no status to audit.".into());
            report.findings.clear();
            report.unchecked = vec![Unchecked { resource: "status".into(), gap, projects: 0 }];
        }
        // A row that moved while the snapshot was taken need not match the objects in it.
        let Some(changing) = self.header.changing.get(&quota.meta.name) else { return };
        let is_moot = |check: &Check| {
            check.kind != FindingKind::WrongLimit && check.project.as_ref().is_some_and(|name| changing.contains(name))
        };
        for finding in report.findings.extract_if(.., |finding| is_moot(&finding.check)).collect::<Vec<_>>() {
            let gap = Gap::NotCollected("It changed while the snapshot was being taken.".into());
            report.add_unchecked(Unchecked::of(&finding.check, gap));
        }
    }
}
