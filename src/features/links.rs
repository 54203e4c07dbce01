//! Cells and columns that lead to an object.

use leptos::prelude::*;
use model::object::Kind;
use model::text::Text;

use crate::features::console::Console;
use crate::route::{Page, Route, Section};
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

/// Where a click on a label leads. Pods have no list of their own to filter.
pub fn filter_href(Console { navigation, .. }: Console, kind: Kind, key: &Text, value: &Text) -> Option<String> {
    let route = navigation.route();
    let is_on_list = route.section() == Section::of(kind) && !matches!(route.page, Page::Quota(_));
    let narrowed = match kind {
        Kind::Pod => return None,
        _ if is_on_list => Route { filter: navigation.filter.read().narrowed(key, value), ..route },
        _ => Route { filter: format!("{key}={value}"), ..Route::to(Section::of(kind)) },
    };
    Some(narrowed.href())
}
