//! The way from a Change to the cluster: its preview, a dry run, a confirmation if it is dangerous, and the result.

mod confirm;
mod footer;
mod foresight;
mod preview;
mod quick_fix;
mod results;

use std::cell::RefCell;
use std::ops::ControlFlow;

pub use confirm::delete_button;
pub use footer::footer;
use foresight::Foresight;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::change::{Change, ObjectChange, Verb};
use model::history::Entry;
use model::impact::Severity;
use model::object::Target;
use model::order;
use model::text::Text;
use model::usage::Inventory;
pub use preview::{object_links, preview};
pub use quick_fix::QuickFix;
pub use results::alerts;

use super::rights;
use crate::cluster::Outcome;
use crate::features::console::Console;
use crate::route::{Route, Section};
use crate::store::Journal;
use crate::widgets::text::link;

#[derive(Clone, PartialEq)]
pub enum ApplyState {
    /// There is nothing to apply, and nothing to say about it.
    Idle,
    Blocked(String),
    Ready(String),
}

impl ApplyState {
    /// For a change that no form stands behind: it is ready as soon as it has an object.
    pub fn of(change: Signal<Change>) -> Memo<Self> {
        Memo::new(move |_| if change.read().objects.is_empty() { Self::Idle } else { Self::Ready(String::new()) })
    }
}

pub struct Proposal {
    pub change: Signal<Change>,
    pub apply_state: Memo<ApplyState>,
    /// False while part of the change is still being typed, which is too early for a dry run.
    pub is_staged: Signal<bool>,
    /// The journal entry that this takes back.
    pub undoes: Option<Text>,
    /// Runs if every object was written.
    pub on_applied: Callback<Change>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Editing,
    /// Apply was pressed before all consequences were known.
    Waiting,
    Confirming,
    Writing,
}

/// The latest Apply.
#[derive(Clone, Debug, Default, PartialEq)]
struct Run {
    targets: Vec<Target>,
    results: Vec<(Target, Outcome)>,
    is_stopped: bool,
    /// The entry in the change log, if it can be undone.
    entry: Option<Text>,
}

impl Run {
    fn succeeded(&self) -> usize {
        self.results.iter().filter(|(_, outcome)| outcome.is_success()).count()
    }
}

#[derive(Clone, Copy)]
pub struct Review {
    pub apply_state: Memo<ApplyState>,
    console: Console,
    /// Held still while it is being written.
    change: Memo<Change>,
    foresight: Foresight,
    step: RwSignal<Step>,
    run: RwSignal<Option<Run>>,
    undoes: StoredValue<Option<Text>>,
    on_applied: Callback<Change>,
}

impl Review {
    pub fn new(console: Console, Proposal { change, apply_state, is_staged, undoes, on_applied }: Proposal) -> Self {
        let step = RwSignal::new(Step::Editing);
        let is_writing = Memo::new(move |_| step.get() == Step::Writing);
        let change = Memo::new(move |held: Option<&Change>| {
            held.filter(|_| is_writing.get()).cloned().unwrap_or_else(|| {
                is_writing.track();
                change.get()
            })
        });
        let apply_state = Memo::new(move |_| {
            rights::denial_reason_for_change(console, &change.read())
                .map_or_else(|| apply_state.get(), ApplyState::Blocked)
        });
        let may_try = Memo::new(move |_| {
            is_staged.get() && matches!(*apply_state.read(), ApplyState::Ready(_)) && !is_writing.get()
        });
        let foresight = Foresight::new(console, change, may_try, is_writing);
        let (run, undoes) = (RwSignal::new(None), StoredValue::new(undoes));
        let review = Self { apply_state, console, change, foresight, step, run, undoes, on_applied };

        on_cleanup(move || console.navigation.is_writing.set(false));
        // What the user asked for or is confirming must be what is written.
        Effect::new(move |asked: Option<Option<Change>>| {
            if !matches!(step.get(), Step::Waiting | Step::Confirming) {
                return None;
            }
            let now = change.get();
            if asked.flatten().is_some_and(|asked| asked != now) || !review.is_ready() {
                step.set(Step::Editing);
            } else if step.get_untracked() == Step::Waiting && foresight.is_complete.get() {
                untrack(|| review.proceed());
            }
            Some(now)
        });
        review
    }

