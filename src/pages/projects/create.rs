//! The form for a new project: the editor, on a project that does not exist yet.

use leptos::prelude::*;
use model::change::{Field, Verb};
use model::object::{Kind, Object};
use model::project::{DESCRIPTION, DISPLAY_NAME};
use model::text::Text;
use model::validate;

use crate::pages::Console;
use crate::pages::editor::{self, ANNOTATIONS, Editor, LABELS, NameBox, PanelParts, Purpose};
use crate::pages::placement::PLACEMENT;
use crate::widgets::field::text_field;

pub fn panel(console: Console) -> AnyView {
    let Console { store, navigation, .. } = console;
    let name = NameBox::new(console, Kind::Project, validate::project_name, "");
    // Only a request applies the cluster's project template.
    let verb = Signal::derive(move || {
        if store.identity.read().as_ref().is_some_and(|it| it.has_project_api) { Verb::Request } else { Verb::Create }
    });
    let is_complete = Signal::derive(move || name.is_good() && store.identity.read().is_some());
    let on_created = Callback::new(move |name: Text| navigation.go(navigation.route().opening(&name)));
    let objects = Memo::new(move |_| vec![Object::blank(Kind::Project, &name.name.read())]);
    let editor = Editor::new(console, Kind::Project, objects, Purpose::Create { verb, is_complete, on_created });

    let annotation = move |label, key: &'static str| {
        let field = move || Field::Annotation(key.into());
        let value = Signal::derive(move || editor.outcome(&field()).flatten().unwrap_or_default().to_string());
        text_field(label, value, None.into(), move |text| editor.set(field(), (!text.is_empty()).then(|| text.into())))
    };
    let parts = PanelParts {
        title: "New project".into(),
        kicker: "Project".into_any(),
        actions: ().into_any(),
        top: view! {
            {name.view(editor)}
            {annotation("Display name", DISPLAY_NAME)}
            {annotation("Description", DESCRIPTION)}
        }
        .into_any(),
        tabs: &[LABELS, ANNOTATIONS, PLACEMENT],
        when_empty: ViewFn::default(),
        on_close: Callback::new(move |()| navigation.go(navigation.route().closed())),
    };
    editor::panel(editor, parts)
}
