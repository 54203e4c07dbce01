//! Gathers what rows and documents ask of each object, and finds where two of them disagree.

use std::collections::BTreeMap;

use model::change::{Change, Edit, Field, ObjectChange, Value, Verb, check_whole};
use model::meta::HasMeta;
use model::object::{Kind, Object};
use model::text::{Text, quoted};

use crate::{Choices, File, Note, Outcome, Setting, Spot};

/// All that the files ask of one object.
pub(crate) struct Wish {
    /// A blank, for one that is to be made.
    pub object: Object,
    pub verb: Verb,
    /// Where it is first named.
    pub spot: Spot,
    /// Its manifest, if it has one.
    pub manifest: Option<serde_json::Value>,
    values: BTreeMap<Field, (Edit, Spot)>,
}

pub(crate) struct Planner<'a> {
    pub files: &'a [File],
    pub choices: &'a Choices,
    pub setting: &'a Setting<'a>,
    /// The row or document that is being read.
    pub spot: Spot,
    pub wishes: BTreeMap<(Kind, Text), Wish>,
    pub outcome: Outcome,
}

impl<'a> Planner<'a> {
    pub fn new(files: &'a [File], choices: &'a Choices, setting: &'a Setting<'a>) -> Self {
        Self {
            files,
            choices,
            setting,
            spot: Spot { file: 0, line: None },
            wishes: BTreeMap::new(),
            outcome: Outcome::default(),
        }
    }

    /// Reads one row or document, unless the user has left it out.
    pub fn take(&mut self, spot: Spot, read: impl FnOnce(&mut Self) -> Result<(), String>) {
        self.spot = spot;
        if let Some(Err(text)) = (!self.choices.left_out.contains(&spot)).then(|| read(self)) {
            self.outcome.problems.push(Note { spot, text });
        }
    }

    pub fn caveat(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.outcome.caveats.contains(&text) {
            self.outcome.caveats.push(text);
        }
    }

    /// Takes all of the edits or none. One that changes nothing still counts, since another row may contradict it.
    pub fn wish(&mut self, object: &Object, verb: Verb, edits: Vec<Edit>) -> Result<&mut Wish, String> {
        let (kind, spot, key) = (object.kind(), self.spot, (object.kind(), object.meta().name.clone()));
        let in_words =
            |value: &Value, field: &Field| value.as_ref().map_or("not set".into(), |value| quoted(&field.show(value)));
        for (at, Edit { field, before, after, .. }) in edits.iter().enumerate() {
            if before != after {
                field
                    .validate(kind, after)
                    .map_err(|reason| format!("The {} of {}: {reason}", field.in_words(), key.1))?;
            }
            let elsewhere =
                self.wishes.get(&key).and_then(|wish| wish.values.get(field)).map(|(edit, spot)| (edit, *spot));
            let mut others = elsewhere
                .into_iter()
                .chain(edits.iter().take(at).filter(|other| other.field == *field).map(|other| (other, spot)));
            if let Some((other, there)) = others.find(|(other, _)| other.after != *after) {
                let there = if there == spot { "another column".into() } else { there.in_words(self.files) };
                return Err(format!(
                    "The {} of {} is {} here, and {} in {there}.",
                    field.in_words(),
                    key.1,
                    in_words(after, field),
                    in_words(&other.after, field)
                ));
            }
        }
        let change = ObjectChange { target: object.target(), verb, edits };
        if change.edits.iter().any(|edit| edit.before != edit.after) {
            check_whole(object, &change).map_err(|reason| format!("{}: {reason}", key.1))?;
        }
        let wish = self.wishes.entry(key).or_insert_with(|| Wish {
            object: object.clone(),
            verb,
            spot,
            manifest: None,
            values: BTreeMap::new(),
        });
        wish.values.extend(change.edits.into_iter().map(|edit| (edit.field.clone(), (edit, spot))));
        Ok(wish)
    }

    pub fn finish(self) -> Outcome {
        let (named, mut outcome) = (self.wishes.len(), self.outcome);
        let write = |Wish { object, verb, manifest, values, .. }| {
            let mut edits: Vec<Edit> =
                values.into_values().map(|(edit, _)| edit).filter(|edit| edit.before != edit.after).collect();
            // A project's admin may set its titles and nothing else, so those go without the record.
            let is_recorded = verb != Verb::Update || !edits.iter().all(|edit| edit.field.is_project_title());
            edits.extend(manifest.filter(|_| is_recorded).map(|manifest| crate::manifest::record(&object, &manifest)));
            (verb != Verb::Update || !edits.is_empty()).then(|| ObjectChange { target: object.target(), verb, edits })
        };
        outcome.plan = Change { objects: self.wishes.into_values().filter_map(write).collect() }.into();
        outcome.unchanged = named - outcome.plan.len();
        model::order::sort_by_key(&mut outcome.problems, |problem| problem.spot);
        outcome
    }
}
