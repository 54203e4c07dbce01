//! What the user may do. A permission is asked about again for as long as something on screen depends on it.

use std::time::Duration;

use client::Client;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::access::Permission;

use crate::platform::clock::every;
use crate::store::Source;

const RECHECK_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Permissions {
    source: Source,
    changed: Trigger,
}

impl Permissions {
    pub(super) fn new(source: Source) -> Self {
        let changed = Trigger::new();
        every(RECHECK_INTERVAL, move || {
            if !document().hidden() {
                changed.notify();
            }
        });
        Self { source, changed }
    }

    /// None until the server has said, or if it will not. The caller runs again on the answer.
    pub fn may(self, permission: &Permission) -> Option<bool> {
        let client = self.source.client()?;
        self.changed.track();
        if let Some(question) = client.due_question(permission) {
            spawn_local(async move {
                client.ask_permission(&question).await;
                self.changed.notify();
            });
        }
        client.known_permission(permission)
    }

    pub fn forget(self) {
        self.source.client().into_iter().for_each(Client::forget_permissions);
        self.changed.notify();
    }
}
