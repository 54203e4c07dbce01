//! A project's display name and description, which are all that its own admins may edit.

use leptos::prelude::*;
use model::change::{Field, keep_line_breaks};
use model::project::{DESCRIPTION, DISPLAY_NAME};

use crate::features::editor::{Editor, EditorTab};
use crate::route::TabId;
use crate::widgets::field::{text_area, text_field};

pub const DETAILS: EditorTab = EditorTab { id: TabId::Details, view: fields };

pub fn fields(editor: Editor) -> AnyView {
    let field = |key: &str| Field::Annotation(key.into());
    let value =
        move |key| Signal::derive(move || editor.outcome(&field(key)).flatten().unwrap_or_default().to_string());
    let stored = move |key| untrack(|| editor.only()).and_then(|project| field(key).read(&project));
    let set = move |key: &'static str| {
        move |text: String| {
            let stored = stored(key);
            // Emptying a box removes the annotation, unless it was stored empty.
            let text = keep_line_breaks(stored.as_deref().unwrap_or(""), &text);
            editor.set(field(key), if text.is_empty() { stored.filter(|it| it.is_empty()) } else { Some(text.into()) });
        }
    };
    let problem = move |key| Signal::derive(move || editor.resolution.read().problem_with(&field(key)));
    view! {
        {text_field("Display name", value(DISPLAY_NAME), problem(DISPLAY_NAME), set(DISPLAY_NAME))}
        {text_area("Description", value(DESCRIPTION), set(DESCRIPTION))}
    }
    .into_any()
}
