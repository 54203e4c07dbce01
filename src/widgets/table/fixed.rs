//! A table whose cells are worked out once, for content that does not change, such as a report.

use std::sync::Arc;

use leptos::prelude::*;
use model::text::Text;

use super::{Cell, Column, Key, local_table};
use crate::platform::reactive::derived;

struct Line {
    id: Text,
    cells: Vec<Cell>,
}

/// Each heading is a title, a least width and a share of the room left.
pub fn fixed_table(
    label: &'static str,
    rows: Signal<Vec<Vec<Cell>>>,
    headings: &[(&str, u16, u8)],
    sort: &'static str,
) -> AnyView {
    let lines = derived(move || {
        rows.get()
            .into_iter()
            .enumerate()
            .map(|(at, cells)| Arc::new(Line { id: at.to_string().into(), cells }))
            .collect()
    });
    let column = |(at, &(title, width, share)): (usize, &(&str, u16, u8))| {
        let cell = move |line: &Line| line.cells.get(at).cloned().unwrap_or(Cell::Missing);
        let key = move |line: &Line| match cell(line) {
            Cell::Missing => Key::Missing,
            Cell::Count(number) => Key::count(Some(number)),
            Cell::Status(tone, text) => Key::Ranked(tone as u8, text.into()),
            other => Key::Text(other.into_text().into()),
        };
        Column::new(title, title, (width, share), cell, key)
    };
    local_table(label, lines, headings.iter().enumerate().map(column).collect(), |line| &line.id, sort)
}
