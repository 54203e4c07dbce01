//! Projects that a selector leaves out by what looks like a mistake.

use rustc_hash::FxHashMap;

use super::QuotaIndex;
use crate::change::{Edit, Field};
use crate::meta::{Meta, Space};
use crate::selector::{Condition, Selector, Test};
use crate::text::{Text, is_hidden, shared_ends};
use crate::validate;

/// Longer values are data rather than names, and slow to compare.
const COMPARED_BYTES_LIMIT: usize = 512;

/// One failing condition that nearly holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub reason: String,
    pub wanted: Text,
    pub actual: Text,
    pub fix: Vec<Edit>,
    /// Whether the value could as well be right, and name another person or team.
    pub may_be_another: bool,
}

const TYPO: &str = "Differs by one character";
const LOOK_ALIKE: &str = "Has a look-alike character";

/// Runs of `text`, each with whether it differs from `other`.
pub fn marked(text: &str, other: &str) -> Vec<(String, bool)> {
    let (ours, theirs): (Vec<char>, Vec<char>) = (text.chars().collect(), other.chars().collect());
    let (head, tail) = shared_ends(&ours, &theirs);
    let differs = |at: usize| {
        if ours.len() == theirs.len() { ours.get(at) != theirs.get(at) } else { at >= head && at < ours.len() - tail }
    };
    let flagged: Vec<(char, bool)> = ours.iter().enumerate().map(|(at, &c)| (c, differs(at))).collect();
    flagged
        .chunk_by(|a, b| a.1 == b.1)
        .map(|run| (run.iter().map(|each| each.0).collect(), run.iter().any(|each| each.1)))
        .collect()
}

/// Why two different texts were probably meant to be the same.
pub fn likeness(wanted: &str, actual: &str) -> Option<&'static str> {
    if wanted.len().max(actual.len()) > COMPARED_BYTES_LIMIT {
        return None;
    }
    let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace() && !is_hidden(*c)).collect::<String>();
    let (bare_wanted, bare_actual) = (visible(wanted), visible(actual));
    let looks = |text: &str| unicode_security::skeleton(&text.to_lowercase()).collect::<String>();
    Some(match bare_wanted == bare_actual {
        true if actual.contains(is_hidden) || wanted.contains(is_hidden) => "Differs by an invisible character",
        true if actual.trim_end() == wanted => "Ends with a space",
        true if actual.trim_start() == wanted => "Starts with a space",
        true => "Differs only in spaces",
        _ if wanted.to_lowercase() == actual.to_lowercase() => "Differs only in letter case",
        _ if bare_wanted.to_lowercase() == bare_actual.to_lowercase() => "Differs only in letter case and spaces",
        _ if !(wanted.is_ascii() && actual.is_ascii()) && looks(&bare_wanted) == looks(&bare_actual) => LOOK_ALIKE,
        _ if is_typo(wanted, actual) => TYPO,
        _ => return None,
    })
}

/// One slip of the hand inside a word. A different number or letter tag, as in `team-12` or `zone-b`, is meant.
fn is_typo(wanted: &str, actual: &str) -> bool {
    if wanted.len().abs_diff(actual.len()) > 4 || strsim::osa_distance(wanted, actual) != 1 {
        return false;
    }
    let (a, b): (Vec<char>, Vec<char>) = (wanted.chars().collect(), actual.chars().collect());
    let (head, tail) = shared_ends(&a, &b);
    let differing: Vec<char> =
        [&a, &b].into_iter().flat_map(|side| side.iter().take(side.len() - tail).skip(head).copied()).collect();
    let letters_before = a.iter().take(head).rev().take_while(|c| c.is_alphabetic()).count();
    let letters_after = a.iter().skip(a.len() - tail).take_while(|c| c.is_alphabetic()).count();
    let is_tag = letters_after == 0 && differing.iter().all(|c| c.is_uppercase() || c.is_numeric());
    let is_punctuation = differing.iter().all(|c| !c.is_alphanumeric());
    let is_swap = differing.len() == 4;
    let is_in_domain = a.iter().take(head).any(|c| *c == '@');
    !differing.iter().all(|c| c.is_numeric())
        && !is_tag
        && (is_punctuation || is_in_domain || letters_before + letters_after + usize::from(is_swap) * 2 >= 3)
}

pub struct NearMisses<'a> {
    selector: &'a Selector,
    others: &'a QuotaIndex,
    /// Thousands of projects share a few values, so each pair is judged once.
    verdicts: FxHashMap<(Text, Text), Option<&'static str>>,
}

impl<'a> NearMisses<'a> {
    pub fn new(selector: &'a Selector, others: &'a QuotaIndex) -> Self {
        Self { selector, others, verdicts: FxHashMap::default() }
    }

    /// Nothing unless the project fails, and fails every failing condition by a slip.
    pub fn of(&mut self, project: &Meta) -> Option<Vec<Slip>> {
        let failing = self.selector.conditions().iter().filter(|condition| !condition.holds(project));
        failing
            .map(|condition| self.slip(condition, project))
            .collect::<Option<Vec<Slip>>>()
            .filter(|slips| !slips.is_empty())
    }

    fn likeness(&mut self, wanted: &Text, actual: &Text) -> Option<&'static str> {
        *self.verdicts.entry((wanted.clone(), actual.clone())).or_insert_with(|| likeness(wanted, actual))
    }

    fn slip(&mut self, condition: &Condition, project: &Meta) -> Option<Slip> {
        let Condition { space, key, test: test @ (Test::Equals(_) | Test::In(_) | Test::Exists) } = condition else {
            return None;
        };
        let present = project.pairs(*space).get(key);
        let set = |value: &Text| {
            let is_storable = validate::key(*space, key).and(validate::value(*space, value)).is_ok();
            is_storable.then(|| Edit::new(Field::new(*space, key.clone()), present.cloned(), Some(value.clone())))
        };
        if let Some(actual) = present {
            let (wanted, reason) =
                test.values().iter().find_map(|wanted| Some((wanted, self.likeness(wanted, actual)?)))?;
            // A value that another quota asks for is no accident.
            let is_meant = self.others.is_wanted(*space, key, actual);
            return (!is_meant).then(|| Slip {
                reason: reason.into(),
                wanted: wanted.clone(),
                actual: actual.clone(),
                fix: set(wanted).into_iter().collect(),
                may_be_another: [TYPO, LOOK_ALIKE].contains(&reason),
            });
        }
        let other = if *space == Space::Label { Space::Annotation } else { Space::Label };
        if let Some(value) = project.pairs(other).get(key).filter(|value| test.passes(Some(value))) {
            let reason = format!("{key} is {}, not {}", other.with_article(), space.with_article());
            let [wanted, actual] = [*space, other].map(|space| Text::from(format!("{} {key}={value}", space.noun())));
            return Some(Slip { reason, wanted, actual, fix: set(value).into_iter().collect(), may_be_another: false });
        }
        let mut passing = project.pairs(*space).iter().filter(|(_, value)| test.passes(Some(value)));
        let (actual, value, reason) =
            passing.find_map(|(actual, value)| Some((actual, value, self.likeness(key, actual)?)))?;
        let reason = format!("The key {}", reason.to_lowercase());
        Some(Slip {
            reason,
            wanted: key.clone(),
            actual: actual.clone(),
            fix: set(value).into_iter().collect(),
            may_be_another: false,
        })
    }
}
