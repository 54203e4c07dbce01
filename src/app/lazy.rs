//! The entries to the further wasm files. Code that is reached only from here is left out of the first.

use futures::FutureExt;
use futures::future::join;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::features::console::parts::{Files, Pages, Panels, Parts, Services};
use crate::features::lazy::Part;
use crate::features::{bulk, places};
use crate::pages::{audit, capacity, changes, compare, import, labels, nodes, overview, projects, quotas, snapshot};
use crate::route::Section;
use crate::store::Store;
use crate::widgets::toast::toasts;

#[wasm_split(services, fallible)]
fn services() -> Result<&'static Services, SplitLoaderError> {
    Ok(&Services {
        start: |console| {
            console.store.start_services();
            if console.source.is_live() {
                console.journal.open();
            }
        },
        node_figures: nodes::follow_figures,
        project_figures: projects::follow_figures,
        follow_places: places::follow,
        leave_question: super::leave_question::leave_question,
        toasts,
    })
}

#[wasm_split(panels, fallible)]
fn panels() -> Result<&'static Panels, SplitLoaderError> {
    Ok(&Panels { node: nodes::panel, project: projects::panel, bulk: bulk::panel })
}

#[wasm_split(pages, fallible)]
fn pages() -> Result<&'static Pages, SplitLoaderError> {
    Ok(&Pages {
        page: |console, section| match section {
            Section::Audit => audit::page(console),
            Section::Capacity => capacity::page(console),
            Section::Labels => labels::page(console),
            Section::Changes => changes::page(console),
            _ => overview::page(console),
        },
        quota_page: quotas::quota_page,
        quota_form: quotas::new_form,
    })
}

#[wasm_split(files, fallible)]
fn files() -> Result<&'static Files, SplitLoaderError> {
    Ok(&Files {
        page: |console, section| match section {
            Section::Import => import::page(console),
            Section::Compare => compare::page(console),
            _ => snapshot::page(console),
        },
        snapshot_banner: super::snapshot_banner::banner,
        take: |console, section, offers| match section {
            Section::Import => console.imports.get_value().start(offers),
            Section::Compare => console.comparisons.get_value().add(offers),
            _ => console.opener.start(offers),
        },
        fill_store: Store::fill,
    })
}

fn loaded_with<T: Sync, F: Future<Output = Result<&'static T, SplitLoaderError>> + 'static>(
    services: Part<Services>,
    entry: fn() -> F,
) -> Part<T> {
    Part::new(Box::new(move || {
        join(services.load(), entry()).map(|(services, own)| services.and(own.ok())).boxed_local()
    }))
}

pub fn parts() -> Parts {
    let services = Part::new(Box::new(|| services().map(Result::ok).boxed_local()));
    let parts = Parts {
        services,
        panels: loaded_with(services, panels),
        pages: loaded_with(services, pages),
        files: loaded_with(services, files),
    };
    load_after_first_move(parts);
    parts
}

/// The likeliest part comes first, so by the time that the user clicks, it is usually here.
fn load_after_first_move(Parts { panels, pages, files, .. }: Parts) {
    let has_moved = StoredValue::new(false);
    let start = move || {
        if !std::mem::replace(&mut *has_moved.write_value(), true) {
            spawn_local(async move { _ = (panels.load().await, pages.load().await, files.load().await) });
        }
    };
    window_event_listener(ev::pointermove, move |_| start());
    window_event_listener(ev::pointerdown, move |_| start());
    window_event_listener(ev::keydown, move |_| start());
}
