//! Making and editing a quota, through the same editor as every other change.

mod conditions;
mod matching;
mod scopes;

use leptos::prelude::*;
use model::change::{Family, Field, Verb};
use model::object::{Kind, Object, Target};
use model::text::Text;
use model::validate;

use crate::features::console::Console;
use crate::features::editor::{
    self, ANNOTATIONS, Editor, EditorTab, LABELS, NameBox, PanelParts, Purpose, family_list,
};
use crate::features::review::delete_button;
use crate::route::{Route, Section, TabId};
use crate::widgets::button::copy_button;

pub const DEFINITION: EditorTab = EditorTab { id: TabId::Definition, view: tab };

fn tab(editor: Editor) -> AnyView {
    view! {
        <h3>"Selector"</h3>
        {conditions::builder(editor)}
        <h3>"Limits"</h3>
        {family_list(editor, Family::Limits)}
        {scopes::picker(editor)}
        {matching::projects(editor)}
    }
    .into_any()
}

fn yaml_button(editor: Editor) -> AnyView {
    copy_button("Copy as YAML", move || match untrack(|| editor.projected()) {
        Some(Object::Quota(quota)) => quota.to_yaml(),
        _ => String::new(),
    })
}

pub fn actions(editor: Editor) -> AnyView {
    (
        yaml_button(editor),
        delete(editor.console, "small", Signal::derive(move || editor.only().map(|quota| quota.target()))),
    )
        .into_any()
}

pub fn delete(console: Console, class: &'static str, target: Signal<Option<Target>>) -> AnyView {
    let to_list = move || {
        console.navigation.has_draft.set(false);
        console.navigation.go(Route::to(Section::Quotas));
    };
    delete_button(console, class, target, to_list)
}

/// As a copy of `original`, if there is such a quota.
pub fn create_panel(console: Console, original: &str) -> AnyView {
    let Console { store, navigation, .. } = console;
    let original = untrack(|| store.quotas.get(original));
    let initial = original.as_ref().map(|quota| format!("{}-copy", quota.meta.name)).unwrap_or_default();
    let name = NameBox::new(console, Kind::Quota, validate::quota_name, &initial);
    let on_created =
        Callback::new(move |name: Text| navigation.adjust(|route| *route = Route::object(Kind::Quota, &name)));
    let objects = Memo::new(move |_| vec![Object::blank(Kind::Quota, &name.name.read())]);
    let purpose =
        Purpose::Create { verb: Verb::Create.into(), is_complete: Signal::derive(move || name.is_good()), on_created };
    let editor = Editor::new(console, Kind::Quota, objects, purpose);
    for edit in original.iter().flat_map(|quota| quota.copying_edits()) {
        editor.stage(edit.field, edit.after);
    }
    Effect::new(move || {
        let lacks_selector = name.is_good() && editor.outcome(&Field::Selector).flatten().is_none();
        editor.objection.set(lacks_selector.then(|| "Add a condition first".into()));
    });
    let parts = PanelParts {
        title: "New quota".into(),
        kicker: "Quota".into_any(),
        actions: yaml_button(editor),
        top: name.view(editor),
        tabs: &[DEFINITION, LABELS, ANNOTATIONS],
        when_empty: ViewFn::default(),
        on_close: Callback::new(move |()| navigation.go(navigation.route().closed())),
    };
    editor::panel(editor, parts)
}

/// Values with commas between them, as people list them. `""` is the empty value.
fn split_values(text: &str) -> Vec<Text> {
    text.split(',')
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(|value| value.trim_matches('"').into())
        .collect()
}

fn join_values(values: &[Text]) -> String {
    values.iter().map(|value| if value.is_empty() { "\"\"" } else { value }).collect::<Vec<_>>().join(", ")
}

const OPERATORS: [(&str, &str); 4] =
    [("In", "is one of"), ("NotIn", "is none of"), ("Exists", "is set"), ("DoesNotExist", "is not set")];
