//! The label keys of projects or of nodes, with their values, their readers and what looks like a mistake.

mod panel;
mod rename;

use std::sync::Arc;

use leptos::prelude::*;
use model::labels::{self, LabelKey};
use model::object::Kind;
use model::readers::{Readers, Subjects};
use model::text::{count, counted};

use crate::features::availability;
use crate::features::console::Console;
use crate::features::list::{filter_box, sort_or};
use crate::platform::reactive::{derived, keyed};
use crate::route::{LabelView, Route, Section};
use crate::widgets::message::{Tone, empty};
use crate::widgets::table::{Cell, Column, Key, Progress, Sheet, Table, sorted};

/// What the list and its panel share.
#[derive(Clone, Copy)]
struct Labels {
    console: Console,
    subject: Kind,
    readers: Memo<Option<Arc<Readers>>>,
    keys: Memo<Vec<Arc<LabelKey>>>,
}

pub fn page(console: Console) -> AnyView {
    let subject = console.navigation.part(|route| if route.label.of_nodes { Kind::Node } else { Kind::Project });
    keyed(move || Some(subject.get()), move |subject| list(console, subject))
}

fn list(console @ Console { store, navigation, .. }: Console, subject: Kind) -> AnyView {
    let readers = store.all_readers(Signal::stored(Some(subject)));
    let keys = derived(move || {
        let readers = readers.get().unwrap_or_default();
        let gather = || store.with_metas(subject, |all| labels::keys(subject, &Subjects::new(all), &readers));
        if store.load(subject).has_all_rows() { gather() } else { Vec::new() }
    });
    let labels = Labels { console, subject, readers, keys };
    let (query, shows_system) = (navigation.part(|route| route.filter.clone()), RwSignal::new(false));
    let (columns, sort) = (derived(move || columns(labels)), sort_or(console, || "-holders".into()));
    let rows = derived(move || {
        let wanted = query.read().trim().to_lowercase();
        let has_it = |each: &LabelKey| {
            [&each.key]
                .into_iter()
                .chain(each.values.iter().map(|(value, _)| value))
                .any(|text| text.to_lowercase().contains(&wanted))
        };
        let mut rows = sorted(&keys.read(), &columns.read(), &sort.read());
        rows.retain(|each| if wanted.is_empty() { !each.is_system || shows_system.get() } else { has_it(each) });
        rows
    });
    let sheet = Sheet::new(rows, columns, |each| &each.key);
    let progress = Memo::new(move |_| match availability::progress(store, subject, &[]) {
        Progress::Done if readers.read().is_none() => Progress::ColumnsArriving,
        progress => progress,
    });
    let open = navigation.part(|route| route.label.key.clone());
    let when_empty =
        move || availability::absence(subject, &store.load(subject)).unwrap_or_else(|| empty("No key to show", ()));
    let side = move |(of_nodes, title): (bool, &'static str)| {
        let href = Route { label: LabelView { of_nodes, ..LabelView::default() }, ..Route::to(Section::Labels) }.href();
        view! { <a href=href aria-current=(of_nodes == (subject == Kind::Node)).then_some("true")>{title}</a> }
    };
    let system_keys = move || {
        format!("Show the {} that the system sets", count(keys.read().iter().filter(|each| each.is_system).count()))
    };
    view! {
        <section class="page list">
            <div class="page-head">
                <h1>"Labels"</h1>
                <div class="actions">{sheet.export_button("Labels", "", progress.into())}</div>
            </div>
            <div class="tabs subjects">{[(false, "Of projects"), (true, "Of nodes")].map(side)}</div>
            <div class="filters">
                {filter_box(console, "A key or a value")}
                <label class="inline"><input type="checkbox" bind:checked=shows_system /> {system_keys}</label>
            </div>
            {availability::coverage_note(store, subject)}
            {availability::unreadable_notice(subject, store.state(subject))}
            <Table label="Labels" sheet progress sort on_sort=move |sort| navigation.adjust(|route| route.sort = sort) open filter=query when_empty />
            <p class="faint coverage">{move || readers.read().as_ref().map(|all| all.coverage(&[subject]))}</p>
        </section>
        {keyed(move || Some(open.get()).filter(|key| !key.is_empty()), move |key| panel::panel(labels, key.into()))}
    }
    .into_any()
}

/// The gravest thing that looks like a mistake.
fn remark(each: &LabelKey, subject: Kind) -> Option<(Tone, String)> {
    let noun = subject.noun();
    Some(match each {
        LabelKey { meant: Some(meant), .. } => (Tone::Warn, format!("Misspelt? Others have {meant}")),
        LabelKey { holders: 0, .. } if each.idle_selectors > 0 => (Tone::Warn, format!("On no {noun}")),
        LabelKey { idle_selectors: idle @ 1.., .. } => {
            (Tone::Warn, format!("No match for {}", counted(*idle, "selector")))
        }
        _ if each.misspelt_values().next().is_some() => (Tone::Warn, "A value may be misspelt".into()),
        LabelKey { lacking, .. } if !lacking.is_empty() => {
            (Tone::Quiet, format!("Missing on {}", counted(lacking.len(), noun)))
        }
        _ => return None,
    })
}

fn columns(Labels { console, subject, readers, .. }: Labels) -> Vec<Column<LabelKey>> {
    let name = move |each: &LabelKey| {
        let route = console.navigation.route();
        Cell::link(
            &each.key,
            Route {
                label: LabelView { of_nodes: route.label.of_nodes, key: each.key.to_string(), ..LabelView::default() },
                ..route
            }
            .href(),
        )
    };
    let number = |id, title, read: fn(&LabelKey) -> usize| {
        Column::new(
            id,
            title,
            (84, 0),
            move |each| Cell::Text(count(read(each))),
            move |each| Key::count(Some(read(each))),
        )
        .figure()
    };
    let used_by = move |each: &LabelKey| match readers.read().as_ref().map(|all| all.is_partial(subject)) {
        None => Cell::Pending,
        Some(_) if each.readers > 0 => Cell::Text(each.used_by.clone()),
        Some(_) if model::impact::is_read_by_name(subject, &each.key) => Cell::Text("The platform, by its name".into()),
        Some(is_partial) => {
            Cell::Status(Tone::Quiet, if is_partial { "Nothing that was checked" } else { "Nothing" }.into())
        }
    };
    let remark_cell =
        move |each: &LabelKey| remark(each, subject).map_or(Cell::Missing, |(tone, text)| Cell::Status(tone, text));
    let remark_key = move |each: &LabelKey| {
        remark(each, subject).map_or(Key::Missing, |(tone, text)| Key::Ranked(tone as u8, text.into()))
    };
    vec![
        Column::new("key", "Key", (150, 3), name, |each| Key::Text(each.key.clone())),
        number("holders", Section::of(subject).title(), |each| each.holders),
        number("values", "Values", |each| each.values.len()).expendable(2),
        Column::new("readers", "Used by", (170, 3), used_by, |each| Key::count(Some(each.readers)))
            .largest_first()
            .expendable(1),
        Column::new("remark", "Remark", (104, 4), remark_cell, remark_key),
    ]
}
