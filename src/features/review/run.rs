//! One Apply: it writes the plan, tells the store and the change log of each result, and keeps them for the panel.

use std::ops::ControlFlow;
use std::sync::Arc;

use client::{Outcome, Recorder, WriteResult};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use model::change::{Change, Field, ObjectChange, Plan, Verb};
use model::history::{Summary, WriteState};
use model::object::{Kind, Object, Target};
use model::text::Text;

use crate::features::console::Console;
use crate::features::review::warnings::Warnings;
use crate::store::{Recording, Store};
use crate::widgets::toast::toast;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// As it is sent.
    pub plan: Arc<Plan>,
    /// One for each write. None for one that has not been tried.
    pub outcomes: Vec<Option<Outcome>>,
    pub warnings: Warnings,
    pub is_stopped: bool,
    /// The node whose uncordon stopped a drain.
    pub uncordoned: Option<Text>,
    /// The id of its entry in the change log, and where each write stands in that.
    pub entry: Option<(Text, Vec<usize>)>,
    /// False if the entry will not survive a reload.
    pub is_stored: bool,
}

impl Run {
    pub fn new(plan: Plan) -> Self {
        Self {
            outcomes: vec![None; plan.len()],
            plan: Arc::new(plan),
            warnings: Vec::new(),
            is_stopped: false,
            uncordoned: None,
            entry: None,
            is_stored: true,
        }
    }

    pub fn results(&self) -> impl Iterator<Item = (&ObjectChange, &Outcome)> {
        self.plan.writes().zip(&self.outcomes).filter_map(|(write, outcome)| Some((write, outcome.as_ref()?)))
    }

    pub fn total(&self) -> usize {
        self.outcomes.len()
    }

    pub fn count(&self, is_meant: fn(&Outcome) -> bool) -> usize {
        self.outcomes.iter().flatten().filter(|outcome| is_meant(outcome)).count()
    }

    pub fn in_state(&self, state: WriteState) -> usize {
        self.outcomes.iter().flatten().filter(|outcome| outcome.state() == state).count()
    }

    /// Whether it writes more than one object. A new project takes two writes, and is one object.
    pub fn is_bulk(&self) -> bool {
        self.plan.has_stages() || self.plan.steps().iter().any(|step| step.objects.len() > 1)
    }

    /// Takes in what the change log has since found out about writes that got no answer. Tells whether there was any.
    pub fn learn_from(&mut self, summary: &Summary) -> bool {
        let (positions, mut has_learnt) = (self.entry.iter().flat_map(|(_, positions)| positions), false);
        for (outcome, position) in self.outcomes.iter_mut().zip(positions) {
            *outcome = Some(match (&outcome, summary.states.get(*position)) {
                (Some(Outcome::Unknown(_)), Some(WriteState::Written)) => Outcome::Applied,
                (Some(Outcome::Unknown(failure)), Some(WriteState::NotWritten)) => Outcome::Refused(failure.clone()),
                _ => continue,
            });
            has_learnt = true;
        }
        has_learnt
    }
}

/// What has been sent is still waited for.
pub fn stop(run: RwSignal<Option<Run>>) {
    run.update(|run| run.iter_mut().for_each(|run| run.is_stopped = true));
}

struct Writer {
    store: Store,
    may_go_on: Option<Callback<(), bool>>,
    /// The position of the first write of each step but the first.
    later_steps: Vec<usize>,
    recording: Recording,
    run: RwSignal<Option<Run>>,
}

impl Writer {
    fn stop_if_outdated(&self, at: usize) {
        let Some(may_go_on) = self.may_go_on.filter(|_| self.later_steps.contains(&at) && !self.run.is_disposed())
        else {
            return;
        };
        self.store.announce();
        if untrack(|| may_go_on.try_run(())) != Some(true) {
            stop(self.run);
            toast(
                "The change was stopped between two steps",
                "The cluster has changed since it was planned. Review what is left, and apply it again.",
            );
        }
    }

