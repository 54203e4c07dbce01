//! What the editor holds, and what the user can do to it.

use leptos::prelude::*;
use model::change::{
    Change, Draft, Family, Field, Lines, ObjectChange, Resolution, SharedEdit, Value, Verb, absent_removals,
    is_ambiguous,
};
use model::meta::{HasMeta, Space};
use model::object::{Kind, Object};
use model::text::{Text, counted, listed};

use crate::features::console::Console;
use crate::features::editor::typed_text::TypedText;
use crate::features::review::{Applied, ApplyState, Proposal, Review};
use crate::platform::reactive::derived;

#[derive(Clone, Copy)]
pub enum Purpose {
    /// While `is_locked`, the draft is kept but cannot be applied. While `has_hidden`, it may concern more objects.
    Update { is_locked: Signal<bool>, has_hidden: Signal<bool> },
    /// The one object is a blank, which the draft fills.
    Create { verb: Signal<Verb>, is_complete: Signal<bool>, on_created: Callback<Text> },
}

#[derive(Clone, Copy)]
pub struct Editor {
    pub console: Console,
    pub kind: Kind,
    pub objects: Memo<Vec<Object>>,
    pub draft: Memo<Draft>,
    pub resolution: Memo<Resolution>,
    /// Each different edit in the resolution, with the number of objects that get it.
    pub edits: Memo<Vec<SharedEdit>>,
    /// The field whose value is open for editing in place.
    pub editing: RwSignal<Option<Field>>,
    pub review: Review,
    /// How many things read each label's key.
    pub readers: Memo<rustc_hash::FxHashMap<Text, usize>>,
    /// A form's reason why the draft is not ready.
    pub objection: RwSignal<Option<String>>,
    purpose: Purpose,
    staged: RwSignal<Draft>,
    entries: [TypedText; 4],
}

fn apply_state(resolution: &Resolution, entries: [TypedText; 4], purpose: Purpose) -> ApplyState {
    let mut typed = Family::ALL.into_iter().zip(entries).filter(|(_, entry)| entry.parsed.read().is_err());
    match (resolution.problems.first(), typed.next(), purpose) {
        _ if !resolution.conflicts.is_empty() => ApplyState::Blocked("Choose a value first".into()),
        (Some((None, reason)), ..) => ApplyState::Blocked(reason.to_string()),
        (Some(_), ..) => ApplyState::Blocked("Fix the error first".into()),
        (_, Some((family, entry)), _) if entry.shows_error.get() => {
            ApplyState::Blocked(format!("Fix the new {} first", family.noun()))
        }
        (_, Some(_), _) => ApplyState::Idle,
        (.., Purpose::Update { is_locked, .. }) if is_locked.get() || !resolution.can_apply() => ApplyState::Idle,
        (.., Purpose::Update { .. }) => {
            ApplyState::Ready(format!("{} staged", counted(resolution.change.distinct_edits().len(), "change")))
        }
        (.., Purpose::Create { is_complete, .. }) if is_complete.get() => ApplyState::Ready(String::new()),
        (.., Purpose::Create { .. }) => ApplyState::Idle,
    }
}

fn change(resolution: &Resolution, objects: &[Object], purpose: Purpose) -> Change {
    let Purpose::Create { verb, .. } = purpose else { return resolution.change.clone() };
    let edits = resolution.change.objects.first().map(|only| only.edits.clone()).unwrap_or_default();
    let mut target = objects.first().map(Object::target).filter(|target| !target.name.is_empty() || !edits.is_empty());
    // The preview need not wait for a name.
    target.iter_mut().filter(|target| target.name.is_empty()).for_each(|target| target.name = "NAME".into());
    Change { objects: target.map(|target| ObjectChange { target, verb: verb.get(), edits }).into_iter().collect() }
}

impl Editor {
    pub fn new(console: Console, kind: Kind, objects: Memo<Vec<Object>>, purpose: Purpose) -> Self {
        let (staged, entries) = (RwSignal::new(Draft::default()), Family::ALL.map(TypedText::new));
        let draft = derived(move || {
            let mut draft = staged.get();
            for (field, value) in entries.iter().flat_map(|entry| entry.parsed.get().unwrap_or_default()) {
                draft.stage(field, value, &[]);
            }
            draft
        });
        let resolution = Memo::new(move |_| draft.read().resolve(&objects.read()));
        let edits = Memo::new(move |_| resolution.read().change.distinct_edits());

        let on_applied = move |Applied { plan, left_over }| match (purpose, plan.first()) {
            (Purpose::Create { on_created, .. }, Some(created)) => {
                console.navigation.has_draft.set(false);
                console.left_over.set_value(left_over);
                on_created.run(created.target.name.clone());
            }
            _ => staged.update(|staged| staged.forget(&plan)),
        };
        let objection = RwSignal::new(None);
        let proposal = Proposal {
            plan: Signal::derive(move || change(&resolution.read(), &objects.read(), purpose).into()),
            apply_state: Memo::new(move |_| {
                objection.get().map_or_else(|| apply_state(&resolution.read(), entries, purpose), ApplyState::Blocked)
            }),
            is_staged: Signal::derive(move || entries.iter().all(|entry| entry.text.read().is_empty())),
            undoes: None,
            on_applied: Callback::new(on_applied),
        };
        let (editing, review) = (RwSignal::new(None), Review::new(console, proposal));
        let editor = Self {
            console,
            kind,
            objects,
            draft,
            resolution,
            edits,
            editing,
            review,
            readers: super::reader_counts::counts(console.store, kind),
            objection,
            purpose,
            staged,
            entries,
        };

        Effect::new(move || {
            let (objects, is_writing) = (objects.read(), review.is_running());
            staged.maybe_update(|staged| {
                staged.extend_to(&objects);
                !is_writing && staged.drop_fulfilled(&objects)
            });
        });
        Effect::new(move || {
            let is_ours = |rest: &mut ObjectChange| {
                editor.only().is_some_and(|it| it.kind() == rest.target.kind && it.meta().name == rest.target.name)
            };
            let edits = console.left_over.write_value().take_if(is_ours).into_iter().flat_map(|rest| rest.edits);
            edits.for_each(|edit| editor.stage(edit.field, edit.after));
        });
        console.navigation.guard(move || editor.has_draft());
        editor
    }

