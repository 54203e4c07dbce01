//! One key in the editor: its value, what the draft makes of it, and its buttons.

use leptos::html;
use leptos::prelude::*;
use model::amount::Unit;
use model::change::{Field, Row};
use model::quota::likely_meant;
use model::text::{count, differing_parts, reveal, shorten};

use super::Editor;
use super::reader_counts::count_link;
use super::value_box::value_box;
use crate::features::links::filter_href;
use crate::platform::reactive::keyed;
use crate::widgets::button::{Icon, button, icon};
use crate::widgets::field::field_error;
use crate::widgets::text::legible;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Kept,
    Added,
    Changed,
    Removed,
}

impl State {
    fn of(row: &Row) -> Self {
        match row.staged {
            None => Self::Kept,
            Some((None, _)) => Self::Removed,
            Some(_) if row.holders == 0 => Self::Added,
            Some(_) => Self::Changed,
        }
    }

    fn class_and_sign(self) -> (&'static str, &'static str) {
        match self {
            Self::Kept => ("pair", ""),
            Self::Added => ("pair added", "+"),
            Self::Changed => ("pair changed", "~"),
            Self::Removed => ("pair removed", "−"),
        }
    }
}

pub fn pair_row(editor: Editor, field: Field, rows: Memo<Vec<Row>>) -> impl IntoView {
    let key = legible(&field.title());
    let field = StoredValue::new(field);
    // A row outlives its key for a moment, and then keeps its last look.
    let row = Memo::new(move |last: Option<&Option<Row>>| {
        let rows = rows.read();
        let found = rows.binary_search_by(|row| row.field.cmp(&field.read_value())).ok().and_then(|at| rows.get(at));
        found.or(last.and_then(Option::as_ref)).cloned()
    });
    let state = Memo::new(move |_| row.read().as_ref().map_or(State::Kept, State::of));
    let is_open = Memo::new(move |_| editor.editing.read().as_ref() == Some(&field.read_value()));
    let problem = Memo::new(move |_| editor.resolution.read().problem_with(&field.read_value()));

    let readers = Memo::new(move |_| match field.get_value() {
        Field::Label(key) => editor.readers.read().get(&key).map(|readers| (key.clone(), *readers)),
        _ => None,
    });
    let edit_button = NodeRef::<html::Button>::new();
    let refocus = move || _ = edit_button.get_untracked().map(|button| button.focus());
    let toggle_edit =
        move |_| if is_open.get() { editor.end_editing() } else { editor.begin_editing(field.get_value()) };
    let remove_or_undo = move |_| match state.get() {
        State::Kept => {
            editor.end_editing();
            editor.stage(field.get_value(), None);
        }
        _ => editor.revert(&field.get_value()),
    };
    let edit_label = format!("Edit {key}");
    let remove_label =
        Memo::new(move |_| format!("{} {key}", if state.get() == State::Kept { "Remove" } else { "Undo change to" }));
    let open_box = move |()| row.get_untracked().map(|row| value_box(editor, row, problem, refocus)).into_any();
    view! {
        <li class=move || state.get().class_and_sign().0>
            <span class="sign">{move || state.get().class_and_sign().1}</span>
            <span class="pair-text">{move || row.read().as_ref().map(|row| text(editor, row, is_open.get()))}</span>
            <span class="note">
                {move || readers.get().map(|(key, readers)| (count_link(editor.kind, &key, readers), " "))}
                {move || row.read().as_ref().and_then(|row| note(row, editor.objects.read().len()))}
            </span>
            <button
                type="button"
                class="icon-button"
                node_ref=edit_button
                aria-label=edit_label.clone()
                title=edit_label
                on:click=toggle_edit
            >
                {icon(Icon::Edit)}
            </button>
            <button
                type="button"
                class="icon-button"
                aria-label=remove_label
                title=remove_label
                on:click=remove_or_undo
            >
                {move || icon(if state.get() == State::Kept { Icon::Close } else { Icon::Undo })}
            </button>
            {move || row.read().as_ref().and_then(|row| doubt(editor, row))}
            {keyed(move || is_open.get().then_some(()), open_box)}
            {field_error(move || problem.get())}
        </li>
    }
}

