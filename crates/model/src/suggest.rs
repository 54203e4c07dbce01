//! Completion from the keys and values in use.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::meta::{Pairs, Space};
use crate::order;
use crate::system_keys::is_system;
use crate::text::Text;

/// Longer values are data, not something to pick from a list.
const VALUE_LIMIT: usize = 200;
const KEYS_CONSIDERED: usize = 30;
const GROUPS_LIMIT: usize = 4;

/// A key or a value, and how many objects have it.
pub type Tally = Vec<(Text, usize)>;

/// Commonest first.
pub fn tally<'a>(texts: impl Iterator<Item = &'a Text>) -> Tally {
    let mut counts: FxHashMap<&Text, usize> = FxHashMap::default();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    let mut tally: Tally = counts.into_iter().map(|(text, count)| (text.clone(), count)).collect();
    order::sort_by(&mut tally, |a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    tally
}

/// Commonest first.
pub fn keys_in_use<'a>(maps: impl Iterator<Item = &'a Pairs>) -> Tally {
    tally(maps.flat_map(|pairs| pairs.iter().map(|(key, _)| key)))
}

/// Commonest first.
pub fn values_in_use<'a>(maps: impl Iterator<Item = &'a Pairs>, key: &str) -> Tally {
    let fits_a_line = |value: &&Text| value.len() <= VALUE_LIMIT && !value.contains(['\n', '\r']);
    tally(maps.filter_map(|pairs| pairs.get(key)).filter(fits_a_line))
}

/// The first `limit` entries that hold `typed`, with those that start with it ahead of the rest.
pub fn narrow(tally: &[(Text, usize)], typed: &str, limit: usize) -> Tally {
    let typed = typed.to_lowercase();
    let position = |entry: &(Text, usize)| entry.0.to_lowercase().find(&typed);
    let starting = tally.iter().filter(|entry| position(entry) == Some(0));
    let holding = tally.iter().filter(|entry| position(entry) > Some(0));
    starting.chain(holding).take(limit).cloned().collect()
}

/// As `key=value`, the commonest labels that tell a few large groups of objects apart.
pub fn dividing_labels(maps: &[&Pairs], limit: usize) -> Tally {
    let keys = keys_in_use(maps.iter().copied())
        .into_iter()
        .filter(|(key, _)| !key.starts_with("beta."))
        .take(KEYS_CONSIDERED);
    let pairs = keys.flat_map(|(key, _)| {
        let values = Some(values_in_use(maps.iter().copied(), &key)).filter(|values| values.len() <= GROUPS_LIMIT);
        values.into_iter().flatten().map(move |(value, holders)| (Text::from(format!("{key}={value}")), holders))
    });
    let mut pairs: Tally = pairs.filter(|(_, holders)| *holders < maps.len()).collect();
    order::sort_by_key(&mut pairs, |(pair, holders)| {
        (is_system(Space::Label, pair.split('=').next().unwrap_or_default()), Reverse(*holders))
    });
    pairs.truncate(limit);
    pairs
}
