//! The frame around every page, and the start of the watches.

use leptos::prelude::*;
use model::object::Kind;

use super::sidebar::sidebar;
use super::{Console, availability, changes, nodes, projects, quotas};
use crate::cluster::{Api, collection_path, follow, follow_nodes};
use crate::journal::Journal;
use crate::navigation::Navigation;
use crate::reactive::{keyed, spawn_scoped};
use crate::route::{Route, Section};
use crate::store::{Load, Store};
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::message::empty;
use crate::widgets::text::link;

#[component]
pub fn Shell(api: Api) -> impl IntoView {
    let (store, navigation) = (Store::new(), Navigation::start());
    let console = Console { api, store, journal: Journal::new(store), navigation };
    spawn_scoped(async move { store.identity.set(Some(api.identity().await)) });
    spawn_scoped(follow(api, collection_path(Kind::Scheduler, ""), store.schedulers));
    when_due(console, Kind::Node, move || follow_nodes(api, store.nodes));
    when_due(console, Kind::Project, move || follow(api, collection_path(Kind::Project, ""), store.projects));
    when_due(console, Kind::Quota, move || follow(api, collection_path(Kind::Quota, ""), store.quotas));

    let title = navigation.part(|route| {
        let name = if route.section == Section::Changes { "" } else { &route.name };
        let parts = [&route.pod, name, route.section.title(), "Shiftmeter"];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    });
    Effect::new(move || document().set_title(&title.read()));

    let section = navigation.part(|route| route.section);
    let page = move |section| match section {
        Section::Nodes => nodes::page(console),
        Section::Projects => projects::page(console),
        Section::Quotas => quotas::page(console),
        Section::Changes => changes::page(console),
        Section::Unknown => empty("There is no such page", link(Route::default().href(), "Go to the start")),
    };
    view! {
        <div class="shell">
            {sidebar(console)}
            <main>
                {availability::stale_banner(store)}
                <div class="workspace">{keyed(move || Some(section.get()), page)}</div>
            </main>
        </div>
        {leave_question(navigation)}
    }
}

/// The kinds that a page cannot do without.
fn needs(section: Section) -> &'static [Kind] {
    match section {
        Section::Nodes => &[Kind::Node],
        Section::Projects => &[Kind::Project],
        Section::Quotas => &[Kind::Quota, Kind::Project],
        _ => &[],
    }
}

/// Starts following a kind at once if the open page needs it, and otherwise when that page has its own.
fn when_due<F: Future<Output = ()> + 'static>(console: Console, kind: Kind, follow: impl Fn() -> F + 'static) {
    let section = console.navigation.part(|route| route.section);
    let is_due = Memo::new(move |was_due| {
        let needed = needs(section.get());
        let is_busy = |kind: &Kind| matches!(console.store.load(*kind), Load::Loading | Load::NamesOnly);
        was_due == Some(&true) || needed.contains(&kind) || !needed.iter().any(is_busy)
    });
    Effect::new(move || {
        if is_due.get() {
            spawn_scoped(follow());
        }
    });
}

fn leave_question(navigation: Navigation) -> AnyView {
    let answer = move |may_leave| {
        if let Some(then) = navigation.question.try_update(Option::take).flatten() {
            then(may_leave);
        }
    };
    let dialog = move |()| {
        view! {
            <Dialog title="Discard your edits?" on_cancel=move || answer(false)>
                <p>"The panel has edits that are not applied."</p>
                <div class="actions">
                    {button("", "Keep editing", move || answer(false))}
                    {button("danger", "Discard and leave", move || answer(true))}
                </div>
            </Dialog>
        }
        .into_any()
    };
    keyed(move || navigation.question.read().is_some().then_some(()), dialog)
}
