//! The cluster's totals, what needs attention, its pools and its fullest quotas.

mod gaps;
mod heat_map;
mod ranked;
mod totals;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use model::attention::{self, Concern, Topic};
use model::audit::Depth;
use model::capacity::Pool;
use model::fit;
use model::gap::Gap;
use model::meta::{named, names_of};
use model::object::Kind;
use model::pod::Pod;
use model::quota::Quota;
use ranked::Concerns;

use crate::features::audit::{Audit, status_mark};
use crate::features::console::Console;
use crate::features::pods::read_all_button;
use crate::features::pools::{self, Figures, Losses};
use crate::platform::reactive::{derived, in_turn, keyed};
use crate::route::{Route, Section};
use crate::store::{BlockedWorkloads, Demand, Load};
use crate::widgets::message::{empty, skeleton};
use crate::widgets::text::link;

/// Past this, trying the loss of each node waits for the capacity page, since it reads every workload's template.
const PODS_MOVED_LIMIT: usize = 5_000;
/// Past this, recounting usage waits for the audit page, since it reads every pod.
const RECOUNTED_PROJECTS_LIMIT: usize = 500;

pub fn page(console: Console) -> AnyView {
    let store = console.store;
    let is_due = store.has_settled();
    let depth = Memo::new(move |_| {
        let depth = |projects| match console.source.is_live() {
            false => Depth::Full,
            true if projects <= RECOUNTED_PROJECTS_LIMIT => Depth::Listed,
            true => Depth::Status,
        };
        (is_due.get() && store.load(Kind::Quota) == Load::Complete).then(|| depth(store.projects.objects.read().len()))
    });
    let audit = Audit::new(console, move |_| depth.get().map(Demand::All));
    let figures = Figures::new(store, true.into());
    let (pending, by_role) = (store.unscheduled_pods(figures.pods), figures.pools(Signal::stored(String::new())));

    let blocked = store
        .blocked(move || store.projects.with_all(|all| names_of(all).into_iter().collect()).filter(|_| is_due.get()));
    let concerns = concerns(figures, pending, by_role, blocked);
    let has_concerns = Memo::new(move |_| !concerns.read().is_empty());
    let pod_gaps = Memo::new(move |_| {
        [pending.read().as_ref().err().cloned(), figures.pods.read().as_ref().err().cloned(), blocked.get().gap]
    });
    let is_arriving = Memo::new(move |_| store.is_any_arriving());
    let gaps = Memo::new(move |_| gaps::all(store, audit.report.get().as_deref(), pod_gaps.get()));
    let is_checking = Memo::new(move |_| {
        store.is_loading_any() || audit.is_running() || pod_gaps.read().contains(&Some(Gap::Loading))
    });
    let nothing = move || match (!has_concerns.get(), gaps.read().is_empty()) {
        (false, _) => None,
        _ if is_checking.get() => Some(skeleton(4)),
        (_, true) => Some(empty(
            "Nothing needs attention",
            "Nodes, pools, Pending pods, blocked rollouts, placement, quotas’ limits and their statuses were all checked.",
        )),
        (_, false) => {
            Some(empty("Nothing was found in what could be checked", "What was not checked is listed above."))
        }
    };
    let attention = move || {
        view! {
            {move || gaps::view(gaps.get())}
            <section aria-label="Needs attention" aria-busy=move || is_arriving.get().to_string()>
                <h2>"Needs attention"</h2>
                {keyed(move || has_concerns.get().then_some(()), move |()| ranked::table(concerns))}
                {nothing}
            </section>
        }
        .into_any()
    };
    let pools = move || pools_section(console, figures, by_role);
    view! {
        <section class="page scrolling">
            <div class="page-head">
                <h1>"Overview"</h1>
                <div class="actions verdicts" role="status">
                    {audit.state()}
                    {read_all_button(store, figures.pods)}
                </div>
            </div>
            {totals::section(figures)}
            {in_turn([Box::new(attention), Box::new(pools), Box::new(move || heat_map::section(store))])}
        </section>
    }
    .into_any()
}

fn pools_section(console: Console, figures: Figures, by_role: Memo<Vec<Arc<Pool>>>) -> AnyView {
    let key: Signal<String> = console.navigation.part(|route| route.grouping.clone()).into();
    let is_small = Memo::new(move |_| figures.pods.read().as_ref().is_ok_and(|all| all.pods.len() <= PODS_MOVED_LIMIT));
    let (by_label, losses) = (figures.pools(key), Losses::new(figures, is_small.into()));
    let all = derived(move || if key.read().is_empty() { by_role.get() } else { by_label.get() });
    let section = move |()| {
        view! {
            <section aria-label="Pools">
                <div class="section-head">
                    <h2>"Pools"</h2>
                    {pools::grouping_menu(console, key)}
                    <div class="actions verdicts">
                        {figures.legend()}
                        {move || link(Route { grouping: key.get(), ..Route::to(Section::Capacity) }.href(), "Open Capacity")}
                    </div>
                </div>
                {pools::table(figures, all, key, losses)}
            </section>
        }
        .into_any()
    };
    keyed(move || (!all.read().is_empty()).then_some(()), section)
}

fn concerns(
    Figures { store, pods, .. }: Figures,
    pending: Memo<Result<Vec<Arc<Pod>>, Gap>>,
    pools: Memo<Vec<Arc<Pool>>>,
    blocked: Memo<BlockedWorkloads>,
) -> Concerns {
    let world = store.world(pods, |all| fit::needs(all.unscheduled.iter()));
    let of_projects = move || {
        let (default, placements, index) =
            (store.default_node_selector.read(), store.placements.read(), store.quota_index.read());
        let index = (store.load(Kind::Quota) == Load::Complete && store.sees_quotas_over_projects()).then_some(&*index);
        store.projects.with_all(|all| attention::of_projects(all, default.as_ref(), placements.as_ref(), index))
    };
    let of_quotas = move |quotas: &[Arc<Quota>]| {
        let mut concerns = attention::of_quotas(quotas);
        for concern in &mut concerns {
            let quota = named(quotas, &concern.target.name);
            if let Some(mark) = quota.and_then(|quota| status_mark(store, quota, &quota.tightest()?.resource)) {
                concern.detail = mark.after(&concern.detail);
            }
        }
        concerns
    };
    let parts = [
        Memo::new(move |_| store.quotas.with_all(of_quotas)),
        Memo::new(move |_| store.audits.latest.read().as_ref().map(|round| attention::of_audit(&round.report))),
        Memo::new(move |_| store.nodes.with_all(attention::of_nodes)),
        Memo::new(move |_| of_projects()),
        Memo::new(move |_| Some(blocked.read().found.iter().map(attention::of_blocked).collect())),
        Memo::new(move |_| {
            Some(
                store.tested_quotas().iter().filter_map(|(name, test)| attention::of_enforcement(name, test)).collect(),
            )
        }),
        Memo::new(move |_| Some(attention::of_pods(pending.read().as_ref().ok()?, world.read().as_ref().ok()))),
        Memo::new(move |_| Some(attention::of_pools(&pools.read()))),
    ];
    derived(move || {
        let mut by_topic: BTreeMap<Topic, Vec<Concern>> = BTreeMap::new();
        parts
            .iter()
            .flat_map(|part| part.get().unwrap_or_default())
            .for_each(|concern| by_topic.entry(concern.topic).or_default().push(concern));
        by_topic
    })
}
