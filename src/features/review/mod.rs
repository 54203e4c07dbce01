//! The way from a Plan to the cluster: its preview, a dry run, a confirmation if it is dangerous, and the result.

mod confirm;
mod evictions;
mod evidence;
mod footer;
mod preview;
mod quick_fix;
mod results;
mod run;
mod warnings;

use std::sync::Arc;

use client::Outcome;
pub use confirm::{danger_dialog, delete_button};
pub use evictions::eviction_progress;
use evidence::Evidence;
pub use footer::footer;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::access::Endpoint;
use model::change::{Change, ObjectChange, Plan, Verb};
use model::history::Summary;
use model::impact::Consequence;
use model::text::Text;
use model::usage::Inventory;
pub use preview::{consequences, object_links, preview};
pub use quick_fix::QuickFix;
pub use results::alerts;

use super::rights;
use crate::features::console::Console;
use crate::features::review::run::Run;
use crate::route::{Route, Section};
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{legible, link};
use crate::widgets::toast::toast;

#[derive(Clone, PartialEq)]
pub enum ApplyState {
    /// There is nothing to apply, and nothing to say about it.
    Idle,
    Blocked(String),
    Ready(String),
}

impl ApplyState {
    /// For a change that no form stands behind: it is ready as soon as it has an object.
    pub fn of(plan: Signal<Plan>) -> Memo<Self> {
        Memo::new(move |_| if plan.read().is_empty() { Self::Idle } else { Self::Ready(String::new()) })
    }
}

pub struct Proposal {
    pub plan: Signal<Plan>,
    pub apply_state: Memo<ApplyState>,
    /// False while part of the change is still being typed, which is too early for a dry run.
    pub is_staged: Signal<bool>,
    /// The journal entry that this takes back.
    pub undoes: Option<Text>,
    /// Runs if every object was written, or if a new one was made.
    pub on_applied: Callback<Applied>,
}

pub struct Applied {
    pub plan: Arc<Plan>,
    /// What could not be set on a new object.
    pub left_over: Option<ObjectChange>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Editing,
    /// Apply was pressed before all consequences were known.
    Waiting,
    Confirming,
    Writing,
}

#[derive(Clone, Copy)]
pub struct Review {
    pub apply_state: Memo<ApplyState>,
    console: Console,
    /// Held still while it is being written.
    plan: Memo<Arc<Plan>>,
    evidence: Evidence,
    step: RwSignal<Step>,
    /// The latest Apply.
    run: RwSignal<Option<Run>>,
    /// A danger that the proposer knows of, and the rules do not.
    pub doubt: RwSignal<Option<Consequence>>,
    /// Asked before each later step of a plan. The proposer says whether what it planned from still holds.
    pub may_go_on: StoredValue<Option<Callback<(), bool>>>,
    undoes: StoredValue<Option<Text>>,
    on_applied: Callback<Applied>,
}

impl Review {
    pub fn new(console: Console, Proposal { plan, apply_state, is_staged, undoes, on_applied }: Proposal) -> Self {
        let step = RwSignal::new(Step::Editing);
        let is_writing = Memo::new(move |_| step.get() == Step::Writing);
        let plan = Memo::new(move |held: Option<&Arc<Plan>>| {
            is_writing.get().then(|| held.cloned()).flatten().unwrap_or_else(|| Arc::new(plan.get()))
        });
        let apply_state = Memo::new(move |_| {
            rights::denial_reason_for_plan(console, &plan.read()).map_or_else(|| apply_state.get(), ApplyState::Blocked)
        });
        let may_try = Memo::new(move |_| {
            is_staged.get() && matches!(*apply_state.read(), ApplyState::Ready(_)) && !is_writing.get()
        });
        let evidence = Evidence::new(console.store, plan, may_try, is_writing);
        let (run, doubt, undoes) = (RwSignal::new(None), RwSignal::new(None), StoredValue::new(undoes));
        let may_go_on = StoredValue::new(None);
        let review = Self { apply_state, console, plan, evidence, step, run, doubt, may_go_on, undoes, on_applied };
        on_cleanup(move || console.navigation.is_writing.set(false));
        review.follow_while_asking();
        review.follow_unknown_writes();
        review
    }

    /// What the user asked for, or is confirming, must be what is written.
    fn follow_while_asking(self) {
        Effect::new(move |asked: Option<Option<Arc<Plan>>>| {
            if !matches!(self.step.get(), Step::Waiting | Step::Confirming) {
                return None;
            }
            let now = self.plan.get();
            if asked.flatten().is_some_and(|asked| asked != now) || !self.is_ready() {
                self.step.set(Step::Editing);
            } else if self.step.get_untracked() == Step::Waiting && !self.evidence.is_loading() {
                untrack(|| self.proceed());
            }
            Some(now)
        });
    }

    fn follow_unknown_writes(self) {
        Effect::new(move || {
            let summary = self.entry().filter(|_| !self.is_running());
            let learn = |run: &mut Option<Run>| {
                let has_learnt = run.as_mut().zip(summary).is_some_and(|(run, summary)| run.learn_from(&summary));
                (has_learnt, has_learnt)
            };
            if self.run.try_maybe_update(learn) == Some(true) {
                untrack(|| self.conclude());
            }
        });
    }

