//! The node list.

mod columns;
mod figures;
mod panel;
mod tabs;

use client::Scope;
pub use figures::follow_figures;
use leptos::prelude::*;
use model::gap::Gap;
use model::object::Kind;
use model::resource::PODS;
pub use panel::panel;

use crate::features::console::Console;
use crate::features::list::{List, Parts, list_page};
use crate::features::requested::NodeFigures;
use crate::store::Load;

/// A bigger cluster's pods will mostly wait for a click, so its table is not held busy until that is known.
const NODES_AWAITING_PODS: usize = 1_000;

pub fn page(console: Console) -> AnyView {
    let (collection, figures) =
        (console.store.nodes, RwSignal::new(NodeFigures { pods: Err(Gap::Loading), usage: None }));
    let is_complete = move || console.store.load(Kind::Node) == Load::Complete;
    let parts = Parts {
        beside_filter: console
            .lazy
            .services
            .view(is_complete, move |services| (services.node_figures)(console, figures)),
        is_filling: Signal::derive(move || {
            let will_come = || {
                collection.objects.read().len() <= NODES_AWAITING_PODS
                    || console.store.lists.peek(PODS, Scope::Cluster).is_some()
            };
            is_complete() && matches!(figures.read().pods, Err(Gap::Loading)) && will_come()
        }),
        ..Parts::new(Kind::Node, &[])
    };
    let columns = columns::columns(console, figures);
    let list = List {
        collection,
        columns,
        key_columns_at: 3,
        chosen_columns: Callback::new(|()| Vec::new()),
        default_sort: "name",
        narrow: Callback::new(|all| all),
        also_matches: |_, _| false,
        parts,
    };
    let has_panel = console.navigation.part(|route| !route.name().is_empty());
    (list_page(console, list), console.lazy.panels.view(move || has_panel.get(), move |panels| (panels.node)(console)))
        .into_any()
}
