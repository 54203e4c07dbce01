//! The handles that every page and feature is given.

pub mod parts;

use leptos::prelude::*;
use model::change::ObjectChange;

use crate::platform::config::Config;
use crate::route::Navigation;
use crate::store::{Comparisons, Imports, Journal, Opener, Source, Store};

/// What every page needs.
#[derive(Clone, Copy)]
pub struct Console {
    pub config: &'static Config,
    pub lazy: parts::Parts,
    pub source: Source,
    /// False while a static host answers in the API's place.
    pub has_api: RwSignal<bool>,
    pub opener: Opener,
    pub imports: StoredValue<Imports>,
    pub comparisons: StoredValue<Comparisons>,
    pub store: Store,
    pub journal: Journal,
    pub navigation: Navigation,
    /// What is being read for a snapshot, while one is being saved.
    pub saving: RwSignal<Option<SaveInProgress>>,
    /// Edits that a form could not make, or only proposes, for the panel of their object to take up.
    pub left_over: StoredValue<Option<ObjectChange>>,
}

impl Console {
    /// For reports. Absent until the server has said.
    pub fn cluster_and_user(self) -> Option<(String, String)> {
        let identity = self.store.identity.get()?;
        let of_cluster = || identity.in_words(self.config.cluster_name.as_deref());
        Some(self.source.snapshot().map_or_else(of_cluster, |snapshot| snapshot.cluster_and_user()))
    }
}

#[derive(Clone)]
pub struct SaveInProgress {
    pub step: String,
    pub task: futures::future::AbortHandle,
}
