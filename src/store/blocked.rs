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
        let of_workloads = Memo::new(move |_| match &*projects.read() {
            Ok(names) if !self.source.is_live() => blocked::needs_without_events(names),
            _ => blocked::needs_after(&events.read()),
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
            let can_judge = !workloads.is_loading() && !of_quotas.as_ref().is_some_and(Gap::is_temporary);
            BlockedWorkloads {
                found: if can_judge { blocked::find(&events, &workloads, over, self.time()) } else { Vec::new() },
                gap: [obstacle, events.gap(), workloads.gap(), of_quotas].into_iter().flatten().max(),
            }
        })
    }
}
