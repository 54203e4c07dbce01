use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::object::Kind;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::{Gauge, Quota};
use model::text::count;
use rustc_hash::FxHashMap;

use super::idleness;
use crate::features::audit::{marked_verdict, status_mark};
use crate::features::availability;
use crate::features::console::Console;
use crate::features::list::{age_column, resource_column};
use crate::platform::reactive::derived;
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Chip, Column, Key};

pub fn columns(console: Console) -> Vec<Column<Quota>> {
    let store = console.store;
    let counts = derived(move || {
        let count =
            |projects: &[Arc<Project>]| store.quota_index.read().sharing(&mut projects.iter().map(|it| &it.meta));
        store.projects.with_all(count).map(FxHashMap::from_iter)
    });
    let seen = move |quota: &Quota| Some(counts.read().as_ref()?.get(&quota.meta.name).copied().unwrap_or(0));
    let selected = move |quota: &Quota| seen(quota).filter(|_| store.sees_all_members());
    let unseen = move |quota: &Quota| {
        if store.sees_all_members() { 0 } else { quota.rows_beyond(&store.projects.objects.read()) }
    };
    let known = move |quota: &Quota| Some(seen(quota)? + unseen(quota));
    let projects = move |quota: &Quota| {
        availability::absent_cell(&store.load(Kind::Project)).unwrap_or_else(|| match (known(quota), unseen(quota)) {
            (Some(known), unseen @ 1..) => Cell::Hinted {
                text: count(known),
                hint: format!("{} of them cannot be seen, and are known from its status", count(unseen)),
            },
            (known, _) => Cell::text(known.map(count)),
        })
    };
    let fullness = move |quota: &Quota| match (idleness(quota, selected(quota)), tightest(quota)) {
        (Some((tone, reason)), _) => Cell::Status(tone, reason.into()),
        (None, None) => Cell::Status(Tone::Quiet, "Limits nothing".into()),
        (None, Some(gauge)) => {
            let fraction = gauge.fullness().pressure().unwrap_or_default();
            let (tone, text) = marked_verdict(store, quota, &gauge, gauge.verdict());
            let hint = status_mark(store, quota, &gauge.resource)
                .map(|mark| format!("{text}. {} ", mark.hint))
                .unwrap_or_default();
            Cell::Meter { text, hint: hint + &gauge.exact_figures(), fraction, tone, href: None }
        }
    };
    let pressure =
        |quota: &Quota| tightest(quota).and_then(|gauge| gauge.fullness().pressure()).map_or(Key::Missing, Key::Number);
    let resource = |quota: &Quota| tightest(quota).map(|gauge| gauge.resource);
    let figures = |quota: &Quota| {
        tightest(quota)
            .map_or(Cell::Missing, |gauge| Cell::Hinted { text: gauge.figures(), hint: gauge.exact_figures() })
    };
    let used = |quota: &Quota| tightest(quota).and_then(|gauge| gauge.used).map_or(Key::Missing, Key::Amount);
    let percent = |quota: &Quota| {
        let gauge = tightest(quota)?;
        let hard = gauge.limit.amount.filter(|hard| !hard.is_zero())?;
        Some(Quantity::from_parts(gauge.used?.times(10_000).holds(hard)?.try_into().ok()?, 100))
    };
    vec![
        Column::new("fullness", "Fullness", (212, 0), fullness, pressure)
            .largest_first()
            .export("Fullness (%)", Unit::Count, percent)
            .export_text("Remark", move |quota| {
                super::limits::remark(store, quota, &resource(quota).unwrap_or_default(), selected(quota))
            }),
        resource_column("Tightest resource", 150, resource).with_id("tightest").searched().expendable(2),
        Column::new("used", "Used", (150, 0), figures, used)
            .amount(Unit::Count)
            .export("Limit", Unit::Count, |quota| tightest(quota)?.limit.amount)
            .expendable(3),
        Column::new("projects", "Projects", (88, 0), projects, move |quota| Key::count(known(quota)))
            .figure()
            .expendable(1),
        Column::new("selector", "Selector", (200, 5), selector, |quota| Key::Text(quota.selector.to_string().into()))
            .searched(),
        age_column(console),
    ]
}

/// A quota whose members have all left keeps zeros, which say nothing about room.
fn tightest(quota: &Quota) -> Option<Gauge> {
    quota.tightest().filter(|_| idleness(quota, None).is_none())
}

fn selector(quota: &Quota) -> Cell {
    let chips = quota
        .selector
        .conditions()
        .iter()
        .map(|each| Chip::new(&each.to_string(), None, format!("{} {each}", each.space.noun())));
    if quota.selector.conditions().is_empty() {
        Cell::Text("Every project".into())
    } else {
        Cell::Chips(chips.collect())
    }
}
