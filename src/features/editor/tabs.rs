//! The editor's tabs, and the staged edits that belong to a tab which is not open.

use leptos::prelude::*;
use model::change::{Family, Field};
use model::meta::Space;
use model::placement::OPENSHIFT_KEY;
use model::project::{DESCRIPTION, DISPLAY_NAME};

use crate::features::diff::edit_lines;
use crate::features::editor::{Editor, pairs_tab};
use crate::platform::reactive::keyed;
use crate::route::TabId;
use crate::widgets::panel::{Tab, Tabs};

#[derive(Clone, Copy)]
pub struct EditorTab {
    pub id: TabId,
    pub view: fn(Editor) -> AnyView,
}

pub const LABELS: EditorTab =
    EditorTab { id: TabId::Labels, view: |editor| pairs_tab::tab(editor, Family::Pairs(Space::Label)) };
pub const ANNOTATIONS: EditorTab =
    EditorTab { id: TabId::Annotations, view: |editor| pairs_tab::tab(editor, Family::Pairs(Space::Annotation)) };
pub const TAINTS: EditorTab = EditorTab { id: TabId::Taints, view: |editor| pairs_tab::tab(editor, Family::Taints) };

/// The tab where the field is edited, which may be a form of its own.
fn edited_in(field: &Field) -> Option<TabId> {
    match field {
        Field::Annotation(key) if [DISPLAY_NAME, DESCRIPTION].contains(&&**key) => Some(TabId::Details),
        Field::Annotation(key) if [OPENSHIFT_KEY, model::pod::toleration::DEFAULTS_KEY].contains(&&**key) => {
            Some(TabId::Placement)
        }
        Field::DefaultNodeSelector => Some(TabId::Placement),
        Field::Selector | Field::Scopes => Some(TabId::Definition),
        _ => listed_in(field),
    }
}

/// The tab that shows the field's edit in place.
fn listed_in(field: &Field) -> Option<TabId> {
    Some(match field.family()? {
        Family::Pairs(Space::Label) => TabId::Labels,
        Family::Pairs(Space::Annotation) => TabId::Annotations,
        Family::Taints => TabId::Taints,
        Family::Limits => TabId::Definition,
    })
}

pub fn tabbed(editor: Editor, tabs: &'static [EditorTab]) -> AnyView {
    let navigation = editor.console.navigation;
    let heading = |&EditorTab { id, .. }: &EditorTab| {
        let is_marked = move || editor.edits.read().iter().any(|each| edited_in(&each.edit.field) == Some(id));
        Tab { title: id.title(), is_marked: Signal::derive(is_marked) }
    };
    let headings: Vec<Tab> = tabs.iter().map(heading).collect();
    let wanted = navigation.part(|route| route.tab);
    let position = Memo::new(move |_| tabs.iter().position(|tab| Some(tab.id) == wanted.get()).unwrap_or(0));
    let at = move |position: usize| tabs.get(position).unwrap_or(&LABELS);
    let select = Callback::new(move |position| navigation.adjust(|route| route.tab = Some(at(position).id)));
    view! {
        <Tabs tabs=headings active=position on_select=select />
        <div role="tabpanel" aria-labelledby=move || format!("tab-{}", position.get())>
            {keyed(move || Some(position.get()), move |position| (at(position).view)(editor))}
        </div>
        {move || on_other_tabs(editor, at(position.get()).id)}
    }
    .into_any()
}

/// The open tab shows its own edits in place. These are the rest, so that Apply holds no surprise.
fn on_other_tabs(editor: Editor, active: TabId) -> Option<AnyView> {
    let mut elsewhere = editor.edits.get();
    elsewhere.retain(|each| listed_in(&each.edit.field) != Some(active));
    let is_bulk = editor.objects.read().len() > 1;
    (!elsewhere.is_empty()).then(|| {
        view! {
            <h3>"Staged"</h3>
            {edit_lines(&elsewhere, is_bulk.then_some(editor.kind.noun()))}
        }
        .into_any()
    })
}
