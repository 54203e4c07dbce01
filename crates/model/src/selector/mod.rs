//! Conditions on labels and annotations, all of which must hold.

mod parse;

use std::collections::BTreeSet;
use std::fmt;

pub use parse::{SelectorError, parse};
use serde::{Deserialize, Serialize};

use crate::meta::{Meta, Space};
use crate::order;
use crate::text::{Text, quoted};
use crate::validate::{self, Invalid};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    Equals(Text),
    NotEquals(Text),
    In(Vec<Text>),
    NotIn(Vec<Text>),
    Exists,
    Absent,
    Greater(i64),
    Less(i64),
    /// A stored expression whose operator is unknown or does not fit its values.
    Malformed {
        operator: Text,
        values: Vec<Text>,
    },
}

impl Test {
    /// Reads an entry of `matchExpressions`.
    pub fn from_expression(operator: Text, values: Vec<Text>) -> Self {
        match (&*operator, values.is_empty()) {
            ("In", false) => Self::In(values),
            ("NotIn", false) => Self::NotIn(values),
            ("Exists", true) => Self::Exists,
            ("DoesNotExist", true) => Self::Absent,
            _ => Self::Malformed { operator, values },
        }
    }

    /// Its name in `matchExpressions`.
    pub fn operator(&self) -> &str {
        match self {
            Self::Equals(_) | Self::In(_) => "In",
            Self::NotEquals(_) | Self::NotIn(_) => "NotIn",
            Self::Exists => "Exists",
            Self::Absent => "DoesNotExist",
            Self::Greater(_) => "Gt",
            Self::Less(_) => "Lt",
            Self::Malformed { operator, .. } => operator,
        }
    }

    pub fn passes(&self, value: Option<&str>) -> bool {
        let is_among = |values: &[Text]| value.is_some_and(|value| values.iter().any(|wanted| **wanted == *value));
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match self {
            Self::Equals(_) | Self::In(_) => is_among(self.values()),
            Self::NotEquals(_) | Self::NotIn(_) => !is_among(self.values()),
            Self::Exists => value.is_some(),
            Self::Absent => value.is_none(),
            Self::Greater(bound) => number().is_some_and(|number| number > *bound),
            Self::Less(bound) => number().is_some_and(|number| number < *bound),
            Self::Malformed { .. } => false,
        }
    }

    pub fn values(&self) -> &[Text] {
        match self {
            Self::Equals(value) | Self::NotEquals(value) => std::slice::from_ref(value),
            Self::In(values) | Self::NotIn(values) | Self::Malformed { values, .. } => values,
            Self::Exists | Self::Absent | Self::Greater(_) | Self::Less(_) => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Condition {
    pub space: Space,
    pub key: Text,
    pub test: Test,
}

impl Condition {
    pub fn equals(space: Space, key: &Text, value: &Text) -> Self {
        Self { space, key: key.clone(), test: Test::Equals(value.clone()) }
    }

    pub fn holds(&self, meta: &Meta) -> bool {
        self.test.passes(meta.pairs(self.space).get(&self.key).map(|value| &**value))
    }

    /// Why a server would refuse this condition.
    pub fn validate(&self) -> Result<(), Invalid> {
        validate::key(self.space, &self.key)?;
        if let Test::Malformed { operator, .. } = &self.test {
            return Err(Invalid(match &**operator {
                "In" | "NotIn" => format!("{operator} needs at least one value."),
                "Exists" | "DoesNotExist" => format!("{operator} takes no values."),
                _ => format!("{} is no operator: use In, NotIn, Exists or DoesNotExist.", quoted(operator)),
            }));
        }
        self.test.values().iter().try_for_each(|value| validate::value(self.space, value))
    }
}

/// A label condition as `oc get -l` reads it. An annotation's value is quoted, since it is free text.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match &self.test {
            Test::Equals(value) if self.space == Space::Annotation => write!(f, "{key}=\"{value}\""),
            Test::Equals(value) => write!(f, "{key}={value}"),
            Test::NotEquals(value) => write!(f, "{key}!={value}"),
            Test::In(values) => write!(f, "{key} in ({})", values.join(", ")),
            Test::NotIn(values) => write!(f, "{key} notin ({})", values.join(", ")),
            Test::Exists => write!(f, "{key}"),
            Test::Absent => write!(f, "!{key}"),
            Test::Greater(bound) => write!(f, "{key}>{bound}"),
            Test::Less(bound) => write!(f, "{key}<{bound}"),
            Test::Malformed { operator, values } => write!(f, "{key} {operator} ({})", values.join(", ")),
        }
    }
}

/// With no condition it selects everything; one that does not compile selects nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector {
    conditions: Vec<Condition>,
    compiles: bool,
}

impl Default for Selector {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Selector {
    pub fn new(conditions: Vec<Condition>) -> Self {
        // The quota controller compiles the label half only, and compares annotations as they are.
        let compiles = conditions.iter().all(|each| each.space == Space::Annotation || each.validate().is_ok());
        Self { conditions, compiles }
    }

    /// In the order that a quota stores them. A map holds one value for a key, so a repeated label becomes an expression.
    pub fn stored(mut conditions: Vec<Condition>) -> Self {
        let mut exact_keys = BTreeSet::new();
        for condition in conditions.iter_mut().filter(|each| each.space == Space::Label) {
            match &condition.test {
                Test::Equals(value) if !exact_keys.insert(condition.key.clone()) => {
                    condition.test = Test::In(vec![value.clone()])
                }
                Test::NotEquals(value) => condition.test = Test::NotIn(vec![value.clone()]),
                _ => {}
            }
        }
        order::sort_by_key(&mut conditions, |each| {
            let is_exact = matches!(each.test, Test::Equals(_));
            (each.space, !is_exact, is_exact.then(|| each.key.clone()))
        });
        conditions.dedup();
        Self::new(conditions)
    }

    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    pub fn compiles(&self) -> bool {
        self.compiles
    }

    pub fn matches(&self, meta: &Meta) -> bool {
        self.compiles && !meta.is_placeholder && self.conditions.iter().all(|condition| condition.holds(meta))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.conditions.iter().map(Condition::to_string).collect::<Vec<_>>().join(","))
    }
}
