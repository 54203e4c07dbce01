//! What each project holds and uses, and what the quotas allow, for the views that show or sum it.

use std::sync::Arc;

use client::Scope;
use leptos::prelude::*;
use model::footprint::{self, ByProject, Footprints, Origin};
use model::gap::Gap;
use model::meta::{downcast_all, names_of};
use model::object::Kind;
use model::quota::QuotaCoverage;
use model::resource::CLAIMS;
use model::supply::{self, Supply};
use model::usage::{Need, Needs, SEPARATE_LISTS_LIMIT};

use super::{Pods, Store, in_own_task};
use crate::platform::reactive::derived;

impl Store {
    /// It needs the whole cluster, since a project or a quota that is left out would change every sum.
    pub fn supplies(self) -> Memo<Result<Vec<Arc<Supply>>, Gap>> {
        // Statuses change all the time, and play no part.
        let specs = Memo::new_with_compare(
            move |_| self.quotas.objects.get(),
            |old, new| {
                old.zip(new).is_none_or(|(old, new)| {
                    old.len() != new.len() || old.iter().zip(new).any(|(a, b)| !a.has_same_spec(b))
                })
            },
        );
        Memo::new(move |_| {
            let of_lists =
                Kind::CLUSTER.into_iter().filter_map(|kind| self.state(kind).gap_or_hole(kind.resource())).max();
            let is_whole = self.sees_all_projects() && self.quota_coverage() == QuotaCoverage::Whole;
            of_lists
                .or_else(|| {
                    (!is_whole).then(|| {
                        Gap::NotCollected("Only some of the cluster’s projects and quotas can be seen.".into())
                    })
                })
                .map_or(Ok(()), Err)?;
            let (projects, nodes, placements) =
                (self.projects.objects.read(), self.nodes.objects.read(), self.placements.read());
            Ok(supply::supplies(
                &specs.read(),
                &self.quota_index.read(),
                &projects,
                placements.as_ref().ok_or(Gap::Loading)?,
                &nodes,
            ))
        })
    }
    /// Reads only the `origins` that are wanted. The pods come with the figures, since they may wait for a click.
    pub fn footprints(self, origins: Memo<Vec<Origin>>) -> (Memo<Footprints>, Pods) {
        let wants = move |origin| origins.read().contains(&origin);
        let is_by_project = Memo::new(move |_| self.projects.state.is_narrowed.get() || !self.source.is_live());
        let is_due = Memo::new(move |_| self.projects.state.load.read().has_all_rows());
        let needs = Memo::new(move |_| {
            let names = is_by_project.get().then(|| self.projects.with_all(names_of)).flatten();
            let wanted = [(Origin::Pods, Need::Pods), (Origin::Claims, Need::Claims)]
                .into_iter()
                .filter(|(origin, _)| wants(*origin));
            wanted.filter_map(|(_, need)| Some((need, names.as_ref()?.iter().cloned().collect()))).collect::<Needs>()
        });
        let inventory = self.inventory(needs.into(), true.into()).current;
        let own = derived(move || footprint::of_inventory(&inventory.read(), self.time()));
        let wants_pods =
            Memo::new(move |_| is_due.get() && !is_by_project.get() && (wants(Origin::Pods) || wants(Origin::Metrics)));
        let all = in_own_task(self.all_pods(wants_pods.into()));
        // The metrics are about as many as the pods, so they wait for the same click.
        let of_metrics = Memo::new(move |_| match is_by_project.get() {
            _ if !wants(Origin::Metrics) || !is_due.get() => Some(Gap::Loading),
            true => (self.source.is_live() && self.projects.objects.read().len() > SEPARATE_LISTS_LIMIT).then(|| {
                Gap::Skipped(format!("Actual use is read for at most {SEPARATE_LISTS_LIMIT} of your own projects."))
            }),
            false => all.read().as_ref().err().cloned(),
        });
        let usage = self.project_usage(Memo::new(move |_| of_metrics.read().is_none()).into());
        let part = move |origin, read: Box<dyn Fn() -> Result<ByProject, Gap> + Send + Sync>| {
            derived(move || match origin {
                _ if !wants(origin) => Err(Gap::Loading),
                _ if !is_due.get() => Err(self.projects.state.gap().unwrap_or(Gap::Loading)),
                Origin::Pods | Origin::Claims if is_by_project.get() => own.read().part(origin).clone(),
                _ => read().map(Arc::new),
            })
        };
        let all_claims = move || {
            let list = self.lists.watch(CLAIMS, Scope::Cluster);
            list.state
                .gap_or_hole(CLAIMS)
                .map_or_else(|| Ok(footprint::of_claims(&downcast_all(&list.objects.read()))), Err)
        };
        let parts = [
            part(Origin::Pods, Box::new(move || all.get().map(|all| footprint::of_pods(&all.pods, self.time())))),
            part(Origin::Claims, Box::new(all_claims)),
            part(
                Origin::Metrics,
                Box::new(move || {
                    of_metrics.get().map_or_else(|| usage.get().map(|it| footprint::of_usage(&it.by_name)), Err)
                }),
            ),
        ];
        (derived(move || Footprints(parts.map(|part| part.get()))), all)
    }
}
