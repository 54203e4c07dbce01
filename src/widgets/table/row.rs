//! One row. It is drawn again only when its own cells change.

use std::ops::Range;

use leptos::prelude::*;
use model::text::Text;
use web_sys::{Element, MouseEvent};

use super::{Cell, Heading, Row, Selection, Sheet};

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub sheet: Sheet,
    pub range: Memo<Range<usize>>,
    pub in_view: Memo<Vec<Row>>,
    pub open: Signal<String>,
    pub selection: Option<Selection>,
    pub on_action: Option<Callback<Text>>,
}

pub fn row(
    name: Text,
    Surroundings { sheet, range, in_view, open, selection, on_action }: Surroundings,
) -> impl IntoView {
    let own_name = name.clone();
    let position = Memo::new(move |_| in_view.read().iter().position(|row| row.name == own_name));
    let cells = Memo::new(move |_| position.get().and_then(|at| Some(in_view.read().get(at)?.cells.clone())));
    let first_cell = Memo::new(move |_| cells.read().as_ref().and_then(|cells| cells.first().cloned()));
    let cell = |(cell, heading): (Cell, &Heading)| {
        view! { <div role="cell" class=heading.is_figure.then_some("end")>{cell.view()}</div> }
    };
    let own_name = name.clone();
    let is_selected = Memo::new(move |_| selection.is_some_and(|selection| selection.names.read().contains(&own_name)));
    let own_name = name.clone();
    let on_click = move |event: MouseEvent| match on_action {
        Some(on_action) if event_target::<Element>(&event).has_attribute("data-action") => {
            on_action.run(own_name.clone())
        }
        _ => follow_first_link(event),
    };
    let check_box = selection.map(|selection| selection.box_for_row(sheet, name.clone(), is_selected));
    view! {
        <div
            role="row"
            class:selected=is_selected
            aria-rowindex=move || position.get().map(|at| range.read().start + at + 2)
            aria-current=move || (**open.read() == *name).then_some("true")
            on:click=on_click
        >
            <div role="cell">{check_box} {move || first_cell.get().map(Cell::view)}</div>
            {move || cells.get().into_iter().flatten().zip(sheet.headings.read().iter()).skip(1).map(cell).collect_view()}
        </div>
    }
}

/// A click anywhere else in the row opens it, unless the user is selecting text.
fn follow_first_link(event: MouseEvent) {
    let target = event_target::<Element>(&event);
    let is_on_control = matches!(target.closest("a[href], button, label"), Ok(Some(_)));
    let is_selecting = matches!(window().get_selection(), Ok(Some(selection)) if !selection.is_collapsed());
    let link = target.closest("[role=row]").ok().flatten().and_then(|row| row.query_selector("a[href]").ok()?);
    if let Some(link) = link.filter(|_| !is_on_control && !is_selecting) {
        _ = window().location().set_hash(&link.get_attribute("href").unwrap_or_default());
    }
}
