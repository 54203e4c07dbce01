//! A project's share of each quota that it is under.

use std::sync::Arc;

use leptos::prelude::*;
use model::object::Kind;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::{Gauge, Quota, Slice};
use model::text::count;

use crate::features::availability;
use crate::features::console::Console;
use crate::features::tones::fullness_tone;
use crate::route::Route;
use crate::widgets::bar::stacked_bar;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{legible, link};

const SHOWN_AT_FIRST: usize = 4;

pub fn shares(Console { store, .. }: Console, project: Arc<Project>) -> impl IntoView {
    let shows_all = RwSignal::new(false);
    let content = move || {
        if let Some(absent) = availability::absent_cell(&store.quotas.load.read()) {
            return view! { <p>"Quotas: " {absent.view()}</p> }.into_any();
        }
        let names = store.quota_index.read().selecting(&project.meta);
        if names.is_empty() {
            let text = if !store.sees_quotas_over_projects() {
                "None of the quotas that can be seen selects this project."
            } else {
                "No cluster quota selects this project."
            };
            return view! { <p class="faint">{text}</p> }.into_any();
        }
        let shown = if shows_all.get() { names.len() } else { SHOWN_AT_FIRST };
        let more = (names.len() > shown)
            .then(|| button("small", format!("Show all {}", count(names.len())), move || shows_all.set(true)));
        let quotas = names.iter().take(shown).filter_map(|name| store.quotas.get(name));
        view! {
            {quotas.map(|quota| share(&quota, &project.meta.name)).collect_view()}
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

/// The tightest resource, which unfolds to the others.
fn share(quota: &Quota, project: &str) -> AnyView {
    let name = link(Route::object(Kind::Quota, &quota.meta.name).href(), &quota.meta.name);
    let Some(row) = quota.row(project) else {
        let missing = status(Tone::Warn, "Selects this project, but does not count it");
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
    let verdict = tightest.as_ref().map(|gauge| status(fullness_tone(gauge.fullness()), gauge.verdict()));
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
