//! Edits, written out.

use leptos::prelude::*;
use model::change::{Field, SharedEdit, Value};
use model::export::or_quotes;
use model::text::{count, counted, differing_parts};

use crate::widgets::table::{Cell, Column, Key};
use crate::widgets::text::{code, legible};

const LINES_SHOWN: usize = 50;

/// A value in a sentence, where absent and empty must not look alike.
pub fn value_in_words(field: &Field, value: &Value) -> AnyView {
    match value {
        Some(value) => code(&field.show(value)),
        None => view! { <em>"not set"</em> }.into_any(),
    }
}

/// A line for each edit. With a noun, each line also says how many objects get the edit.
pub fn edit_lines(edits: &[SharedEdit], noun: Option<&str>) -> AnyView {
    let line = |each: &SharedEdit| edit_line(each, noun.map(|noun| counted(each.objects, noun)));
    let more = (edits.len() > LINES_SHOWN).then(|| format!("and {} more", count(edits.len() - LINES_SHOWN)));
    view! {
        <ul class="pairs">{edits.iter().take(LINES_SHOWN).map(line).collect_view()}</ul>
        {more.map(|more| view! { <p class="faint">{more}</p> })}
    }
    .into_any()
}

fn edit_line(SharedEdit { edit, old_values, .. }: &SharedEdit, note: Option<String>) -> impl IntoView + use<> {
    let field = &edit.field;
    let (class, sign) = match (&edit.after, old_values) {
        (None, _) => ("removed", "−"),
        (_, 0) => ("added", "+"),
        _ => ("changed", "~"),
    };
    let [before, after] =
        differing_parts([&edit.before, &edit.after].map(|value| value.as_ref().map(|it| field.show(it))));
    let before = before.map(|text| legible(&text)).or((*old_values > 0).then(|| counted(*old_values, "old value")));
    let after = after.map(|text| legible(&text));
    let (key, separator, effect) = field.around_value();
    view! {
        <li class=format!("pair {class}")>
            <span class="sign">{sign}</span>
            <span class="pair-text">
                {field.family().map(|family| view! { <span class="faint">{family.noun()} " "</span> })}
                {legible(&key)}
                {separator}
                {before.map(|before| view! { <del>{before}</del> {after.is_some().then_some(" ")} })}
                {after.map(|after| view! { <ins>{after}</ins> })}
                {effect}
            </span>
            <span class="note">{note}</span>
        </li>
    }
}

/// A table's column of values, where absent and empty must not look alike either.
pub fn value_column<T: 'static>(title: &str, read: fn(&T) -> &Value) -> Column<T> {
    let cell = move |row: &T| read(row).as_deref().map_or(Cell::Missing, |value| Cell::Text(or_quotes(value).into()));
    Column::new(title, title, (110, 2), cell, move |row| Key::text(read(row).as_ref()))
}
