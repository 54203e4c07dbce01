//! Everything that selects nodes or projects by label, in one form.

mod compile;
mod own;
pub mod patch;
mod subjects;
pub mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use compile::compile;
pub use own::own_readers;
use serde_json::Value;
pub use subjects::Subjects;
use table::{Effect, ReaderKind};

use crate::gap::Gap;
use crate::meta::{DynObject, FromDyn, Meta};
use crate::object::Kind;
use crate::pod::NodeTerm;
use crate::resource::Resource;
use crate::selector::Condition;
use crate::text::{Text, counted};

/// An object of a kind that is read only for its selectors.
#[derive(Debug)]
pub struct Selecting {
    pub meta: Meta,
    pub readings: Arc<[Reading]>,
    /// The few other fields that its kind's rules need, where they lie in the object.
    pub facts: Value,
}

/// One selector of a reader.
#[derive(Clone, Debug)]
pub struct Reading {
    pub effect: &'static Effect,
    /// One must hold. Here an empty one holds for all, and none at all selects nothing.
    pub terms: Vec<NodeTerm>,
    /// Where each condition lies in the object, for a patch.
    pub spots: Vec<Spot>,
    /// A name for this part of the reader, such as a Tuned's profile. Often empty.
    pub part: Text,
    /// Among readings of which only one wins, the lowest does.
    pub rank: i64,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub condition: Condition,
    /// A JSON pointer.
    pub pointer: Text,
    pub form: SpotForm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpotForm {
    /// The pointer leads to a map of labels.
    Pair,
    /// The pointer leads to a label selector, and the condition is among its `matchLabels`.
    MatchLabel { has_expressions: bool },
    /// The pointer leads to an object with `key` and `values`.
    Expression,
    /// The pointer leads to an object with `label` and `value`.
    TunedMatch,
}

impl Reading {
    pub fn new(effect: &'static Effect, terms: Vec<NodeTerm>) -> Self {
        Self { effect, terms, spots: Vec::new(), part: Text::default(), rank: 0 }
    }

    pub fn selects(&self, subject: &Meta) -> bool {
        self.terms
            .iter()
            .any(|term| term.labels.matches(subject) && term.name.iter().all(|test| test.passes(Some(&subject.name))))
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.terms.iter().flat_map(|term| term.labels.conditions())
    }

    pub fn names(&self, key: &str) -> bool {
        self.conditions().any(|condition| condition.space == crate::meta::Space::Label && *condition.key == *key)
    }

    pub fn selects_all(&self) -> bool {
        self.terms.iter().any(|term| term.labels.conditions().is_empty() && term.name.is_empty())
    }

    pub fn in_words(&self) -> String {
        match self.terms.as_slice() {
            [] => "nothing".into(),
            _ if self.selects_all() => "everything".into(),
            terms => terms.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "),
        }
    }
}

#[derive(Clone)]
pub struct Reader {
    pub kind: &'static ReaderKind,
    pub object: DynObject,
    pub readings: Arc<[Reading]>,
}

impl Reader {
    pub fn meta(&self) -> &Meta {
        self.object.meta()
    }

    pub fn object_as<T: FromDyn>(&self) -> Option<Arc<T>> {
        T::from_dyn(self.object.clone())
    }

    /// "ledger-dev/from-team".
    pub fn name(&self) -> String {
        let Meta { namespace, name, .. } = self.meta();
        if namespace.is_empty() { name.to_string() } else { format!("{namespace}/{name}") }
    }

    /// "NetworkPolicy ledger-dev/from-team".
    pub fn title(&self) -> String {
        format!("{} {}", self.kind.resource.kind, self.name())
    }
}

/// The readers of each kind that could be read, and why others could not.
#[derive(Clone, Default)]
pub struct Readers {
    pub by_kind: Vec<(&'static ReaderKind, Arc<Vec<Reader>>)>,
    /// A kind may be here and above too, if only some of its objects are known.
    pub gaps: BTreeMap<&'static str, Gap>,
    /// The same for the quotas, the projects and the Scheduler, where their readers are among these.
    pub own_gaps: BTreeMap<Kind, Gap>,
}

impl Readers {
    pub fn of(&self, resource: Resource) -> &[Reader] {
        self.by_kind.iter().find(|(kind, _)| kind.resource.name == resource.name).map_or(&[], |(_, all)| all)
    }

