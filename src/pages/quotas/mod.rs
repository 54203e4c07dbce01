//! The quota list, and a quota's page.

mod columns;
mod detail;
mod form;
mod members;
mod near_misses;
mod overlap;
mod selector;
mod usage;
mod why_not;

use leptos::prelude::*;
use model::object::Kind;
use model::quota::{Fullness, Quota};

pub use detail::page as quota_page;

use super::later::later;
use super::list::{List, Parts, list_page};
use super::{Console, rights};
use crate::reactive::keyed;
use crate::route::NEW_FORM;
use crate::store::Load;
use crate::widgets::message::Tone;

pub fn page(console: Console) -> AnyView {
    let name = console.navigation.part(|route| route.name.clone());
    let page = move |name: String| {
        if !name.is_empty() {
            return later(|| true, move |later| (later.quota_page)(console, name.clone()));
        }
        let (collection, columns) = (console.store.quotas, columns::columns(console));
        let actions = rights::new_button(console, Kind::Quota, "New quota");
        let parts = Parts { actions, ..Parts::new(Kind::Quota, &[Kind::Project]) };
        let narrow = Callback::new(|all| all);
        list_page(console, List { collection, columns, key_columns_at: 5, default_sort: "-fullness", narrow, parts })
    };
    let has_form = console.navigation.part(|route| route.form == NEW_FORM);
    let has_form = move || has_form.get() && *console.store.quotas.load.read() != Load::Loading;
    (keyed(move || Some(name.get()), page), later(has_form, move |later| (later.quota_form)(console))).into_any()
}

/// On a quota's page, the new quota starts as a copy of that one.
pub fn new_form(console: Console) -> AnyView {
    let original = console.navigation.part(|route| route.name.clone());
    keyed(move || Some(original.get()), move |original| form::create_panel(console, &original))
}

pub fn tone(fullness: Fullness) -> Tone {
    match fullness {
        Fullness::Over { .. } | Fullness::UnreadableLimit => Tone::Bad,
        Fullness::Full => Tone::Warn,
        Fullness::Room { .. } if fullness.is_near() => Tone::Warn,
        Fullness::Room { .. } => Tone::Plain,
        Fullness::NotAllowed | Fullness::NotCounted => Tone::Quiet,
    }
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
