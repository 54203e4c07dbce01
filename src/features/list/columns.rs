//! Columns that every kind has.

use leptos::prelude::Get;
use model::amount::Unit;
use model::export::or_quotes;
use model::meta::{HasMeta, Space};
use model::node::ROLE_PREFIX;
use model::object::Kind;
use model::owner;
use model::system_keys::is_system;
use model::text::{Text, age};

use crate::features::console::Console;
use crate::features::links::filter_href;
use crate::route::KeyColumn;
use crate::widgets::table::{Cell, Chip, Column, Key};

const CHIPS_LIMIT: usize = 4;

pub fn label_chip(console: Console, kind: Kind, text: &str, key: &Text, value: &Text) -> Chip {
    let href = filter_href(console, kind, key, value);
    Chip::new(text, href, format!("Filter by {key}={value}"))
}

pub fn name_column<T: HasMeta>(console: Console, width: u16) -> Column<T> {
    let cell = move |row: &T| Cell::link(&row.meta().name, console.navigation.route().opening(&row.meta().name).href());
    Column::new("name", "Name", (width, 1), cell, |row| Key::Text(row.meta().name.clone()))
}

pub fn age_column<T: HasMeta>(console: Console) -> Column<T> {
    let cell = move |row: &T| Cell::text(row.meta().created.map(|created| age(console.store.now.get() - created)));
    let key = |row: &T| row.meta().created.map_or(Key::Missing, |created| Key::Number(-(created as f64)));
    let seconds =
        move |row: &T| row.meta().created.map(|created| (console.store.now.get() - created).max(0).to_string());
    Column::new("age", "Age", (60, 0), cell, key).figure().export_text("Age (seconds)", seconds).expendable(4)
}

/// The labels that people set, and that no other column shows.
pub fn labels_column<T: HasMeta>(console: Console, kind: Kind) -> Column<T> {
    fn own<T: HasMeta>(row: &T) -> impl Iterator<Item = (&Text, &Text)> {
        row.meta().labels.iter().filter(|(key, _)| !is_system(Space::Label, key) && !key.starts_with(ROLE_PREFIX))
    }
    let chip = move |(key, value): (&Text, &Text)| label_chip(console, kind, &format!("{key}={value}"), key, value);
    let cell =
        move |row: &T| Cell::Chips(Chip::first(CHIPS_LIMIT, own(row), chip, |(key, value)| format!("{key}={value}")));
    let key = |row: &T| own(row).next().map_or(Key::Missing, |(key, value)| Key::Text(format!("{key}={value}").into()));
    Column::new("labels", "Labels", (200, 4), cell, key).expendable(1)
}

/// It is there while any row is managed.
pub fn owner_column<T: HasMeta>(kind: Kind) -> Column<T> {
    let words = move |row: &T| owner::in_words(kind, row.meta());
    let key = move |row: &T| words(row).map_or(Key::Missing, |words| Key::Text(words.into()));
    Column::new("owner", "Managed by", (130, 1), move |row| Cell::text(words(row)), key).searched().expendable(1)
}

pub fn key_column<T: HasMeta>(console: Console, kind: Kind, column: KeyColumn) -> Column<T> {
    let (space, key) = (column.space, Text::from(column.key.as_str()));
    let (sorted_by, exported) = (key.clone(), key.clone());
    let cell = move |row: &T| match (row.meta().pairs(space).get(&key), space) {
        (None, _) => Cell::Missing,
        (Some(value), Space::Label) => Cell::Chips(vec![label_chip(console, kind, or_quotes(value), &key, value)]),
        (Some(value), Space::Annotation) => Cell::Text(or_quotes(value).into()),
    };
    let width = (column.key.len() * 8 + 40).clamp(if space == Space::Label { 96 } else { 180 }, 260) as u16;
    let key = move |row: &T| Key::text(row.meta().pairs(space).get(&sorted_by));
    // Under this title an import knows the column again.
    let value = move |row: &T| Some(or_quotes(row.meta().pairs(space).get(&exported)?).into());
    Column::new(&column.id(), &column.key, (width, 1), cell, key).code().searched().export_text(&column.id(), value)
}

/// For a table whose rows are about different resources, and so have different units. Its export names each row's unit.
pub fn resource_column<T: 'static>(title: &str, width: u16, read: fn(&T) -> Option<Text>) -> Column<T> {
    Column::new(
        "resource",
        title,
        (width, 1),
        move |row| Cell::text(read(row)),
        move |row| Key::text(read(row).as_ref()),
    )
    .export_text(title, move |row| Some(read(row)?.to_string()))
    .export_text("Unit", move |row| Some(Unit::of(&read(row)?).base().into()))
}