    /// Each selector over nodes, or over projects.
    pub fn over(&self, subject: Kind) -> impl Iterator<Item = (&Reader, &Reading)> {
        let readers = self.by_kind.iter().filter(move |(kind, _)| kind.reads(subject)).flat_map(|(_, all)| all.iter());
        readers.flat_map(move |reader| {
            reader
                .readings
                .iter()
                .filter(move |reading| reading.effect.subject == subject)
                .map(move |reading| (reader, reading))
        })
    }

    /// Of the kinds that read this subject, those that could not be read. One that is not installed reads nothing.
    pub fn gaps_over(&self, subject: Kind) -> impl Iterator<Item = (&'static ReaderKind, &Gap)> {
        let kinds = table::READER_KINDS.iter().filter(move |kind| kind.reads(subject));
        kinds.filter_map(|kind| {
            Some((kind, self.gaps.get(kind.resource.name).filter(|gap| **gap != Gap::NotInstalled)?))
        })
    }

    pub fn is_loading(&self, subject: Kind) -> bool {
        self.gaps_over(subject).map(|(_, gap)| gap).chain(self.own_gaps.values()).any(|gap| *gap == Gap::Loading)
    }

    /// Whether there may be readers that are not here.
    pub fn is_partial(&self, subject: Kind) -> bool {
        self.gaps_over(subject).next().is_some() || self.own_gaps.values().any(|gap| *gap != Gap::NotInstalled)
    }

    /// "Checked 9 kinds of selector. Not permitted: IngressController."
    pub fn coverage(&self, subjects: &[Kind]) -> String {
        let kinds = || table::READER_KINDS.iter().filter(|kind| subjects.iter().any(|subject| kind.reads(*subject)));
        let mut lacking: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let own = self.own_gaps.iter().map(|(kind, gap)| (kind.resource(), Some(gap)));
        for (resource, gap) in own.chain(kinds().map(|kind| (kind.resource, self.gaps.get(kind.resource.name)))) {
            let why = match gap {
                None | Some(Gap::NotInstalled) => continue,
                Some(Gap::Forbidden(_)) => "Not permitted",
                Some(Gap::NotCollected(_) | Gap::Skipped(_)) => "Not collected",
                Some(Gap::Failed(_)) => "Could not be read",
                Some(Gap::Loading) => "Still being read",
            };
            lacking.entry(why).or_default().push(resource.kind);
        }
        let checked = kinds().filter(|kind| !self.gaps.contains_key(kind.resource.name)).count();
        let in_words = |kinds: Vec<&str>| {
            if checked == 0 && kinds.len() > 1 { counted(kinds.len(), "kind") } else { kinds.join(", ") }
        };
        let lacking = lacking.into_iter().map(|(why, kinds)| format!(" {why}: {}.", in_words(kinds)));
        format!("Checked {} of selector.{}", counted(checked, "kind"), lacking.collect::<String>())
    }
}

/// "2 quotas, 1 NetworkPolicy". A reader that is given several times in a row counts once.
pub fn in_numbers<'a>(readers: impl Iterator<Item = &'a Reader>) -> String {
    let (mut counts, mut last): (Vec<(&ReaderKind, usize)>, Option<&Reader>) = (Vec::new(), None);
    for reader in readers.filter(|reader| last.replace(reader).is_none_or(|last| !std::ptr::eq(last, *reader))) {
        match counts.last_mut().filter(|(kind, _)| std::ptr::eq(*kind, reader.kind)) {
            Some((_, count)) => *count += 1,
            None => counts.push((reader.kind, 1)),
        }
    }
    counts.into_iter().map(|(kind, count)| kind.counted(count)).collect::<Vec<_>>().join(", ")
}
