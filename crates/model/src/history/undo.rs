//! Taking an entry back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, WriteState};
use crate::change::{Change, Edit, Field, Plan};
use crate::history::{ObjectChange, Verb};
use crate::meta::HasMeta;
use crate::object::{Object, Target};

/// A part of an entry that an undo leaves alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Skip {
    NotReversible,
    /// It is not known whether the write was made, so the value there may be someone else's.
    Unknown,
    Deleted,
    Replaced,
    /// The field holds what it did before the entry.
    AlreadyBack(Edit),
    ChangedSince(Edit, crate::change::Value),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Undo {
    pub plan: Plan,
    pub skipped: Vec<(Target, Skip)>,
}

impl Entry {
    /// Reverses each written edit that still stands, on the very object that it was made on, last step first.
    pub fn undo(&self, current: impl Fn(&Target) -> Option<Object>) -> Undo {
        let (mut skipped, mut steps, mut end) = (Vec::new(), Vec::new(), self.plan.len());
        // Objects as the undo's earlier steps will leave them.
        let mut undone: FxHashMap<&Target, Object> = FxHashMap::default();
        let created: FxHashSet<_> = self
            .plan
            .writes()
            .filter(|each| each.verb.makes_object())
            .map(|each| (each.target.kind, &each.target.name))
            .collect();
        for step in self.plan.steps().iter().rev() {
            end -= step.objects.len();
            let mut reversed = Change::default();
            // Where a drain cordoned some of its nodes, the others were cordoned for reasons of their own.
            let found_cordoned = step.objects.iter().all(ObjectChange::finds_cordoned);
            for (write, state) in step.objects.iter().zip(self.states.iter().skip(end)) {
                let mut skip = |why| skipped.push((write.target.clone(), why));

                let cordon = || ObjectChange {
                    edits: vec![Edit::new(Field::Cordon, None, Some("true".into()))],
                    ..write.clone()
                };
                let (write_back, state) =
                    if found_cordoned { (&cordon(), &WriteState::Written) } else { (write, state) };
                match (state, undone.get(&write.target).cloned().or_else(|| current(&write.target))) {
                    (WriteState::NotWritten, _) => {}
                    // An evicted pod cannot be brought back.
                    _ if write.verb == Verb::Evict => {}
                    _ if write.verb != Verb::Update => skip(Skip::NotReversible),
                    // A new project stays, and so do the labels that it was given.
                    _ if created.contains(&(write.target.kind, &write.target.name)) => {}
                    (WriteState::Unknown, _) => skip(Skip::Unknown),
                    (_, None) => skip(Skip::Deleted),
                    (_, Some(object)) if object.meta().uid != write.target.uid => skip(Skip::Replaced),
                    (_, Some(object)) => {
                        let back = reverse(write_back, &object, skip);
                        if end > 0 {
                            undone.insert(&write.target, back.applied_to(&object));
                        }
                        reversed.objects.extend((!back.edits.is_empty()).then_some(back));
                    }
                }
            }
            steps.push(reversed);
        }
        Undo { plan: steps.into_iter().collect(), skipped }
    }
}

fn reverse(write: &ObjectChange, object: &Object, mut skip: impl FnMut(Skip)) -> ObjectChange {
    let mut edits = Vec::new();
    for edit in &write.edits {
        match edit.field.read(object) {
            now if now == edit.after => edits.push(Edit { before: now, after: edit.before.clone(), ..edit.clone() }),
            now if now == edit.before => skip(Skip::AlreadyBack(edit.clone())),
            now => skip(Skip::ChangedSince(edit.clone(), now)),
        }
    }
    ObjectChange { target: write.target.clone(), verb: Verb::Update, edits }
}
