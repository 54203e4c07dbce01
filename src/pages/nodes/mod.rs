//! The node list.

mod columns;
mod panel;

use leptos::prelude::*;
use model::object::Kind;
pub use panel::panel;

use crate::features::console::Console;
use crate::features::lazy::lazy;
use crate::features::list::{List, Parts, list_page};

pub fn page(console: Console) -> AnyView {
    let (collection, columns, parts) = (console.store.nodes, columns::columns(console), Parts::new(Kind::Node, &[]));
    let list = List {
        collection,
        columns,
        key_columns_at: 3,
        default_sort: "name",
        narrow: Callback::new(|all| all),
        also_matches: |_, _| false,
        parts,
    };
    let has_panel = console.navigation.part(|route| !route.name().is_empty());
    (list_page(console, list), lazy(move || has_panel.get(), move |lazy| (lazy.node_panel)(console))).into_any()
}
