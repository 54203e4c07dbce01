//! Label selectors and node selectors.

use model::meta::Space;
use model::pod::NodeTerm;
use model::selector::{Condition, Selector, Test};

use super::common::{TextEntry, entries, nullable, pairs, texts};
use crate::intern::intern;

shape! {
    /// Also reads a scope selector, which has expressions only.
    pub struct LabelSelector {
        #[prost(message, repeated, tag = "1")]
        #[serde(with = "entries")]
        pub match_labels: Vec<TextEntry>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        pub match_expressions: Vec<Expression>,
    }
}

shape! {
    pub struct Expression {
        #[prost(string, tag = "1")]
        #[serde(alias = "scopeName")]
        key: String,
        #[prost(string, tag = "2")]
        operator: String,
        #[prost(string, repeated, tag = "3")]
        #[serde(deserialize_with = "nullable")]
        values: Vec<String>,
    }
}

shape! {
    pub struct NodeSelector {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "nullable")]
        node_selector_terms: Vec<Term>,
    }
}

shape! {
    struct Term {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "nullable")]
        match_expressions: Vec<Expression>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        match_fields: Vec<Expression>,
    }
}

pub fn exact(space: Space, entries: &[TextEntry]) -> Vec<Condition> {
    pairs(entries).iter().map(|(key, value)| Condition::equals(space, key, value)).collect()
}

impl Expression {
    pub fn condition(&self) -> Condition {
        let test = Test::from_expression(intern(&self.operator), texts(&self.values));
        Condition { space: Space::Label, key: intern(&self.key), test }
    }

    /// Only a node selector may compare numbers.
    fn node_condition(&self) -> Condition {
        let bound = if let [only] = self.values.as_slice() { only.parse().ok() } else { None };
        match (self.operator.as_str(), bound) {
            ("Gt", Some(bound)) => Condition { test: Test::Greater(bound), ..self.condition() },
            ("Lt", Some(bound)) => Condition { test: Test::Less(bound), ..self.condition() },
            _ => self.condition(),
        }
    }
}

impl LabelSelector {
    pub fn conditions(&self) -> Vec<Condition> {
        exact(Space::Label, &self.match_labels)
            .into_iter()
            .chain(self.match_expressions.iter().map(Expression::condition))
            .collect()
    }

    pub fn selector(&self) -> Selector {
        Selector::new(self.conditions())
    }
}

impl NodeSelector {
    pub fn terms(&self) -> Vec<NodeTerm> {
        let term = |term: &Term| NodeTerm {
            labels: Selector::new(term.match_expressions.iter().map(Expression::node_condition).collect()),
            name: term.match_fields.iter().map(|field| field.condition().test).collect(),
        };
        self.node_selector_terms.iter().map(term).collect()
    }
}
