//! The project list, and a project's panel.

mod columns;
mod pods;
mod shares;

use leptos::prelude::*;
use model::object::{Kind, Object};
use model::text::Text;

use super::Console;
use super::editor::ExtraTab;
use super::list::{List, list_page};
use super::object_panel::{ObjectPanel, created, object_panel};
use crate::cluster::{collection_path, follow};
use crate::reactive::{keyed, spawn_scoped};
use crate::route::Route;
use crate::store::Load;
use crate::widgets::message::status;
use crate::widgets::text::{facts, legible};

pub fn page(console: Console) -> AnyView {
    let (kind, collection, columns) = (Kind::Project, console.store.projects, columns::columns(console));
    let list = List { kind, collection, columns, key_columns_at: 3, default_sort: "name", draws_on: &[Kind::Quota] };
    let project = console.navigation.part(|route| route.name.clone());
    let pod = console.navigation.part(|route| route.pod.clone());
    follow_pods(console, project);
    let open = move || Some((project.get(), pod.get())).filter(|(project, _)| !project.is_empty());
    let panel = move |(name, pod): (String, String)| {
        if !pod.is_empty() {
            return pods::panel(console, pod);
        }
        let (kicker, tabs) = ("Project".into_any(), vec![ExtraTab { id: "pods", title: "Pods", view: pods::tab }]);
        object_panel(console, ObjectPanel { kind, name, kicker, summary, tabs, closed: Route::closed })
    };
    view! { {list_page(console, list)} {keyed(open, panel)} }.into_any()
}

/// Pods are watched in one project at a time, never across the cluster.
fn follow_pods(Console { api, store, navigation }: Console, project: Memo<String>) {
    let are_shown = navigation.part(|route| route.tab == "pods" || !route.pod.is_empty());
    let followed =
        Memo::new(move |_| Some(project.get()).filter(|name| are_shown.get() && store.projects.get(name).is_some()));
    Effect::new(move || {
        if let Some(project) = followed.get() {
            spawn_scoped(follow(api, collection_path(Kind::Pod, &project), store.pods));
            on_cleanup(move || store.pods.clear(Load::Loading));
        }
    });
}

fn summary(console: Console, object: &Object) -> AnyView {
    let Object::Project(project) = object else { return ().into_any() };
    let text = |text: Option<&Text>| text.map(|text| legible(text).into_any());
    let facts = facts(vec![
        ("Display name", text(project.display_name())),
        ("Description", text(project.description())),
        ("Requester", text(project.requester())),
        ("Phase", Some(status(columns::phase_tone(project), &*project.phase))),
        created(console, object),
    ]);
    view! { {facts} {shares::shares(console, project.clone())} }.into_any()
}
