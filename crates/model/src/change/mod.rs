//! One description of every edit. The diff, the impact, the patch, the command and the undo all come from it.

mod command;
mod draft;
mod field;
mod line_breaks;
mod patch;
mod quota_spec;
mod typed;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::meta::HasMeta;
use crate::object::{Object, Target};
use crate::text::Text;

pub use draft::{Conflict, Draft, Plan, Row};
pub use field::{Family, Field};
pub use line_breaks::keep_line_breaks;
pub use quota_spec::{decode_list, encode_list};
pub use typed::{Typed, parse_typed, tidy_quantity};

/// What a field holds. Absent is not the same as empty.
pub type Value = Option<Text>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub field: Field,
    pub before: Value,
    pub after: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Update,
    Create,
    /// Creates a project from OpenShift's template, which also makes its requester an admin of it.
    Request,
    Delete,
}

impl Verb {
    pub fn makes_object(self) -> bool {
        matches!(self, Self::Create | Self::Request)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub enum Fit {
    /// Every field is as the user saw it, or already as they want it.
    Applies,
    AlreadyDone,
    Conflicts,
    /// The name now belongs to another object.
    Replaced,
}

impl Change {
    /// Each field once, with the number of objects that change. Where their values before differ, it has none.
    pub fn distinct_edits(&self) -> Vec<(Edit, usize)> {
        let mut distinct: BTreeMap<(&Field, &Value), (Edit, usize)> = BTreeMap::new();
        for edit in self.objects.iter().flat_map(|object| &object.edits) {
            let (first, count) = distinct.entry((&edit.field, &edit.after)).or_insert_with(|| (edit.clone(), 0));
            first.before.take_if(|before| Some(&*before) != edit.before.as_ref());
            *count += 1;
        }
        distinct.into_values().collect()
    }
}

impl ObjectChange {
    pub fn applied_to(&self, object: &Object) -> Object {
        let mut object = object.clone();
        self.edits.iter().for_each(|edit| edit.field.write(&mut object, &edit.after));
        object
    }

    pub fn fit(&self, object: &Object) -> Fit {
        if object.meta().uid != self.target.uid {
            return Fit::Replaced;
        }
        let mut fit = Fit::AlreadyDone;
        for edit in &self.edits {
            match edit.field.read(object) {
                value if value == edit.after => {}
                value if value == edit.before => fit = Fit::Applies,
                _ => return Fit::Conflicts,
            }
        }
        fit
    }
}