    /// Of the latest Apply, in the change log.
    fn entry(self) -> Option<Arc<Summary>> {
        self.console.journal.summary(&self.run.read().as_ref()?.entry.as_ref()?.0)
    }

    /// Leads to the undo of what was last written.
    pub fn undo_link(self) -> Option<AnyView> {
        let entry = self.entry().filter(|entry| {
            !self.is_running() && entry.is_reversible && entry.undoes.is_none() && entry.left_a_mark()
        })?;
        Some(link(
            Route::to(Section::Changes).opening(&entry.id).href(),
            if entry.evictions > 0 { "Uncordon…" } else { "Undo…" },
        ))
    }

    pub fn blockage(self) -> Option<String> {
        if let ApplyState::Blocked(reason) = self.apply_state.get() { Some(reason) } else { None }
    }

    pub fn is_ready(self) -> bool {
        matches!(*self.apply_state.read(), ApplyState::Ready(_))
    }

    fn commands(self) -> String {
        let commands = |step: &Change| {
            let endpoint =
                step.objects.first().map(|first| first.endpoint(&|it| self.console.store.permissions.may(it)));
            step.commands_through(endpoint.unwrap_or(Endpoint::Own))
        };
        self.plan.read().steps().iter().map(commands).collect::<Vec<_>>().join("\n")
    }

    /// What has been read to work out the consequences.
    pub fn with_inventory<R>(self, read: impl FnOnce(&Inventory) -> R) -> R {
        read(&self.evidence.inventory.current.read())
    }

    pub fn is_running(self) -> bool {
        self.step.get() == Step::Writing
    }

    pub fn stop(self) {
        run::stop(self.run);
    }

    pub fn forget_last_run(self) {
        if self.step.get_untracked() != Step::Writing {
            self.run.maybe_update(|run| run.take().is_some());
        }
    }

    /// Writes the plan, once its consequences are known and any danger is confirmed.
    pub fn request(self) {
        if untrack(|| self.step.get() == Step::Editing && self.is_ready()) {
            self.evidence.bring_up_to_date();
            untrack(|| match self.evidence.is_loading() {
                // What was just taken in may block the change.
                _ if !self.is_ready() => {}
                true => self.step.set(Step::Waiting),
                false => self.proceed(),
            });
        }
    }

    /// Its dialog is its confirmation.
    fn is_deletion(self) -> bool {
        self.plan.read().first().is_some_and(|write| write.verb == Verb::Delete)
    }

    /// A line for a review that has no footer.
    pub fn activity(self) -> Option<AnyView> {
        match self.step.get() {
            Step::Waiting => Some(status(Tone::Quiet, "Checking the consequences…")),
            Step::Writing => Some(status(Tone::Quiet, "Applying…")),
            Step::Editing | Step::Confirming => None,
        }
    }

    fn proceed(self) {
        let must_ask = self.evidence.assessment.read().needs_confirmation() || self.doubt.read().is_some();
        if must_ask && !self.is_deletion() { self.step.set(Step::Confirming) } else { self.write() }
    }

    fn write(self) {
        let is_writing = self.console.navigation.is_writing;
        let (plan, may_go_on) = (self.plan.read_untracked().as_sent(), self.may_go_on.get_value());
        let writing = run::write(self.console, plan, self.undoes.get_value(), may_go_on, self.run);
        is_writing.set(true);
        self.step.set(Step::Writing);
        spawn_local(async move {
            writing.await;
            is_writing.set(false);
            if self.step.try_set(Step::Editing).is_none() {
                untrack(|| self.conclude());
            }
        });
    }

    fn conclude(self) {
        let Some(run) = self.run.get() else { return };
        let is_done = |outcome: &Option<Outcome>| outcome.as_ref().is_some_and(Outcome::is_success);
        let failed = run.plan.writes().zip(&run.outcomes).find(|(_, outcome)| !is_done(outcome));
        // Where there are many objects, the results stay on screen, and the rest is tried again from there.
        let has_made_one =
            !run.is_bulk() && run.results().any(|(write, outcome)| write.verb.makes_object() && outcome.is_success());
        if let Some((write, outcome)) = failed.filter(|_| has_made_one) {
            let reason = outcome.as_ref().map(Outcome::to_string).unwrap_or_default();
            toast(format!("{} was made, and its other edits are still staged", legible(&write.target.name)), reason);
        }
        if !run.is_stored && self.entry().is_some_and(|entry| entry.is_reversible) {
            toast("There will be no undo after a reload", self.console.journal.trouble.get().unwrap_or_default());
        }
        // The form or the dialog that would show them is about to close.
        if has_made_one || self.is_deletion() {
            for (name, warnings) in &run.warnings {
                toast(format!("The server warned of {}", legible(name)), warnings.join(" "));
            }
        }
        if failed.is_none() || has_made_one {
            self.on_applied.run(Applied { left_over: failed.map(|(write, _)| write.clone()), plan: run.plan.clone() });
        }
    }
}
