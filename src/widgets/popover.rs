//! A button with a small floating form.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

#[component]
pub fn Popover(label: &'static str, children: ChildrenFn) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let (root, opener) = (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
    let close_if_outside = move |target: Option<web_sys::EventTarget>| {
        let is_inside = |root: web_sys::HtmlDivElement| root.contains(target.as_ref().and_then(JsCast::dyn_ref));
        if is_open.get_untracked() && !root.get_untracked().is_some_and(is_inside) {
            is_open.set(false);
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| close_if_outside(event.target())),
        window_event_listener(ev::focusin, move |event| close_if_outside(event.target())),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && is_open.get() {
            event.stop_propagation();
            is_open.set(false);
            _ = opener.get().map(|opener| opener.focus());
        }
    };
    view! {
        <div class="popover-anchor" node_ref=root on:keydown=on_key>
            <button
                type="button"
                node_ref=opener
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.set(!is_open.get())
            >
                {label}
            </button>
            {move || {
                is_open
                    .get()
                    .then(|| {
                        view! {
                            <div class="popover" role="group" aria-label=label>
                                {children()}
                            </div>
                        }
                    })
            }}
        </div>
    }
}
