//! The change log's entries: what was to be written, and what became of each write.

mod undo;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
pub use undo::{Skip, Undo};

use crate::change::{Change, Field, ObjectChange, Plan, SharedEdit, Verb, distinct_edits};
use crate::object::Kind;
use crate::text::{Text, counted, shorten};

/// The version of what is stored in the browser. docs/reference.md describes it.
pub const FORMAT: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WriteState {
    Written,
    NotWritten,
    /// It was sent, or was about to be, and no answer has told what came of it.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Entry {
    pub format: u32,
    pub id: Text,
    /// Seconds since the epoch.
    pub at: i64,
    #[serde(rename = "steps")]
    pub plan: Plan,
    /// One for each write of the plan.
    pub states: Vec<WriteState>,
    /// The id of the entry that this one took back.
    pub undoes: Option<Text>,
}

/// An entry in any format. Format 1 has one `change`, all of which counts as written.
#[derive(Deserialize)]
struct Stored {
    format: u32,
    id: Text,
    at: i64,
    change: Option<Change>,
    #[serde(default)]
    steps: Plan,
    states: Option<Vec<WriteState>>,
    undoes: Option<Text>,
}

impl From<Stored> for Entry {
    fn from(Stored { format, id, at, change, steps, states, undoes }: Stored) -> Self {
        let plan = change.map_or(steps, Plan::from);
        let states = states.unwrap_or_else(|| vec![WriteState::Written; plan.len()]);
        Self { format: format.max(FORMAT), id, at, plan, states, undoes }
    }
}

/// What the list of changes shows of an entry. It is stored apart, so that the list need not read every entry whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub format: u32,
    pub id: Text,
    pub at: i64,
    /// When a write was last sent.
    pub sent_at: i64,
    /// "Set label rack=r2; remove taint gpu:NoSchedule".
    pub title: String,
    pub kind: Kind,
    /// The object's name, if there is only one.
    pub only: Option<Text>,
    pub is_reversible: bool,
    /// How many of the writes, at the end, are a drain's evictions.
    #[serde(default)]
    pub evictions: usize,
    /// Whether its writes are to several kinds, or to one object several times.
    #[serde(default)]
    pub has_stages: bool,
    /// These are stored at every write, and so are later than the entry's own.
    pub states: Vec<WriteState>,
    pub undoes: Option<Text>,
}

impl Summary {
    pub fn count(&self, state: WriteState) -> usize {
        self.states.iter().filter(|each| **each == state).count()
    }

    /// Whether the cluster is, or may be, different because of the entry.
    pub fn left_a_mark(&self) -> bool {
        self.count(WriteState::NotWritten) < self.states.len()
    }

    /// "node worker-1", or "20 nodes". Objects that were not written are left out.
    pub fn objects_in_words(&self) -> String {
        let (others, evictions) = self.states.split_at(self.states.len().saturating_sub(self.evictions));
        let made = |states: &[WriteState]| states.iter().filter(|state| **state != WriteState::NotWritten).count();
        let objects = match &self.only {
            _ if self.has_stages => counted(made(others), "write"),
            Some(name) => format!("{} {name}", self.kind.noun()),
            // A node that was cordoned already is drained all the same.
            None => counted(if evictions.is_empty() { made(others) } else { others.len() }, self.kind.noun()),
        };
        if evictions.is_empty() { objects } else { format!("{objects} and {}", counted(made(evictions), "pod")) }
    }
}

impl Entry {
    pub fn new(id: Text, at: i64, plan: Plan, undoes: Option<Text>) -> Self {
        Self { format: FORMAT, id, at, states: vec![WriteState::NotWritten; plan.len()], plan, undoes }
    }

    pub fn writes(&self) -> impl Iterator<Item = (&ObjectChange, WriteState)> {
        self.plan.writes().zip(self.states.iter().copied())
    }

    pub fn writes_in(&self, state: WriteState) -> impl Iterator<Item = &ObjectChange> {
        self.writes().filter(move |(_, each)| *each == state).map(|(write, _)| write)
    }

    /// Where each write of `plan` stands in this entry, provided that all of them are still to be made here.
    pub fn positions_of_retry(&self, plan: &Plan) -> Option<Vec<usize>> {
        let open = self.writes().enumerate().filter(|(_, (_, state))| *state != WriteState::Written);
        let open: FxHashMap<&ObjectChange, usize> = open.map(|(at, (write, _))| (write, at)).collect();
        // A drain that goes on finds its nodes cordoned.
        let cordon = |write: &ObjectChange| self.plan.writes().position(|logged| logged.target == write.target);
        plan.writes()
            .map(|write| if write.finds_cordoned() { cordon(write) } else { open.get(write).copied() })
            .collect()
    }

    /// None for an entry with no write.
    pub fn summary(&self, sent_at: i64) -> Option<Summary> {
        let first = self.plan.first()?;
        let edit = |SharedEdit { edit, old_values, .. }: &SharedEdit| match (&edit.field, &edit.after) {
            (Field::Cordon, Some(_)) => "cordon".into(),
            (Field::Cordon, None) => "uncordon".into(),
            (field, Some(value)) => {
                let ((key, _, effect), value) = (field.around_value(), field.show(value));
                let noun = field.family().map(|family| format!("{} ", family.noun())).unwrap_or_default();
                let verb = if *old_values > 0 { "change" } else { "set" };
                format!("{verb} {noun}{key}={}{effect}", shorten(&value, 40))
            }
            (field, None) => format!("remove {}", field.in_words()),
        };
        let created: FxHashSet<(Kind, &Text)> = self
            .plan
            .writes()
            .filter(|each| each.verb.makes_object())
            .map(|each| (each.target.kind, &each.target.name))
            .collect();
        let of_others = self.plan.writes().filter(|each| !created.contains(&(each.target.kind, &each.target.name)));
        let text = match first.verb {
            Verb::Delete => "delete".into(),
            _ if self.plan.evictions() > 0 => "drain".into(),
            _ => {
                let edits = distinct_edits(of_others.clone());
                (!created.is_empty())
                    .then(|| "create".into())
                    .into_iter()
                    .chain(edits.iter().take(10).map(edit))
                    .collect::<Vec<_>>()
                    .join("; ")
            }
        };
        let is_mixed = self
            .plan
            .steps()
            .first()
            .is_some_and(|step| step.objects.iter().any(|each| each.target.kind != first.target.kind));
        let title = match (&self.undoes, text.split_at_checked(1)) {
            (None, Some((first, rest))) => first.to_uppercase() + rest,
            _ => format!("Undo: {text}"),
        };
        Some(Summary {
            format: self.format,
            id: self.id.clone(),
            at: self.at,
            sent_at,
            title,
            kind: first.target.kind,
            only: self
                .plan
                .writes()
                .all(|each| each.target.name == first.target.name || each.verb == Verb::Evict)
                .then(|| first.target.name.clone()),
            is_reversible: of_others.clone().any(|each| each.verb == Verb::Update),
            evictions: self.plan.evictions(),
            has_stages: self.plan.has_stages()
                || is_mixed
                || self.plan.steps().len() > 1 && created.len() + of_others.count() > 1 && self.plan.evictions() == 0,
            states: self.states.clone(),
            undoes: self.undoes.clone(),
        })
    }
}
