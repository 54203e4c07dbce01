//! A question in the centre of the page. It is open for as long as it is in the view.

use leptos::html;
use leptos::prelude::*;

#[component]
pub fn Dialog(#[prop(into)] title: String, #[prop(into)] on_cancel: Callback<()>, children: Children) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    dialog.on_load(|dialog| _ = dialog.show_modal());
    let on_key = move |event: web_sys::KeyboardEvent| {
        event.stop_propagation();
        if event.key() == "Escape" {
            event.prevent_default();
            on_cancel.run(());
        }
    };
    // A touch screen has no Escape key. A press on the backdrop has the dialog as its target, and lies outside it.
    let on_press = move |event: web_sys::PointerEvent| {
        let target = event_target::<web_sys::Element>(&event);
        let (x, y) = (f64::from(event.offset_x()), f64::from(event.offset_y()));
        let is_inside = (0.0..=f64::from(target.client_width())).contains(&x)
            && (0.0..=f64::from(target.client_height())).contains(&y);
        if target.tag_name() == "DIALOG" && !is_inside {
            event.prevent_default();
            on_cancel.run(());
        }
    };
    view! {
        // The browser closes it too, as on a phone's Back gesture.
        <dialog
            node_ref=dialog
            aria-label=title.clone()
            on:keydown=on_key
            on:pointerdown=on_press
            on:close=move |_| _ = on_cancel.try_run(())
        >
            <h2>{title.clone()}</h2>
            {children()}
        </dialog>
    }
}
