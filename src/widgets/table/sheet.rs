//! Rows of any type, as the table and its export see them.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use model::export::to_csv;
use model::text::Text;

use super::{Cell, Column, Heading};
use crate::platform::clock::pacer;
use crate::platform::download::download;
use crate::platform::reactive::{derived, spawn_scoped};
use crate::widgets::table::Progress;
use crate::widgets::toast::toast;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: Text,
    pub cells: Vec<Cell>,
}

impl Row {
    /// Holds the place of a row that has gone from under the pointer. No object's name starts with a space.
    pub(super) fn gap(place: usize) -> Self {
        Self { name: format!(" {place}").into(), cells: Vec::new() }
    }

    pub(super) fn is_gap(&self) -> bool {
        self.cells.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Sheet {
    pub headings: Memo<Vec<Heading>>,
    pub count: Memo<usize>,
    /// The rows that are in this range now. Their cells are worked out as they are taken.
    pub rows: Callback<Range<usize>, Box<dyn Iterator<Item = Row>>>,
    /// Of all rows, in order.
    pub names: Memo<Vec<Text>>,
    /// What an export holds: the headings, and then all rows.
    lines: Callback<(), Box<dyn Iterator<Item = Vec<String>>>>,
}

impl Sheet {
    /// Downloads every row that passes the filter, in the order and with the columns that are shown.
    pub fn export_button(self, label: &'static str, class: &'static str, progress: Signal<Progress>) -> AnyView {
        self.export_button_saying("Export", label, class, progress)
    }

    pub fn export_button_saying(
        self,
        text: &'static str,
        label: &'static str,
        class: &'static str,
        progress: Signal<Progress>,
    ) -> AnyView {
        let (is_exporting, is_whole) = (RwSignal::new(false), Signal::derive(move || progress.get() == Progress::Done));
        on_cleanup(move || {
            if is_exporting.get_untracked() {
                toast(format!("{label} was not exported"), "The page was left before the file was ready.");
            }
        });
        let is_started = Memo::new(move |_| is_exporting.get() && is_whole.get());
        Effect::new(move || {
            if is_started.get() {
                spawn_scoped(async move {
                    self.export(format!("{}.csv", label.to_lowercase().replace(' ', "-"))).await;
                    is_exporting.set(false);
                });
            }
        });
        view! {
            <button type="button" class=class aria-label=format!("Export {label} as CSV") on:click=move |_| is_exporting.set(true)>
                {move || if is_exporting.get() && !is_whole.get() { "Waiting to export…" } else { text }}
            </button>
        }
        .into_any()
    }

    async fn export(self, file: String) {
        let (mut lines, mut rows, mut pacer) = (Vec::new(), untrack(|| self.lines.run(())), pacer());
        while let Some(line) = untrack(|| rows.next()) {
            lines.push(line);
            pacer.pace().await;
        }
        download(&file, "text/csv", &to_csv(lines.into_iter()));
    }

    pub fn new<T: Send + Sync + 'static>(
        rows: Memo<Vec<Arc<T>>>,
        columns: Memo<Vec<Column<T>>>,
        name: fn(&T) -> &Text,
    ) -> Self {
        let draw = move |range: Range<usize>| -> Box<dyn Iterator<Item = Row>> {
            let readers: Vec<_> = columns.read().iter().map(|column| column.cell.clone()).collect();
            let rows: Vec<_> = rows.read().iter().take(range.end).skip(range.start).cloned().collect();
            let row = move |row: Arc<T>| Row {
                name: name(&row).clone(),
                cells: readers.iter().map(|read| read(&row)).collect(),
            };
            Box::new(rows.into_iter().map(row))
        };
        let lines = move |()| -> Box<dyn Iterator<Item = Vec<String>>> {
            let columns = columns.get();
            let titles = columns.iter().flat_map(Column::exported_titles).collect();
            let line = move |row: Arc<T>| {
                let mut line = Vec::new();
                columns.iter().for_each(|column| column.export_into(&row, &mut line));
                line
            };
            Box::new([titles].into_iter().chain(rows.get().into_iter().map(line)))
        };
        Self {
            lines: Callback::new(lines),
            headings: Memo::new(move |_| columns.read().iter().map(|column| column.heading.clone()).collect()),
            count: Memo::new(move |_| rows.read().len()),
            rows: Callback::new(draw),
            names: derived(move || rows.read().iter().map(|row| name(row).clone()).collect()),
        }
    }
}
