//! Keeps the rows in view drawn, and the focus with the row that had it.

use std::ops::Range;

use leptos::html;
use leptos::prelude::*;
use model::text::Text;
use web_sys::{Element, HtmlElement};

use super::body::Body;
use super::row::{self, RowState};
use super::{ROW_HEIGHT, Row, Selection, Sheet};
use crate::platform::dom::{CURRENT_ROW, first_in, focus};
use crate::platform::focus::focus_in_place;
use crate::platform::reactive::set_if_changed;
use crate::widgets::markup::Markup;
use crate::widgets::table::Heading;

#[derive(Clone, Copy)]
pub struct Viewport {
    pub sheet: Sheet,
    /// Of the columns that there is room for.
    pub headings: Memo<Vec<Heading>>,
    pub places: Memo<usize>,
    pub range: Memo<Range<usize>>,
    pub in_view: Memo<Vec<Row>>,
    pub top_row: RwSignal<usize>,
    /// The place that last had the focus.
    pub cursor: RwSignal<usize>,
    /// Whether the cursor's row is to get the focus, and be scrolled to, once it is drawn.
    pub wants_focus: RwSignal<bool>,
    pub open: Signal<String>,
    pub selection: Option<Selection>,
}

impl Viewport {
    pub fn keep_drawn(self, scroller: NodeRef<html::Div>, group: NodeRef<html::Div>) {
        let (mut body, current) = (Body::default(), Memo::new(move |_| self.current()));
        Effect::new(move || {
            let (Some(scroller), Some(group)) = (scroller.get(), group.get()) else { return };
            // Each is read ahead of those derived from it. See "Effects" in docs/architecture.md.
            let (places, start) = (self.places.get(), self.range.read().start);
            self.in_view.track();
            for (property, rows) in [("height", places), ("padding-top", start)] {
                _ = HtmlElement::style(&group).set_property(property, &format!("{}px", rows * ROW_HEIGHT));
            }
            let has_gone = body.focused().is_some_and(|name| self.follow_focused(&name, &scroller));
            _ = body.draw(&group, self.markup(current.get()));
            if self.wants_focus.get() {
                self.wants_focus.set(false);
                first_in(&group, CURRENT_ROW).iter().for_each(focus);
            } else if has_gone {
                first_in(&group, CURRENT_ROW).iter().for_each(focus_in_place);
            }
        });
    }

    pub fn row_at(self, place: usize) -> Option<Row> {
        untrack(|| self.in_view.read().get(place.checked_sub(self.range.read().start)?).cloned())
    }

    /// The place of the one row that is in the tab order.
    fn current(self) -> Option<usize> {
        let (range, cursor) = (self.range.get(), self.cursor.get());
        let wanted = if range.contains(&cursor) { cursor } else { self.top_row.get() };
        let rows = self.in_view.read();
        let mut places = range.zip(rows.iter()).filter(|(_, row)| !row.is_gap()).map(|(place, _)| place);
        places.clone().find(|place| *place >= wanted).or_else(|| places.next_back())
    }

    /// Tells whether that row is no longer in the table at all.
    fn follow_focused(self, name: &Text, scroller: &Element) -> bool {
        if let Some(at) = self.in_view.read().iter().position(|row| row.name == *name) {
            if !self.wants_focus.get_untracked() {
                set_if_changed(self.cursor, self.range.read().start + at);
            }
            return false;
        }
        // Its element goes to another row, which must not get the focus with it.
        focus_in_place(scroller);
        !self.sheet.names.read_untracked().contains(name)
    }

    fn markup(self, current: Option<usize>) -> Vec<(Text, Markup)> {
        let (all, shown, open) = (self.sheet.headings.read(), self.headings.read(), self.open.get());
        let headings: Vec<Option<&Heading>> =
            all.iter().map(|heading| shown.contains(heading).then_some(heading)).collect();
        let selected = self.selection.map(|selection| selection.names.read());
        let line = |(place, row): (usize, &Row)| {
            let is_selected = selected.as_ref().map(|names| names.contains(&row.name));
            let state =
                RowState { place, is_current: current == Some(place), is_open: *open == *row.name, is_selected };
            (row.name.clone(), row::markup(row, &headings, state))
        };
        self.range.get().zip(self.in_view.read().iter()).map(line).collect()
    }
}
