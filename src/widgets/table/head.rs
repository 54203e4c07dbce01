//! The row of headings, which sorts.

use leptos::prelude::*;

use super::column::direction;
use super::{Heading, Selection, Sheet};
use crate::widgets::text::legible;

pub fn head(
    sheet: Sheet,
    headings: Memo<Vec<Heading>>,
    selection: Option<Selection>,
    sort: Signal<String>,
    on_sort: Callback<(String,)>,
) -> impl IntoView {
    let heading = move |each: Heading| {
        let is_first = sheet.headings.read_untracked().first() == Some(&each);
        heading(each, selection.filter(|_| is_first).map(|selection| selection.box_for_all(sheet)), sort, on_sort)
    };
    view! {
        <div class="table-head" role="rowgroup">
            <div role="row" aria-rowindex="1">
                <For each=move || headings.get() key=Heading::clone children=heading />
            </div>
        </div>
    }
}

fn heading(
    heading: Heading,
    check_box: Option<AnyView>,
    sort: Signal<String>,
    on_sort: Callback<(String,)>,
) -> impl IntoView {
    let Heading { id, title, is_figure, sorts_largest_first, is_code, .. } = heading;
    let own_id = id.clone();
    let is_descending = Memo::new(move |_| {
        sort.with(|sort| Some(direction(sort)).filter(|(id, _)| *id == own_id).map(|(_, is_descending)| is_descending))
    });
    let turn = move |_| {
        let descends = is_descending.get().map_or(sorts_largest_first, |is_descending| !is_descending);
        on_sort.run((format!("{}{id}", if descends { "-" } else { "" }),));
    };
    view! {
        <div
            role="columnheader"
            class:end=is_figure
            class:code=is_code
            aria-sort=move || {
                is_descending.get().map(|is_descending| if is_descending { "descending" } else { "ascending" })
            }
        >
            {check_box}
            <button type="button" title=legible(&title) on:click=turn>
                <span class="clip">{legible(&title)}</span>
            </button>
        </div>
    }
}
