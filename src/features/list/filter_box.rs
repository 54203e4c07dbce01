//! The filter box, whose text lives in the address.

use leptos::prelude::*;
use leptos::{ev, html};
use model::filter::Filter;
use web_sys::{Element, KeyboardEvent};

use crate::features::console::Console;
use crate::platform::dom::{CURRENT_ROW, first_in, focus, is_shortcut};
use crate::platform::focus::focus_in_place;

const EDITS_REMEMBERED: usize = 200;

pub fn filter_box(Console { navigation, .. }: Console, placeholder: &'static str) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if is_shortcut(&event, "/") {
            event.prevent_default();
            _ = input.get_untracked().map(|input| input.focus());
        }
    });
    on_cleanup(move || shortcut.remove());
    let edits = limit_undo(input);
    let query = navigation.part(|route| route.filter.clone());
    let set = move |text| navigation.adjust(|route| route.filter = text);
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !query.read().is_empty() {
            event.prevent_default();
            set(String::new());
        } else if matches!(&*event.key(), "ArrowDown" | "Enter") && !event.ctrl_key() && !event.is_composing() {
            event.prevent_default();
            let section = event_target::<Element>(&event).closest("section").ok().flatten();
            section.and_then(|section| first_in(&section, CURRENT_ROW)).iter().for_each(focus);
        }
    };
    view! {
        <input
            node_ref=input
            type="search"
            class="filter"
            aria-label="Filter"
            placeholder=placeholder
            spellcheck="false"
            autocomplete="off"
            prop:value=query
            on:input=move |event| {
                *edits.write_value() += 1;
                set(event_target_value(&event));
            }
            on:compositionstart=move |_| edits.set_value(0)
            on:keydown=on_key
        />
    }
}

/// Each step of a box's undo history pins a page of Chromium's heap, and only leaving the document clears them. So after
/// many edits, once the user has turned to scrolling, the box is taken out and put back. Gives the count of edits.
fn limit_undo(input: NodeRef<html::Input>) -> StoredValue<usize> {
    let edits = StoredValue::new(0);
    let listener = window_event_listener(ev::wheel, move |_| {
        if let Some(input) = input.get_untracked().filter(|_| edits.get_value() > EDITS_REMEMBERED) {
            edits.set_value(0);
            let has_focus = input.matches(":focus") == Ok(true);
            _ = input.parent_node().map(|parent| parent.insert_before(&input, input.next_sibling().as_ref()));
            if has_focus {
                focus_in_place(&input);
            }
        }
    });
    on_cleanup(move || listener.remove());
    edits
}

pub fn explanation(filter: &Filter) -> Option<AnyView> {
    let Filter::Words { not_a_selector: Some(reason), .. } = filter else { return None };
    Some(
        view! {
            <p class="hint" role="status">
                {format!("Searched as text, since it is not a label selector. {reason}")}
            </p>
        }
        .into_any(),
    )
}
