//! The frame around every page.

use leptos::prelude::*;

use super::sidebar::sidebar;
use super::{Console, audit, availability, changes, loading, nodes, overview, projects, quotas};
use crate::cluster::Api;
use crate::journal::Journal;
use crate::navigation::Navigation;
use crate::reactive::keyed;
use crate::route::{Route, Section};
use crate::store::Store;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::message::empty;
use crate::widgets::text::link;

#[component]
pub fn Shell(api: Api) -> impl IntoView {
    let (store, navigation) = (Store::new(), Navigation::start());
    let console = Console { api, store, journal: Journal::new(store), navigation };
    loading::start(console);

    let title = navigation.part(|route| {
        let name = if route.section == Section::Changes { "" } else { &route.name };
        let parts = [&route.pod, name, route.section.title()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    });
    Effect::new(move || {
        document().set_title(&format!(
            "{} · {}",
            title.read(),
            api.config.cluster_name.as_deref().unwrap_or("Shiftmeter")
        ))
    });

    let section = navigation.part(|route| route.section);
    let page = move |section| match section {
        Section::Overview => overview::page(console),
        Section::Audit => audit::page(console),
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
                {availability::stale_banner(console)}
                <div class="workspace">{keyed(move || Some(section.get()), page)}</div>
            </main>
        </div>
        {leave_question(navigation)}
    }
}

fn leave_question(navigation: Navigation) -> AnyView {
    let answer = move |may_leave| {
        if let Some(then) = navigation.question.try_update(Option::take).flatten() {
            then(may_leave);
        }
    };
    // A write may finish while the question is open, and leave nothing to ask about.
    Effect::new(move || {
        if navigation.question.read().is_some() && !navigation.must_ask() {
            answer(true);
        }
    });
    let dialog = move |is_writing| {
        let [title, text, stay, leave] = match is_writing {
            true => [
                "A change is being applied",
                "Leaving stops it part of the way. What is written stays, and is listed under Changes.",
                "Let it finish",
                "Stop and leave",
            ],
            false => [
                "Discard your edits?",
                "The panel has edits that are not applied.",
                "Keep editing",
                "Discard and leave",
            ],
        };
        view! {
            <Dialog title on_cancel=move || answer(false)>
                <p>{text}</p>
                <div class="actions">
                    {button("", stay, move || answer(false))} {button("danger", leave, move || answer(true))}
                </div>
            </Dialog>
        }
        .into_any()
    };
    keyed(move || navigation.question.read().is_some().then(|| navigation.is_writing.get()), dialog)
}
