//! The form for a new project: the editor, on a project that does not exist yet.

use leptos::prelude::*;
use model::object::{Kind, Object};
use model::text::Text;
use model::validate;

use super::titles;
use crate::features::console::Console;
use crate::features::editor::{self, ANNOTATIONS, Editor, LABELS, NameBox, PanelParts, Purpose};
use crate::features::placement::PLACEMENT;
use crate::features::rights;

pub fn panel(console: Console) -> AnyView {
    let Console { store, navigation, .. } = console;
    let name = NameBox::new(console, Kind::Project, validate::project_name, "");
    let verb = Signal::derive(move || rights::creating(console, Kind::Project));
    let is_complete = Signal::derive(move || name.is_good() && store.identity.read().is_some());
    let on_created = Callback::new(move |name: Text| navigation.adjust(|route| *route = route.opening(&name)));
    let objects = Memo::new(move |_| vec![Object::blank(Kind::Project, &name.name.read())]);
    let editor = Editor::new(console, Kind::Project, objects, Purpose::Create { verb, is_complete, on_created });

    let parts = PanelParts {
        title: "New project".into(),
        kicker: "Project".into_any(),
        actions: ().into_any(),
        top: view! {
            {name.view(editor)}
            {titles::fields(editor)}
        }
        .into_any(),
        tabs: &[LABELS, ANNOTATIONS, PLACEMENT],
        when_empty: ViewFn::default(),
        on_close: Callback::new(move |()| navigation.go(navigation.route().closed())),
    };
    editor::panel(editor, parts)
}
