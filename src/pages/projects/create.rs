//! The form for a new project: the editor, on a project that does not exist yet.

use leptos::prelude::*;
use model::access::Permission;
use model::change::Verb;
use model::object::{Kind, Object, Target};
use model::text::Text;
use model::validate;

use super::titles;
use crate::features::console::Console;
use crate::features::editor::{self, ANNOTATIONS, Editor, LABELS, NameBox, PanelParts, Purpose};
use crate::features::placement::PLACEMENT;
use crate::features::rights;
use crate::platform::reactive::keyed;
use crate::widgets::field::checkbox;

pub fn panel(console: Console) -> AnyView {
    let Console { store, navigation, .. } = console;
    let wants_namespace = RwSignal::new(false);
    let is_reserved = move |name: &str| {
        rights::creating(console, Kind::Project) == Verb::Request
            && validate::project_name(name).is_ok()
            && validate::project_request(name).is_err()
    };
    let check = move |name: &str| match is_reserved(name) && !wants_namespace.get() {
        true => validate::project_request(name),
        false => validate::project_name(name),
    };
    let name = NameBox::new(console, Kind::Project, check, "");
    let is_reserved = Memo::new(move |_| is_reserved(&name.name.read()));
    let verb = Signal::derive(move || match is_reserved.get() && wants_namespace.get() {
        true => Verb::Create,
        false => rights::creating(console, Kind::Project),
    });
    let is_offered = move || {
        let permission = Permission::to(Verb::Create, &Target::named(Kind::Project, &Text::default()));
        (is_reserved.get() && store.permissions.may(&permission) != Some(false)).then_some(())
    };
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
            {keyed(is_offered, move |()| namespace_offer(wants_namespace))}
            {titles::fields(editor)}
        }
        .into_any(),
        tabs: &[LABELS, ANNOTATIONS, PLACEMENT],
        when_empty: ViewFn::default(),
        on_close: Callback::new(move |()| navigation.go(navigation.route().closed())),
    };
    editor::panel(editor, parts)
}

fn namespace_offer(is_chosen: RwSignal<bool>) -> AnyView {
    let hint = "The project template does not apply to it, so it gets no requester, no admin and no default limits.";
    checkbox("Create it as a plain Namespace", hint, is_chosen)
}
