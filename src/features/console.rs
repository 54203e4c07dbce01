//! The handles that every page and feature is given.

use leptos::prelude::*;
use model::change::ObjectChange;

use crate::platform::config::Config;
use crate::route::Navigation;
use crate::store::{Journal, Opener, Source, Store};

/// What every page needs.
#[derive(Clone, Copy)]
pub struct Console {
    pub config: &'static Config,
    pub source: Source,
    /// False while a static host answers in the API's place.
    pub has_api: RwSignal<bool>,
    pub opener: Opener,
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
        let names = match self.source.snapshot() {
            Some(snapshot) => {
                vec![Some(snapshot.header.cluster.clone()).filter(|name| !name.is_empty()), Some("(snapshot)".into())]
            }
            None => vec![
                self.config.cluster_name.clone(),
                identity.server.map(|server| server.to_string()),
                identity.cluster.map(|(name, uid)| format!("({name} uid {uid})")),
            ],
        };
        Some((
            names.into_iter().flatten().collect::<Vec<_>>().join(" "),
            identity.user.as_deref().unwrap_or("unknown").into(),
        ))
    }
}

#[derive(Clone)]
pub struct SaveInProgress {
    pub step: String,
    pub task: futures::future::AbortHandle,
}
