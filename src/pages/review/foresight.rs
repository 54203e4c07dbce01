//! What is known of a change before it is made: its consequences, and the server's verdict on a dry run.

use std::time::Duration;

use futures::future::join_all;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::change::Change;
use model::impact::{self, Consequence};
use model::object::Target;
use model::usage::{Census, Needs};

use crate::browser;
use crate::cluster::Failure;
use crate::pages::Console;
use crate::reactive::{derived, spawn_scoped};
use crate::store::Load;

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
}

impl Foresight {
    pub fn new(
        Console { api, store, .. }: Console,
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

        let read = RwSignal::new((Needs::new(), Census::default()));
        Effect::new(move || {
            let needs = needs.get();
            if needs != read.read_untracked().0 {
                spawn_scoped(async move {
                    let mut census = Census::default();
                    api.census(&needs, &mut census, &|_| {}).await;
                    read.set((needs, census));
                });
            }
        });
        let is_complete = Memo::new(move |_| {
            let is_loading = |kind| matches!(store.load(kind), Load::Loading | Load::NamesOnly);
            !kinds.get().into_iter().any(is_loading) && (needs.read().is_empty() || *needs.read() == read.read().0)
        });
        let consequences = Memo::new(move |before: Option<&Vec<Consequence>>| {
            let held = before.filter(|_| is_writing.get()).cloned();
            let assess = || impact::assess(&known.read(), &change.read(), &read.read().1, browser::now());
            held.or_else(|| is_complete.get().then(assess)).unwrap_or_default()
        });

        let dry_run = RwSignal::new(None);
        let sample = Memo::new(move |_| {
            may_try.get().then(|| change.read().objects.iter().take(DRY_RUN_OBJECTS).cloned().collect::<Vec<_>>())
        });
        Effect::new(move || {
            dry_run.set(None);
            let Some(sample) = sample.get() else { return };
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
        Self { consequences, is_complete, dry_run }
    }
}