    /// A drain can wait for hours, and whoever uncordons one of its nodes has called it off. This looks at the store
    /// itself, since a hidden tab tells no view of a change.
    fn stop_if_uncordoned(&self) {
        self.run.try_maybe_update(|run| {
            let is_drain = |run: &Run| run.plan.steps().last().is_some_and(Change::is_eviction);
            let Some(run) = run.as_mut().filter(|run| is_drain(run) && run.uncordoned.is_none()) else {
                return (false, ());
            };
            let is_open = |node: &Object| Field::Cordon.read(node).is_none();
            let cordoned = run
                .results()
                .take_while(|(write, _)| write.verb == Verb::Update)
                .filter(|(_, outcome)| outcome.is_success());
            let open = cordoned
                .map(|(write, _)| &write.target)
                .find(|node| untrack(|| self.store.get(node)).as_ref().is_some_and(is_open));
            run.uncordoned = open.map(|node| node.name.clone());
            run.is_stopped |= run.uncordoned.is_some();
            (run.uncordoned.is_some(), ())
        });
    }
}

impl Recorder for Writer {
    fn known(&self, target: &Target) -> Option<Object> {
        untrack(|| (!self.run.is_disposed()).then(|| self.store.get(target))?)
    }

    fn before_write(&self, at: usize) -> LocalBoxFuture<'_, ControlFlow<()>> {
        async move {
            self.stop_if_uncordoned();
            self.stop_if_outdated(at);
            self.recording.before_write(at).await;
            if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
        .boxed_local()
    }

    /// A panel that has closed stops the rest too.
    fn is_stopped(&self) -> bool {
        self.run.try_with_untracked(|run| run.as_ref().is_some_and(|run| !run.is_stopped)) != Some(true)
    }

    fn after_write(&self, at: usize, result: WriteResult) {
        self.recording.after_write(at, &result);
        let WriteResult { change, outcome, latest, warnings } = result;
        if self.run.is_disposed() {
            return;
        }
        untrack(|| match (change.verb, &outcome, latest) {
            (_, Outcome::Gone, _) => self.store.forget(&change.target),
            // A project is Terminating for a while, which its watch will tell.
            (Verb::Delete, Outcome::Applied, _) if change.target.kind != Kind::Project => {
                self.store.forget(&change.target)
            }
            (verb, _, latest) => latest.into_iter().for_each(|object| self.store.learn(object, verb.makes_object())),
        });
        self.run.maybe_update(|run| {
            let Some(run) = run else { return false };
            run.outcomes.get_mut(at).into_iter().for_each(|known| *known = Some(outcome.clone()));
            run.warnings.extend((!warnings.is_empty()).then_some((change.target.name, warnings)));
            // About a hundred steps make a smooth bar, and each costs a frame.
            at.is_multiple_of(run.total() / 100 + 1) || change.verb == Verb::Evict
        });
    }
}

/// Starts a new run in `run`. If that holds one which stopped part of the way, the two share an entry in the change log.
pub fn write(
    console: Console,
    plan: Plan,
    undoes: Option<Text>,
    may_go_on: Option<Callback<(), bool>>,
    run: RwSignal<Option<Run>>,
) -> impl Future<Output = ()> {
    let Console { source, store, journal, .. } = console;
    let earlier = run.write().replace(Run::new(plan.clone())).and_then(|earlier| Some(earlier.entry?.0));
    async move {
        let Some(client) = source.client() else { return };
        let later_steps = plan
            .steps()
            .iter()
            .scan(0, |end, step| {
                *end += step.objects.len();
                Some(*end)
            })
            .collect();
        let writer =
            Writer { store, may_go_on, later_steps, recording: journal.record(&plan, undoes, earlier).await, run };
        client.apply(&plan, &writer).await;
        let Writer { recording, .. } = writer;
        recording.finish().await;
        let note = |run: &mut Run| {
            (run.entry, run.is_stored) =
                (Some((recording.id(), recording.positions.clone())), recording.is_stored.get())
        };
        if run.try_update(|run| run.as_mut().map(note)).is_some() {
            store.announce();
        }
    }
}
