//! What needs attention, worst first. Each line leads to its fix.

mod heat_map;

use std::collections::BTreeMap;

use leptos::prelude::*;
use model::attention::{self, Concern, Topic};
use model::object::Kind;
use model::text::count;

use crate::features::audit::Audit;
use crate::features::console::Console;
use crate::features::tones::severity_tone;
use crate::platform::reactive::derived;
use crate::route::{Route, Section, TabId};
use crate::source::Extent;
use crate::store::{Load, Store};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, empty, skeleton, status};
use crate::widgets::text::{legible, link};

const LINES_AT_FIRST: usize = 5;
const LINES_PER_PAGE: usize = 100;
/// Past this, recounting usage waits for the audit page, since it reads every pod.
const RECOUNTED_PROJECTS_LIMIT: usize = 500;
const KINDS: [Kind; 4] = [Kind::Project, Kind::Quota, Kind::Node, Kind::Scheduler];

pub fn page(console: Console) -> AnyView {
    let store = console.store;
    let extent = Memo::new(move |_| {
        let is_ready = store.load(Kind::Quota) == Load::Complete && !store.load(Kind::Node).is_arriving();
        store.count(Kind::Project).filter(|_| is_ready).map(|count| {
            if count <= RECOUNTED_PROJECTS_LIMIT || console.source.api().is_none() {
                Extent::All
            } else {
                Extent::AllButUsage
            }
        })
    });
    let audit = Audit::new(console, move |_| {
        // A shallow audit would displace the findings of a full one.
        extent
            .get()
            .filter(|extent| *extent == Extent::All || !store.audit.read_untracked().iter().any(|last| last.has_usage))
    });
    let concerns = concerns(store);
    let topics = Memo::new(move |_| concerns.read().keys().copied().collect::<Vec<Topic>>());
    let is_arriving = Memo::new(move |_| KINDS.into_iter().any(|kind| store.load(kind).is_arriving()));

    let gaps = move || {
        let gap = |kind: Kind| match store.load(kind) {
            Load::Forbidden(_) => Some(status(Tone::Quiet, format!("Not checked: you may not list {}s", kind.noun()))),
            Load::NotCollected(_) => Some(status(Tone::Quiet, format!("Not collected: {}s", kind.noun()))),
            Load::Failed(_) => {
                Some(status(Tone::Warn, format!("Not checked: the {}s could not be loaded", kind.noun())))
            }
            Load::NotInstalled if kind != Kind::Scheduler => {
                Some(status(Tone::Quiet, format!("This cluster has no API for {}s", kind.noun())))
            }
            _ if !store.unreadable(kind).is_empty() => {
                Some(status(Tone::Warn, format!("Some {}s could not be read", kind.noun())))
            }
            _ => None,
        };
        let to_audit = || link(Route::to(Section::Audit).href(), "Audit usage too");
        let is_shallow = store.audit.read().iter().any(|last| !last.has_usage);
        view! {
            {KINDS.map(gap)}
            {is_shallow
                .then(|| {
                    view! {
                        <span class="faint">"Statuses are checked for projects, totals and limits. " {to_audit()}</span>
                    }
                })}
        }
    };
    let nothing = move || match topics.read().is_empty() {
        true if is_arriving.get() || audit.progress.read().is_some() => Some(skeleton(4)),
        true => Some(empty("Nothing needs attention", "Of all that could be checked.")),
        false => None,
    };
    view! {
        <section class="page scrolling">
            <div class="page-head">
                <h1>"Overview"</h1>
                <div class="actions verdicts" role="status">
                    {gaps}
                    {audit.state()}
                </div>
            </div>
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
    let parts = [
        Memo::new(move |_| store.quotas.with_all(attention::of_quotas)),
        Memo::new(move |_| {
            store.quotas.with_all(|quotas| Some(attention::of_audit(store.audit.read().as_ref()?, quotas))).flatten()
        }),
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
