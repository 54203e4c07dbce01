//! The project list.

mod columns;
mod create;
mod panel;
mod pods;
mod room;
mod scheduling;
mod shares;
mod titles;

use leptos::prelude::*;
use model::object::Kind;
pub use panel::panel;

use crate::features::console::Console;
use crate::features::lazy::lazy;
use crate::features::list::{List, Parts, list_page};
use crate::features::{placement, rights};
use crate::route::Form;

pub fn page(console: Console) -> AnyView {
    let Console { store, navigation, .. } = console;
    let to_default = move || navigation.route().with_form(Form::DefaultNodeSelector).href();
    let actions = view! {
        <a class="button" href=to_default>
            "Default node selector"
        </a>
        {rights::new_button(console, Kind::Project, "New project")}
    };
    let parts = Parts {
        actions: actions.into_any(),
        beside_filter: placement::filter_menu(console),
        above_table: placement::flagged_banner(console),
        ..Parts::new(Kind::Project, &[Kind::Quota, Kind::Node, Kind::Scheduler])
    };
    let (columns, narrow) = (columns::columns(console), placement::narrow(console));
    let list = List {
        collection: store.projects,
        columns,
        key_columns_at: 3,
        default_sort: "name",
        narrow,
        also_matches: |_, _| false,
        parts,
    };

    let has_panel = navigation.part(|route| !route.name().is_empty() || route.form.is_some());
    (list_page(console, list), lazy(move || has_panel.get(), move |lazy| (lazy.project_panel)(console))).into_any()
}
