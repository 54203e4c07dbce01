//! A node's panel.

use leptos::prelude::*;
use model::amount::Unit;
use model::change::{Field, Value};
use model::object::{Kind, Object};

use super::columns;
use crate::pages::Console;
use crate::pages::editor::{ANNOTATIONS, Editor, LABELS, TAINTS};
use crate::pages::object_panel::{ObjectPanel, created, object_panel};
use crate::pages::placement::PROJECTS;
use crate::pages::yaml::YAML;
use crate::reactive::keyed;
use crate::route::Route;
use crate::widgets::button::button;
use crate::widgets::message::status;
use crate::widgets::text::{facts, legible};

pub fn panel(console: Console) -> AnyView {
    let kind = Kind::Node;
    let open = console.navigation.part(|route| Some(route.name.clone()).filter(|name| !name.is_empty()));
    let panel = move |name| {
        let (kicker, tabs) = ("Node".into_any(), &[LABELS, ANNOTATIONS, TAINTS, PROJECTS, YAML]);
        object_panel(
            console,
            ObjectPanel { kind, name, kicker, summary, actions: cordon_buttons, tabs, closed: Route::closed },
        )
    };
    keyed(move || open.get(), panel)
}

/// Each is offered if it would change one of the nodes.
pub fn cordon_buttons(editor: Editor) -> AnyView {
    let offer = move |(text, value): (&'static str, Value)| {
        let draft = editor.draft.read();
        let differs = |object: &Object| {
            draft.wanted(&Field::Cordon).cloned().unwrap_or_else(|| Field::Cordon.read(object)) != value
        };
        let is_offered =
            !editor.console.store.nodes.load.read().is_arriving() && editor.objects.read().iter().any(differs);
        is_offered.then(|| button("small", text, move || editor.set(Field::Cordon, value.clone())))
    };
    (move || [("Cordon", Some("true".into())), ("Uncordon", None)].map(offer)).into_any()
}

fn summary(editor: Editor, object: &Object) -> AnyView {
    let Object::Node(node) = object else { return ().into_any() };
    let state = node.state.as_ref();
    let listed = |parts: Vec<String>| {
        Some(parts.join(", ")).filter(|text| !text.is_empty()).map(|text| legible(&text).into_any())
    };
    let allocatable = state.iter().flat_map(|state| {
        [
            state.allocatable_cpu.map(|cpu| Unit::Cores.long(cpu)),
            state.allocatable_memory.map(|memory| Unit::Bytes.long(memory)),
        ]
    });
    let software =
        state.iter().flat_map(|state| [&state.kubelet_version, &state.os_image]).filter(|text| !text.is_empty());
    facts(vec![
        ("Status", state.map(columns::condition).map(|(tone, text)| status(tone, text))),
        ("Roles", listed(node.roles().map(|role| role.name.into()).collect())),
        ("Allocatable", listed(allocatable.flatten().collect())),
        ("Taints", listed(state.iter().flat_map(|state| &state.taints).map(ToString::to_string).collect())),
        ("Version", listed(software.map(ToString::to_string).collect())),
        created(editor.console, object),
    ])
}
