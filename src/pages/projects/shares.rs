//! A project's share of each quota that it is under.

use std::sync::Arc;

use leptos::prelude::*;
use model::object::Kind;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::{Gauge, NearMisses, Quota, Slice};
use model::text::{Text, count, quoted};

use crate::features::audit::{marked_verdict, survey};
use crate::features::availability;
use crate::features::console::Console;
use crate::route::Route;
use crate::store::Store;
use crate::widgets::bar::stacked_bar;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::{legible, link};

const SHOWN_AT_FIRST: usize = 4;

pub fn shares(console @ Console { store, .. }: Console, project: Arc<Project>) -> impl IntoView {
    let shows_all = RwSignal::new(false);
    survey(console);
    let content = move || {
        if let Some(absent) = availability::absent_cell(&store.quotas.state.load.read()) {
            return view! { <p>"Quotas: " {absent.view()}</p> }.into_any();
        }
        let names = store.quota_index.read().selecting(&project.meta);
        if names.is_empty() {
            let text = match store.sees_quotas_over_projects() {
                _ if project.meta.is_placeholder => "Which quotas select this project is not known.",
                _ if store.awaits_quotas_of(&project.meta.name) => "Waiting for the quotas over this project…",
                false => "None of the quotas that can be seen selects this project.",
                true => "No cluster quota selects this project.",
            };
            return view! { <p class="faint">{text}</p> {near_misses(store, &project)} }.into_any();
        }
        let shown = if shows_all.get() { names.len() } else { SHOWN_AT_FIRST };
        let more = (names.len() > shown)
            .then(|| button("small", format!("Show all {}", count(names.len())), move || shows_all.set(true)));
        let quotas = names.iter().take(shown).filter_map(|name| store.quotas.get(name));
        view! {
            {quotas.map(|quota| share(store, &quota, &project.meta.name)).collect_view()}
            {more}
        }
        .into_any()
    };
    view! {
        <section class="shares" aria-label="Share of quotas">
            {content}
        </section>
    }
}

/// The quotas that leave the project out by what looks like a mistake.
fn near_misses(store: Store, project: &Project) -> AnyView {
    let (quotas, index) = (store.quotas.objects.read(), store.quota_index.read());
    let line = |quota: &Arc<Quota>| {
        let slips = NearMisses::new(&quota.selector, &index).of(&project.meta)?;
        let reasons = slips
            .iter()
            .map(|slip| format!("{}: it has {}, not {}. ", slip.reason, quoted(&slip.actual), quoted(&slip.wanted)));
        let open = link(Route::object(Kind::Quota, &quota.meta.name).href(), "Open the quota");
        Some(notice(
            Tone::Warn,
            format!("It just misses {}", legible(&quota.meta.name)),
            (reasons.collect::<String>(), open),
        ))
    };
    quotas.iter().filter_map(line).take(SHOWN_AT_FIRST).collect_view().into_any()
}

/// The tightest resource, which unfolds to the others.
fn share(store: Store, quota: &Quota, project: &Text) -> AnyView {
    let name = link(Route::object(Kind::Quota, &quota.meta.name).href(), &quota.meta.name);
    let Some(row) = quota.row(project) else {
        let missing = match store.awaits_quotas_of(project) {
            true => status(Tone::Quiet, "Waiting for its usage…"),
            false => status(Tone::Warn, "Selects this project, but does not count it"),
        };
        return view! {
            <div class="share">
                <div class="share-head">{name} {missing}</div>
            </div>
        }
        .into_any();
    };
    let tightest = quota.tightest();
    let line = |gauge: Gauge| {
        resource(
            &gauge,
            row.get(&gauge.resource).copied(),
            Route::pods_behind(project, &quota.meta.name, &gauge.resource),
        )
    };
    let others: Vec<_> = quota.gauges().filter(|gauge| Some(gauge) != tightest.as_ref()).map(line).collect();
    let unfolding = (!others.is_empty()).then(|| {
        view! {
            <details>
                <summary class="fold">{format!("{} more", count(others.len()))}</summary>
                {others}
            </details>
        }
    });
    let verdict = tightest.as_ref().map(|gauge| {
        let (tone, text) = marked_verdict(store, quota, gauge, gauge.verdict());
        status(tone, text)
    });
    view! {
        <div class="share">
            <div class="share-head">{name} {verdict}</div>
            {tightest.clone().map(line)}
            {unfolding}
        </div>
    }
    .into_any()
}

fn resource(gauge: &Gauge, own: Option<Quantity>, pods: Option<Route>) -> impl IntoView + use<> {
    let (unit, mine, used) = (gauge.unit(), own.unwrap_or_default(), gauge.used.unwrap_or_default());
    let length = used.max(mine).max(gauge.limit.amount.unwrap_or_default());
    let slice = |(amount, series, whose): (Quantity, Option<usize>, &str)| {
        (amount > Quantity::ZERO).then(|| Slice {
            fraction: amount.fraction_of(length),
            series,
            label: format!("{whose}: {}", unit.long(amount)),
        })
    };
    let slices = [(mine, Some(0), "This project"), (used - mine, None, "Other projects")]
        .into_iter()
        .filter_map(slice)
        .collect();
    let figures = match own {
        Some(own) => view! {
            <a href=pods.map(|route| route.href())>
                <strong>{unit.short(own)}</strong>
            </a>
            " here; in all, "
            {gauge.figures()}
        }
        .into_any(),
        None => format!("{}, not counted", gauge.figures()).into_any(),
    };
    view! {
        <div class="share-line">
            <code class="clip" title=legible(&gauge.resource)>
                {legible(&gauge.resource)}
            </code>
            {stacked_bar(slices, gauge.limit.amount.filter(|hard| *hard < length).map(|hard| hard.fraction_of(length)))}
            <span class="figures" title=gauge.exact_figures()>
                {figures}
            </span>
        </div>
    }
}
