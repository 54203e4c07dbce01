//! What a list's filter box means: a label selector, or words to look for.

use crate::meta::{Meta, Space};
use crate::selector::{self, Condition, Selector, SelectorError, Test};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    Selector(Selector),
    Words {
        words: Vec<Word>,
        /// Why text that looks like a selector is not one.
        not_a_selector: Option<SelectorError>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    typed: String,
    lower_case: String,
}

impl Word {
    fn new(typed: &str) -> Self {
        Self { typed: typed.into(), lower_case: typed.to_lowercase() }
    }

    fn is_in(&self, text: &str) -> bool {
        let wanted = self.lower_case.as_bytes();
        let Some(first) = wanted.first() else { return true };
        if !text.is_ascii() {
            return text.to_lowercase().contains(&self.lower_case);
        }
        let starts_right = |window: &[u8]| window.first().is_some_and(|byte| byte.to_ascii_lowercase() == *first);
        text.as_bytes().windows(wanted.len()).any(|window| starts_right(window) && window.eq_ignore_ascii_case(wanted))
    }
}

fn inside(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

impl Filter {
    pub fn parse(query: &str) -> Self {
        let query = query.trim();
        if let Some(phrase) = inside(query, '"', '"').or(inside(query, '“', '”')) {
            return Self::Words { words: vec![Word::new(phrase)], not_a_selector: None };
        }
        // A selector copied from a command line comes with its flag and its quotes.
        let flagged = ["-l ", "--selector=", "--selector "].into_iter().find_map(|flag| query.strip_prefix(flag));
        let query = flagged.map_or(query, str::trim_start);
        let query = inside(query, '\'', '\'').or(inside(query, '"', '"')).unwrap_or(query);
        let is_selector = flagged.is_some() || query.contains(['=', '!', '<', '>', '(', ',']);
        let not_a_selector = match is_selector.then(|| selector::parse(query)) {
            Some(Ok(selector)) => return Self::Selector(selector),
            Some(Err(error)) => Some(error),
            None => None,
        };
        Self::Words { words: query.split_whitespace().map(Word::new).collect(), not_a_selector }
    }

    /// Each word must be part of the name, of a label's value or of some other text that `any_text` offers, or be
    /// a label's whole key, which is what `oc get -l` makes of a bare word.
    pub fn matches(&self, meta: &Meta, any_text: impl Fn(&dyn Fn(&str) -> bool) -> bool) -> bool {
        match self {
            Self::Selector(selector) => selector.matches(meta),
            Self::Words { words, .. } => words.iter().all(|word| {
                word.is_in(&meta.name)
                    || meta.labels.iter().any(|(key, value)| **key == *word.typed || word.is_in(value))
                    || any_text(&|text| word.is_in(text))
            }),
        }
    }

    /// The same, except that words are not sought in labels.
    pub fn matches_name(&self, meta: &Meta, any_text: impl Fn(&dyn Fn(&str) -> bool) -> bool) -> bool {
        match self {
            Self::Selector(selector) => selector.matches(meta),
            Self::Words { words, .. } => {
                words.iter().all(|word| word.is_in(&meta.name) || any_text(&|text| word.is_in(text)))
            }
        }
    }

    /// Whether the filter is a selector, and `other` asks for all that it does. So `team=a` finds the quota over team a.
    pub fn is_asked_by(&self, other: &Selector) -> bool {
        let Self::Selector(selector) = self else { return false };
        selector.conditions().iter().all(|wanted| {
            other.conditions().iter().filter(|each| each.key == wanted.key).any(|each| match &each.test {
                Test::Equals(_) | Test::In(_) => each.test.values().iter().any(|value| wanted.test.passes(Some(value))),
                test => *test == wanted.test,
            })
        })
    }

    /// The query after a click on a label: a selector gains the condition, and words give way to it.
    pub fn narrowed(&self, key: &Text, value: &Text) -> String {
        let kept = match self {
            Self::Selector(selector) => selector.conditions(),
            Self::Words { .. } => &[],
        };
        let others = kept.iter().filter(|condition| condition.key != *key).cloned();
        Selector::new(others.chain([Condition::equals(Space::Label, key, value)]).collect()).to_string()
    }
}
