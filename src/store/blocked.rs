//! The workloads whose pods a quota is refusing, in any set of projects.

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::admission::allowances;
use model::admission::blocked::{self, Blocked};
use model::gap::Gap;
use model::resource::FAILED_CREATIONS;
use model::text::Text;
use model::usage::{Need, Needs, SEPARATE_LISTS_LIMIT};

use super::Store;

#[derive(Clone, Default, PartialEq)]
pub struct BlockedWorkloads {
    pub found: Vec<Blocked>,
    /// Why there may be others.
    pub gap: Option<Gap>,
}

impl Store {
    /// Follows the cluster while the calling view lives. `projects` gives None until they are known.
    pub fn blocked(
        self,
        projects: impl Fn() -> Option<BTreeSet<Text>> + Send + Sync + 'static,
    ) -> Memo<BlockedWorkloads> {
        let projects = Memo::new(move |_| {
            let names = projects().ok_or_else(|| self.projects.state.gap().unwrap_or(Gap::Loading))?;
            if names.len() > SEPARATE_LISTS_LIMIT && self.projects.state.is_narrowed.get() {
                return Err(Gap::Skipped("With so many projects, each shows its own.".into()));
            }
            self.source.snapshot().and_then(|snapshot| snapshot.admission_gap()).map_or(Ok(names), Err)
        });
        let of_events = Memo::new(move |_| {
            let names = projects.get().ok().filter(|names| self.source.is_live() && !names.is_empty());
            Needs::from_iter(names.map(|names| (Need::Listed(FAILED_CREATIONS), names)))
        });
        let events = self.inventory(of_events.into(), true.into()).current;
        let out_of_replica_sets = Memo::new(move |_| {
            self.quotas
                .objects
                .read()
                .iter()
                .filter(|quota| blocked::has_no_room_for_replica_sets(quota))
                .cloned()
                .collect::<Vec<_>>()
        });
        let of_workloads = Memo::new(move |_| match &*projects.read() {
            Ok(names) if !self.source.is_live() => blocked::needs_without_events(names),
            Ok(names) => {
                let (mut needs, full) = (blocked::needs_after(&events.read()), out_of_replica_sets.read());
                let is_selected = |name: &&Text| {
                    self.projects.get(name).is_some_and(|it| full.iter().any(|quota| quota.selector.matches(&it.meta)))
                };
                // A project's own ResourceQuotas are known only once they are read, which is cheap for one project.
                let suspects = names.iter().filter(|name| names.len() == 1 || !full.is_empty() && is_selected(name));
                blocked::add_needs_for_replica_sets(&mut needs, suspects.cloned());
                needs
            }
            Err(_) => Needs::new(),
        });
        let workloads = self.inventory(of_workloads.into(), true.into()).current;
        Memo::new(move |_| {
            let obstacle = projects.read().as_ref().err().cloned();
            let (events, workloads) = (events.get(), workloads.get());
            let of_quotas = self.quotas_gap().filter(|_| !of_workloads.read().is_empty());
            let over = |name: &str| {
                let local = workloads.local_quotas(name).unwrap_or_default();
                self.projects
                    .get(name)
                    .map(|project| allowances(&project, &self.quotas_over(&project.meta), local))
                    .unwrap_or_default()
            };
            let sees_quotas = |name: &Text| self.gap_of_quotas_over(name).is_none();
            let can_judge = !workloads.is_loading() && !of_quotas.as_ref().is_some_and(Gap::is_temporary);
            BlockedWorkloads {
                found: if can_judge {
                    blocked::find(&events, &workloads, over, sees_quotas, self.time())
                } else {
                    Vec::new()
                },
                gap: [obstacle, events.gap(), workloads.gap(), of_quotas].into_iter().flatten().max(),
            }
        })
    }
}
