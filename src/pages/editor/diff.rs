//! Pending edits, written out.

use leptos::prelude::*;
use model::change::{Edit, Field, Value};
use model::placement::OPENSHIFT_KEY;
use model::project::{DESCRIPTION, DISPLAY_NAME};
use model::text::counted;

use super::Editor;
use crate::widgets::text::legible;

/// The tab where the field is edited, which may be a form of its own.
pub fn home_of(field: &Field) -> &'static str {
    match field {
        Field::Annotation(key) if [DISPLAY_NAME, DESCRIPTION].contains(&&**key) => "details",
        Field::Annotation(key) if **key == *OPENSHIFT_KEY => "placement",
        Field::DefaultNodeSelector => "placement",
        Field::Selector | Field::Scopes => "definition",
        _ => tab_of(field),
    }
}

/// The tab that lists the field's edit in place.
fn tab_of(field: &Field) -> &'static str {
    match field {
        Field::Label(_) => "labels",
        Field::Annotation(_) => "annotations",
        Field::Taint { .. } => "taints",
        Field::Limit(_) => "definition",
        _ => "",
    }
}

/// A value in a sentence, where absent and empty must not look alike.
pub fn value_in_words(field: &Field, value: &Value) -> AnyView {
    match value {
        Some(value) => view! { <code>{legible(&field.show(value))}</code> }.into_any(),
        None => view! { <em>"not set"</em> }.into_any(),
    }
}

pub fn edit_line(edit: &Edit, note: Option<String>) -> impl IntoView + use<> {
    let (class, sign) = match (&edit.before, &edit.after) {
        (_, None) => ("removed", "−"),
        (None, _) => ("added", "+"),
        _ => ("changed", "~"),
    };
    view! {
        <li class=format!("pair {class}")>
            <span class="sign">{sign}</span>
            <span class="pair-text">
                {edit.field.family().map(|family| view! { <span class="faint">{family.noun()} " "</span> })}
                {legible(&edit.field.title())} " = "
                {edit
                    .before
                    .as_ref()
                    .map(|before| {
                        view! {
                            <del>{legible(&edit.field.show(before))}</del>
                            " "
                        }
                    })} {edit.after.as_ref().map(|after| view! { <ins>{legible(&edit.field.show(after))}</ins> })}
            </span>
            <span class="note">{note}</span>
        </li>
    }
}

/// The open tab shows its own edits in place. These are the rest, so that Apply holds no surprise.
pub fn on_other_tabs(editor: Editor, active: Memo<&'static str>) -> impl IntoView {
    move || {
        let is_bulk = editor.objects.read().len() > 1;
        let edits = editor.edits.read();
        let elsewhere = edits.iter().filter(|(edit, _)| tab_of(&edit.field) != active.get());
        let line =
            |(edit, count): &(Edit, usize)| edit_line(edit, is_bulk.then(|| counted(*count, editor.kind.noun())));
        let lines: Vec<_> = elsewhere.map(line).collect();
        (!lines.is_empty()).then(|| {
            view! {
                <h3>"Pending"</h3>
                <ul class="pairs">{lines}</ul>
            }
        })
    }
}
