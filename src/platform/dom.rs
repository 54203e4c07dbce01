//! Finding, focusing and clicking elements, and telling a shortcut from typing.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent, MouseEventInit};

use crate::platform::reactive::set_if_changed;

/// The one row of a table that is in the tab order.
pub const CURRENT_ROW: &str = "[data-place][tabindex='0']";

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

/// Follows the width inside the element, in pixels. It is unlimited until the element has been laid out.
pub fn width_of(element: NodeRef<leptos::html::Div>) -> RwSignal<u32> {
    let width = RwSignal::new(u32::MAX);
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            if let Ok(pixels @ 1..) = u32::try_from(measured.client_width()) {
                set_if_changed(width, pixels);
            }
        });
        let Ok(observer) = web_sys::ResizeObserver::new(measure.as_ref().unchecked_ref()) else { return };
        observer.observe(&element);
        let observing = StoredValue::new_local((observer, measure));
        on_cleanup(move || observing.with_value(|(observer, _)| observer.disconnect()));
    });
    width
}
