//! A value, open for editing in place. Each key stroke is staged.

use leptos::html;
use leptos::prelude::*;
use model::change::{Field, Row, keep_pasted_breaks, tidy_quantity};
use web_sys::KeyboardEvent;

use super::Editor;
use crate::widgets::text::legible;

pub fn value_box(
    editor: Editor,
    row: Row,
    problem: Memo<Option<String>>,
    on_done: impl Fn() + 'static,
) -> impl IntoView {
    let staged_before = editor.draft.read_untracked().wanted(&row.field).cloned();
    let original = staged_before.clone().flatten().or(row.shared).unwrap_or_default();
    let (is_free_text, label) =
        (matches!(row.field, Field::Annotation(_)), format!("Value of {}", legible(&row.field.title())));
    let text = RwSignal::new(original.to_string());
    let has_lines = Memo::new(move |_| is_free_text && text.read().contains('\n'));

    let area = NodeRef::<html::Textarea>::new();
    area.on_load(move |area| {
        area.set_value(&text.read_untracked());
        _ = area.focus();
        if !has_lines.get_untracked() {
            area.select();
        }
    });
    let (field, was_staged) = (row.field.clone(), staged_before.is_some());
    let (kept, pasted) = (StoredValue::new(original.to_string()), StoredValue::new(String::new()));
    let on_paste = move |event: web_sys::ClipboardEvent| {
        pasted.set_value(event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default());
    };
    let on_input = move |event| {
        let typed = event_target_value(&event);
        let value = match field {
            Field::Annotation(_) => {
                keep_pasted_breaks(&kept.read_value(), &typed, &std::mem::take(&mut *pasted.write_value()))
            }
            Field::Limit(_) => tidy_quantity(&typed),
            _ => typed.trim().to_owned(),
        };
        kept.set_value(value.clone());
        // A box that is back as it opened asks for nothing, though the objects may hold other values than it shows.
        if !was_staged && *value == *original {
            editor.update(|draft, _| draft.unstage(&field));
        } else {
            editor.stage(field.clone(), Some(value.into()));
        }
        text.set(typed);
    };
    let on_key = move |event: KeyboardEvent| {
        let breaks_line = is_free_text && (event.shift_key() || has_lines.get());
        match (&*event.key(), &staged_before) {
            _ if event.is_composing() => return,
            ("Enter", _) if !breaks_line => {}
            ("Escape", Some(value)) => editor.stage(row.field.clone(), value.clone()),
            ("Escape", None) => editor.revert(&row.field),
            _ => return,
        }
        event.prevent_default();
        editor.end_editing();
        on_done();
    };
    let hint = move || match (is_free_text, has_lines.get()) {
        (false, _) => "Enter keeps it, Escape cancels.",
        (_, false) => "Enter keeps it, Shift+Enter adds a line, Escape cancels.",
        (_, true) => "Kept as you type. Escape cancels.",
    };
    view! {
        <div class="value-box">
            <textarea
                node_ref=area
                rows="1"
                spellcheck="false"
                aria-label=label
                aria-invalid=move || problem.read().is_some().to_string()
                on:paste=on_paste
                on:input=on_input
                on:keydown=on_key
            ></textarea>
            <p class="hint">{hint}</p>
        </div>
    }
}
