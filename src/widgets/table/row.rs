//! One row. It is drawn again only when its own cells change.

use std::ops::Range;

use leptos::prelude::*;
use model::text::Text;
use web_sys::{Element, MouseEvent};

use super::slots::Slots;
use super::{Cell, Heading, Row, Selection, Sheet};
use crate::dom::first_in;

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub sheet: Sheet,
    pub range: Memo<Range<usize>>,
    pub in_view: Memo<Vec<Row>>,
    pub slots: Memo<Slots>,
    /// The place of the row that is in the tab order.
    pub current: Memo<usize>,
    pub open: Signal<String>,
    /// The cells of the row that is shown in full.
    pub whole: RwSignal<Option<Vec<Cell>>>,
    pub selection: Option<Selection>,
    pub on_action: Option<Callback<Text>>,
}

pub fn row(
    slot: usize,
    Surroundings { sheet, range, in_view, slots, current, open, whole, selection, on_action }: Surroundings,
) -> impl IntoView {
    let position = Memo::new(move |_| slots.read().iter().position(|(each, _)| *each == slot));
    let place = Memo::new(move |_| position.get().map(|at| range.read().start + at));
    let row = Memo::new(move |_| position.get().and_then(|at| in_view.read().get(at).cloned()));
    let name = Memo::new(move |_| row.read().as_ref().map(|row| row.name.clone()).unwrap_or_default());
    let first_cell = Memo::new(move |_| row.read().as_ref().and_then(|row| row.cells.first().cloned()));
    let other_cells = move || {
        let cell = |(cell, heading): (&Cell, &Heading)| {
            view! {
                <div role="cell" class=heading.is_figure.then_some("end")>
                    {cell.clone().view()}
                </div>
            }
        };
        row.read().iter().flat_map(|row| &row.cells).zip(sheet.headings.read().iter()).skip(1).map(cell).collect_view()
    };
    let is_selected =
        Memo::new(move |_| selection.is_some_and(|selection| selection.names.read().contains(&*name.read())));
    let on_click = move |event: MouseEvent| match (event_target::<Element>(&event), on_action) {
        (target, _) if target.class_name() == "in-full" => whole.set(row.get_untracked().map(|row| row.cells)),
        (target, Some(on_action)) if target.has_attribute("data-action") => on_action.run(name.get_untracked()),
        (target, _) => follow_first_link(&target),
    };
    view! {
        <div
            role="row"
            aria-hidden=move || first_cell.read().is_none().then_some("true")
            class:selected=is_selected
            class:gap=move || first_cell.read().is_none()
            data-place=place
            tabindex=move || if place.get() == Some(current.get()) { "0" } else { "-1" }
            aria-rowindex=move || place.get().map(|place| place + 2)
            aria-current=move || (**open.read() == **name.read()).then_some("true")
            on:click=on_click
        >
            <div role="cell">
                {selection.map(|selection| selection.box_for_row(sheet, name, is_selected))}
                {move || first_cell.get().map(Cell::view)}
                <button
                    type="button"
                    class="in-full"
                    tabindex="-1"
                    title="Show the whole row"
                    aria-label="Show the whole row"
                ></button>
            </div>
            {other_cells}
        </div>
    }
}

/// A click anywhere else in the row opens it, unless the user is selecting text.
fn follow_first_link(target: &Element) {
    let is_on_control = matches!(target.closest("a[href], button, label"), Ok(Some(_)));
    let is_selecting = matches!(window().get_selection(), Ok(Some(selection)) if !selection.is_collapsed());
    let link = target.closest("[role=row]").ok().flatten().and_then(|row| first_in(&row, "a[href]"));
    if let Some(link) = link.filter(|_| !is_on_control && !is_selecting) {
        _ = window().location().set_hash(&link.get_attribute("href").unwrap_or_default());
    }
}
