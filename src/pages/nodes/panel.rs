//! A node's panel.

use leptos::prelude::*;
use model::object::{Kind, Object, Target};
use model::tally::{self, CPU, MEMORY};

use crate::features::console::Console;
use crate::features::editor::{ANNOTATIONS, Editor, LABELS, TAINTS};
use crate::features::object_panel::{ObjectPanel, created, managed_by, object_panel};
use crate::features::placement::PROJECTS;
use crate::features::tones::health_tone;
use crate::features::yaml::YAML;
use crate::platform::reactive::keyed;
use crate::route::Route;
use crate::widgets::message::status;
use crate::widgets::text::{facts, legible};

pub fn panel(console: Console) -> AnyView {
    let kind = Kind::Node;
    let open = console.navigation.part(|route| Some(route.name().to_owned()).filter(|name| !name.is_empty()));
    let panel = move |name: String| {
        let target = Target::named(kind, &name.into());
        let (kicker, tabs) = (
            "Node".into_any(),
            &[
                LABELS,
                ANNOTATIONS,
                TAINTS,
                PROJECTS,
                super::tabs::PODS,
                crate::features::used_by::USED_BY,
                super::tabs::STATUS,
                YAML,
            ],
        );
        object_panel(
            console,
            ObjectPanel {
                target,
                kicker,
                summary,
                actions: crate::features::drain::node_actions,
                tabs,
                closed: Route::closed,
            },
        )
    };
    keyed(move || open.get(), panel)
}

fn summary(editor: Editor, object: &Object) -> AnyView {
    let Object::Node(node) = object else { return ().into_any() };
    let state = node.state.as_ref();
    let listed = |parts: Vec<String>| {
        Some(parts.join(", ")).filter(|text| !text.is_empty()).map(|text| legible(&text).into_any())
    };
    let offered = [CPU, MEMORY]
        .map(|resource| (resource, node.allocatable(resource)))
        .into_iter()
        .filter(|(_, amount)| *amount > 0);
    let software =
        state.iter().flat_map(|state| [&state.kubelet_version, &state.os_image]).filter(|text| !text.is_empty());
    facts(vec![
        ("Status", state.map(|state| status(health_tone(state.health()), state.summary()))),
        ("Roles", listed(node.roles().map(|role| role.name.into()).collect())),
        ("Allocatable", listed(offered.map(|(resource, amount)| tally::long(resource, amount)).collect())),
        ("Taints", listed(state.iter().flat_map(|state| &state.taints).map(ToString::to_string).collect())),
        ("Version", listed(software.map(ToString::to_string).collect())),
        managed_by(object),
        created(editor.console, object),
    ])
}
