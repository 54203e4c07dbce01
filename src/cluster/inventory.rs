//! Reads what projects hold, once.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::{StreamExt, stream};
use model::meta::HasMeta;
use model::pod::Pod;
use model::text::Text;
use model::usage::{Gap, Inventory, Need, Needs, ProjectInventory};
use rustc_hash::FxHashMap;
use wire::{Decode, Decoder};

use super::backoff::retry;
use super::list::Recency;
use super::paths::{CORE, namespaced_path};
use super::{Api, Failure};

pub(super) const READS_AT_ONCE: usize = 4;
pub(super) const ATTEMPTS: usize = 3;
/// Past this many projects or nodes, one list of the whole cluster is quicker than a list for each.
pub const SEPARATE_LISTS_LIMIT: usize = 24;

/// For each project or node that could be read, its objects; and why the others could not.
pub(super) struct Reading<T> {
    pub objects: FxHashMap<Text, Vec<Arc<T>>>,
    pub failure: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum By<T> {
    Project,
    Node(fn(&T) -> &Text),
}

impl Api {
    /// Kinds that are only counted come last, since they take a request for each project.
    /// `on_progress` hears of each need and project that is done.
    pub async fn inventory(self, needs: &Needs, inventory: &mut Inventory, on_progress: &dyn Fn(usize)) {
        for (need, names) in needs {
            let gap = match need {
                Need::Pods => self.holdings("pods", names, inventory, |inventory| &mut inventory.pods).await,
                Need::Services => {
                    self.holdings("services", names, inventory, |inventory| &mut inventory.services).await
                }
                Need::Claims => {
                    self.holdings("persistentvolumeclaims", names, inventory, |inventory| &mut inventory.claims).await
                }
                Need::LimitRanges => {
                    self.holdings("limitranges", names, inventory, |inventory| &mut inventory.limit_ranges).await
                }
                Need::PodsOnNode => {
                    let reading = self.read_by("pods", Pod::decoder(), By::Node(|pod: &Pod| &pod.node), names).await;
                    inventory.pods_by_node.extend(reading.objects);
                    reading.failure.map(Gap::Failed)
                }
                Need::Count(kind) => self.count(kind, names, inventory, on_progress).await.err(),
            };
            if !matches!(need, Need::Count(_)) {
                on_progress(names.len());
            }
            inventory.gaps.extend(gap.map(|gap| (need.clone(), gap)));
        }
    }

    async fn holdings<T: Decode + HasMeta>(
        self,
        resource: &str,
        projects: &BTreeSet<Text>,
        inventory: &mut Inventory,
        place: fn(&mut ProjectInventory) -> &mut Option<Vec<Arc<T>>>,
    ) -> Option<Gap> {
        let mut reading = self.read_by(resource, T::decoder(), By::Project, projects).await;
        for project in projects {
            *place(inventory.project_mut(project)) = reading.objects.remove(project);
        }
        reading.failure.map(Gap::Failed)
    }

    pub(super) async fn read_by<T: HasMeta>(
        self,
        resource: &str,
        decoder: Decoder<T>,
        by: By<T>,
        names: &BTreeSet<Text>,
    ) -> Reading<T> {
        let mut reading = Reading { objects: FxHashMap::default(), failure: None };
        if names.len() > SEPARATE_LISTS_LIMIT {
            match self.whole_list(resource, decoder, "", Recency::Latest).await {
                Ok(all) => {
                    reading.objects.extend(names.iter().map(|name| (name.clone(), Vec::new())));
                    for object in all {
                        let owner = if let By::Node(node) = &by { node(&object) } else { &object.meta().namespace };
                        reading.objects.get_mut(owner).into_iter().for_each(|objects| objects.push(object.clone()));
                    }
                    return reading;
                }
                // The user may have the right in single projects, and one unreadable object spoils only its own.
                Err(Failure::Refused { code: 403, .. } | Failure::Unreadable(_)) => {}
                Err(failure) => return Reading { failure: Some(failure.to_string()), ..reading },
            }
        }
        let by = &by;
        let read = |name: &Text| {
            let name = name.clone();
            async move {
                let objects = match by {
                    By::Project => self.whole_list(resource, decoder, &name, Recency::Latest).await,
                    By::Node(_) => {
                        self.whole_list(resource, decoder, "", Recency::LatestWith(&format!("spec.nodeName={name}")))
                            .await
                    }
                };
                (name, objects)
            }
        };
        let mut lists = stream::iter(names).map(read).buffer_unordered(READS_AT_ONCE);
        let mut refusals = Refusals::default();
        while let Some((name, objects)) = lists.next().await {
            if refusals.are_hopeless(objects.as_ref().err()) {
                break;
            }
            reading.objects.extend(objects.ok().map(|objects| (name, objects)));
        }
        Reading { failure: refusals.reason, ..reading }
    }

    /// Fails if an object cannot be read, since a sum without it would be wrong.
    async fn whole_list<T>(
        self,
        resource: &str,
        decoder: Decoder<T>,
        namespace: &str,
        recency: Recency<'_>,
    ) -> Result<Vec<Arc<T>>, Failure> {
        let path = namespaced_path(CORE, namespace, resource);
        let list = retry(ATTEMPTS, async || self.list(&path, decoder, recency).await).await?;
        match list.unreadable.first() {
            Some(bad) => Err(wire::DecodeError(format!("{} in {resource}: {}", bad.name, bad.reason)).into()),
            None => Ok(list.items),
        }
    }
}

/// Spares the server thousands of requests that it would all refuse.
#[derive(Default)]
pub(super) struct Refusals {
    in_a_row: usize,
    pub reason: Option<String>,
}

impl Refusals {
    pub fn are_hopeless(&mut self, latest: Option<&Failure>) -> bool {
        self.in_a_row = latest.map_or(0, |_| self.in_a_row + 1);
        self.reason = self.reason.take().or(latest.map(Failure::to_string));
        self.in_a_row >= SEPARATE_LISTS_LIMIT
    }
}
