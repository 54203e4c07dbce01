//! Edits that are staged but not applied, on one object or many.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Change, Edit, Family, Field, ObjectChange, Value, Verb};
use crate::change::Plan;
use crate::meta::HasMeta;
use crate::object::{Object, Target};
use crate::text::Text;
use crate::validate::{self, Invalid};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    wanted: BTreeMap<Field, Value>,
    /// What each object, by uid, held when the user first touched the field.
    seen: BTreeMap<Field, FxHashMap<Text, Value>>,
    /// Fields, with the object's uid, that the draft leaves alone: the user chose someone else's value, or the wish
    /// has come true there already.
    skipped: BTreeSet<(Field, Text)>,
    /// Conflicts that the user has typed over without answering. They stay, even if the typing meets the other value.
    contested: BTreeSet<(Field, Text)>,
}

/// A field that someone else changed after the user touched it.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub target: Target,
    pub edit: Edit,
    pub theirs: Value,
}

/// What a draft comes to on the objects as they are now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolution {
    pub change: Change,
    pub conflicts: Vec<Conflict>,
    /// With the field at fault, where it is one.
    pub problems: Vec<(Option<Field>, Invalid)>,
}

impl Resolution {
    pub fn problem_with(&self, field: &Field) -> Option<String> {
        self.problems.iter().find(|(at, _)| at.as_ref() == Some(field)).map(|(_, why)| why.to_string())
    }

    pub fn can_apply(&self) -> bool {
        !self.change.objects.is_empty() && self.conflicts.is_empty() && self.problems.is_empty()
    }
}

