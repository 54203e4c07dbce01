//! What is known of a change before it is made: its consequences, and the server's verdict on a dry run.

use std::time::Duration;

use futures::future::join_all;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::change::Change;
use model::impact::{self, Consequence, Known};
use model::object::Target;
use model::usage::{Inventory, Need, Needs};

use crate::cluster::{Failure, SEPARATE_LISTS_LIMIT};
use crate::features::console::Console;
use crate::platform::browser;
use crate::platform::reactive::{derived, spawn_scoped};

const READING_LIFE_SECONDS: i64 = 30;
const DRY_RUN_OBJECTS: usize = 3;
const DRY_RUN_PAUSE: Duration = Duration::from_millis(150);

/// The number of objects that passed, or the first refusal.
pub type DryRun = Result<usize, (Target, Failure)>;

#[derive(Clone, Copy)]
pub struct Foresight {
    pub consequences: Memo<Vec<Consequence>>,
    /// False while something that the consequences depend on is still being read.
    pub is_complete: Memo<bool>,
    pub dry_run: RwSignal<Option<DryRun>>,
    pub reading: RwSignal<Reading>,
}

#[derive(Default)]
pub struct Reading {
    needs: Needs,
    pub inventory: Inventory,
    at: i64,
}

impl Reading {
    fn covers(&self, needs: &Needs) -> bool {
        needs.iter().all(|(source, names)| self.needs.get(source).is_some_and(|read| names.is_subset(read)))
    }

    fn is_recent_and_covers(&self, needs: &Needs) -> bool {
        browser::now() - self.at < READING_LIFE_SECONDS && self.covers(needs)
    }
}

/// A list of the whole cluster is kept for every project, so that the next key stroke needs no other.
fn widen(needs: &mut Needs, known: &Known) {
    for (source, names) in needs {
        if names.len() > SEPARATE_LISTS_LIMIT && !matches!(source, Need::Count(_) | Need::PodsOnNode) {
            names.extend(known.projects.iter().flatten().map(|project| project.meta.name.clone()));
        }
    }
}

impl Foresight {
    pub fn new(
        Console { source, store, .. }: Console,
        change: Memo<Change>,
        may_try: Memo<bool>,
        is_writing: Memo<bool>,
    ) -> Self {
        let kinds = Memo::new(move |_| impact::draws_on(&change.read()));
        // The change's own writes would otherwise have it all worked out again for each frame.
        let known =
            derived(
                move || {
                    if is_writing.get() { untrack(|| store.known(&kinds.read())) } else { store.known(&kinds.read()) }
                },
            );
        let needs = Memo::new(move |_| impact::needs(&known.read(), &change.read()));

        let reading = RwSignal::new(Reading::default());
        Effect::new(move || {
            let mut needs = needs.get();
            if needs.is_empty() {
                reading.set(Reading::default());
            } else if !reading.read_untracked().is_recent_and_covers(&needs) {
                widen(&mut needs, &known.read_untracked());
                spawn_scoped(async move {
                    let mut inventory = Inventory::default();
                    source.inventory(&needs, &mut inventory, &|_| {}).await;
                    reading.set(Reading { needs, inventory, at: browser::now() });
                });
            }
        });
        let is_complete = Memo::new(move |_| {
            !kinds.get().into_iter().any(|kind| store.is_loading(kind)) && reading.read().covers(&needs.read())
        });
        let consequences = Memo::new(move |before: Option<&Vec<Consequence>>| {
            let held = before.filter(|_| is_writing.get()).cloned();
            let assess = || impact::assess(&known.read(), &change.read(), &reading.read().inventory, store.time());
            held.or_else(|| is_complete.get().then(assess)).unwrap_or_default()
        });

        let dry_run = RwSignal::new(None);
        let sample = Memo::new(move |_| {
            may_try.get().then(|| change.read().objects.iter().take(DRY_RUN_OBJECTS).cloned().collect::<Vec<_>>())
        });
        Effect::new(move || {
            dry_run.set(None);
            let Some((sample, api)) = sample.get().zip(source.api()) else { return };
            spawn_scoped(async move {
                sleep(DRY_RUN_PAUSE).await;
                let verdicts = join_all(sample.iter().map(|change| api.dry_run(store, change))).await;
                let tried = sample
                    .iter()
                    .zip(verdicts)
                    .filter_map(|(change, verdict)| Some(verdict?.map_err(|failure| (change.target.clone(), failure))));
                dry_run.set(
                    Some(tried.collect::<Result<Vec<()>, _>>().map(|passed| passed.len()))
                        .filter(|verdict| *verdict != Ok(0)),
                );
            });
        });
        Self { consequences, is_complete, dry_run, reading }
    }
}
