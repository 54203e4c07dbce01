//! One row: how it looks, and what a click in it does.

use leptos::prelude::*;
use model::text::Text;
use web_sys::{Element, MouseEvent};

use super::{Cell, Heading, Row, Selection, Sheet};
use crate::platform::dom::first_in;
use crate::widgets::markup::{Markup, element};
use crate::widgets::text::legible;

pub struct RowState {
    pub place: usize,
    /// Whether it is the one in the tab order.
    pub is_current: bool,
    pub is_open: bool,
    /// None in a table without check boxes.
    pub is_selected: Option<bool>,
}

/// A cell with no heading is left out.
pub fn markup(
    row: &Row,
    headings: &[Option<&Heading>],
    RowState { place, is_current, is_open, is_selected }: RowState,
) -> Markup {
    let cell = |(at, (cell, heading)): (usize, (&Cell, &Heading))| {
        let (frame, content) = (element("div").with("role", "cell"), cell.clone().markup());
        if at > 0 {
            return frame.with_some("class", heading.is_figure.then_some("end")).around(content);
        }
        let check_box = is_selected.map(|is_selected| check_box(&row.name, is_selected));
        frame.around(check_box.into_iter().chain(content).chain([whole_row_button()]).collect())
    };
    element("div")
        .with("role", "row")
        .with_some("aria-hidden", row.is_gap().then_some("true"))
        .with_some("class", (is_selected == Some(true)).then_some("selected"))
        .with("data-place", place.to_string())
        .with("tabindex", if is_current { "0" } else { "-1" })
        .with("aria-rowindex", (place + 2).to_string())
        .with_some("aria-current", is_open.then_some("true"))
        .around(
            row.cells
                .iter()
                .zip(headings)
                .filter_map(|(cell, heading)| Some((cell, (*heading)?)))
                .enumerate()
                .map(cell)
                .collect(),
        )
}

fn check_box(name: &str, is_selected: bool) -> Markup {
    let input = element("input")
        .with("type", "checkbox")
        .with("tabindex", "-1")
        .with("aria-label", format!("Select {}", legible(name)))
        .with_some("checked", is_selected.then_some(""));
    element("label").with("class", "check").around(vec![input])
}

fn whole_row_button() -> Markup {
    let button = element("button").with("type", "button").with("class", "in-full").with("tabindex", "-1");
    button.with("title", "Show the whole row").with("aria-label", "Show the whole row")
}

#[derive(Clone, Copy)]
pub struct Clicks {
    pub sheet: Sheet,
    /// The cells of the row that is shown in full.
    pub whole: RwSignal<Option<Vec<Cell>>>,
    pub selection: Option<Selection>,
    pub on_action: Option<Callback<Text>>,
}

impl Clicks {
    pub fn take(self, event: &MouseEvent, row: Row) {
        match (event_target::<Element>(event), self.selection, self.on_action) {
            (target, Some(selection), _) if target.tag_name() == "INPUT" => {
                selection.toggle(self.sheet, &row.name, event)
            }
            (target, _, _) if target.class_name() == "in-full" => self.whole.set(Some(row.cells)),
            (target, _, Some(on_action)) if target.has_attribute("data-action") => on_action.run(row.name),
            (target, _, _) => follow_first_link(&target),
        }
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
