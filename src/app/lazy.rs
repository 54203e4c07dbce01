//! The entry to the second wasm file. Code that is reached only from here is left out of the first.

use futures::future::LocalBoxFuture;
use leptos::prelude::GetValue;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::features::bulk;
use crate::features::lazy::Lazy;
use crate::pages::{audit, changes, nodes, overview, projects, quotas, snapshot};
use crate::route::Section;
use crate::store::Store;
use crate::widgets::toast::toasts;

#[wasm_split(lazy, fallible)]
fn entry() -> Result<&'static Lazy, SplitLoaderError> {
    Ok(&Lazy {
        page: |console, section| match section {
            Section::Audit => audit::page(console),
            Section::Capacity => crate::pages::capacity::page(console),
            Section::Labels => crate::pages::labels::page(console),
            Section::Changes => changes::page(console),
            Section::Import => crate::pages::import::page(console),
            Section::Compare => crate::pages::compare::page(console),
            Section::Open => snapshot::page(console),
            _ => overview::page(console),
        },
        quota_page: quotas::quota_page,
        node_panel: nodes::panel,
        node_figures: nodes::follow_figures,
        follow_pending_pods: crate::features::pods::follow_pending,
        project_panel: projects::panel,
        project_figures: projects::follow_figures,
        quota_form: quotas::new_form,
        bulk_panel: bulk::panel,
        snapshot_banner: super::snapshot_banner::banner,
        leave_question: super::leave_question::leave_question,
        toasts,
        take_files: |console, section, offers| match section {
            Section::Import => console.imports.get_value().start(offers),
            Section::Compare => console.comparisons.get_value().add(offers),
            _ => console.opener.start(offers),
        },
        start_services: |console| {
            console.store.start_services();
            if console.source.is_live() {
                console.journal.open();
            }
        },
        fill_store: Store::fill,
    })
}

pub fn load() -> LocalBoxFuture<'static, Option<&'static Lazy>> {
    Box::pin(async { entry().await.ok() })
}
