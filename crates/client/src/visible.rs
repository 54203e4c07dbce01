//! The projects and quotas that the user can see: all of them, or else their own projects and the quotas over those.

use futures::stream::LocalBoxStream;
use model::project::{Coverage, Project};
use model::quota::Quota;
use model::resource::{NAMESPACES, PROJECTS, QUOTAS};
use wire::{Decode, Decoder, List};

use crate::applied::AppliedQuotas;
use crate::watch::{Watcher, events};
use crate::{Client, Failure, Interest, Scope, WatchEvent};

impl Client {
    /// Never ends.
    pub fn watch_projects(&self) -> LocalBoxStream<'_, WatchEvent> {
        events(async move |emit| {
            loop {
                let refusal = Watcher::new(self, NAMESPACES, Scope::Cluster, Project::decoder(), emit).run().await;
                if refusal.is_forbidden() {
                    emit(WatchEvent::Narrowed(true));
                    Watcher::new(self, PROJECTS, Scope::Cluster, Project::decoder().json_only(), emit)
                        .run_replaying()
                        .await;
                }
                self.give_up_for_now(&refusal, emit).await;
                emit(WatchEvent::Narrowed(false));
            }
        })
    }

    /// Never ends. `interest` is asked only if the user may not list every quota, and gives None until it knows.
    pub fn watch_quotas<'a>(&'a self, interest: impl Fn() -> Option<Interest> + 'a) -> LocalBoxStream<'a, WatchEvent> {
        events(async move |emit| {
            loop {
                let mut refusal = Watcher::new(self, QUOTAS, Scope::Cluster, Quota::decoder(), emit).run().await;
                if refusal.is_forbidden() {
                    emit(WatchEvent::Narrowed(true));
                    refusal = AppliedQuotas::new(self, Quota::decoder()).poll(&interest, refusal, emit).await;
                }
                // A user with no project has waited already, and their first one must not wait again.
                match refusal.is_forbidden() && interest().is_some_and(|it| it.projects.is_empty()) {
                    true => self.clock.until_visible().await,
                    false => self.give_up_for_now(&refusal, emit).await,
                }
                emit(WatchEvent::Narrowed(false));
            }
        })
    }

    /// All namespaces, or else the projects that the user can see. Sorted by name.
    pub(crate) async fn list_projects(&self, decoder: Decoder) -> Result<(List, Coverage), Failure> {
        match self.list_with_retries(NAMESPACES, &Scope::Cluster, decoder).await {
            Err(refusal) if refusal.is_forbidden() => {
                match self.list_with_retries(PROJECTS, &Scope::Cluster, decoder.json_only()).await {
                    Err(failure) if failure.code() == Some(404) => Err(refusal),
                    visible => Ok((visible?, Coverage::Partial)),
                }
            }
            all => all.map(|all| {
                let coverage = if all.unreadable.is_empty() { Coverage::Whole } else { Coverage::Partial };
                (all, coverage)
            }),
        }
    }
}