    /// Leads to the undo of what was last written.
    fn undo_link(self) -> Option<AnyView> {
        let run = self.run.read();
        let run = run
            .as_ref()
            .filter(|run| !self.is_running() && run.results.iter().any(|(_, outcome)| outcome.left_a_mark()))?;
        Some(link(Route::to(Section::Changes).opening(run.entry.as_ref()?).href(), "Undo…"))
    }

    fn blockage(self) -> Option<String> {
        if let ApplyState::Blocked(reason) = self.apply_state.get() { Some(reason) } else { None }
    }

    fn is_ready(self) -> bool {
        matches!(*self.apply_state.read(), ApplyState::Ready(_))
    }

    fn commands(self) -> String {
        let change = self.change.read();
        let takes_project_api =
            change.objects.first().is_some_and(|first| rights::takes_project_api(self.console, first));
        if takes_project_api { change.project_api_commands() } else { change.commands() }
    }

    /// What has been read to work out the consequences.
    pub fn with_inventory<R>(self, read: impl FnOnce(&Inventory) -> R) -> R {
        read(&self.foresight.reading.read().inventory)
    }

    pub fn is_running(self) -> bool {
        self.step.get() == Step::Writing
    }

    pub fn forget_last_run(self) {
        if self.step.get_untracked() != Step::Writing {
            self.run.maybe_update(|run| run.take().is_some());
        }
    }

    /// Writes the change, once its consequences are known and any danger is confirmed.
    pub fn request(self) {
        untrack(|| match self.step.get() == Step::Editing && self.is_ready() {
            true if self.foresight.is_complete.get() => self.proceed(),
            true => self.step.set(Step::Waiting),
            false => {}
        });
    }

    fn proceed(self) {
        let is_dangerous = self.foresight.consequences.read().iter().any(|each| each.severity == Severity::Danger);
        if is_dangerous { self.step.set(Step::Confirming) } else { self.write() }
    }

    fn write(self) {
        let Console { source, store, journal, navigation, .. } = self.console;
        let Some(api) = source.api() else { return };
        navigation.is_writing.set(true);
        let change = self.change.get_untracked();
        self.step.set(Step::Writing);
        // Recorded first, so that what was written can be undone even if the tab closes half way.
        let entry = Journal::new_entry(change.clone(), self.undoes.get_value());
        let can_undo = entry.undoes.is_none() && change.objects.iter().all(|each| each.verb == Verb::Update);
        let targets = change.objects.iter().map(|each| each.target.clone()).collect();
        self.run.set(Some(Run { targets, entry: can_undo.then(|| entry.id.clone()), ..Run::default() }));
        journal.record(entry.clone());
        spawn_local(async move {
            let written = RefCell::new(Vec::new());
            let report = |change: &ObjectChange, outcome: Outcome| {
                written.borrow_mut().extend(outcome.left_a_mark().then(|| change.clone()));
                let is_stopped = self.run.try_maybe_update(|run| {
                    let run = run.get_or_insert_default();
                    run.results.push((change.target.clone(), outcome));
                    // About a hundred steps make a smooth bar, and each costs a frame.
                    (run.results.len() % (run.targets.len() / 100 + 1) == 0, run.is_stopped)
                });
                // A panel that has closed stops the rest too.
                if is_stopped == Some(false) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            api.write_all(store, &change, report).await;
            let mut objects = written.take();
            order::sort_by(&mut objects, |a, b| a.target.name.cmp(&b.target.name));
            journal.record(Entry { change: Change { objects }, ..entry });
            navigation.is_writing.set(false);
            self.run.try_update(|_| {});
            if self.step.try_set(Step::Editing).is_none()
                && self.run.read_untracked().iter().all(|run| run.succeeded() == run.targets.len())
            {
                self.on_applied.run(change);
            }
        });
    }
}
