//! What this user has applied, and whether it still stands.

mod removal;
mod undo;

use leptos::prelude::*;
use model::history::{Skip, Summary, WriteState};
use model::text::count;

use crate::features::availability;
use crate::features::console::Console;
use crate::features::list::sort_or;
use crate::platform::clock::local_time;
use crate::platform::reactive::{derived, keyed};
use crate::store::Journal;
use crate::widgets::message::{Tone, empty, notice, skeleton};
use crate::widgets::table::{Cell, Column, Key, Progress, Sheet, Table, sorted};

const TROUBLE: &str = "This list may not be whole, or may not survive a reload";

pub fn page(console: Console) -> AnyView {
    let Console { journal, navigation, .. } = console;
    if !console.source.is_live() {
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
    let rows = derived(move || sorted(&journal.summaries.read(), &columns.read(), &sort.read()));
    let sheet = Sheet::new(rows, columns, |entry| &entry.id);
    let open = navigation.part(|route| route.name().to_owned());
    let entry = move || journal.summary(&open.read()).map(|summary| summary.id.clone());
    let unknown = move || {
        let why = "The list holds what this user applied to this cluster from this browser.";
        (journal.is_loaded.get() && !open.read().is_empty() && entry().is_none())
            .then(|| notice(Tone::Warn, "There is no such change", why))
    };
    let progress =
        Signal::derive(move || if journal.is_loaded.get() { Progress::Done } else { Progress::RowsArriving });
    let when_empty = move || match journal.is_loaded.get() {
        true => empty(
            "No changes yet",
            "What you apply to this cluster from this browser is listed here, and can be undone.",
        ),
        false => skeleton(4),
    };
    view! {
        <section class="page list">
            <div class="page-head">
                <h1>"Changes"</h1>
                <span class="tally">{move || count(rows.read().len())}</span>
                <div class="actions">{removal::button_for_old(journal)} {sheet.export_button("Changes", "", progress)}</div>
            </div>
            {move || journal.trouble.get().map(|trouble| notice(Tone::Warn, TROUBLE, trouble))}
            {unknown}
            <Table
                label="Changes"
                sheet
                progress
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

fn columns(console: Console) -> Vec<Column<Summary>> {
    let title = move |entry: &Summary| Cell::link(&entry.title, console.navigation.route().opening(&entry.id).href());
    let standing_cell =
        move |entry: &Summary| standing(console, entry).map_or(Cell::Missing, |(tone, text)| Cell::Status(tone, text));
    let standing_key = move |entry: &Summary| {
        standing(console, entry).map_or(Key::Missing, |(tone, text)| Key::Ranked(tone as u8, text.into()))
    };
    let objects = |entry: &Summary| Cell::Text(entry.objects_in_words());
    vec![
        Column::new("change", "Change", (200, 4), title, |entry| Key::Text(entry.title.as_str().into())),
        Column::new("objects", "Objects", (150, 2), objects, |entry| Key::Text(entry.objects_in_words().into())),
        Column::new("standing", "Now", (160, 1), standing_cell, standing_key),
        Column::new(
            "when",
            "When",
            (170, 0),
            |entry: &Summary| Cell::Text(local_time(entry.at)),
            |entry| Key::Number(entry.at as f64),
        )
        .figure()
        .expendable(1),
    ]
}

/// None while its objects are not here to compare with. A large entry is compared only while it is open.
fn standing(Console { store, journal, navigation, .. }: Console, summary: &Summary) -> Option<(Tone, String)> {
    match (summary.count(WriteState::Written), summary.count(WriteState::Unknown)) {
        (0, 0) => return Some((Tone::Quiet, "Not applied".into())),
        (_, 1) if summary.states.len() == 1 => return Some((Tone::Warn, "Not known".into())),
        (written, unknown @ 1..) => {
            return Some((Tone::Warn, format!("{} written, {} not known", count(written), count(unknown))));
        }
        _ if !summary.is_reversible => return Some((Tone::Quiet, "Cannot be undone".into())),
        _ => {}
    }
    let undone = journal.undone_writes(&summary.id);
    let is_compared = Journal::is_small(summary) || *navigation.route().name() == *summary.id;
    let Some(undo) = is_compared.then(|| undo::of(store, &journal.entry(summary)?)).flatten() else {
        return (undone >= summary.count(WriteState::Written))
            .then_some("Undone")
            .or((!is_compared).then_some("Open it to see"))
            .map(|text| (Tone::Quiet, text.into()));
    };
    let has = |wanted: fn(&Skip) -> bool| undo.skipped.iter().any(|(_, skip)| wanted(skip));
    let (tone, text) = match (undo.plan.is_empty(), undone > 0) {
        _ if undo.skipped.is_empty() => (Tone::Good, "In effect"),
        (true, true) => (Tone::Quiet, "Undone"),
        (false, true) => (Tone::Quiet, "Partly undone"),
        _ if has(|skip| matches!(skip, Skip::ChangedSince(..) | Skip::AlreadyBack(_))) => {
            (Tone::Warn, "Changed again since")
        }
        (true, false) if availability::may_be_unseen(store, summary.kind) => (Tone::Quiet, "Deleted, or out of sight"),
        (true, false) => (Tone::Quiet, "Deleted since"),
        (false, false) => (Tone::Good, "In effect on the rest"),
    };
    Some((tone, text.into()))
}
