//! The buttons that stage a cordon or an uncordon, on one node or many.

use leptos::prelude::*;
use model::change::{Field, Value};

use crate::features::editor::Editor;

/// Each is offered if it would change one of the nodes as they are now. A second click takes the edit back.
pub fn cordon_buttons(editor: Editor) -> AnyView {
    let offer = move |(text, value): (&'static str, Value)| {
        let is_known = !editor.console.store.nodes.state.load.read().is_arriving();
        let is_offered = is_known && editor.objects.read().iter().any(|node| Field::Cordon.read(node) != value);
        let wanted = value.clone();
        let is_staged = Memo::new(move |_| editor.draft.read().wanted(&Field::Cordon) == Some(&wanted));
        let toggle = move |_| {
            if is_staged.get() { editor.revert(&Field::Cordon) } else { editor.set(Field::Cordon, value.clone()) }
        };
        is_offered.then(|| {
            view! {
                <button type="button" class="small" aria-pressed=move || is_staged.get().to_string() on:click=toggle>
                    {text}
                </button>
            }
        })
    };
    (move || [("Cordon", Some("true".into())), ("Uncordon", None)].map(offer)).into_any()
}
