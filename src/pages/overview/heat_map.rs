//! The fullest quotas, resource by resource.

use leptos::prelude::*;
use model::amount::Unit;
use model::object::Kind;
use model::quota::{Fullness, Quota, by_fullness};
use model::suggest::tally;
use model::text::Text;

use crate::features::audit::status_mark;
use crate::features::links::object_column;
use crate::features::tones::fullness_tone;
use crate::platform::reactive::{derived, keyed};
use crate::store::Store;
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key, LocalTable};

const QUOTAS_SHOWN: usize = 12;
const COMMON_RESOURCES_SHOWN: usize = 6;

pub fn section(store: Store) -> AnyView {
    let fullest = derived(move || {
        let first = |all: &[_]| {
            by_fullness(all).into_iter().take(QUOTAS_SHOWN).map(|(quota, _)| quota.clone()).collect::<Vec<_>>()
        };
        store.quotas.with_all(first).unwrap_or_default()
    });
    // The commonest resources, and each quota's tightest.
    let resources = Memo::new(move |_| {
        let quotas = fullest.read();
        let counted = tally(
            quotas
                .iter()
                .flat_map(|quota| quota.status.iter().flat_map(|status| status.used.iter().map(|(name, _)| name))),
        );
        let is_tightest =
            |name: &Text| quotas.iter().any(|quota| quota.tightest().is_some_and(|gauge| gauge.resource == *name));
        counted
            .into_iter()
            .enumerate()
            .filter(|(at, (name, _))| *at < COMMON_RESOURCES_SHOWN || is_tightest(name))
            .map(|(_, (name, _))| name)
            .collect::<Vec<_>>()
    });
    let columns = derived(move || {
        let name = object_column(Kind::Quota, "Quota", 140, |quota: &Quota| &quota.meta.name);
        [name].into_iter().chain(resources.get().into_iter().map(|resource| column(store, resource))).collect()
    });
    let map = move |()| {
        let table = LocalTable {
            label: "Heat map",
            rows: fullest,
            columns,
            name: |quota| &quota.meta.name,
            default_sort: "",
            on_action: None,
        };
        view! {
            <section>
                <h2>"The fullest quotas"</h2>
                {table.view()}
            </section>
        }
        .into_any()
    };
    keyed(move || (!fullest.read().is_empty()).then_some(()), map)
}

fn column(store: Store, resource: Text) -> Column<Quota> {
    let title = resource.clone();
    let gauge = move |quota: &Quota| {
        quota.gauges().find(|gauge| gauge.resource == resource).filter(|gauge| gauge.fullness() != Fullness::NotCounted)
    };
    let (sorted_by, for_used, for_limit, unit) = (gauge.clone(), gauge.clone(), gauge.clone(), Unit::of(&title));
    let cell = move |quota: &Quota| {
        gauge(quota).map_or(Cell::Missing, |gauge| {
            let fullness = gauge.fullness();
            let (text, hint, tone) = match status_mark(store, quota, &gauge.resource) {
                Some(mark) => (
                    mark.after(&gauge.verdict()),
                    format!("{}. {}", mark.after(&gauge.figures()), mark.hint),
                    Tone::Bad,
                ),
                None => (gauge.verdict(), gauge.figures(), fullness_tone(fullness)),
            };
            Cell::Heat { text, hint, fraction: fullness.pressure().unwrap_or_default(), tone }
        })
    };
    let key = move |quota: &Quota| {
        sorted_by(quota).and_then(|gauge| gauge.fullness().pressure()).map_or(Key::Missing, Key::Number)
    };
    Column::new(&title, &title, (126, 1), cell, key)
        .largest_first()
        .export(&format!("{title} used"), unit, move |quota| for_used(quota)?.used)
        .export(&format!("{title} limit"), unit, move |quota| for_limit(quota)?.limit.amount)
}
