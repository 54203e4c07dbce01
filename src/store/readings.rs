//! What cannot be watched: counts, and the lists of many projects that the user may only read one by one.
//! Each reading carries its age, and is shared.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use client::{Client, Held};
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::gap::Gap;
use model::text::Text;
use model::usage::{Inventory, Need, Needs};
use rustc_hash::FxHashMap;

use super::LINGER_SECONDS;
use crate::platform::clock::{Stopwatch, now};
use crate::platform::reactive::spawn_scoped;

/// Readers hear of new readings in batches.
const BATCH_INTERVAL: Duration = Duration::from_millis(250);
const PAUSE: Duration = Duration::from_secs(2);

struct Reading {
    result: Result<Held, Gap>,
    at: i64,
}

type ByNeed = BTreeMap<Need, FxHashMap<Text, Reading>>;

#[derive(Clone, Copy)]
pub struct Readings {
    known: RwSignal<ByNeed>,
    /// Tells that some have been forgotten, and must be read again by whoever needs them.
    forgotten: Trigger,
    /// How many need readings now, and when that last changed.
    readers: StoredValue<(usize, i64)>,
}

impl Readings {
    pub(super) fn new() -> Self {
        Self { known: RwSignal::default(), forgotten: Trigger::new(), readers: StoredValue::default() }
    }

    pub(super) fn drop_unread(self) {
        if matches!(self.readers.get_value(), (0, since) if now() - since > LINGER_SECONDS) {
            self.known.write_untracked().clear();
        }
    }

    /// Reads what is missing. Then, while `is_on_screen`, it reads the oldest again at each turn.
    pub(super) fn keep(self, client: &'static Client, needs: Memo<Needs>, is_on_screen: Signal<bool>) {
        Effect::new(move || {
            let needs = needs.get();
            self.forgotten.track();
            if needs.is_empty() {
                return;
            }
            self.readers.update_value(|(count, _)| *count += 1);
            on_cleanup(move || _ = self.readers.try_update_value(|readers| *readers = (readers.0 - 1, now())));
            spawn_scoped(async move {
                self.read(client, &self.select(&needs, |reading| reading.is_none())).await;
                for turn in 0..=usize::MAX {
                    sleep(PAUSE).await;
                    if is_on_screen.get_untracked() {
                        client.wait_for_turn().await;
                        self.take_turn(client, &needs, turn).await;
                    }
                }
            });
        });
    }

    /// Every second turn goes to a reading that has failed. If it now succeeds, so may all that failed.
    async fn take_turn(self, client: &Client, needs: &Needs, turn: usize) {
        let failed =
            || self.select(needs, |reading| reading.is_some_and(|it| it.result.as_ref().is_err_and(Gap::is_failure)));
        let before = failed();
        self.read(client, &self.oldest(if before.is_empty() || turn % 2 == 1 { needs } else { &before })).await;
        let after = failed();
        if before.iter().any(|(need, names)| after.get(need).is_none_or(|still| !names.is_subset(still))) {
            self.read(client, &after).await;
        }
    }

    fn select(self, needs: &Needs, is_meant: impl Fn(Option<&Reading>) -> bool) -> Needs {
        let known = self.known.read_untracked();
        let narrow = |(need, names): (&Need, &BTreeSet<Text>)| {
            let meant = names.iter().filter(|name| is_meant(known.get(need).and_then(|all| all.get(*name))));
            Some((need.clone(), meant.cloned().collect::<BTreeSet<Text>>())).filter(|(_, names)| !names.is_empty())
        };
        needs.iter().filter_map(narrow).collect()
    }

    fn oldest(self, needs: &Needs) -> Needs {
        let known = self.known.read_untracked();
        let all = needs.iter().flat_map(|(need, names)| names.iter().map(move |name| (need, name)));
        let oldest = all.min_by_key(|(need, name)| Some(known.get(*need)?.get(*name)?.at));
        oldest.map(|(need, name)| (need.clone(), [name.clone()].into())).into_iter().collect()
    }

    async fn read(self, client: &Client, needs: &Needs) {
        let mut since_announced = Stopwatch::start();
        for (need, names) in needs {
            let mut keep = |name: &Text, result| {
                self.known
                    .write_untracked()
                    .entry(need.clone())
                    .or_default()
                    .insert(name.clone(), Reading { result, at: now() });
                if since_announced.elapsed() > BATCH_INTERVAL {
                    since_announced = Stopwatch::start();
                    self.known.notify();
                }
            };
            client.read_each(need, &Vec::from_iter(names.iter().cloned()), &mut keep).await;
        }
        self.known.notify();
    }

    /// Reads again those of the needs that have a reading. Until then the earlier one stands.
    pub(super) async fn refresh(self, client: &Client, needs: &Needs) {
        self.read(client, &self.select(needs, |reading| reading.is_some())).await;
    }

    /// Those that are at least this old count as loading, until they have been read again.
    pub fn expire(self, needs: &Needs, seconds: i64) {
        let old = self.select(needs, |reading| reading.is_some_and(|it| now() - it.at >= seconds));
        if !old.is_empty() {
            self.forget(|need, name| old.get(need).is_some_and(|names| names.contains(name)));
        }
    }

    pub(super) fn forget(self, is_meant: impl Fn(&Need, &Text) -> bool) {
        self.known.update(|known| known.iter_mut().for_each(|(need, all)| all.retain(|name, _| !is_meant(need, name))));
        self.forgotten.notify();
    }

    pub(super) fn add_to(self, inventory: &mut Inventory, need: &Need, names: &BTreeSet<Text>) {
        let known = self.known.read();
        let known = known.get(need);
        for name in names {
            let Some(Reading { result, at }) = known.and_then(|all| all.get(name)) else {
                inventory.add_gap(need, Gap::Loading);
                continue;
            };
            Held::add_to(inventory, need, name, result);
            inventory.oldest = Some(inventory.oldest.map_or(*at, |oldest| oldest.min(*at)));
        }
    }

    /// The counts that were taken within so many seconds.
    pub(super) fn recent_counts(self, seconds: i64) -> Inventory {
        let (mut inventory, since) = (Inventory::default(), now() - seconds);
        for (need, readings) in self.known.read_untracked().iter().filter(|(need, _)| need.resource().is_none()) {
            let recent = readings.iter().filter(|(_, reading)| reading.at >= since && reading.result.is_ok());
            recent.for_each(|(name, reading)| Held::add_to(&mut inventory, need, name, &reading.result));
        }
        inventory
    }

    /// About how much of the needs has been read, from 0 to 1.
    pub(super) fn progress(self, needs: &Needs) -> f64 {
        let known = self.known.read();
        let read = needs.iter().map(|(need, names)| known.get(need).map_or(0, FxHashMap::len).min(names.len()));
        read.sum::<usize>() as f64 / needs.values().map(BTreeSet::len).sum::<usize>().max(1) as f64
    }
}
