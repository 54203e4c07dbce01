//! Changes that were applied, and how to take them back.

use serde::{Deserialize, Serialize};

use crate::change::{Change, Edit, Field, ObjectChange, SharedEdit, Value, Verb};
use crate::meta::HasMeta;
use crate::object::{Object, Target};
use crate::text::{Text, counted, shorten};

/// The version of what is stored in the browser. docs/reference.md describes it.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    pub id: Text,
    /// Seconds since the epoch.
    pub at: i64,
    pub change: Change,
    /// The id of the entry that this one took back.
    pub undoes: Option<Text>,
}

/// A part of an entry that an undo leaves alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Skip {
    NotReversible,
    Deleted,
    Replaced,
    /// The field holds what it did before the entry.
    AlreadyBack(Edit),
    ChangedSince(Edit, Value),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Undo {
    pub change: Change,
    pub skipped: Vec<(Target, Skip)>,
}

impl Entry {
    /// Reverses each edit that still stands, on the very object that it was made on.
    pub fn undo(&self, current: impl Fn(&Target) -> Option<Object>) -> Undo {
        let mut undo = Undo::default();
        for ObjectChange { target, verb, edits } in &self.change.objects {
            let mut skip = |why| undo.skipped.push((target.clone(), why));
            let mut reversed = Vec::new();
            match current(target) {
                _ if *verb != Verb::Update => skip(Skip::NotReversible),
                None => skip(Skip::Deleted),
                Some(object) if object.meta().uid != target.uid => skip(Skip::Replaced),
                Some(object) => {
                    for edit in edits {
                        match edit.field.read(&object) {
                            now if now == edit.after => {
                                reversed.push(Edit { before: now, after: edit.before.clone(), ..edit.clone() })
                            }
                            now if now == edit.before => skip(Skip::AlreadyBack(edit.clone())),
                            now => skip(Skip::ChangedSince(edit.clone(), now)),
                        }
                    }
                }
            }
            if !reversed.is_empty() {
                undo.change.objects.push(ObjectChange { target: target.clone(), verb: Verb::Update, edits: reversed });
            }
        }
        undo
    }

    /// "worker-1", or "20 nodes".
    pub fn objects_in_words(&self) -> String {
        match self.change.objects.as_slice() {
            [] => String::new(),
            [only] => format!("{} {}", only.target.kind.noun(), only.target.name),
            [first, ..] => counted(self.change.objects.len(), first.target.kind.noun()),
        }
    }

    /// "Set label rack=r2; remove taint gpu:NoSchedule".
    pub fn summary(&self) -> String {
        let edit = |SharedEdit { edit, .. }: &SharedEdit| match (&edit.field, &edit.after) {
            (Field::Cordon, Some(_)) => "cordon".into(),
            (Field::Cordon, None) => "uncordon".into(),
            (field, Some(value)) => format!("set {}={}", field.in_words(), shorten(&field.show(value), 40)),
            (field, None) => format!("remove {}", field.in_words()),
        };
        let text = match self.change.objects.first().map(|first| first.verb) {
            Some(Verb::Create | Verb::Request) => "create".into(),
            Some(Verb::Delete) => "delete".into(),
            _ => self.change.distinct_edits().iter().take(10).map(edit).collect::<Vec<_>>().join("; "),
        };
        match (&self.undoes, text.split_at_checked(1)) {
            (None, Some((first, rest))) => first.to_uppercase() + rest,
            _ => format!("Undo: {text}"),
        }
    }
}
