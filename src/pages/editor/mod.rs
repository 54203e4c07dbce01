//! The one editor: labels, annotations and taints on one object or many, staged as a draft and applied as a Change.

mod add_box;
mod conflicts;
mod diff;
mod name_box;
mod pair_row;
mod pairs_tab;
mod state;
mod suggestions;
mod value_box;

use leptos::prelude::*;
use model::change::{Edit, Family, Field, ObjectChange};
use model::meta::Space;

pub use diff::{edit_line, value_in_words};
pub use name_box::NameBox;
pub use pairs_tab::tab as family_list;
pub use state::{Editor, Purpose};

use super::{review, rights};
use crate::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};
use crate::widgets::panel::{Panel, Tab, Tabs};

#[derive(Clone, Copy)]
pub struct EditorTab {
    pub id: &'static str,
    pub title: &'static str,
    pub view: fn(Editor) -> AnyView,
}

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

pub const LABELS: EditorTab =
    EditorTab { id: "labels", title: "Labels", view: |editor| pairs_tab::tab(editor, Family::Pairs(Space::Label)) };
pub const ANNOTATIONS: EditorTab = EditorTab {
    id: "annotations",
    title: "Annotations",
    view: |editor| pairs_tab::tab(editor, Family::Pairs(Space::Annotation)),
};
pub const TAINTS: EditorTab =
    EditorTab { id: "taints", title: "Taints", view: |editor| pairs_tab::tab(editor, Family::Taints) };

pub fn panel(
    editor: Editor,
    PanelParts { title, kicker, actions, top, tabs, when_empty, on_close }: PanelParts,
) -> AnyView {
    let has_objects = Memo::new(move |_| !editor.objects.read().is_empty());
    let content = move |has_objects| if has_objects { tabbed(editor, tabs) } else { when_empty_view(&when_empty) };
    let can_discard = Memo::new(move |_| editor.has_edits() && !editor.review.is_running());
    let discard = move || can_discard.get().then(|| button("", "Discard", move || editor.discard()));
    view! {
        <Panel title kicker actions on_close>
            <div class="panel-body">
                {top} {bar_notice(editor)} {keyed(move || Some(has_objects.get()), content)}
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
fn bar_notice(editor: Editor) -> AnyView {
    let text = Memo::new(move |_| {
        let target = editor.objects.read().first()?.target();
        if editor.console.source.api().is_none() {
            return Some("What if: edits here are previewed with their commands, and nothing is sent.".into());
        }
        let mut change = ObjectChange { target, verb: editor.verb(), edits: Vec::new() };
        if let Some(bar) = rights::bar(editor.console, &change) {
            return Some(format!("{bar}. Edits here are previewed, and cannot be applied."));
        }
        change.edits.push(Edit { field: Field::Label("".into()), before: None, after: None });
        rights::bar(editor.console, &change)
            .map(|bar| format!("{bar}, so only the display name and the description can be changed."))
    });
    (move || text.get().map(|text| view! { <p class="bar-notice">{status(Tone::Quiet, text)}</p> })).into_any()
}

fn when_empty_view(when_empty: &ViewFn) -> AnyView {
    let when_empty = when_empty.clone();
    (move || when_empty.run()).into_any()
}

fn tabbed(editor: Editor, tabs: &'static [EditorTab]) -> AnyView {
    let navigation = editor.console.navigation;
    let headings = tabs.iter().map(|&EditorTab { id, title, .. }| {
        let is_marked =
            Signal::derive(move || editor.edits.read().iter().any(|(edit, _)| diff::home_of(&edit.field) == id));
        Tab { id, title, is_marked }
    });
    let headings: Vec<Tab> = headings.collect();
    let wanted = navigation.part(|route| route.tab.clone());
    let named = move |id: &str| tabs.iter().find(|tab| tab.id == id).or(tabs.first()).unwrap_or(&LABELS);
    let active = Memo::new(move |_| named(&wanted.read()).id);
    let select = Callback::new(move |id: &'static str| navigation.adjust(|route| route.tab = id.into()));
    view! {
        <Tabs tabs=headings active on_select=select />
        <div role="tabpanel" aria-labelledby=move || format!("tab-{}", active.get())>
            {keyed(move || Some(active.get()), move |id| (named(id).view)(editor))}
        </div>
        {diff::on_other_tabs(editor, active)}
    }
    .into_any()
}