    pub fn verb(self) -> Verb {
        if let Purpose::Create { verb, .. } = self.purpose { verb.get() } else { Verb::Update }
    }

    /// The object, when there is exactly one.
    pub fn only(self) -> Option<Object> {
        self.objects.with(|objects| objects.first().filter(|_| objects.len() == 1).cloned())
    }

    /// The one object, as the draft would leave it.
    pub fn projected(self) -> Option<Object> {
        let object = self.only()?;
        Some(
            self.resolution
                .read()
                .change
                .objects
                .first()
                .map_or_else(|| object.clone(), |change| change.applied_to(&object)),
        )
    }

    pub fn entry(self, family: Family) -> TypedText {
        let [labels, annotations, taints, limits] = self.entries;
        match family {
            Family::Pairs(Space::Label) => labels,
            Family::Pairs(Space::Annotation) => annotations,
            Family::Taints => taints,
            Family::Limits => limits,
        }
    }

    /// Whether Discard has anything to discard.
    pub fn has_edits(self) -> bool {
        let has_text = self.entries.iter().any(|entry| !entry.text.read().trim().is_empty());
        let is_waiting_for_objects = matches!(self.purpose, Purpose::Update { has_hidden, .. } if has_hidden.get())
            && !self.draft.read().is_empty();
        has_text || is_waiting_for_objects || !self.edits.read().is_empty()
    }

    pub fn has_draft(self) -> bool {
        let is_named = || self.only().is_some_and(|blank| !blank.meta().name.is_empty());
        self.has_edits() || matches!(self.purpose, Purpose::Create { .. }) && is_named()
    }

    /// What the field would hold after the draft, if that is the same on every object.
    pub fn outcome(self, field: &Field) -> Option<Value> {
        let objects = self.objects.read();
        let shared = || {
            objects
                .first()
                .map(|first| field.read(first))
                .filter(|value| objects.iter().all(|each| field.read(each) == *value))
        };
        self.draft.read().wanted(field).cloned().or_else(shared)
    }

    pub fn update(self, change: impl FnOnce(&mut Draft, &[Object])) {
        self.objects.with_untracked(|objects| self.staged.update(|staged| change(staged, objects)));
        self.review.forget_last_run();
    }

    pub fn stage(self, field: Field, value: Value) {
        self.update(|draft, objects| draft.stage(field, value, objects));
    }

    /// Stages a finished edit, which is dropped if it changes nothing.
    pub fn set(self, field: Field, value: Value) {
        self.update(|draft, objects| {
            draft.stage(field.clone(), value, objects);
            // A write in flight is about to move what this would be compared with.
            if !untrack(|| self.review.is_running()) {
                draft.drop_if_unchanged(&field, objects);
            }
        });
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
            self.update(|draft, objects| draft.drop_if_unchanged(&field, objects));
        }
    }

    /// A key counts as touched from the moment that it is typed.
    pub fn type_text(self, family: Family, text: String) {
        self.retype(family, |entry| entry.set(text));
    }

    /// Answers the question of how the typed lines are meant.
    pub fn read_typed_as(self, family: Family, reading: Lines) {
        self.retype(family, |entry| entry.reading.set(Some(reading)));
        self.stage_typed();
    }

    fn retype(self, family: Family, change: impl FnOnce(TypedText)) {
        let entry = self.entry(family);
        let before = entry.parsed.get_untracked().unwrap_or_default();
        change(entry);
        let after = entry.parsed.get_untracked();
        if after.is_ok() || is_ambiguous(family, &entry.text.read_untracked()) {
            entry.shows_error.set(after.is_err());
        }
        let after = after.unwrap_or_default();
        self.update(|draft, objects| {
            let dropped = before.iter().filter(|(field, _)| after.iter().all(|(kept, _)| kept != field));
            dropped.for_each(|(field, _)| draft.drop_if_unchanged(field, objects));
            after.iter().for_each(|(field, _)| draft.touch(field, objects));
        });
    }

    /// Moves what is typed into the draft proper, or shows why it cannot go there.
    pub fn stage_typed(self) {
        let boxes = Family::ALL.into_iter().zip(self.entries);
        for (family, entry) in boxes.filter(|(_, entry)| !entry.text.read_untracked().is_empty()) {
            let Ok(pairs) = entry.parsed.get_untracked() else {
                entry.shows_error.set(true);
                continue;
            };
            entry.set(String::new());
            let absent = absent_removals(&pairs, &self.objects.read_untracked());
            let absent: Vec<&str> = absent.iter().map(String::as_str).collect();
            entry.remark.set(
                (!absent.is_empty()).then(|| format!("There is no {} {} to remove.", family.noun(), listed(&absent))),
            );
            pairs.into_iter().for_each(|(field, value)| self.set(field, value));
        }
    }

    pub fn discard(self) {
        self.entries.iter().for_each(|entry| entry.set(String::new()));
        self.editing.set(None);
        self.update(|draft, _| *draft = Draft::default());
    }

    pub fn apply(self) {
        self.stage_typed();
        if matches!(*self.review.apply_state.read_untracked(), ApplyState::Ready(_)) {
            self.end_editing();
            self.review.request();
        }
    }
}
