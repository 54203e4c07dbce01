//! Tests of enforcement. A result stays for the life of the tab, or until its quota's spec changes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use client::{Client, Step, Tested};
use futures::future::{AbortHandle, abortable};
use gloo_timers::future::sleep;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::enforcement::{Enforcement, Stored};
use model::meta::{named, names_of};
use model::quota::Quota;
use model::text::Text;

use super::{LINGER_SECONDS, Store};
use crate::platform::browser::session_storage;

const STORAGE_KEY: &str = "shiftmeter.enforcement";
const LIST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Running {
    /// Absent while all are tested.
    pub quota: Option<Text>,
    /// Absent while it waits for the quotas and the projects.
    pub step: Option<Step>,
    pub task: AbortHandle,
}

#[derive(Clone, Copy)]
pub struct Enforcements {
    /// By the quota's uid.
    tests: RwSignal<BTreeMap<Text, Arc<Enforcement>>>,
    pub running: RwSignal<Option<Running>>,
}

impl Enforcements {
    pub(super) fn new() -> Self {
        Self { tests: RwSignal::default(), running: RwSignal::new(None) }
    }

    pub fn of(self, quota: &Quota) -> Option<Arc<Enforcement>> {
        self.tests.read().get(&quota.meta.uid).filter(|test| test.holds_for(quota)).cloned()
    }
}

impl Store {
    /// By the quota's name.
    pub fn tested_quotas(self) -> BTreeMap<Text, Arc<Enforcement>> {
        if self.enforcements.tests.read().is_empty() {
            return BTreeMap::new();
        }
        let quotas = self.quotas.objects.read();
        quotas.iter().filter_map(|quota| Some((quota.meta.name.clone(), self.enforcements.of(quota)?))).collect()
    }

    /// Of one quota, or of all. It carries on if its page is left, and takes the place of a test that is running.
    pub fn test_enforcement(self, quota: Option<Text>) {
        let (Some(client), running) = (self.source.client(), self.enforcements.running) else { return };
        self.stop_enforcement();
        let (test, task) = abortable(self.test(client, quota.clone()));
        running.set(Some(Running { quota, step: None, task }));
        spawn_local(async move { _ = test.await.map(|()| running.try_set(None)) });
    }

    pub fn stop_enforcement(self) {
        self.enforcements
            .running
            .try_update(Option::take)
            .flatten()
            .into_iter()
            .for_each(|running| running.task.abort());
    }

    async fn test(self, client: &Client, only: Option<Text>) {
        let Enforcements { tests, running } = self.enforcements;
        while untrack(|| {
            self.audit_gap().is_some()
                || self.quotas.state.is_narrowed.get() && !self.quotas.state.awaiting.read().is_empty()
        }) {
            sleep(LIST_PAUSE).await;
        }
        let cluster = async || {
            untrack(|| Tested {
                quotas: self.quotas.objects.get(),
                projects: self.projects.objects.get(),
                coverage: self.coverage(),
            })
        };
        let quotas = cluster().await.quotas;
        let names = only.map_or_else(|| names_of(&quotas), |name| vec![name]);
        let tell = |step| running.update(|running| running.iter_mut().for_each(|running| running.step = Some(step)));
        let results =
            client.test_enforcement(&names, &cluster, self.readings.recent_counts(LINGER_SECONDS), &tell).await;
        tests.write().extend(
            results
                .into_iter()
                .filter_map(|(name, test)| Some((named(&quotas, &name)?.meta.uid.clone(), Arc::new(test)))),
        );
    }

    /// Carries the results over a reload, for the same user, and drops each when its spec changes.
    pub(super) fn keep_enforcements(self) {
        let tests = self.enforcements.tests;
        on_cleanup(move || self.stop_enforcement());
        let Some(storage) = session_storage().filter(|_| self.source.is_live()) else { return };
        let user = Memo::new(move |_| self.identity.get().and_then(|identity| identity.user));
        Effect::new(move |known: Option<Option<Text>>| {
            let (known, Some(user)) = (known.clone().flatten(), user.get()) else { return known.flatten() };
            if known.as_ref() != Some(&user) {
                known.iter().for_each(|_| self.stop_enforcement());
                let text = storage.get_item(STORAGE_KEY).ok().flatten().unwrap_or_default();
                tests.set(Stored::read(&text, &user));
            }
            // Results that do not fit must not leave older ones in their place.
            _ = storage.remove_item(STORAGE_KEY);
            if !tests.read().is_empty() {
                _ = storage.set_item(STORAGE_KEY, &Stored::write(&user, &tests.read()));
            }
            Some(user)
        });
        Effect::new(move || {
            let quotas = if tests.read().is_empty() { Vec::new() } else { self.quotas.objects.get() };
            tests.maybe_update(|tests| {
                let is_outdated =
                    |quota: &&Arc<Quota>| tests.get(&quota.meta.uid).is_some_and(|test| !test.holds_for(quota));
                let outdated: Vec<_> = quotas.iter().filter(is_outdated).collect();
                outdated.iter().for_each(|quota| _ = tests.remove(&quota.meta.uid));
                !outdated.is_empty()
            });
        });
    }
}
