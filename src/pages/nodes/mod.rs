//! The node list.

mod columns;
mod panel;

use leptos::prelude::*;
use model::object::Kind;

pub use columns::condition;
pub use panel::{cordon_buttons, panel};

use super::Console;
use super::later::later;
use super::list::{List, Parts, list_page};

pub fn page(console: Console) -> AnyView {
    let (collection, columns, parts) = (console.store.nodes, columns::columns(console), Parts::new(Kind::Node, &[]));
    let list =
        List { collection, columns, key_columns_at: 3, default_sort: "name", narrow: Callback::new(|all| all), parts };
    let has_panel = console.navigation.part(|route| !route.name.is_empty());
    (list_page(console, list), later(move || has_panel.get(), move |later| (later.node_panel)(console))).into_any()
}
