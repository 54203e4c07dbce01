//! What the editor holds, and what the user can do to it.

use std::ops::ControlFlow;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::change::{Draft, Edit, Field, Plan, Typed, Value, parse_pairs};
use model::meta::Space;
use model::object::{Kind, Object, Target};
use model::validate::Invalid;

use crate::cluster::Outcome;
use crate::pages::Console;
use crate::reactive::derived;

/// A box for adding pairs. What is typed there counts as part of the draft even before Enter.
#[derive(Clone, Copy)]
pub struct Entry {
    pub text: RwSignal<String>,
    pub parsed: Memo<Result<Typed, Invalid>>,
    /// Half-typed text is often invalid, so its error waits until the user tries to use it.
    pub shows_error: RwSignal<bool>,
}

/// The latest Apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub total: usize,
    pub results: Vec<(Target, Outcome)>,
    pub is_stopped: bool,
    pub is_over: bool,
}

impl Run {
    pub fn applied(&self) -> usize {
        self.results.iter().filter(|(_, outcome)| *outcome == Outcome::Applied).count()
    }
}

#[derive(Clone, Copy)]
pub struct Editor {
    pub console: Console,
    pub kind: Kind,
    pub objects: Memo<Vec<Object>>,
    pub draft: Memo<Draft>,
    pub plan: Memo<Plan>,
    /// Each different edit in the plan, with the number of objects that get it.
    pub edits: Memo<Vec<(Edit, usize)>>,
    /// The field whose value is open for editing in place.
    pub editing: RwSignal<Option<Field>>,
    pub run: RwSignal<Option<Run>>,
    staged: RwSignal<Draft>,
    entries: [Entry; 2],
    is_locked: Signal<bool>,
}

impl Editor {
    /// While `is_locked`, the draft is kept but cannot be applied.
    pub fn new(console: Console, kind: Kind, objects: Memo<Vec<Object>>, is_locked: Signal<bool>) -> Self {
        let staged = RwSignal::new(Draft::default());
        let entries = Space::BOTH.map(|space| {
            let text = RwSignal::new(String::new());
            Entry {
                text,
                parsed: Memo::new(move |_| parse_pairs(space, &text.read())),
                shows_error: RwSignal::new(false),
            }
        });
        let draft = derived(move || {
            let mut draft = staged.get();
            for (field, value) in entries.iter().flat_map(|entry| entry.parsed.get().unwrap_or_default()) {
                draft.stage(field, value, &[]);
            }
            draft
        });
        let plan = Memo::new(move |_| draft.read().plan(&objects.read()));
        let edits = Memo::new(move |_| plan.read().change.distinct_edits());
        let (editing, run) = (RwSignal::new(None), RwSignal::new(None));
        let editor = Self { console, kind, objects, draft, plan, edits, editing, run, staged, entries, is_locked };

        Effect::new(move || objects.with(|objects| staged.update_untracked(|staged| staged.extend_to(objects))));
        let has_draft = Memo::new(move |_| editor.has_draft());
        Effect::new(move || console.navigation.has_draft.set(has_draft.get()));
        on_cleanup(move || console.navigation.has_draft.set(false));
        editor
    }

    /// The object, when there is exactly one.
    pub fn only(self) -> Option<Object> {
        self.objects.with(|objects| objects.first().filter(|_| objects.len() == 1).cloned())
    }

    pub fn entry(self, space: Space) -> Entry {
        let [labels, annotations] = self.entries;
        if space == Space::Label { labels } else { annotations }
    }

    pub fn has_draft(self) -> bool {
        let has_text = self.entries.iter().any(|entry| !entry.text.read().trim().is_empty());
        let is_waiting_for_objects = self.objects.read().is_empty() && !self.draft.read().is_empty();
        has_text || is_waiting_for_objects || !self.edits.read().is_empty()
    }

