//! Quota that is granted and unused, and what the quotas together allow against the nodes.

use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::gap::Gap;
use model::object::Kind;
use model::pod::Side;
use model::quantity::Quantity;
use model::quota::{Gauge, Quota};
use model::supply::{COMPARED, Supply};
use model::tally::{self, CPU, MEMORY};
use model::text::counted;
use model::usage::Counter;
use rustc_hash::FxHashSet;

use crate::features::audit::{status_mark, survey};
use crate::features::availability::coverage_note;
use crate::features::console::Console;
use crate::features::links::object_column;
use crate::features::pods::gap_notice;
use crate::platform::reactive::{derived, keyed};
use crate::store::Store;
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key, local_table};

/// A resource that quotas grant, and its column.
struct Grant {
    noun: &'static str,
    counter: Counter<'static>,
    unit: Unit,
    width: u16,
    expendability: u8,
}

/// A narrow window drops the last two, so that the remark on an untrue status stays in sight.
const GRANTS: [Grant; 4] = [
    Grant {
        noun: "CPU",
        counter: Counter::PodCost(Side::Requests, CPU),
        unit: Unit::Cores,
        width: 210,
        expendability: 0,
    },
    Grant {
        noun: "Memory",
        counter: Counter::PodCost(Side::Requests, MEMORY),
        unit: Unit::Bytes,
        width: 230,
        expendability: 0,
    },
    Grant { noun: "Pods", counter: Counter::ChargedPods, unit: Unit::Count, width: 150, expendability: 1 },
    Grant { noun: "Storage", counter: Counter::Storage(None), unit: Unit::Bytes, width: 230, expendability: 2 },
];

/// Nothing on a cluster that has no such quotas, or for a user who may not read what the figures need.
fn section(
    title: &'static str,
    hint: &'static str,
    gap: Memo<Option<Gap>>,
    has_rows: Memo<bool>,
    table: impl Fn() -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let body = move |()| {
        let table = table.clone();
        view! {
            <section aria-label=title class="review">
                <h2>{title}</h2>
                <p class="hint">{hint}</p>
                {move || gap.get().map(|gap| gap_notice("The figures", &gap))}
                {keyed(move || gap.read().is_none().then_some(()), move |()| table())}
            </section>
        }
        .into_any()
    };
    keyed(
        move || {
            gap.get().map_or(has_rows.get(), |gap| !matches!(gap, Gap::NotInstalled | Gap::Forbidden(_))).then_some(())
        },
        body,
    )
}

pub fn unused(console @ Console { store, .. }: Console) -> AnyView {
    survey(console);
    let rows = derived(move || {
        store
            .quotas
            .objects
            .read()
            .iter()
            .filter(|quota| GRANTS.iter().any(|grant| quota.gauge_of(grant.counter).is_some()))
            .cloned()
            .collect::<Vec<_>>()
    });
    let selecting = Memo::new(move |_| {
        let names =
            |all: &[Arc<model::project::Project>]| store.quota_index.read().sharing(&mut all.iter().map(|it| &it.meta));
        store
            .projects
            .with_all(names)
            .filter(|_| store.sees_all_members())
            .map(|all| all.into_iter().map(|(name, _)| name).collect::<FxHashSet<_>>())
    });
    // A quota that selects no project has no status, and all that it grants is unused.
    let gauge = move |quota: &Quota, counter| {
        let is_idle = !quota.has_rows() && selecting.read().as_ref().is_some_and(|all| !all.contains(&quota.meta.name));
        quota.gauge_of(counter).map(|gauge| Gauge { used: gauge.used.or(is_idle.then_some(Quantity::ZERO)), ..gauge })
    };
    let mark = move |quota: &Quota| status_mark(store, quota, "").map(|mark| mark.words);
    let column = move |Grant { noun, counter, unit, width, expendability }| {
        let unused = move |quota: &Quota| {
            gauge(quota, counter).and_then(|gauge| Some((gauge.limit.amount? - gauge.used?).max(Quantity::ZERO)))
        };
        let cell = move |quota: &Quota| match (gauge(quota, counter), unused(quota)) {
            (Some(gauge), Some(unused)) => Cell::Meter {
                text: format!("{} of {}", unit.short(unused), gauge.limit_in_words()),
                hint: gauge.exact_figures(),
                fraction: unused.fraction_of(gauge.limit.amount.unwrap_or_default()),
                tone: Tone::Plain,
                href: None,
            },
            (Some(gauge), None) => Cell::Text(format!("? of {}", gauge.limit_in_words())),
            (None, _) => Cell::Missing,
        };
        let title = format!("{noun} unused");
        Column::new(noun, &title, (width, 1), cell, move |quota| unused(quota).map_or(Key::Missing, Key::Amount))
            .amount(unit)
            .expendable(expendability)
            .export(&format!("{noun} granted"), unit, move |quota| gauge(quota, counter)?.limit.amount)
    };
    let table = move || {
        let remark = move |quota: &Quota| mark(quota).map_or(Cell::Missing, |words| Cell::Status(Tone::Bad, words));
        let name = object_column(Kind::Quota, "Quota", 150, |quota: &Quota| &quota.meta.name);
        let remark = Column::new("remark", "Remark", (130, 0), remark, move |quota| {
            Key::text(mark(quota).map(Into::into).as_ref())
        });
        let columns = [name].into_iter().chain(GRANTS.map(column)).chain([remark]).collect();
        (
            coverage_note(store, Kind::Quota),
            local_table("Unused quota", rows, columns, |quota| &quota.meta.name, "-CPU"),
        )
            .into_any()
    };
    let (gap, has_rows) = (Memo::new(move |_| store.quotas.state.gap()), Memo::new(move |_| !rows.read().is_empty()));
    section("Granted and unused", "What each quota’s status leaves of its limits on requests.", gap, has_rows, table)
}

