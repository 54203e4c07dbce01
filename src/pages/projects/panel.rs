//! The panels beside the project list: a project's, a pod's, and the two forms.

use leptos::prelude::*;
use model::meta::HasMeta;
use model::object::{Kind, Object, Target};
use model::text::Text;

use super::{columns, create, pods, room, shares, titles};
use crate::features::console::Console;
use crate::features::editor::{ANNOTATIONS, Editor, LABELS};
use crate::features::object_panel::{ObjectPanel, created, managed_by, object_panel};
use crate::features::placement::{self, PLACEMENT};
use crate::features::review::delete_button;
use crate::features::yaml::YAML;
use crate::platform::reactive::keyed;
use crate::route::{Form, Route};
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::{facts, legible};

pub fn panel(console: Console) -> AnyView {
    let navigation = console.navigation;
    let open = navigation.part(|route| (route.form, route.name().to_owned(), route.pod().to_owned()));
    let panel = move |(form, name, pod): (Option<Form>, String, String)| match form {
        Some(Form::New) => create::panel(console),
        Some(Form::DefaultNodeSelector) => placement::default_panel(console),
        _ if name.is_empty() => ().into_any(),
        _ if !pod.is_empty() => {
            pods::panel(console, Target { namespace: name.into(), ..Target::named(Kind::Pod, &pod.into()) })
        }
        _ => {
            let (kicker, tabs) = (
                "Project".into_any(),
                &[
                    LABELS,
                    ANNOTATIONS,
                    titles::DETAILS,
                    PLACEMENT,
                    room::ROOM,
                    pods::PODS,
                    crate::features::used_by::USED_BY,
                    YAML,
                ],
            );
            object_panel(
                console,
                ObjectPanel {
                    target: Target::named(Kind::Project, &name.into()),
                    kicker,
                    summary,
                    actions: delete,
                    tabs,
                    closed: Route::closed,
                },
            )
        }
    };
    keyed(move || Some(open.get()), panel)
}

fn delete(editor: Editor) -> AnyView {
    let target = Signal::derive(move || editor.only().map(|project| project.target()));
    let is_offered = move || editor.only().filter(|project| project.meta().deleted.is_none()).map(drop);
    keyed(is_offered, move |()| delete_button(editor.console, "small", target, || {}))
}

fn summary(editor: Editor, object: &Object) -> AnyView {
    let (console, Object::Project(project)) = (editor.console, object) else { return ().into_any() };
    let text = |text: Option<&Text>| text.map(|text| legible(text).into_any());
    let terminating = project
        .meta
        .deleted
        .map(|_| notice(Tone::Warn, "This project is Terminating", "It goes once all that it holds has gone."));
    let why = "The files hold objects in this project, but not its Namespace.";
    let unknown =
        project.meta.is_placeholder.then(|| notice(Tone::Quiet, "Its labels and annotations are not known", why));
    let (placed, flagged) = (project.clone(), project.clone());
    let facts = facts(vec![
        ("Display name", text(project.display_name())),
        ("Description", text(project.description())),
        ("Requester", text(project.requester())),
        ("Phase", (!project.phase.is_empty()).then(|| status(columns::phase_tone(project), &*project.phase))),
        ("Runs on", Some((move || placement::runs_on(console, &placed.meta)).into_any())),
        managed_by(object),
        created(console, object),
    ]);
    view! {
        {terminating}
        {unknown}
        {facts}
        {super::admission::blocked_notice(console, project.meta.name.clone())}
        {pods::pending_notice(console, project.meta.name.clone())}
        {move || placement::exemption(editor, &flagged.meta)}
        {shares::shares(console, project.clone())}
    }
    .into_any()
}
