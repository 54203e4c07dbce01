//! What is known of a plan before it is written: its consequences, and the server's answer to a dry run.
//! Both follow the cluster.

use std::sync::Arc;
use std::time::Duration;

use client::Failure;
use futures::future::join_all;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::change::{ObjectChange, Plan};
use model::impact::{self, Assessment, Impact};
use model::object::{Kind, Target};

use crate::features::review::warnings::Warnings;
use crate::platform::clock::until_visible;
use crate::platform::reactive::{derived, spawn_scoped};
use crate::store::{LiveInventory, Pods, Store};

/// A reading that cannot be watched is taken again before a write, if it is this old.
const READING_LIFE_SECONDS: i64 = 10;
const DRY_RUN_OBJECTS: usize = 3;
const DRY_RUN_PAUSE: Duration = Duration::from_millis(150);
const DRY_RUN_RETRY_PAUSE: Duration = Duration::from_secs(3);

/// What passed, or the first refusal.
pub type DryRun = Result<Passed, (Target, Failure)>;

#[derive(Clone, PartialEq)]
pub struct Passed {
    pub objects: usize,
    pub warnings: Warnings,
}

impl Passed {
    fn new(mut warnings: Warnings) -> Self {
        let objects = warnings.len();
        warnings.retain(|(_, texts)| !texts.is_empty());
        Self { objects, warnings }
    }
}

#[derive(Clone, Copy)]
pub struct Evidence {
    store: Store,
    pub assessment: Memo<Assessment>,
    pub dry_run: RwSignal<Option<DryRun>>,
    pub inventory: LiveInventory,
    pub all_pods: Pods,
    for_pods: [LiveInventory; 2],
}

impl Evidence {
    pub fn new(store: Store, plan: Memo<Arc<Plan>>, may_try: Memo<bool>, is_writing: Memo<bool>) -> Self {
        store.want_whole_nodes();
        let kinds = Memo::new(move |_| impact::draws_on(&plan.read()));
        let read = move || store.cluster(&kinds.read());
        // The plan's own writes would otherwise have it all worked out again for each frame.
        let cluster = derived(move || if is_writing.get() { untrack(read) } else { read() });
        let impact = derived(move || Impact::new(cluster.get(), plan.get()));
        let readers = store.readers(Memo::new(move |_| impact.read().read_subjects()));
        // The readers' lists are opened first, so that they also serve for the workloads that these need.
        let needs = Memo::new(move |_| (impact.read(), readers.read()).0.needs());
        let inventory = store.inventory(needs.into(), true.into());
        let bears_on_pods = Memo::new(move |_| impact.read().bears_on_pods());
        let all_pods = store.all_pods(bears_on_pods.into());
        let nearest = store.inventory(Store::instead_of(all_pods, move || impact.read().nearest_pods()), true.into());
        let weighing = derived(move || {
            let weigh = || impact.read().weigh(&all_pods.read(), &nearest.current.read());
            if is_writing.get() { untrack(weigh) } else { weigh() }
        });
        let details = store.inventory(Memo::new(move |_| weighing.read().needs()).into(), true.into());
        let assessment = Memo::new(move |before: Option<&Assessment>| {
            let held = before.filter(|_| is_writing.get()).cloned();
            held.unwrap_or_else(|| {
                is_writing.track();
                let mut assessment = impact.read().assess(&inventory.current.read(), store.time());
                let pods = all_pods.get().ok();
                weighing
                    .read()
                    .add_to(&mut assessment, &details.current.read(), &|| store.cluster(&[Kind::Quota].into()));
                impact.read().add_readers(&mut assessment, &readers.read(), pods.as_deref());
                assessment
            })
        });
        Self {
            store,
            assessment,
            dry_run: dry_run(store, plan, may_try),
            inventory,
            all_pods,
            for_pods: [nearest, details],
        }
    }

    pub fn is_loading(self) -> bool {
        self.assessment.read().is_loading()
    }

    /// What the server warned of in the dry run.
    pub fn warnings(self) -> Warnings {
        self.dry_run.get().and_then(Result::ok).map(|passed| passed.warnings).unwrap_or_default()
    }

    /// Takes in what has been heard and not yet shown, and has old readings taken again.
    pub fn bring_up_to_date(self) {
        self.store.announce();
        for inventory in self.for_pods.into_iter().chain([self.inventory]) {
            self.store.readings.expire(&inventory.polled.get_untracked(), READING_LIFE_SECONDS);
        }
    }
}

/// Only the first step is tried, since the later ones may depend on it.
fn dry_run(store: Store, plan: Memo<Arc<Plan>>, may_try: Memo<bool>) -> RwSignal<Option<DryRun>> {
    let dry_run = RwSignal::new(None);
    let sample = Memo::new(move |_| {
        may_try.get().then(|| {
            plan.read()
                .steps()
                .iter()
                .take(1)
                .flat_map(|step| &step.objects)
                .take(DRY_RUN_OBJECTS)
                .cloned()
                .collect::<Vec<_>>()
        })
    });
    Effect::new(move || {
        dry_run.set(None);
        let Some((sample, client)) = sample.get().zip(store.source.client()) else { return };
        spawn_scoped(async move {
            sleep(DRY_RUN_PAUSE).await;
            loop {
                let try_one = async |write: &ObjectChange| {
                    let answer = client.dry_run(write, untrack(|| store.get(&write.target))).await?;
                    let warned = answer.map(|warnings| (write.target.name.clone(), warnings));
                    Some(warned.map_err(|failure| (write.target.clone(), failure)))
                };
                let answers: Result<Warnings, _> =
                    join_all(sample.iter().map(try_one)).await.into_iter().flatten().collect();
                let may_pass_later = answers.as_ref().is_err_and(|(_, failure)| failure.is_transient());
                dry_run.set((!answers.as_ref().is_ok_and(Vec::is_empty)).then(|| answers.map(Passed::new)));
                if !may_pass_later {
                    return;
                }
                sleep(DRY_RUN_RETRY_PAUSE).await;
                until_visible().await;
            }
        });
    });
    dry_run
}
