//! The quota list, and a quota's page.

mod audit;
mod blocked;
mod columns;
mod detail;
mod form;
mod limits;
mod members;
mod near_misses;
mod overlap;
mod selector;
mod usage;
mod why_not;

pub use detail::page as quota_page;
use leptos::prelude::*;
use model::filter::Filter;
use model::object::Kind;
use model::quota::Quota;

use crate::features::audit::survey;
use crate::features::console::Console;
use crate::features::list::{List, Parts, list_page};
use crate::features::rights;
use crate::platform::reactive::keyed;
use crate::route::Form;
use crate::store::Load;
use crate::widgets::message::Tone;

pub fn page(console: Console) -> AnyView {
    let name = console.navigation.part(|route| route.name().to_owned());
    let page = move |name: String| {
        if !name.is_empty() {
            return console.lazy.pages.view(|| true, move |pages| (pages.quota_page)(console, name.clone()));
        }
        survey(console);
        let (collection, columns) = (console.store.quotas, columns::columns(console));
        let actions = rights::new_button(console, Kind::Quota, "New quota");
        let parts =
            Parts { actions, second_export: limits::export_button, ..Parts::new(Kind::Quota, &[Kind::Project]) };
        let narrow = Callback::new(|all| all);
        let also_matches = |filter: &Filter, quota: &Quota| filter.is_asked_by(&quota.selector);
        list_page(
            console,
            List {
                collection,
                columns,
                key_columns_at: 5,
                chosen_columns: Callback::new(|()| Vec::new()),
                default_sort: "-fullness",
                narrow,
                also_matches,
                parts,
            },
        )
    };
    let has_form = console.navigation.part(|route| route.form == Some(Form::New));
    let has_form = move || has_form.get() && *console.store.quotas.state.load.read() != Load::Loading;
    (keyed(move || Some(name.get()), page), console.lazy.pages.view(has_form, move |pages| (pages.quota_form)(console)))
        .into_any()
}

/// On a quota's page, the new quota starts as a copy of that one.
pub fn new_form(console: Console) -> AnyView {
    let original = console.navigation.part(|route| route.name().to_owned());
    keyed(move || Some(original.get()), move |original| form::create_panel(console, &original))
}

/// Why the quota has no usage to show, if it has none. `selected` is unknown until the projects are here.
fn idleness(quota: &Quota, selected: Option<usize>) -> Option<(Tone, &'static str)> {
    match selected {
        _ if quota.has_rows() => None,
        _ if !quota.selector.compiles() => Some((Tone::Bad, "Invalid selector")),
        Some(0) => Some((Tone::Quiet, "Selects no project")),
        Some(_) => Some((Tone::Warn, "Not counted yet")),
        None => Some((Tone::Quiet, "No usage reported")),
    }
}
