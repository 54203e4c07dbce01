//! One description of every edit. The diff, the impact, the patch, the command and the undo all come from it.

mod command;
mod diff;
mod download;
mod draft;
mod field;
mod line_breaks;
mod patch;
mod plan;
mod quota_spec;
mod typed;

use std::collections::BTreeMap;

pub use diff::{LAST_APPLIED, Line, edits_between, last_applied};
pub use download::Download;
pub use draft::{Conflict, Draft, Resolution, Row, check_whole};
pub use field::{Family, Field};
pub use line_breaks::{keep_line_breaks, keep_pasted_breaks};
pub use plan::Plan;
pub use quota_spec::{decode_list, encode_list};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
pub use typed::{
    Lines, Typed, absent_removals, is_ambiguous, parse_conditions, parse_typed, parse_typed_as, tidy_quantity,
};

use crate::meta::HasMeta;
use crate::object::{Object, Target};
use crate::text::Text;

/// What a field holds. Absent is not the same as empty.
pub type Value = Option<Text>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub field: Field,
    pub before: Value,
    pub after: Value,
    /// When a taint that this edit removes was first added. Tolerations count from then, so an undo restores it.
    #[serde(default, rename = "timeAdded", skip_serializing_if = "Option::is_none")]
    pub time_added: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Update,
    Create,
    /// Creates a project from OpenShift's template, which also makes its requester an admin of it.
    Request,
    Delete,
    /// Deletes a pod as its disruption budget allows.
    Evict,
}

impl Verb {
    pub fn makes_object(self) -> bool {
        matches!(self, Self::Create | Self::Request)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObjectChange {
    pub target: Target,
    pub verb: Verb,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub objects: Vec<ObjectChange>,
}

/// How a change stands against the object as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applicability {
    /// Every field is as the user saw it, or already as they want it.
    Applies,
    AlreadyDone,
    Conflicts,
    /// The name now belongs to another object.
    Replaced,
}

/// One field set to one value, on some of a change's objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedEdit {
    /// It has a value before only if every object had the same.
    pub edit: Edit,
    pub objects: usize,
    /// How many different values it replaces.
    pub old_values: usize,
}

impl Change {
    /// A step of a plan evicts pods, or does other things, and never both.
    pub fn is_eviction(&self) -> bool {
        self.objects.first().is_some_and(|first| first.verb == Verb::Evict)
    }
    pub fn distinct_edits(&self) -> Vec<SharedEdit> {
        distinct_edits(self.objects.iter())
    }
}

/// "node", or "object" for writes to several kinds.
pub fn noun_of<'a>(writes: impl IntoIterator<Item = &'a ObjectChange>) -> &'static str {
    let mut kinds = writes.into_iter().map(|write| write.target.kind);
    kinds.next().filter(|first| kinds.all(|kind| kind == *first)).map_or("object", crate::object::Kind::noun)
}

/// Each edit once, in order of field. The record that `oc apply` keeps is no edit to a reader.
pub fn distinct_edits<'a>(writes: impl Iterator<Item = &'a ObjectChange>) -> Vec<SharedEdit> {
    let mut distinct: BTreeMap<(&Field, &Value), (usize, FxHashSet<&Value>)> = BTreeMap::new();
    for edit in writes.flat_map(|object| &object.edits).filter(|edit| !edit.is_record()) {
        let (objects, before) = distinct.entry((&edit.field, &edit.after)).or_default();
        *objects += 1;
        before.insert(&edit.before);
    }
    let shared = distinct.into_iter().map(|((field, after), (objects, before))| {
        let only = before.iter().next().filter(|_| before.len() == 1).and_then(|value| Value::clone(value));
        let old_values = before.iter().filter(|value| value.is_some()).count();
        SharedEdit { edit: Edit::new(field.clone(), only, after.clone()), objects, old_values }
    });
    shared.collect()
}

impl Edit {
    /// Whether it only records the manifest that an import applies.
    pub fn is_record(&self) -> bool {
        self.after.is_some() && matches!(&self.field, Field::Annotation(key) if &**key == LAST_APPLIED)
    }
    pub fn new(field: Field, before: Value, after: Value) -> Self {
        Self { field, before, after, time_added: None }
    }
}

impl ObjectChange {
    /// Whether it is a drain's cordon of a node that has one already.
    pub fn finds_cordoned(&self) -> bool {
        self.edits.iter().any(|edit| edit.field == Field::Cordon && edit.before == edit.after)
    }

    pub fn applied_to(&self, object: &Object) -> Object {
        let mut object = object.clone();
        self.edits.iter().for_each(|edit| edit.write(&mut object));
        object
    }

    /// The same edits, on an object that an earlier step has just made.
    pub fn rebased_on(&self, object: &Object) -> Self {
        let edits = self.edits.iter().map(|edit| Edit { before: edit.field.read(object), ..edit.clone() });
        Self {
            target: object.target(),
            verb: self.verb,
            edits: edits.filter(|edit| edit.before != edit.after).collect(),
        }
    }

    pub fn applicability(&self, object: &Object) -> Applicability {
        if object.meta().uid != self.target.uid {
            return Applicability::Replaced;
        }
        let mut fit = Applicability::AlreadyDone;
        for edit in &self.edits {
            match edit.field.read(object) {
                value if value == edit.after => {}
                value if value == edit.before => fit = Applicability::Applies,
                _ => return Applicability::Conflicts,
            }
        }
        fit
    }
}