pub fn supply(store: Store) -> AnyView {
    let supplies = store.supplies();
    let rows = derived(move || supplies.get().unwrap_or_default());
    let compared = |resource: &'static str| {
        let (noun, unit) = (if resource == CPU { "CPU" } else { "Memory" }, Unit::of(resource));
        let amounts =
            move |it: &Supply| (it.allowed_of(resource), tally::quantity(resource, it.allocatable.get(resource)));
        let cell = move |it: &Supply| {
            let (allowed, offered) = amounts(it);
            Cell::Meter {
                text: tally::long_share(resource, tally::amount(resource, allowed), it.allocatable.get(resource)),
                hint: format!(
                    "The quotas allow at most {}, and the nodes offer {}",
                    unit.long(allowed),
                    unit.long(offered)
                ),
                fraction: if offered.is_zero() && !allowed.is_zero() { f64::MAX } else { allowed.fraction_of(offered) },
                tone: if allowed > offered { Tone::Warn } else { Tone::Plain },
                href: None,
            }
        };
        Column::new(resource, &format!("{noun} allowed"), (200, 1), cell, move |it| Key::Amount(amounts(it).0))
            .amount(unit)
            .export(&format!("{noun} allocatable"), unit, move |it| Some(amounts(it).1))
    };
    let table = move || {
        let number = |id, title, read: fn(&Supply) -> usize| {
            Column::new(id, title, (76, 0), move |it| Cell::Count(read(it)), move |it| Key::count(Some(read(it))))
                .figure()
        };
        let unlimited = |it: &Supply| it.allowed.iter().map(|each| each.unlimited).max().unwrap_or(0);
        let unlimited_cell = move |it: &Supply| Cell::Hinted {
            text: model::text::count(unlimited(it)),
            hint: format!(
                "No cluster quota limits the CPU of {}, or the memory of {}",
                counted(it.allowed[0].unlimited, "project"),
                it.allowed[1].unlimited
            ),
        };
        let mut columns = vec![
            Column::text("name", "Node selector", (170, 2), |it: &Supply| Some(&it.title)),
            number("nodes", "Nodes", |it| it.nodes),
            number("quotas", "Quotas", |it| it.quotas),
        ];
        columns.extend(COMPARED.map(compared));
        columns.push(
            Column::new("unlimited", "Unlimited projects", (144, 0), unlimited_cell, move |it| {
                Key::count(Some(unlimited(it)))
            })
            .figure()
            .expendable(1),
        );
        local_table("Quotas against nodes", rows, columns, |it| &it.title, "-nodes")
    };
    let gap = Memo::new(move |_| supplies.read().as_ref().err().cloned());
    let hint = "The most that the quotas let their projects request together, against the nodes that those projects may use. Unlimited projects can ask for more.";
    section(
        "Quotas against nodes",
        hint,
        gap,
        Memo::new(move |_| rows.read().first().is_some_and(|all| all.quotas > 0)),
        table,
    )
}
