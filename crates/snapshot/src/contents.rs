//! What a snapshot holds. A kind that it lacks is "not collected", which is never the same as none.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::meta::Meta;
use model::object::Target;
use model::pod::Pod;
use model::project::Coverage;
use model::quota::QuotaCoverage;
use model::text::Text;
use model::usage::{Gap, Inventory, Need, Needs};
use rustc_hash::FxHashMap;
use wire::{DecodeError, List, Unreadable};

use crate::header::{Collected, Header};
use crate::resource::{CLAIMS, Decoded, LIMIT_RANGES, PODS, Resource, SERVICES};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub path: String,
    pub line: Option<usize>,
    pub reason: String,
}

pub(crate) struct Entry {
    /// Its name, namespace and version alone.
    pub identity: Meta,
    /// The object and its JSON. Nothing for a kind that is only counted.
    pub content: Result<Option<(Decoded, Box<str>)>, DecodeError>,
}

type Shelf = BTreeMap<Text, Entry>;

#[derive(Default)]
pub struct Snapshot {
    /// Those of all the files, merged, with what the other files were found to hold.
    pub header: Header,
    /// Seconds since the epoch.
    pub time: Option<i64>,
    pub coverage: Coverage,
    pub quota_coverage: QuotaCoverage,
    pub has_loose_files: bool,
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

    fn shelf(&self, resource: &str, namespace: &str) -> Result<impl Iterator<Item = &Entry>, Gap> {
        let collected = self.header.collected.get(resource);
        if let Some(reason) = self.hole(resource, namespace).filter(|_| !namespace.is_empty() || collected.is_none()) {
            return Err(Gap::Failed(reason.clone()));
        }
        match collected.is_some_and(|collected| namespace.is_empty() || collected.covers(namespace)) {
            true => {
                Ok(self.objects.get(resource).and_then(|all| all.get(namespace)).into_iter().flat_map(Shelf::values))
            }
            false if self.header.not_installed.contains(resource) => Err(Gap::NoSuchResource),
            false => Err(Gap::Failed(match self.header.failures.get(resource) {
                Some(failure) => format!("The {resource} were not collected. {failure}"),
                None => format!("The {resource} were not collected."),
            })),
        }
    }

    /// Sorted by name. The namespace is empty for a cluster-scoped resource.
    pub fn list<T: Any + Send + Sync>(&self, resource: Resource, namespace: &str) -> Result<List<T>, Gap> {
        let mut list = List::default();
        for Entry { identity, content } in self.shelf(resource.name, namespace)? {
            match content {
                Ok(content) => list.items.extend(content.iter().filter_map(|(object, _)| downcast(object))),
                Err(reason) => list.unreadable.push(Unreadable { name: identity.name.clone(), reason: reason.clone() }),
            }
        }
        let hole = self.hole(resource.name, namespace).map(|reason| DecodeError(reason.clone()));
        list.unreadable.extend(hole.map(|reason| Unreadable { name: Text::default(), reason }));
        Ok(list)
    }

    /// Fails if an object cannot be read, since a sum without it would be wrong.
    fn whole<T: Any + Send + Sync>(&self, resource: Resource, namespace: &str) -> Result<Vec<Arc<T>>, Gap> {
        let list = self.list(resource, namespace)?;
        match list.unreadable.first() {
            Some(bad) => {
                Err(Gap::Failed(format!("{} in {} could not be read: {}", bad.name, resource.name, bad.reason)))
            }
            None => Ok(list.items),
        }
    }

    pub fn json(&self, target: &Target) -> Option<String> {
        let resource = Resource::of_kind(target.kind);
        let entry = self.objects.get(resource.name)?.get(&target.namespace)?.get(&target.name)?;
        Some(resource.typed(&entry.content.as_ref().ok()?.as_ref()?.1))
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

    pub fn inventory(&self, needs: &Needs, inventory: &mut Inventory) {
        for (need, names) in needs {
            let gaps: Vec<Gap> = match need {
                Need::PodsOnNode => self.pods_by_node(names, inventory).err().into_iter().collect(),
                _ => names.iter().filter_map(|project| self.read_into(inventory, need, project).err()).collect(),
            };
            inventory.gaps.extend(gaps.into_iter().next().map(|gap| (need.clone(), gap)));
        }
    }

    fn read_into(&self, inventory: &mut Inventory, need: &Need, project: &Text) -> Result<(), Gap> {
        let held = inventory.project_mut(project);
        match need {
            Need::Pods | Need::PodsOnNode => held.pods = Some(self.whole(PODS, project)?),
            Need::Services => held.services = Some(self.whole(SERVICES, project)?),
            Need::Claims => held.claims = Some(self.whole(CLAIMS, project)?),
            Need::LimitRanges => held.limit_ranges = Some(self.whole(LIMIT_RANGES, project)?),
            Need::Count(resource) => {
                let count = match self.header.counts.get(resource).and_then(|counts| counts.get(project)) {
                    Some(count) => *count,
                    None => self.shelf(resource, project)?.count(),
                };
                held.counts.insert(resource.clone(), count);
            }
        }
        Ok(())
    }

    fn pods_by_node(&self, nodes: &BTreeSet<Text>, inventory: &mut Inventory) -> Result<(), Gap> {
        if self.header.collected.get(PODS.name) != Some(&Collected::Everywhere) || self.hole(PODS.name, "").is_some() {
            return Err(Gap::Failed("The pods of some projects were not collected.".into()));
        }
        let mut by_node: FxHashMap<Text, Vec<Arc<Pod>>> = nodes.iter().map(|node| (node.clone(), Vec::new())).collect();
        for namespace in self.objects.get(PODS.name).into_iter().flat_map(FxHashMap::keys) {
            for pod in self.whole::<Pod>(PODS, namespace)? {
                by_node.get_mut(&pod.node).into_iter().for_each(|pods| pods.push(pod.clone()));
            }
        }
        inventory.pods_by_node.extend(by_node);
        Ok(())
    }
}

fn downcast<T: Any + Send + Sync>(object: &Decoded) -> Option<Arc<T>> {
    (object.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
}
