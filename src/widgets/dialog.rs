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
    view! {
        <dialog node_ref=dialog aria-label=title.clone() on:keydown=on_key>
            <h2>{title.clone()}</h2>
            {children()}
        </dialog>
    }
}
