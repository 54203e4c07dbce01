//! The keys that work on every page, and the list of all keys.

use leptos::ev;
use leptos::prelude::*;

use super::palette::palette;
use crate::features::console::Console;
use crate::platform::dom::{CURRENT_ROW, first_on_page, focus, is_shortcut};
use crate::platform::focus::focus_in_place;
use crate::platform::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::text::facts;

const KEYS: [(&str, &str); 11] = [
    ("Ctrl K", "Jump to a node, project, quota or action"),
    ("/", "Go to the filter"),
    ("↑ ↓", "Move between rows; also Page Up, Page Down, Home and End"),
    ("← →", "Move between a row’s links and buttons, or between tabs"),
    ("Space", "Select the row; with Shift, all rows from the last one"),
    ("Ctrl A", "Select all rows, or none"),
    ("Enter", "Open the row, or stage what is typed"),
    ("Ctrl Enter", "Apply"),
    ("Tab", "Leave the table, for the panel"),
    ("Escape", "Close one layer"),
    ("?", "Show this list"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layer {
    Palette,
    Keys,
}

/// The sidebar's buttons for the two dialogs, and the dialogs.
pub fn shortcuts(console: Console) -> (AnyView, AnyView) {
    let open = RwSignal::new(None);
    let listener = window_event_listener(ev::keydown, move |event| {
        let is_outside_controls =
            event_target::<web_sys::Element>(&event).matches("body, main, .sidebar :is(a, button)") == Ok(true);
        if event.key().eq_ignore_ascii_case("k") && (event.ctrl_key() || event.meta_key()) && !event.shift_key() {
            open.set(Some(Layer::Palette));
        } else if is_shortcut(&event, "?") {
            open.set(Some(Layer::Keys));
        } else if let Some(row) = (is_outside_controls && is_shortcut(&event, "ArrowDown"))
            .then(|| first_on_page(&format!(".list {CURRENT_ROW}")))
            .flatten()
        {
            focus(&row);
        } else if let Some(page) = (is_outside_controls && event.key().starts_with("Page"))
            .then(|| first_on_page(".page.scrolling, .list .table-scroller"))
            .flatten()
        {
            // The key scrolls whatever has the focus.
            _ = page.set_attribute("tabindex", "-1");
            return focus_in_place(&page);
        } else {
            return;
        }
        event.prevent_default();
    });
    on_cleanup(move || listener.remove());

    let close = move || open.set(None);
    let dialog = move |layer| match layer {
        Layer::Palette => palette(console, close, move || open.set(Some(Layer::Keys))),
        Layer::Keys => view! {
            <Dialog title="Keys" on_cancel=close>
                <div class="keys">{facts(KEYS.map(|(keys, effect)| (keys, Some(effect.into_any()))).into())}</div>
                <div class="actions">{button("", "Close", close)}</div>
            </Dialog>
        }
        .into_any(),
    };
    let opener = move |(layer, text, key): (Layer, &'static str, &'static str)| {
        view! {
            <button type="button" on:click=move |_| open.set(Some(layer))>
                {text}
                <kbd aria-hidden="true">{key}</kbd>
            </button>
        }
    };
    let buttons = view! {
        <div class="shortcuts">
            {[(Layer::Palette, "Jump to…", "Ctrl K"), (Layer::Keys, "Keys", "?")].map(opener)}
        </div>
    };
    (buttons.into_any(), keyed(move || open.get(), dialog))
}
