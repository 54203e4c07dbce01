//! The one editor: labels, annotations and taints on one object or many, staged as a draft and applied as a Change.

mod add_box;
mod conflicts;
mod cordon;
mod name_box;
mod pair_row;
mod pairs_tab;
mod reader_counts;
mod state;
mod suggestions;
mod tabs;
mod typed_text;
mod value_box;

pub use cordon::cordon_buttons;
use leptos::prelude::*;
use model::change::{Edit, Field, ObjectChange};
pub use name_box::NameBox;
pub use pairs_tab::tab as family_list;
pub use state::{Editor, Purpose};
pub use tabs::{ANNOTATIONS, EditorTab, LABELS, TAINTS};

use super::{review, rights};
use crate::platform::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};
use crate::widgets::panel::Panel;

pub struct PanelParts {
    pub title: Signal<String>,
    pub kicker: AnyView,
    /// Buttons beside the title.
    pub actions: AnyView,
    /// Stands above the tabs.
    pub top: AnyView,
    pub tabs: &'static [EditorTab],
    /// Stands in for the tabs while there is nothing to edit.
    pub when_empty: ViewFn,
    pub on_close: Callback<()>,
}

pub fn panel(
    editor: Editor,
    PanelParts { title, kicker, actions, top, tabs, when_empty, on_close }: PanelParts,
) -> AnyView {
    let has_objects = Memo::new(move |_| !editor.objects.read().is_empty());
    let content =
        move |has_objects| if has_objects { tabs::tabbed(editor, tabs) } else { when_empty_view(&when_empty) };
    let can_discard = Memo::new(move |_| editor.has_edits() && !editor.review.is_running());
    let discard = move || can_discard.get().then(|| button("", "Discard", move || editor.discard()));
    view! {
        <Panel title kicker actions on_close>
            <div class="panel-body">
                {top} {denial_notice(editor)} {keyed(move || Some(has_objects.get()), content)}
                {review::preview(editor.review)}
            </div>
            <div class="panel-alerts" role="alert">
                {conflicts::conflicts(editor)}
                {review::alerts(editor.review)}
            </div>
            {review::footer(editor.review, "Apply", discard.into_any(), move || editor.apply())}
        </Panel>
    }
    .into_any()
}

/// Told before the user starts to type.
fn denial_notice(editor: Editor) -> AnyView {
    let text = Memo::new(move |_| {
        let target = editor.objects.read().first()?.target();
        if !editor.console.source.is_live() {
            return Some("What if: edits here are previewed with their commands, and nothing is sent.".into());
        }
        let mut change = ObjectChange { target, verb: editor.verb(), edits: Vec::new() };
        if let Some(denial_reason) = rights::denial_reason(editor.console, &change) {
            return Some(format!("{denial_reason}. Edits here are previewed, and cannot be applied."));
        }
        change.edits.push(Edit::new(Field::Label("".into()), None, None));
        rights::denial_reason(editor.console, &change).map(|denial_reason| {
            format!("{denial_reason}, so only the display name and the description can be changed.")
        })
    });
    (move || text.get().map(|text| view! { <p class="denial-notice">{status(Tone::Quiet, text)}</p> })).into_any()
}

fn when_empty_view(when_empty: &ViewFn) -> AnyView {
    let when_empty = when_empty.clone();
    (move || when_empty.run()).into_any()
}
