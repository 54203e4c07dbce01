//! Browsers drop the focus to the top of the page when its element is removed or moved. This keeps it near.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, FocusOptions, HtmlElement, MutationObserver, MutationObserverInit};

use crate::platform::dom::{CURRENT_ROW, first_in, first_on_page};

const HAVENS: &str = "dialog, aside, .table-scroller";
const TRAIL_LIMIT: usize = 12;

/// Where the focus goes if it is lost, best first: its element, what holds that, and for a dialog or a panel, where the
/// focus was before.
fn trail(focused: Element, before: &[Element]) -> Vec<Element> {
    let haven = |inner: &Element| inner.parent_element()?.closest(HAVENS).ok()?;
    let mut trail: Vec<Element> = std::iter::successors(Some(focused), haven).collect();
    if let Some(layer) = trail.last().filter(|outermost| outermost.matches("dialog, aside") == Ok(true)) {
        let beneath = before.iter().position(|each| each == layer).map_or(0, |at| at + 1);
        trail.extend(before.iter().skip(beneath).take(TRAIL_LIMIT).cloned());
    }
    trail
}

pub fn focus_in_place(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

pub fn keep() {
    let (latest, is_held) = (Rc::new(RefCell::new(Vec::new())), Rc::new(Cell::new(false)));
    let (on_focus, on_press) = ((latest.clone(), is_held.clone()), is_held.clone());
    window_event_listener(ev::focusin, move |event| {
        if let Some(focused) = event.target().and_then(|target| target.dyn_into().ok()) {
            on_focus.0.replace_with(|before| trail(focused, before));
            on_focus.1.set(true);
        }
    });
    // A click on nothing in particular gives the focus up on purpose.
    window_event_listener(ev::pointerdown, move |event| {
        on_press.set(event_target::<Element>(&event).closest(HAVENS) != Ok(None))
    });
    let restore = Closure::<dyn Fn()>::new(move || {
        let is_lost = || document().active_element().is_none_or(|active| active.tag_name() == "BODY");
        if !is_held.get() || !is_lost() {
            return;
        }
        // An element that is gone or hidden takes no focus.
        let trail = latest.borrow().clone();
        for nearest in trail.into_iter().chain(first_on_page("main")).take_while(|_| is_lost()) {
            let row = (nearest.class_name() == "table-scroller").then(|| first_in(&nearest, CURRENT_ROW)).flatten();
            focus_in_place(&row.unwrap_or(nearest));
        }
    });
    let options = MutationObserverInit::new();
    options.set_child_list(true);
    options.set_subtree(true);
    if let (Ok(observer), Some(root)) =
        (MutationObserver::new(restore.into_js_value().unchecked_ref()), document().body())
    {
        _ = observer.observe_with_options(&root, &options);
    }
}