/// One field across all the objects, as the editor lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub field: Field,
    /// The value, where all the objects that have the field agree.
    pub shared: Value,
    pub distinct_values: usize,
    pub holders: usize,
    /// What the draft makes of it, and on how many objects that is a change.
    pub staged: Option<(Value, usize)>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    pub fn wanted(&self, field: &Field) -> Option<&Value> {
        self.wanted.get(field)
    }

    /// Fixes the field's before-value on each object that has none yet.
    pub fn touch(&mut self, field: &Field, objects: &[Object]) {
        let seen = self.seen.entry(field.clone()).or_default();
        for object in objects {
            seen.entry(object.meta().uid.clone()).or_insert_with(|| field.read(object));
        }
    }

    /// Fixes the before-values of objects that have joined the selection.
    pub fn extend_to(&mut self, objects: &[Object]) {
        for field in self.seen.keys().cloned().collect::<Vec<_>>() {
            self.touch(&field, objects);
        }
    }

    pub fn stage(&mut self, field: Field, value: Value, objects: &[Object]) {
        self.touch(&field, objects);
        self.skip_where_fulfilled(&field, objects);
        let has_moved = |object: &&Object| self.seen_on(&field, object).is_some_and(|seen| *seen != field.read(object));
        let contested: Vec<_> = objects.iter().filter(has_moved).map(|object| slot(&field, object)).collect();
        self.contested.extend(contested);
        self.skipped.retain(|(skipped, _)| *skipped != field);
        self.wanted.insert(field, value);
    }

    /// Takes the wish back, and still remembers what the user first saw.
    pub fn unstage(&mut self, field: &Field) {
        self.wanted.remove(field);
    }

    pub fn revert(&mut self, field: &Field) {
        self.wanted.remove(field);
        self.seen.remove(field);
        self.skipped.retain(|(each, _)| each != field);
        self.contested.retain(|(each, _)| each != field);
    }

    fn seen_on(&self, field: &Field, object: &Object) -> Option<&Value> {
        self.seen.get(field)?.get(&object.meta().uid)
    }

    /// Tells whether someone else has made the wish come true on any of the objects.
    fn skip_where_fulfilled(&mut self, field: &Field, objects: &[Object]) -> bool {
        let Some(wanted) = self.wanted.get(field) else { return false };
        let is_fulfilled = |object: &&Object| {
            self.seen_on(field, object).is_some_and(|seen| seen != wanted)
                && field.read(object) == *wanted
                && !self.contested.contains(&slot(field, object))
        };
        let fulfilled: Vec<(Field, Text)> =
            objects.iter().filter(is_fulfilled).map(|object| slot(field, object)).collect();
        let seen = self.seen.entry(field.clone()).or_default();
        seen.extend(fulfilled.iter().map(|(_, uid)| (uid.clone(), wanted.clone())));
        self.skipped.extend(fulfilled.iter().cloned());
        !fulfilled.is_empty()
    }

    /// Drops each edit that someone else has made meanwhile, so that it is not made again after they take it back.
    /// Tells whether the draft changed.
    pub fn drop_fulfilled(&mut self, objects: &[Object]) -> bool {
        let mut has_changed = false;
        for (field, wanted) in self.wanted.clone() {
            if self.skip_where_fulfilled(&field, objects) {
                has_changed = true;
                if self.seen.get(&field).is_some_and(|seen| seen.values().all(|seen| *seen == wanted)) {
                    self.revert(&field);
                }
            }
        }
        has_changed
    }

    /// Forgets a field whose edit comes to nothing, so that others may change it freely.
    pub fn drop_if_unchanged(&mut self, field: &Field, objects: &[Object]) {
        let differs =
            |wanted: &Value| objects.is_empty() || objects.iter().any(|object| self.is_open(field, wanted, object));
        let is_changed = self.wanted.get(field).is_some_and(differs);
        if !is_changed {
            self.revert(field);
        }
    }

    /// The user has seen the other value and wants theirs to replace it.
    pub fn overrule(&mut self, conflict: &Conflict) {
        let seen = self.seen.entry(conflict.edit.field.clone()).or_default();
        seen.insert(conflict.target.uid.clone(), conflict.theirs.clone());
        self.contested.remove(&(conflict.edit.field.clone(), conflict.target.uid.clone()));
    }

    /// The user lets the other value stand on that object.
    pub fn concede(&mut self, conflict: &Conflict) {
        let field = &conflict.edit.field;
        if self.seen.get(field).is_some_and(|seen| seen.len() > 1) {
            self.skipped.insert((field.clone(), conflict.target.uid.clone()));
        } else {
            self.revert(field);
        }
    }

    fn would_change(&self, field: &Field, wanted: &Value, object: &Object) -> bool {
        self.is_open(field, wanted, object) && !self.skipped.contains(&slot(field, object))
    }

    /// Whether the field differs from the wish, or has a conflict to answer.
    fn is_open(&self, field: &Field, wanted: &Value, object: &Object) -> bool {
        field.read(object) != *wanted || !self.contested.is_empty() && self.contested.contains(&slot(field, object))
    }

    /// Forgets the edits that were applied, and keeps any staged since.
    pub fn forget(&mut self, applied: &Plan) {
        let edits: BTreeSet<(&Field, &Value)> =
            applied.writes().flat_map(|write| &write.edits).map(|edit| (&edit.field, &edit.after)).collect();
        for (field, value) in edits {
            if self.wanted.get(field) == Some(value) {
                self.revert(field);
            } else if let Some(seen) = self.seen.get_mut(field) {
                seen.values_mut().for_each(|before| before.clone_from(value));
                self.contested.retain(|(each, _)| each != field);
            }
        }
    }

    pub fn resolve(&self, objects: &[Object]) -> Resolution {
        let mut resolution = Resolution::default();
        if let Some(first) = objects.first() {
            let problem =
                |(field, value): (&Field, _)| Some((Some(field.clone()), field.validate(first.kind(), value).err()?));
            resolution.problems.extend(self.wanted.iter().filter_map(problem));
        }
        for object in objects {
            let mut edits = Vec::new();
            for (field, after) in self.wanted.iter().filter(|(field, after)| self.would_change(field, after, object)) {
                let now = field.read(object);
                let before = self.seen_on(field, object).unwrap_or(&now);
                let time_added = field.time_added(object).filter(|_| after.is_none());
                let edit = Edit { field: field.clone(), before: before.clone(), after: after.clone(), time_added };
                if edit.before != now {
                    resolution.conflicts.push(Conflict { target: object.target(), edit: edit.clone(), theirs: now });
                }
                edits.push(edit);
            }
            if !edits.is_empty() {
                let change = ObjectChange { target: object.target(), verb: Verb::Update, edits };
                if resolution.problems.is_empty() {
                    resolution.problems.extend(check_whole(object, &change).err().map(|problem| (None, problem)));
                }
                resolution.change.objects.push(change);
            }
        }
        resolution
    }

    /// Every key that the objects have or the draft gives them, in order.
    pub fn rows(&self, family: Family, objects: &[Object]) -> Vec<Row> {
        let mut values: FxHashMap<Field, FxHashMap<&Text, usize>> = FxHashMap::default();
        for (field, value) in objects.iter().flat_map(|object| family.on(object)) {
            *values.entry(field).or_default().entry(value).or_default() += 1;
        }
        let touched = self.seen.keys().filter(|field| field.family() == Some(family));
        let keys: BTreeSet<&Field> = values.keys().chain(touched).collect();
        let none = FxHashMap::default();
        let row = |field: &Field| {
            let (field, values) = (field.clone(), values.get(field).unwrap_or(&none));
            let holders: usize = values.values().sum();
            let staged = self.wanted.get(&field).map(|wanted| {
                (wanted.clone(), objects.iter().filter(|object| self.would_change(&field, wanted, object)).count())
            });
            let shared = values.keys().next().filter(|_| values.len() == 1).map(|&value| value.clone());
            Row {
                field,
                shared,
                distinct_values: values.len(),
                holders,
                staged: staged.filter(|(_, count)| *count > 0),
            }
        };
        keys.into_iter().map(row).collect()
    }
}

fn slot(field: &Field, object: &Object) -> (Field, Text) {
    (field.clone(), object.meta().uid.clone())
}

/// The rules that no single field can break.
pub fn check_whole(object: &Object, change: &ObjectChange) -> Result<(), Invalid> {
    let touches = |is_meant: fn(&Field) -> bool| change.edits.iter().any(|edit| is_meant(&edit.field));
    if touches(|field| matches!(field, Field::Annotation(_))) {
        validate::annotation_size(&change.applied_to(object).meta().annotations)?;
    }
    match touches(Field::is_quota_spec).then(|| change.applied_to(object)) {
        Some(Object::Quota(quota)) => quota.validate(),
        _ => Ok(()),
    }
}
