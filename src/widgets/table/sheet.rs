//! Rows of any type, as the table and its export see them.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use model::export::to_csv;
use model::text::Text;

use super::{Cell, Column, Heading};
use crate::browser::download;
use crate::reactive::derived;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: Text,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub struct Sheet {
    pub headings: Memo<Vec<Heading>>,
    pub count: Memo<usize>,
    pub rows: Callback<Range<usize>, Vec<Row>>,
    /// Of all rows, in order.
    pub names: Memo<Vec<Text>>,
}

impl Sheet {
    /// Downloads every row that passes the filter, in the order and with the columns that are shown.
    pub fn export_button(self, label: &str, class: &'static str) -> AnyView {
        let file = format!("{}.csv", label.to_lowercase().replace(' ', "-"));
        let export = move |_| {
            let titles = self.headings.get_untracked().into_iter().map(|heading| heading.title).collect();
            let rows = untrack(|| self.rows.run(0..self.count.get()))
                .into_iter()
                .map(|row| row.cells.into_iter().map(Cell::into_text).collect());
            download(&file, "text/csv", &to_csv([titles].into_iter().chain(rows)));
        };
        view! {
            <button type="button" class=class aria-label=format!("Export {label} as CSV") on:click=export>
                "Export"
            </button>
        }
        .into_any()
    }

    pub fn new<T: Send + Sync + 'static>(
        rows: Memo<Vec<Arc<T>>>,
        columns: Memo<Vec<Column<T>>>,
        name: fn(&T) -> &Text,
    ) -> Self {
        let draw = move |range: Range<usize>| {
            let (rows, columns) = (rows.read(), columns.read());
            let row = |row: &Arc<T>| Row {
                name: name(row).clone(),
                cells: columns.iter().map(|column| (column.cell)(row)).collect(),
            };
            rows.iter().take(range.end).skip(range.start).map(row).collect()
        };
        Self {
            headings: Memo::new(move |_| columns.read().iter().map(|column| column.heading.clone()).collect()),
            count: Memo::new(move |_| rows.read().len()),
            rows: Callback::new(draw),
            names: derived(move || rows.read().iter().map(|row| name(row).clone()).collect()),
        }
    }
}