    pub fn is_running(self) -> bool {
        self.run.read().as_ref().is_some_and(|run| !run.is_over)
    }

    pub fn can_apply(self) -> bool {
        let is_typed_well = self.entries.iter().all(|entry| entry.parsed.read().is_ok());
        is_typed_well && self.plan.read().can_apply() && !self.is_locked.get() && !self.is_running()
    }

    pub fn update(self, change: impl FnOnce(&mut Draft, &[Object])) {
        self.objects.with_untracked(|objects| self.staged.update(|staged| change(staged, objects)));
        self.run.maybe_update(|run| run.take_if(|run| run.is_over).is_some());
    }

    pub fn stage(self, field: Field, value: Value) {
        self.update(|draft, objects| draft.stage(field, value, objects));
    }

    pub fn revert(self, field: &Field) {
        self.stage_typed();
        self.editing.maybe_update(|editing| editing.take_if(|editing| editing == field).is_some());
        self.update(|draft, _| draft.revert(field));
    }

    pub fn begin_editing(self, field: Field) {
        self.stage_typed();
        self.end_editing();
        self.update(|draft, objects| draft.touch(&field, objects));
        self.editing.set(Some(field));
    }

    pub fn end_editing(self) {
        if let Some(field) = self.editing.get_untracked() {
            self.editing.set(None);
            self.update(|draft, _| draft.settle(&field));
        }
    }

    /// A key counts as touched from the moment that it is typed.
    pub fn type_text(self, space: Space, text: String) {
        let entry = self.entry(space);
        let before = entry.parsed.get_untracked().unwrap_or_default();
        entry.text.set(text);
        let after = entry.parsed.get_untracked();
        if after.is_ok() {
            entry.shows_error.set(false);
        }
        let after = after.unwrap_or_default();
        self.update(|draft, objects| {
            let dropped = before.iter().filter(|(field, _)| after.iter().all(|(kept, _)| kept != field));
            dropped.for_each(|(field, _)| draft.settle(field));
            after.iter().for_each(|(field, _)| draft.touch(field, objects));
        });
    }

    /// Moves what is typed into the draft proper, or shows why it cannot go there.
    pub fn stage_typed(self) {
        for entry in self.entries.into_iter().filter(|entry| !entry.text.read_untracked().is_empty()) {
            let Ok(pairs) = entry.parsed.get_untracked() else {
                entry.shows_error.set(true);
                continue;
            };
            entry.text.set(String::new());
            self.update(|draft, objects| {
                for (field, value) in pairs {
                    draft.stage(field.clone(), value, objects);
                    draft.settle(&field);
                }
            });
        }
    }

    pub fn discard(self) {
        self.entries.iter().for_each(|entry| entry.text.set(String::new()));
        self.editing.set(None);
        self.update(|draft, _| *draft = Draft::default());
    }

    pub fn apply(self) {
        self.stage_typed();
        if !untrack(|| self.can_apply()) {
            return;
        }
        self.end_editing();
        let (change, applied) = (self.plan.read_untracked().change.clone(), self.staged.get_untracked());
        self.run.set(Some(Run { total: change.objects.len(), ..Run::default() }));
        // The panel may close meanwhile, which stops the rest.
        let edit_run =
            move |edit: &mut dyn FnMut(&mut Run) -> bool| self.run.try_update(|run| run.as_mut().is_some_and(edit));
        spawn_local(async move {
            let report = |change: &model::change::ObjectChange, outcome: Outcome| {
                let goes_on = edit_run(&mut |run| {
                    run.results.push((change.target.clone(), outcome.clone()));
                    !run.is_stopped
                });
                if goes_on == Some(true) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            self.console.api.write_all(self.console.store, &change, report).await;
            let is_all_applied = edit_run(&mut |run| {
                run.is_over = true;
                run.applied() == run.total
            });
            if is_all_applied == Some(true) {
                self.staged.update(|staged| staged.forget(&applied));
            }
        });
    }
}
