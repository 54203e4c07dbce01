//! Check boxes that select a row, a range with Shift, or every row.

use leptos::prelude::*;
use model::text::Text;
use rustc_hash::FxHashSet;
use web_sys::{HtmlInputElement, MouseEvent};

use super::Sheet;

pub type Names = FxHashSet<Text>;

#[derive(Clone, Copy)]
pub struct Selection {
    pub names: RwSignal<Names>,
    /// Its owner may refuse the new selection, or take it later.
    pub propose: Callback<Names>,
    anchor: StoredValue<Option<Text>>,
}

impl Selection {
    pub fn new(names: RwSignal<Names>, propose: Callback<Names>) -> Self {
        Self { names, propose, anchor: StoredValue::new(None) }
    }

    fn set(self, rows: &[Text], is_selected: bool) {
        let mut names = self.names.get_untracked();
        for row in rows {
            _ = if is_selected { names.insert(row.clone()) } else { names.remove(row) };
        }
        self.propose.run(names);
    }

    /// For a click on a row's box.
    pub(super) fn toggle(self, sheet: Sheet, name: &Text, event: &MouseEvent) {
        let rows = sheet.names.get_untracked();
        let position = |name: &Text| rows.iter().position(|row| row == name);
        let is_selected = || self.names.read_untracked().contains(name);
        if let Some(end) = position(name) {
            let anchor = self.anchor.get_value().filter(|_| event.shift_key());
            let start = anchor.and_then(|anchor| position(&anchor)).unwrap_or(end);
            self.anchor.set_value(Some(name.clone()));
            self.set(rows.get(start.min(end)..=start.max(end)).unwrap_or_default(), !is_selected());
        }
        event_target::<HtmlInputElement>(event).set_checked(is_selected());
    }

    pub(super) fn box_for_all(self, sheet: Sheet) -> AnyView {
        let selected = Memo::new(move |_| {
            let names = self.names.read();
            if names.is_empty() { 0 } else { sheet.names.read().iter().filter(|row| names.contains(*row)).count() }
        });
        let is_all = move || selected.get() > 0 && selected.get() == sheet.count.get();
        let on_click = move |event: MouseEvent| {
            self.set(&sheet.names.get_untracked(), !untrack(is_all));
            event_target::<HtmlInputElement>(&event).set_checked(untrack(is_all));
        };
        let is_some = move || selected.get() > 0 && !is_all();
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    aria-label="Select all"
                    prop:checked=is_all
                    prop:indeterminate=is_some
                    on:click=on_click
                />
            </label>
        }
        .into_any()
    }
}
