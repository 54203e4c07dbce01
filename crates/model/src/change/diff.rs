//! The edits that make one object into another, and an object as the manifest that would make it.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{Edit, Family, Field, ObjectChange, Verb};
use crate::change::Plan;
use crate::meta::{HasMeta, Meta};
use crate::object::{Object, Target};
use crate::text::Text;

/// Where `oc apply` keeps the manifest, to know later what has been taken out of it.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn last_applied(meta: &Meta) -> Option<Json> {
    serde_json::from_slice(meta.annotations.get(LAST_APPLIED)?.as_bytes()).ok().filter(Json::is_object)
}

/// In order of field.
pub fn edits_between(before: &Object, after: &Object) -> Vec<Edit> {
    let may_differ = |family: &Family| !matches!(family, Family::Pairs(space) if before.meta().pairs(*space) == after.meta().pairs(*space));
    let listed =
        Family::ALL.into_iter().filter(may_differ).flat_map(|family| family.on(before).chain(family.on(after)));
    let fields: BTreeSet<Field> = listed
        .map(|(field, _)| field)
        .chain([Field::Cordon, Field::DefaultNodeSelector, Field::Selector, Field::Scopes])
        .collect();
    let edit = |field: Field| {
        let time_added = field.time_added(after).or(field.time_added(before));
        Edit { before: field.read(before), after: field.read(after), field, time_added }
    };
    fields.into_iter().map(edit).filter(|edit| edit.before != edit.after).collect()
}

impl Object {
    /// With those of its fields that the console edits, and that `is_kept`.
    pub fn manifest(&self, is_kept: impl Fn(&Field) -> bool) -> Json {
        let mut edits = edits_between(&Self::blank(self.kind(), &self.meta().name), self);
        edits.retain(|edit| edit.after.is_some() && is_kept(&edit.field));
        ObjectChange { target: self.target(), verb: Verb::Create, edits }.manifest()
    }
}

/// One edit of a plan, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub target: Target,
    pub what: Text,
    pub before: Option<Text>,
    pub after: Option<Text>,
}

impl Plan {
    /// An object that is made has a line for that, before those of its edits.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.writes().flat_map(|write| {
            let line = |what: Text, [before, after]: [Option<Text>; 2]| Line {
                target: write.target.clone(),
                what,
                before,
                after,
            };
            let edits = write.edits.iter().filter(|edit| !edit.is_record()).map(move |edit| {
                line(
                    edit.field.short_name().into(),
                    [&edit.before, &edit.after].map(|value| value.as_ref().map(|it| edit.field.show(it))),
                )
            });
            write.verb.makes_object().then(|| line("is created".into(), [None, None])).into_iter().chain(edits)
        })
    }
}
