//! The node list, and a node's panel.

mod columns;

use leptos::prelude::*;
use model::amount::Unit;
use model::object::{Kind, Object};

use super::Console;
use super::list::{List, list_page};
use super::object_panel::{ObjectPanel, created, object_panel};
use crate::reactive::keyed;
use crate::route::Route;
use crate::widgets::message::status;
use crate::widgets::text::{facts, legible};

pub fn page(console: Console) -> AnyView {
    let (kind, collection, columns) = (Kind::Node, console.store.nodes, columns::columns(console));
    let list = List { kind, collection, columns, key_columns_at: 3, default_sort: "name", draws_on: &[] };
    let open = console.navigation.part(|route| Some(route.name.clone()).filter(|name| !name.is_empty()));
    let panel = move |name| {
        let kicker = "Node".into_any();
        object_panel(console, ObjectPanel { kind, name, kicker, summary, tabs: Vec::new(), closed: Route::closed })
    };
    view! { {list_page(console, list)} {keyed(move || open.get(), panel)} }.into_any()
}

fn summary(console: Console, object: &Object) -> AnyView {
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
        created(console, object),
    ])
}
