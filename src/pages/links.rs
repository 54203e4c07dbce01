//! Cells and columns that lead to an object.

use model::object::Kind;
use model::text::Text;

use crate::route::Route;
use crate::widgets::table::{Cell, Chip, Column, Key};

const QUOTAS_SHOWN: usize = 3;

pub fn object_cell(kind: Kind, name: &str) -> Cell {
    Cell::link(name, Route::object(kind, name).href())
}

/// The first column of a table whose rows are not the page's own list. Its id is `name`.
pub fn object_column<T: 'static>(kind: Kind, title: &str, width: u16, name: fn(&T) -> &Text) -> Column<T> {
    Column::new(
        "name",
        title,
        (width, 1),
        move |row| object_cell(kind, name(row)),
        move |row| Key::Text(name(row).clone()),
    )
}

pub fn quota_chips(names: &[Text]) -> Cell {
    let chip =
        |name: &Text| Chip::new(name, Some(Route::object(Kind::Quota, name).href()), format!("Open the quota {name}"));
    Cell::Chips(Chip::first(QUOTAS_SHOWN, names.iter(), chip, |name| name.to_string()))
}
