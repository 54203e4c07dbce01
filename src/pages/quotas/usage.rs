//! A bar for each resource, split by project.

use leptos::prelude::*;
use model::quota::{Quota, Split};
use model::text::Text;

use super::detail::Subject;
use super::idleness;
use crate::features::audit::marked_verdict;
use crate::store::Store;
use crate::widgets::bar::stacked_bar;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::legible;

pub fn section(store: Store, Subject { quota, breakdown, selected, .. }: Subject) -> impl IntoView {
    let is_exact = RwSignal::new(false);
    let lines = move || {
        let (quota, breakdown) = (quota.read(), breakdown.read());
        if breakdown.splits.is_empty() {
            return view! { <p class="faint">"This quota sets no limit."</p> }.into_any();
        }
        let idle = idleness(&quota, selected.get());
        breakdown
            .splits
            .iter()
            .map(|split| line(store, &quota, split, &breakdown.leaders, idle, is_exact.get()))
            .collect_view()
            .into_any()
    };
    view! {
        <section aria-labelledby="usage-title">
            <div class="section-head">
                <h2 id="usage-title">"Usage"</h2>
                <label class="toggle">
                    <input type="checkbox" bind:checked=is_exact />
                    "Exact values"
                </label>
            </div>
            <div class="card gauges">{lines}</div>
        </section>
    }
}

fn line(
    store: Store,
    quota: &Quota,
    split: &Split,
    leaders: &[Text],
    idle: Option<(Tone, &'static str)>,
    is_exact: bool,
) -> impl IntoView + use<> {
    let (gauge, unit) = (&split.gauge, split.gauge.unit());
    let figures = match gauge.used {
        _ if is_exact => gauge.exact_figures().into_any(),
        Some(used) => view! {
            <strong>{unit.short(used)}</strong>
            " of "
            {gauge.limit_in_words()}
        }
        .into_any(),
        None => view! {
            "Limit "
            <strong>{gauge.limit_in_words()}</strong>
        }
        .into_any(),
    };
    let (tone, verdict) = idle
        .map_or_else(|| marked_verdict(store, quota, gauge, gauge.verdict()), |(tone, reason)| (tone, reason.into()));
    let remarks = [
        split.rows_differ.map(|sum| {
            let total = unit.long(gauge.used.unwrap_or_default());
            format!("The status gives a total of {total}, but its rows add up to {}.", unit.long(sum))
        }),
        quota
            .enforced_instead(&gauge.resource)
            .map(|hard| format!("The status still enforces a limit of {}.", unit.long(hard))),
    ];
    view! {
        <div class="gauge" role="group" aria-label=legible(&gauge.resource)>
            <code>{legible(&gauge.resource)}</code>
            {stacked_bar(split.slices(leaders).collect(), split.limit_mark())}
            <span class="figures" title=gauge.exact_figures()>
                {figures}
            </span>
            {status(tone, verdict)}
            {remarks
                .into_iter()
                .flatten()
                .map(|remark| view! { <p class="remark">{status(Tone::Warn, remark)}</p> })
                .collect_view()}
        </div>
    }
}