/// The start of a value, with its line breaks.
fn excerpt(value: &str) -> String {
    if !value.contains('\n') {
        return legible(value);
    }
    let lines: Vec<_> = shorten(value, 400).split('\n').map(|line| reveal(line).into_owned()).collect();
    lines.join("↵\n").trim_end_matches('\n').to_owned()
}

fn text(editor: Editor, row: &Row, is_open: bool) -> impl IntoView + use<> {
    let (key, separator, effect) = row.field.around_value();
    let key = legible(&key);
    let filter = match (&row.field, &row.shared) {
        (Field::Label(key), Some(value)) => filter_href(editor.console, editor.kind, key, value),
        _ => None,
    };
    let [shared, wanted] =
        differing_parts([row.shared.clone(), row.staged.as_ref().and_then(|(value, _)| value.clone())]);
    let present =
        (row.holders > 0).then(|| shared.as_deref().map_or(format!("{} values", count(row.distinct_values)), excerpt));
    let value = match &row.staged {
        None => view! { <span class:faint=row.shared.is_none()>{present}</span> }.into_any(),
        Some(_) => view! {
            {present
                .map(|present| {
                    view! {
                        <del>{present}</del>
                        " "
                    }
                })}
            {wanted.as_deref().filter(|_| !is_open).map(|wanted| view! { <ins>{excerpt(wanted)}</ins> })}
        }
        .into_any(),
    };
    let field = row.field.clone();
    let edit = move |_| {
        if !matches!(window().get_selection(), Ok(Some(selection)) if !selection.is_collapsed()) {
            editor.begin_editing(field.clone());
        }
    };
    view! {
        <a class="key" href=filter.clone() title=filter.is_some().then_some("Filter by this label")>
            {key}
        </a>
        <span class="faint">{separator}</span>
        <span class="value" on:click=edit>
            {value}
        </span>
        {effect}
    }
}

/// A staged value that is legal, and probably not what was meant.
fn doubt(editor: Editor, row: &Row) -> Option<AnyView> {
    let (field, value) = (row.field.clone(), row.staged.as_ref()?.0.as_ref()?);
    let (remark, offer, meant) = match &field {
        Field::Limit(resource) => {
            let meant = likely_meant(resource, value)?;
            ("That is less than a kilobyte. ", format!("Use {meant}"), meant)
        }
        Field::Annotation(_) => {
            let inside = value.strip_prefix('"')?.strip_suffix('"')?;
            ("The quotes are part of the value. ", "Drop them".into(), inside.to_owned())
        }
        _ => return None,
    };
    let accept = move || {
        editor.stage_typed();
        editor.end_editing();
        editor.set(field.clone(), Some(meant.as_str().into()));
    };
    Some(view! { <p class="hint doubt">{remark} {button("link", offer, accept)}</p> }.into_any())
}

/// What a limit means, or on how many of several objects the key is.
fn note(row: &Row, objects: usize) -> Option<String> {
    if let Field::Limit(resource) = &row.field {
        let typed = row.staged.as_ref().map_or(row.shared.as_ref(), |(value, _)| value.as_ref())?;
        return Some(Unit::of(resource).long(typed.parse().ok()?)).filter(|meaning| **meaning != **typed);
    }
    let changed = count(row.staged.as_ref().map_or(0, |(_, changed)| *changed));
    (objects > 1).then(|| match State::of(row) {
        State::Added => format!("new on {changed}"),
        State::Changed => format!("set on {changed}"),
        State::Removed => format!("removed from {changed}"),
        State::Kept if row.holders == objects => format!("all {}", count(objects)),
        State::Kept => format!("{} of {}", count(row.holders), count(objects)),
    })
}
