//! The one editor: labels and annotations on one object or many, staged as a draft and applied as a Change.

mod add_box;
mod conflicts;
mod diff;
mod footer;
mod pair_row;
mod pairs_tab;
mod state;
mod suggestions;
mod value_box;

use leptos::ev;
use leptos::prelude::*;
use model::meta::Space;

pub use state::Editor;

use crate::reactive::keyed;
use crate::widgets::panel::{Panel, Tab, Tabs};

#[derive(Clone, Copy)]
pub struct ExtraTab {
    pub id: &'static str,
    pub title: &'static str,
    pub view: fn(Editor) -> AnyView,
}

pub struct PanelParts {
    pub title: Signal<String>,
    pub kicker: AnyView,
    /// Stands above the tabs.
    pub top: AnyView,
    pub tabs: Vec<ExtraTab>,
    /// Stands in for the tabs while there is nothing to edit.
    pub when_empty: ViewFn,
    pub on_close: Callback<()>,
}

const PAIR_TABS: [ExtraTab; 2] = [
    ExtraTab { id: "labels", title: "Labels", view: |editor| pairs_tab::tab(editor, Space::Label) },
    ExtraTab { id: "annotations", title: "Annotations", view: |editor| pairs_tab::tab(editor, Space::Annotation) },
];

pub fn panel(editor: Editor, PanelParts { title, kicker, top, tabs, when_empty, on_close }: PanelParts) -> AnyView {
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            editor.apply();
        }
    });
    on_cleanup(move || shortcut.remove());

    let tabs: Vec<ExtraTab> = PAIR_TABS.into_iter().chain(tabs).collect();
    let has_objects = Memo::new(move |_| !editor.objects.read().is_empty());
    let content =
        move |has_objects| if has_objects { tabbed(editor, tabs.clone()) } else { when_empty_view(&when_empty) };
    view! {
        <Panel title kicker on_close>
            <div class="panel-body">{top} {keyed(move || Some(has_objects.get()), content)}</div>
            <div class="panel-alerts" role="alert">{conflicts::conflicts(editor)} {footer::failures(editor)}</div>
            {footer::footer(editor)}
        </Panel>
    }
    .into_any()
}

fn when_empty_view(when_empty: &ViewFn) -> AnyView {
    let when_empty = when_empty.clone();
    (move || when_empty.run()).into_any()
}

fn tabbed(editor: Editor, tabs: Vec<ExtraTab>) -> AnyView {
    let navigation = editor.console.navigation;
    let headings = tabs.iter().map(|&ExtraTab { id, title, .. }| {
        let is_marked =
            Signal::derive(move || editor.edits.read().iter().any(|(edit, _)| diff::tab_of(&edit.field) == id));
        Tab { id, title, is_marked }
    });
    let headings: Vec<Tab> = headings.collect();
    let (wanted, tabs) = (navigation.part(|route| route.tab.clone()), StoredValue::new(tabs));
    let named = move |id: &str| tabs.read_value().iter().find(|tab| tab.id == id).copied().unwrap_or(PAIR_TABS[0]);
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
