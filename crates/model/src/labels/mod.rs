//! The label keys of all nodes or of all projects: their values, their readers, and what looks like a mistake.

pub mod rename;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::meta::{Meta, Space};
use crate::node::ROLE_PREFIX;
use crate::object::Kind;
use crate::order;
use crate::project::is_platform;
use crate::quota::likeness;
use crate::readers::{Reader, Readers, Reading, Subjects, in_numbers};
use crate::selector::Test;
use crate::suggest::Tally;
use crate::system_keys::is_system;
use crate::text::{Text, quoted};

/// Each rare spelling is compared with this many of the commonest.
const SPELLINGS_COMPARED: usize = 40;

#[derive(Clone, Default)]
pub struct LabelKey {
    pub key: Text,
    pub holders: usize,
    /// Commonest first.
    pub values: Tally,
    /// "2 quotas, 1 NetworkPolicy". Empty if nothing that is known reads it.
    pub used_by: String,
    pub readers: usize,
    pub is_system: bool,
    /// A much commoner key that this one was probably meant to be.
    pub meant: Option<Text>,
    /// Those that lack it, if nearly all their peers have it.
    pub lacking: Vec<Text>,
    /// How many selectors that name it match nothing.
    pub idle_selectors: usize,
}

impl LabelKey {
    /// Each with the much commoner value that it was probably meant to be.
    pub fn misspelt_values(&self) -> impl Iterator<Item = (&Text, &Text)> {
        let rarest = self.values.iter().rev().take(SPELLINGS_COMPARED).filter(|_| !self.is_system);
        rarest.filter_map(|(value, holders)| {
            Some((value, meant_by(value, *holders, self.values.iter().map(|(value, count)| (value, *count)))?))
        })
    }
}

/// Of texts with their counts, commonest first: the one that `text` is likely a misspelling of.
fn meant_by<'a>(text: &str, holders: usize, all: impl Iterator<Item = (&'a Text, usize)>) -> Option<&'a Text> {
    let commoner = all.take(SPELLINGS_COMPARED).take_while(|(_, count)| *count >= holders * 2 && *count > holders);
    let alike = |other: &str| {
        other.len().abs_diff(text.len()) <= 4
            && (likeness(other, text).is_some()
                || other.replace(['-', '_', '.'], "") == text.replace(['-', '_', '.'], ""))
    };
    commoner.map(|(other, _)| other).find(|other| alike(other))
}

/// A tenant's project is compared with the other tenants', and a node with those of the same roles.
fn peer_groups<'a>(subject: Kind, all: &[&'a Meta]) -> Vec<Vec<&'a Meta>> {
    let mut groups: BTreeMap<Vec<&str>, Vec<&Meta>> = BTreeMap::new();
    for each in all.iter().filter(|each| !each.is_placeholder && (subject == Kind::Node || !is_platform(&each.name))) {
        groups
            .entry(each.labels.iter().filter_map(|(key, _)| key.strip_prefix(ROLE_PREFIX)).collect())
            .or_default()
            .push(each);
    }
    groups.into_values().collect()
}

/// In order of how many have each. A key that is only read is among them.
pub fn keys(subject: Kind, subjects: &Subjects<'_>, readers: &Readers) -> Vec<Arc<LabelKey>> {
    let mut values: FxHashMap<&Text, FxHashMap<&Text, usize>> = FxHashMap::default();
    for (key, value) in subjects.all.iter().flat_map(|each| each.labels.iter()) {
        *values.entry(key).or_default().entry(value).or_default() += 1;
    }
    let mut reading: FxHashMap<&Text, (Vec<&Reader>, usize)> = FxHashMap::default();
    for (reader, each) in readers.over(subject).filter(|(_, each)| !each.selects_all()) {
        // One that asks for no value cannot be looked up, and mostly matches the first that it is tried on.
        let is_idle = match each.conditions().any(|condition| matches!(condition.test, Test::Equals(_) | Test::In(_))) {
            true => subjects.selected_by(each).is_clear(),
            false => !subjects.all.iter().any(|subject| each.selects(subject)),
        };
        for condition in each.conditions().filter(|condition| condition.space == Space::Label) {
            values.entry(&condition.key).or_default();
            let (all, idle) = reading.entry(&condition.key).or_default();
            if all.last().is_none_or(|last| !std::ptr::eq(*last, reader)) {
                all.push(reader);
                *idle += usize::from(is_idle);
            }
        }
    }
    let key = |(key, values): (&Text, FxHashMap<&Text, usize>)| {
        let (is_system, mut values) = (
            is_system(Space::Label, key),
            values.into_iter().map(|(value, count)| (value.clone(), count)).collect::<Tally>(),
        );
        order::sort_by(&mut values, |a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let (all, idle_selectors) = reading.remove(key).unwrap_or_default();
        LabelKey {
            key: key.clone(),
            holders: values.iter().map(|(_, count)| count).sum(),
            values,
            readers: all.len(),
            used_by: in_numbers(all.into_iter()),
            is_system,
            idle_selectors,
            ..LabelKey::default()
        }
    };
    let mut keys: Vec<LabelKey> = values.into_iter().map(key).collect();
    order::sort_by(&mut keys, |a, b| b.holders.cmp(&a.holders).then_with(|| a.key.cmp(&b.key)));
    let (counts, groups) = (
        keys.iter().map(|each| (each.key.clone(), each.holders)).collect::<Tally>(),
        peer_groups(subject, &subjects.all),
    );
    for each in keys.iter_mut().filter(|each| !each.is_system) {
        each.meant = meant_by(&each.key, each.holders, counts.iter().map(|(key, count)| (key, *count))).cloned();
        for group in groups.iter().filter(|group| group.len() >= 5 && each.holders * 5 >= group.len() * 4) {
            let lacking: Vec<Text> = group
                .iter()
                .filter(|peer| peer.labels.get(&each.key).is_none())
                .map(|peer| peer.name.clone())
                .collect();
            each.lacking.extend(Some(lacking).filter(|lacking| lacking.len() * 5 <= group.len()).into_iter().flatten());
        }
    }
    keys.into_iter().map(Arc::new).collect()
}

/// For a selector that matches nothing: what it may have been meant to say.
pub fn near_miss(reading: &Reading, keys: &[Arc<LabelKey>]) -> Option<String> {
    reading
        .conditions()
        .filter(|each| each.space == Space::Label && matches!(each.test, Test::Equals(_) | Test::In(_) | Test::Exists))
        .find_map(|condition| {
            let known = keys.iter().find(|each| each.key == condition.key)?;
            if known.holders == 0 {
                return Some(known.meant.as_ref().map_or_else(
                    || format!("Nothing has {}", condition.key),
                    |meant| format!("Nothing has {}, but some have {meant}", condition.key),
                ));
            }
            let absent =
                condition.test.values().iter().filter(|wanted| known.values.iter().all(|(value, _)| value != *wanted));
            let alike = |wanted: &Text| {
                known
                    .values
                    .iter()
                    .find(|(value, _)| likeness(wanted, value).is_some())
                    .map(|(value, _)| format!("Nothing has {}, but some have {}", quoted(wanted), quoted(value)))
            };
            absent.into_iter().find_map(alike)
        })
}
