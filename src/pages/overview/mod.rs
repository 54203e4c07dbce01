//! What needs attention, worst first. Each line leads to its fix.

mod gaps;
mod heat_map;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use model::attention::{self, Concern, Topic};
use model::audit::Depth;
use model::meta::named;
use model::object::Kind;
use model::quota::Quota;
use model::text::count;

use crate::features::audit::{Audit, status_mark};
use crate::features::console::Console;
use crate::features::tones::severity_tone;
use crate::platform::reactive::derived;
use crate::route::{Route, TabId};
use crate::store::{Demand, Load, Store};
use crate::widgets::button::button;
use crate::widgets::message::{empty, skeleton, status};
use crate::widgets::text::legible;

const LINES_AT_FIRST: usize = 5;
const LINES_PER_PAGE: usize = 100;
/// Past this, recounting usage waits for the audit page, since it reads every pod.
const RECOUNTED_PROJECTS_LIMIT: usize = 500;

pub fn page(console: Console) -> AnyView {
    let store = console.store;
    let depth = Memo::new(move |earlier: Option<&Option<Depth>>| {
        let depth = |projects| match console.source.is_live() {
            false => Depth::Full,
            true if projects <= RECOUNTED_PROJECTS_LIMIT => Depth::Listed,
            true => Depth::Status,
        };
        let is_due = matches!(earlier, Some(Some(_))) || Store::KINDS.into_iter().all(|kind| !store.is_loading(kind));
        (is_due && store.load(Kind::Quota) == Load::Complete).then(|| depth(store.projects.objects.read().len()))
    });
    let audit = Audit::new(console, move |_| depth.get().map(Demand::All));
    let concerns = concerns(store);
    let topics = Memo::new(move |_| concerns.read().keys().copied().collect::<Vec<Topic>>());
    let is_arriving = Memo::new(move |_| Store::KINDS.into_iter().any(|kind| store.load(kind).is_arriving()));
    let gaps = Memo::new(move |_| gaps::all(store, audit.report.get().as_deref()));
    let is_checking =
        Memo::new(move |_| Store::KINDS.into_iter().any(|kind| store.is_loading(kind)) || audit.is_running());
    let nothing = move || match (topics.read().is_empty(), gaps.read().is_empty()) {
        (false, _) => None,
        _ if is_checking.get() => Some(skeleton(4)),
        (_, true) => Some(empty(
            "Nothing needs attention",
            "Nodes, placement, quotas’ limits and their statuses were all checked.",
        )),
        (_, false) => {
            Some(empty("Nothing was found in what could be checked", "What was not checked is listed above."))
        }
    };
    view! {
        <section class="page scrolling">
            <div class="page-head">
                <h1>"Overview"</h1>
                <div class="actions verdicts" role="status">

                    {audit.state()}
                </div>
            </div>
            {move || gaps::view(gaps.get())}
            <section aria-label="Needs attention" aria-busy=move || is_arriving.get().to_string()>
                <div class="concerns">
                    <For each=move || topics.get() key=|topic| *topic children=move |topic| card(topic, concerns) />
                </div>
                {nothing}
            </section>
            {heat_map::section(store)}
        </section>
    }
    .into_any()
}

type Concerns = Memo<BTreeMap<Topic, Vec<Concern>>>;

fn concerns(store: Store) -> Concerns {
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

fn fix(concern: &Concern) -> Route {
    let tab = match concern.topic {
        Topic::BadSelector | Topic::NoNode | Topic::Inheriting => Some(TabId::Placement),
        _ => None,
    };
    Route { tab, ..Route::target(&concern.target) }
}

fn card(topic: Topic, concerns: Concerns) -> impl IntoView {
    let (severity, title) = topic.heading();
    let shown = RwSignal::new(LINES_AT_FIRST);
    let total = Memo::new(move |_| concerns.read().get(&topic).map_or(0, Vec::len));
    let first = Memo::new(move |_| {
        concerns.read().get(&topic).into_iter().flatten().take(shown.get()).cloned().collect::<Vec<_>>()
    });
    let line = |concern: Concern| {
        let (href, name) = (fix(&concern).href(), legible(&concern.target.name));
        view! {
            <li>
                <a class="clip" href=href title=name.clone()>
                    {name.clone()}
                </a>
                <span class="clip" title=concern.detail.clone()>
                    {concern.detail.clone()}
                </span>
            </li>
        }
    };
    let more = move || {
        let hidden = total.get().saturating_sub(shown.get());
        (hidden > 0).then(|| {
            button("link", format!("and {} more", count(hidden)), move || {
                shown.update(|shown| *shown += LINES_PER_PAGE)
            })
        })
    };
    view! {
        <section class="card" aria-label=title>
            <h2>{status(severity_tone(severity), title)} <span class="faint">{move || count(total.get())}</span></h2>
            <ul>{move || first.get().into_iter().map(line).collect_view()}</ul>
            {more}
        </section>
    }
}
