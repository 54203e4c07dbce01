//! The project list.

mod admission;
mod columns;
mod create;
mod figures;
mod panel;
mod pods;
mod room;
mod scheduling;
mod shares;
mod titles;

pub use figures::follow_figures;
use leptos::prelude::*;
use model::footprint::{Footprints, Measure, Origin};
use model::gap::Gap;
use model::object::Kind;
use model::project::Project;
pub use panel::panel;

use crate::features::console::Console;
use crate::features::footprints::measure_column;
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
    let (measures, footprints) =
        (navigation.part(|route| route.measures.clone()), RwSignal::new(Footprints::default()));
    let figures = console
        .lazy
        .services
        .view(move || !measures.read().is_empty(), move |services| (services.project_figures)(console, footprints));
    let is_awaited = move |measure: &Measure| {
        measure.origin() != Origin::Metrics && footprints.read().gap(measure.origin()) == Some(&Gap::Loading)
    };
    let column =
        move |measure| measure_column(measure, footprints.into(), |project: &Project, all| all.of(&project.meta.name));
    let parts = Parts {
        is_filling: Signal::derive(move || measures.read().iter().any(is_awaited)),
        actions: actions.into_any(),
        beside_filter: (placement::filter_menu(console), figures).into_any(),
        above_table: placement::flagged_banner(console),
        ..Parts::new(Kind::Project, &[Kind::Quota, Kind::Node, Kind::Scheduler])
    };
    let (columns, narrow) = (columns::columns(console), placement::narrow(console));
    let list = List {
        collection: store.projects,
        columns,
        key_columns_at: 3,
        chosen_columns: Callback::new(move |()| measures.get().into_iter().map(column).collect()),
        default_sort: "name",
        narrow,
        also_matches: |_, _| false,
        parts,
    };

    let has_panel = navigation.part(|route| !route.name().is_empty() || route.form.is_some());
    (
        list_page(console, list),
        console.lazy.panels.view(move || has_panel.get(), move |panels| (panels.project)(console)),
    )
        .into_any()
}
