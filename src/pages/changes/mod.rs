//! What this user has applied, and whether it still stands.

mod undo;

use leptos::prelude::*;
use model::change::Verb;
use model::history::{Entry, Skip};
use model::text::count;

use crate::features::console::Console;
use crate::features::list::sort_or;
use crate::platform::browser::local_time;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::message::{Tone, empty, notice};
use crate::widgets::table::{Cell, Column, Key, Progress, Sheet, Table, sorted};

pub fn page(console: Console) -> AnyView {
    let Console { journal, navigation, .. } = console;
    if console.source.api().is_none() {
        return view! {
            <section class="page">
                <h1>"Changes"</h1>
                {empty(
                    "A snapshot has no changes",
                    "Edits on it are only previewed. Close it to see what you have applied to the cluster.",
                )}
            </section>
        }
        .into_any();
    }
    journal.reload();
    let columns = derived(move || columns(console));
    let sort = sort_or(console, || "-when".into());
    let rows = derived(move || sorted(&journal.entries.read(), &columns.read(), &sort.read()));
    let sheet = Sheet::new(rows, columns, |entry| &entry.id);
    let open = navigation.part(|route| route.name().to_owned());
    let entry =
        move || journal.entries.read().iter().find(|entry| *entry.id == *open.read()).map(|entry| entry.id.clone());
    let when_empty = || {
        empty("No changes yet", "What you apply to this cluster from this browser is listed here, and can be undone.")
    };
    view! {
        <section class="page list">
            <div class="page-head">
                <h1>"Changes"</h1>
                <span class="tally">{move || count(rows.read().len())}</span>
                <div class="actions">{sheet.export_button("Changes", "")}</div>
            </div>
            {move || journal.trouble.get().map(|trouble| notice(Tone::Warn, "This list may not be whole", trouble))}
            <Table
                label="Changes"
                sheet
                progress=Progress::Done
                sort
                on_sort=move |sort| navigation.adjust(|route| route.sort = sort)
                open
                when_empty
            />
        </section>
        {keyed(entry, move |id| undo::panel(console, id))}
    }
    .into_any()
}

fn columns(console: Console) -> Vec<Column<Entry>> {
    let summary =
        move |entry: &Entry| Cell::link(&entry.summary(), console.navigation.route().opening(&entry.id).href());
    let standing_cell =
        move |entry: &Entry| standing(console, entry).map_or(Cell::Missing, |(tone, text)| Cell::Status(tone, text));
    let standing_key = move |entry: &Entry| {
        standing(console, entry).map_or(Key::Missing, |(tone, text)| Key::Ranked(tone as u8, text.into()))
    };
    let objects = |entry: &Entry| entry.objects_in_words();
    vec![
        Column::new("change", "Change", (240, 4), summary, |entry| Key::Text(entry.summary().into())),
        Column::new(
            "objects",
            "Objects",
            (150, 2),
            move |entry| Cell::Text(objects(entry)),
            move |entry| Key::Text(objects(entry).into()),
        ),
        Column::new("standing", "Now", (150, 1), standing_cell, standing_key),
        Column::new(
            "when",
            "When",
            (170, 0),
            |entry: &Entry| Cell::Text(local_time(entry.at)),
            |entry| Key::Number(entry.at as f64),
        )
        .figure(),
    ]
}

/// None while its objects are not here to compare with.
fn standing(Console { store, journal, .. }: Console, entry: &Entry) -> Option<(Tone, String)> {
    let first = entry.change.objects.first()?;
    if first.verb != Verb::Update {
        return Some((Tone::Quiet, "Cannot be undone".into()));
    }
    let is_undone = journal.is_undone(entry);
    let Some(undo) = undo::of(store, entry) else { return is_undone.then(|| (Tone::Quiet, "Undone".into())) };
    let has = |wanted: fn(&Skip) -> bool| undo.skipped.iter().any(|(_, skip)| wanted(skip));
    let (tone, text) = match (undo.change.objects.is_empty(), is_undone) {
        _ if undo.skipped.is_empty() => (Tone::Good, "In effect"),
        (true, true) => (Tone::Quiet, "Undone"),
        (false, true) => (Tone::Quiet, "Partly undone"),
        _ if has(|skip| matches!(skip, Skip::ChangedSince(..) | Skip::AlreadyBack(_))) => {
            (Tone::Warn, "Changed again since")
        }
        (true, false) => (Tone::Quiet, "Deleted since"),
        (false, false) => (Tone::Good, "In effect on the rest"),
    };
    Some((tone, text.into()))
}
