//! The box where pairs are typed or pasted. It is a text area, since an input would drop pasted line breaks.

use leptos::prelude::*;
use model::change::{Family, Lines, is_ambiguous, keep_pasted_breaks};
use model::text::count;
use web_sys::KeyboardEvent;

use super::Editor;
use super::suggestions::{Suggestion, suggestions};
use crate::widgets::button::button;
use crate::widgets::text::legible;

pub fn add_box(editor: Editor, family: Family) -> impl IntoView {
    let entry = editor.entry(family);
    let (all, is_offering) = (suggestions(editor, family), RwSignal::new(false));
    let offered = Memo::new(move |_| if is_offering.get() { all.get() } else { Vec::new() });
    let highlighted = RwSignal::<Option<usize>>::new(None);
    let error = Memo::new(move |_| entry.parsed.get().err().filter(|_| entry.shows_error.get()));

    let set_text = move |text: String| {
        editor.type_text(family, text);
        highlighted.set(None);
        is_offering.set(true);
    };
    // A text area shows every line break as `\n`, so what was pasted is taken from the clipboard.
    let pasted = StoredValue::new(String::new());
    let on_paste = move |event: web_sys::ClipboardEvent| {
        pasted.set_value(event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default());
    };
    let on_input = move |event| {
        let pasted = std::mem::take(&mut *pasted.write_value());
        set_text(keep_pasted_breaks(&entry.text.get_untracked(), &event_target_value(&event), &pasted));
    };
    let readings = move || {
        let offer = move |(text, reading)| button("small", text, move || editor.read_typed_as(family, reading));
        let offers = [("One annotation", Lines::OneValue), ("One on each line", Lines::PairEach)];
        is_ambiguous(family, &entry.text.read())
            .then(|| view! { <div class="actions readings">{offers.map(offer)}</div> })
    };
    let on_key = move |event: KeyboardEvent| {
        let (offers, at) = (offered.get(), highlighted.get());
        let chosen = at.and_then(|at| offers.get(at));
        match (&*event.key(), chosen) {
            _ if event.is_composing() || event.ctrl_key() || event.meta_key() => return,
            ("Enter" | "Tab", Some(chosen)) => set_text(chosen.completed.clone()),
            ("Enter", None) if !event.shift_key() => {
                editor.stage_typed();
                is_offering.set(false);
            }
            ("ArrowDown", _) if !offers.is_empty() => highlighted.set(Some(at.map_or(0, |at| (at + 1) % offers.len()))),
            ("ArrowUp", Some(_)) => highlighted.set(at.and_then(|at| at.checked_sub(1))),
            ("Escape", _) if !offers.is_empty() => is_offering.set(false),
            _ => return,
        }
        event.prevent_default();
    };
    let on_blur = move |_| {
        is_offering.try_set(false);
        entry.shows_error.try_set(matches!(entry.parsed.try_get_untracked(), Some(Err(_))));
    };
    let option = move |(at, Suggestion { shown, completed, holders }): (usize, Suggestion)| {
        let take = move |event: web_sys::MouseEvent| {
            // Keeps the focus in the box.
            event.prevent_default();
            set_text(completed.clone());
        };
        view! {
            <li
                role="option"
                id=format!("suggestion-{at}")
                aria-selected=move || (highlighted.get() == Some(at)).to_string()
                on:mousedown=take
            >
                <span class="clip">{legible(&shown)}</span>
                <span class="note">{holders.map(count)}</span>
            </li>
        }
    };
    let placeholder = match family {
        Family::Pairs(_) => "key=value, or paste several",
        Family::Taints => "key=value:NoSchedule",
        Family::Limits => "pods=10, requests.memory=4Gi",
    };
    let has_offers = move || !offered.read().is_empty();
    view! {
        <div class="add-box">
            <textarea
                rows="1"
                spellcheck="false"
                autocapitalize="off"
                placeholder=placeholder
                aria-label=format!("Add {}", family.noun())
                aria-autocomplete="list"
                aria-controls=move || has_offers().then_some("suggestions")
                aria-activedescendant=move || {
                    highlighted.get().filter(|_| has_offers()).map(|at| format!("suggestion-{at}"))
                }
                aria-invalid=move || error.read().is_some().to_string()
                aria-describedby=move || error.read().is_some().then_some("add-error")
                prop:value=entry.text
                on:paste=on_paste
                on:input=on_input
                on:keydown=on_key
                on:click=move |_| is_offering.set(true)
                on:blur=on_blur
            ></textarea>
            {move || {
                has_offers()
                    .then(|| {
                        view! {
                            <ul id="suggestions" class="popover" role="listbox" aria-label="In use">
                                {offered.get().into_iter().enumerate().map(option).collect_view()}
                            </ul>
                        }
                    })
            }}
        </div>
        {move || {
            error
                .get()
                .map(|error| {
                    view! {
                        <p id="add-error" class="field-error" role="alert">
                            {error.to_string()}
                        </p>
                        {readings}
                    }
                })
        }}
        <p class="hint remark" role="status">
            {entry.remark}
        </p>
    }
}
