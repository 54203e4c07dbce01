//! What reads a label, and what selects a node or a project.

use std::sync::Arc;

use leptos::prelude::*;
use model::meta::HasMeta;
use model::object::{Kind, Target};
use model::readers::table::{RUNTIME, VOLUME, WORKLOAD};
use model::readers::{Reader, Readers, Reading};
use model::text::Text;

use super::editor::{Editor, EditorTab};
use crate::platform::reactive::{derived, keyed};
use crate::route::{Route, TabId};
use crate::widgets::message::{empty, skeleton};
use crate::widgets::table::{Cell, Column, Key, local_table};

pub const USED_BY: EditorTab = EditorTab { id: TabId::UsedBy, view: tab };

pub struct Use {
    pub id: Text,
    pub reader: Reader,
    pub reading: Reading,
}

/// The readings that `is_meant` picks. A reader that says the same twice is listed once.
pub fn uses(readers: &Readers, subject: Kind, is_meant: impl Fn(&Reading) -> bool) -> Vec<Arc<Use>> {
    let mut all: Vec<(&Reader, &Reading)> = readers.over(subject).filter(|(_, reading)| is_meant(reading)).collect();
    all.dedup_by(|a, b| std::ptr::eq(a.0, b.0) && a.1.terms == b.1.terms);
    all.into_iter()
        .enumerate()
        .map(|(at, (reader, reading))| {
            Arc::new(Use { id: at.to_string().into(), reader: reader.clone(), reading: reading.clone() })
        })
        .collect()
}

pub fn reader_columns() -> Vec<Column<Use>> {
    let name = |it: &Use| match it.reader.kind.edited_as() {
        Some(kind) => Cell::link(&it.reader.name(), Route::target(&Target::named(kind, &it.reader.meta().name)).href()),
        None => Cell::Text(it.reader.name()),
    };
    let words = |it: &Use| it.reading.in_words();
    vec![
        Column::new(
            "kind",
            "Kind",
            (100, 2),
            |it: &Use| Cell::Text(it.reader.kind.resource.kind.into()),
            |it| Key::Text(it.reader.kind.resource.kind.into()),
        ),
        Column::new("name", "Name", (110, 2), name, |it| Key::Text(it.reader.name().into())),
        Column::new(
            "selects",
            "Selects",
            (104, 3),
            move |it| Cell::Text(words(it)),
            move |it| Key::Text(words(it).into()),
        ),
    ]
}

/// With a last line on the kinds that were checked.
pub fn table(
    readers: Memo<Option<Arc<Readers>>>,
    subject: Kind,
    rows: Memo<Vec<Arc<Use>>>,
    columns: Vec<Column<Use>>,
) -> AnyView {
    let state = move || Some(readers.read().as_ref().map(|all| (rows.read().is_empty(), all.is_partial(subject))));
    let body = move |state| match state {
        None => skeleton(4),
        Some((true, true)) => empty("Nothing was found in what could be checked", ()),
        Some((true, false)) => empty("No selector uses it", ()),
        Some(_) => local_table("Used by", rows, columns.clone(), |it| &it.id, ""),
    };
    view! { {keyed(state, body)} <p class="faint coverage">{move || readers.read().as_ref().map(|all| all.coverage(&[subject]))}</p> }.into_any()
}

fn tab(editor: Editor) -> AnyView {
    let readers = editor.console.store.all_readers(Signal::stored(Some(editor.kind)));
    // Most workloads and volumes may go on any node, which says nothing of this one.
    let is_telling = |reading: &Reading| {
        !reading.selects_all()
            || [&WORKLOAD, &VOLUME, &RUNTIME].into_iter().all(|effect| !std::ptr::eq(effect, reading.effect))
    };
    let rows = derived(move || match (editor.only(), readers.get()) {
        (Some(object), Some(readers)) => {
            uses(&readers, editor.kind, |reading| is_telling(reading) && reading.selects(object.meta()))
        }
        _ => Vec::new(),
    });
    table(readers, editor.kind, rows, reader_columns())
}
