//! Moving the focus, and keeping it when its element goes.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, HtmlElement, KeyboardEvent, MouseEvent, MouseEventInit, MutationObserver, MutationObserverInit,
};

/// The one row of a table that is in the tab order.
pub const CURRENT_ROW: &str = "[data-place][tabindex='0']";
const HAVENS: &str = "dialog, aside, .table-scroller, main";

pub fn focus(element: &Element) {
    _ = element.unchecked_ref::<HtmlElement>().focus();
}

pub fn click(element: &Element, with_shift: bool) {
    let options = MouseEventInit::new();
    options.set_bubbles(true);
    options.set_cancelable(true);
    options.set_shift_key(with_shift);
    _ = MouseEvent::new_with_mouse_event_init_dict("click", &options).map(|click| element.dispatch_event(&click));
}

pub fn first_in(element: &Element, selector: &str) -> Option<Element> {
    element.query_selector(selector).ok()?
}

pub fn all_in(element: &Element, selector: &str) -> Vec<Element> {
    let Ok(all) = element.query_selector_all(selector) else { return Vec::new() };
    (0..all.length()).filter_map(|at| all.get(at)).map(JsCast::unchecked_into).collect()
}

pub fn first_on_page(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

pub fn takes_text(element: &Element) -> bool {
    element.matches("input:not([type=checkbox], [type=radio], [type=file]), textarea, select") == Ok(true)
}

/// Whether it is this key alone, pressed where it types nothing.
pub fn is_shortcut(event: &KeyboardEvent, key: &str) -> bool {
    event.key() == key
        && !(event.ctrl_key() || event.meta_key() || event.default_prevented())
        && !takes_text(&event_target(event))
}

/// Browsers drop the focus to the top of the page when its element is removed or moved. This keeps it near.
pub fn keep() {
    let (trail, root) = (Rc::new(RefCell::new(Vec::<Element>::new())), document().body());
    let (on_focus, on_press) = (trail.clone(), trail.clone());
    window_event_listener(ev::focusin, move |event| {
        let haven = |inner: &Element| inner.parent_element()?.closest(HAVENS).ok()?;
        on_focus
            .replace(std::iter::successors(event.target().and_then(|target| target.dyn_into().ok()), haven).collect());
    });
    // A click on nothing in particular gives the focus up on purpose.
    window_event_listener(ev::pointerdown, move |_| on_press.borrow_mut().clear());
    let restore = Closure::<dyn Fn()>::new(move || {
        let trail = trail.borrow().clone();
        if trail.is_empty() || document().active_element().is_some_and(|active| active.tag_name() != "BODY") {
            return;
        }
        let Some(nearest) = trail.into_iter().find(|each| each.is_connected()).or_else(|| first_on_page("main")) else {
            return;
        };
        let row = first_in(&nearest, CURRENT_ROW).filter(|_| nearest.class_name() == "table-scroller");
        focus(&row.unwrap_or(nearest));
    });
    let options = MutationObserverInit::new();
    options.set_child_list(true);
    options.set_subtree(true);
    if let (Ok(observer), Some(root)) = (MutationObserver::new(restore.into_js_value().unchecked_ref()), root) {
        _ = observer.observe_with_options(&root, &options);
    }
}
