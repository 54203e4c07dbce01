//! Feeds the client's Auditor from the store, a round at each change.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use client::{Auditor, Freshness, Subjects};
use futures::StreamExt;
use futures::channel::mpsc;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::audit::{Depth, PATIENCE, Report, Verdict};
use model::quota::Quota;
use model::text::Text;
use model::usage::{Needs, SEPARATE_LISTS_LIMIT};
use wire::Decode;

use super::{Demand, Round};
use crate::platform::clock::{BrowserClock, Stopwatch, every, until_visible, yield_to_browser};
use crate::platform::reactive::{set_if_changed, spawn_scoped};
use crate::store::{LiveInventory, Store};

/// A status that differs is audited in full, to give the true figure. This many at most, and only small ones.
const DEEPENED_LIMIT: usize = 5;
const CONFIRMATION_PAUSE: Duration = Duration::from_millis(500);
/// What is not watched is read again this often while it shows a difference that may be only lag.
const REREAD_INTERVAL: Duration = Duration::from_millis(1500);

pub fn run(store: Store) {
    let audits = store.audits;
    let demands = Memo::new(move |_| audits.demands.read().keys().cloned().collect::<BTreeSet<Demand>>());
    let is_on_screen = Memo::new(move |_| audits.demands.read().values().any(|readers| readers.count > 0));
    let can_run = Memo::new(move |_| !demands.read().is_empty() && store.audit_gap().is_none());
    let needs = RwSignal::new(Needs::new());
    let inventory = store.inventory(needs.into(), is_on_screen.into());
    Effect::new(move || set_if_changed(audits.progress, store.readings.progress(&inventory.polled.read())));
    Effect::new(move || needs.maybe_update(|needs| demands.read().is_empty() && !std::mem::take(needs).is_empty()));
    // An audit that is still reading carries on, however long ago its page was left.
    every(Duration::from_secs(5), move || {
        if !can_run.get_untracked() || !inventory.current.read_untracked().is_loading() {
            audits.drop_unread();
        }
    });
    Effect::new(move || {
        audits.restarts.track();
        audits.latest.set(None);
        if !can_run.get() {
            return;
        }
        let (mut sender, mut changes) = mpsc::channel(0);
        Effect::new(move || {
            _ = (demands.read(), store.coverage(), inventory.current.read());
            _ = (store.quotas.objects.track(), store.projects.objects.track(), store.quotas.state.unreadable.track());
            _ = sender.try_send(());
        });
        let mut runner =
            Runner { store, auditor: Auditor::default(), needs, inventory, since_reread: Stopwatch::start() };
        spawn_scoped(async move {
            loop {
                let round = Stopwatch::start();
                let is_confirming = runner.round(&demands.get_untracked()).await;
                // However busy the cluster is, the audit takes at most half of the time.
                sleep(
                    round
                        .elapsed()
                        .max(if is_confirming { CONFIRMATION_PAUSE } else { Duration::ZERO })
                        .min(PATIENCE / 4),
                )
                .await;
                if !is_confirming {
                    changes.next().await;
                }
            }
        });
    });
}

struct Runner {
    store: Store,
    auditor: Auditor,
    needs: RwSignal<Needs>,
    inventory: LiveInventory,
    since_reread: Stopwatch,
}

impl Runner {
    /// Tells whether another round is due even if nothing changes.
    async fn round(&mut self, demands: &BTreeSet<Demand>) -> bool {
        let store = self.store;
        self.reread_unconfirmed().await;
        let depth_of_all =
            demands.iter().filter_map(|each| if let Demand::All(depth) = each { Some(*depth) } else { None }).max();
        let deepened = self.deepened();
        self.auditor.set_subjects(untrack(|| self.subjects(demands, depth_of_all, &deepened)), &BrowserClock).await;
        if *self.needs.read_untracked() != *self.auditor.needs() {
            self.needs.set(self.auditor.needs().clone());
        }
        let inventory = self.inventory.current.get_untracked();
        // Gathering the evidence, judging it and drawing the result are each a task's worth of work.
        yield_to_browser().await;
        let oldest = inventory.oldest.into_iter().chain(self.quotas_polled_at()).min();
        self.auditor.observe(inventory, store.source.snapshot().as_deref(), store.time(), &BrowserClock).await;

        yield_to_browser().await;
        let unreadable =
            store.quotas.state.unreadable.get_untracked().into_iter().map(|each| (each.name, each.reason.0));
        let report = Arc::new(Report::new(self.auditor.reports(), unreadable));
        store.audits.latest.set(Some(Round { report, depth_of_all, oldest }));
        !self.auditor.unconfirmed().0.is_empty() || self.deepened() != deepened
    }

    fn deepened(&self) -> BTreeSet<Text> {
        let reports = self.auditor.reports();
        let differing =
            reports.iter().filter(|each| each.verdict() == Verdict::Differs && each.selected <= SEPARATE_LISTS_LIMIT);
        differing.take(DEEPENED_LIMIT).map(|each| each.quota.meta.name.clone()).collect()
    }

    fn subjects(&self, demands: &BTreeSet<Demand>, depth_of_all: Option<Depth>, deepened: &BTreeSet<Text>) -> Subjects {
        let with_depth = |quota: &Arc<Quota>| {
            let is_asked = demands.contains(&Demand::One(quota.meta.name.clone()));
            let depth = depth_of_all.map(|depth| if deepened.contains(&quota.meta.name) { Depth::Full } else { depth });
            Some((quota.clone(), if is_asked { Depth::Full } else { depth? }))
        };
        let quotas = self.store.quotas.objects.read().iter().filter_map(with_depth).collect();
        Subjects { quotas, projects: self.store.projects.objects.get(), coverage: self.store.coverage() }
    }

    fn quotas_polled_at(&self) -> Option<i64> {
        if let Freshness::Polled { at } = self.store.quotas.state.freshness.get_untracked() { Some(at) } else { None }
    }

    async fn reread_unconfirmed(&mut self) {
        let Some(client) = self.store.source.client().filter(|_| self.since_reread.elapsed() > REREAD_INTERVAL) else {
            return;
        };
        let (quotas, needs) = self.auditor.unconfirmed();
        if quotas.is_empty() {
            return;
        }
        until_visible().await;
        self.store.readings.refresh(client, &needs).await;
        let is_narrowed = self.store.quotas.state.is_narrowed.get_untracked();
        for (name, member) in quotas.iter().filter(|_| self.quotas_polled_at().is_some()) {
            if let Ok(quota) =
                client.read_quota(name, member.as_deref().filter(|_| is_narrowed), Quota::decoder()).await
            {
                self.store.quotas.learn(quota, false);
            }
        }
        self.since_reread = Stopwatch::start();
    }
}
