//! The frame around every page.

use leptos::prelude::*;

use super::keys::shortcuts;
use super::loading;
use super::sidebar::sidebar;
use crate::features::availability;
use crate::features::console::Console;
use crate::pages::{nodes, projects, quotas};
use crate::platform::clock::yield_to_browser;
use crate::platform::config::Config;
use crate::platform::reactive::{keyed, spawn_scoped};
use crate::route::{Navigation, Route, Section};
use crate::store::{Api, Comparisons, Imports, Journal, Opener, Source, Store};
use crate::widgets::message::empty;
use crate::widgets::text::link;
use crate::widgets::toast::has_toasts;

#[component]
pub fn Shell(config: &'static Config) -> impl IntoView {
    let api = Api::new(config);
    let (navigation, opener) = (Navigation::start(), Opener::new());
    let (imports, comparisons) = (StoredValue::new(Imports::default()), StoredValue::new(Comparisons::default()));
    let lazy = super::lazy::parts();
    if opener.was_closed_by_reload.get_untracked() {
        navigation.adjust(|route| *route = Route::to(Section::Open));
    }
    // Each source gets a store of its own, so nothing of one is ever shown as the other's.
    let frame = move |_| {
        let snapshot = opener.open.get_untracked().map(|(_, snapshot)| snapshot);
        let source = snapshot.map_or(Source::Live(api), |snapshot| Source::Files(StoredValue::new(snapshot)));
        let (store, has_api, saving, left_over) =
            (Store::new(source), RwSignal::new(true), RwSignal::new(None), StoredValue::new(None));
        frame(Console {
            config,
            lazy,
            source,
            has_api,
            opener,
            imports,
            comparisons,
            store,
            journal: Journal::new(store),
            navigation,
            saving,
            left_over,
        })
    };
    view! {
        {keyed(move || Some(opener.open.read().as_ref().map(|(number, _)| *number)), frame)}

        {lazy.services.view(move || navigation.question.read().is_some(), move |it| (it.leave_question)(navigation))}
        <div class="toasts" aria-live="assertive">{lazy.services.view(has_toasts, |services| (services.toasts)())}</div>
    }
}

fn frame(console: Console) -> AnyView {
    let Console { config, lazy, has_api, opener, navigation, .. } = console;
    loading::start(console);
    let title = navigation.part(|route| {
        let name = if route.section() == Section::Changes { "" } else { route.name() };
        let parts = [route.pod(), name, route.section().title()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    });
    let name = if console.source.is_live() {
        config.cluster_name.as_deref().unwrap_or("Shiftmeter")
    } else {
        "Shiftmeter snapshot"
    };
    Effect::new(move || document().set_title(&format!("{} · {name}", title.read())));

    let wanted = navigation.part(|route| route.section());
    let section =
        Memo::new(
            move |_| if has_api.get() || wanted.get() == Section::Compare { wanted.get() } else { Section::Open },
        );
    // What is on its way out must not pass for the files that are being read.
    let is_replaced = move || opener.job.progress.read().is_some() && section.get() != Section::Open;
    let has_files = move || {
        !console.source.is_live() || opener.job.progress.read().is_some() || !opener.job.refusal.read().is_empty()
    };
    let (shortcut_buttons, dialogs) = shortcuts(console);
    // The frame and the page together would be one long task.
    let has_frame = RwSignal::new(false);
    spawn_scoped(async move {
        yield_to_browser().await;
        has_frame.set(true);
    });
    let page = move |section| match section {
        Section::Nodes => nodes::page(console),
        Section::Projects => projects::page(console),
        Section::Quotas => quotas::page(console),
        Section::Overview | Section::Labels | Section::Capacity | Section::Audit | Section::Changes => {
            lazy.pages.view(|| true, move |pages| (pages.page)(console, section))
        }
        Section::Import | Section::Compare | Section::Open => {
            lazy.files.view(|| true, move |files| (files.page)(console, section))
        }
        Section::Unknown => empty("There is no such page", link(Route::default().href(), "Go to the start")),
    };
    view! {
            <div class="shell">
                {sidebar(console, shortcut_buttons)}
                <main tabindex="-1">
                    {lazy.files.view(has_files, move |files| (files.snapshot_banner)(console))}
                    <div class="workspace" hidden=is_replaced>
                        {keyed(move || has_frame.get().then(|| section.get()), page)}
                    </div>
                    // Below the page, so that no row moves when it comes and goes.
                    {availability::stale_banner(console)}
                </main>
                    {dialogs}
    {super::drop_zone::drop_zone(console, section)}
            </div>
        }
    .into_any()
}
