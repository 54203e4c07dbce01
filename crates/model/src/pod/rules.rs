//! What a pod requires of its node, and of the pods around it. Preferences never keep a pod out, so they are not kept.

use std::fmt;

use crate::meta::{Meta, Pairs};
use crate::selector::{Selector, Test};
use crate::text::Text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeSelection {
    /// The `nodeSelector`.
    pub labels: Pairs,
    /// The required node affinity. One of its terms must hold.
    pub affinity: Option<Vec<NodeTerm>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeTerm {
    pub labels: Selector,
    /// The `matchFields`, which can test only the node's name.
    pub name: Vec<Test>,
}

impl NodeTerm {
    /// An empty term holds for no node.
    pub fn holds(&self, node: &Meta) -> bool {
        !(self.labels.conditions().is_empty() && self.name.is_empty())
            && self.labels.matches(node)
            && self.name.iter().all(|test| test.passes(Some(&node.name)))
    }
}

impl fmt::Display for NodeTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |test: &Test| format!("name {} ({})", test.operator().to_lowercase(), test.values().join(", "));
        let parts = self.labels.conditions().iter().map(ToString::to_string).chain(self.name.iter().map(name));
        f.write_str(&parts.collect::<Vec<_>>().join(","))
    }
}

impl NodeSelection {
    pub fn unmet_labels<'a>(&'a self, node: &'a Meta) -> impl Iterator<Item = (&'a Text, &'a Text)> {
        self.labels.iter().filter(|(key, value)| node.labels.get(key) != Some(value))
    }

    pub fn affinity_holds(&self, node: &Meta) -> bool {
        self.affinity.as_ref().is_none_or(|terms| terms.iter().any(|term| term.holds(node)))
    }

    pub fn admits(&self, node: &Meta) -> bool {
        self.unmet_labels(node).next().is_none() && self.affinity_holds(node)
    }

    pub fn reads(&self, key: &str) -> bool {
        let mut conditions = self.affinity.iter().flatten().flat_map(|term| term.labels.conditions());
        self.labels.get(key).is_some() || conditions.any(|condition| *condition.key == *key)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PeerRules {
    pub affinity: Vec<AffinityTerm>,
    pub anti_affinity: Vec<AffinityTerm>,
    pub spread: Vec<Spread>,
}

impl PeerRules {
    /// The labels that they group nodes by.
    pub fn topology_keys(&self) -> impl Iterator<Item = &Text> {
        let of_terms = self.affinity.iter().chain(&self.anti_affinity).map(|term| &term.topology_key);
        of_terms.chain(self.spread.iter().map(|spread| &spread.topology_key))
    }

    pub fn reads(&self, key: &str) -> bool {
        self.topology_keys().any(|each| **each == *key)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AffinityTerm {
    /// With none, it matches no pod.
    pub selector: Option<Selector>,
    /// A pod must have the same values under these as the term's own pod.
    pub same_keys: Vec<Text>,
    pub different_keys: Vec<Text>,
    pub namespaces: Vec<Text>,
    pub namespace_selector: Option<Selector>,
    pub topology_key: Text,
}

fn agree_on(keys: &[Text], owner: &Meta, other: &Meta, should_agree: bool) -> bool {
    keys.iter().all(|key| owner.labels.get(key).is_none_or(|own| (other.labels.get(key) == Some(own)) == should_agree))
}

impl AffinityTerm {
    pub fn stays_in_own_namespace(&self) -> bool {
        self.namespaces.is_empty() && self.namespace_selector.is_none()
    }

    /// Whether the term of the pod `owner` is about `other`, whose Namespace `project` looks up.
    pub fn matches<'a>(&self, owner: &Meta, other: &Meta, project: impl FnOnce() -> Option<&'a Meta>) -> bool {
        let is_selected = |selector: &Selector| {
            selector.conditions().is_empty() || project().is_some_and(|project| selector.matches(project))
        };
        self.selector.as_ref().is_some_and(|selector| selector.matches(other))
            && agree_on(&self.same_keys, owner, other, true)
            && agree_on(&self.different_keys, owner, other, false)
            && (self.stays_in_own_namespace() && owner.namespace == other.namespace
                || self.namespaces.contains(&other.namespace)
                || self.namespace_selector.as_ref().is_some_and(is_selected))
    }
}

/// A topology spread constraint with `DoNotSchedule`.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub selector: Option<Selector>,
    pub same_keys: Vec<Text>,
    pub topology_key: Text,
    pub max_skew: usize,
    pub min_domains: usize,
    pub honours_selection: bool,
    pub honours_taints: bool,
}

impl Spread {
    pub fn matches(&self, owner: &Meta, other: &Meta) -> bool {
        self.selector.as_ref().is_some_and(|selector| selector.matches(other))
            && agree_on(&self.same_keys, owner, other, true)
    }

    /// The scheduler counts no pod under a selector that is empty.
    pub fn counts_pods(&self, owner: &Meta) -> bool {
        self.selector.iter().any(|selector| !selector.conditions().is_empty())
            || self.same_keys.iter().any(|key| owner.labels.get(key).is_some())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostPort {
    /// None for all the node's addresses.
    pub address: Option<Text>,
    pub protocol: Text,
    pub port: i32,
}

impl HostPort {
    pub fn clashes_with(&self, other: &Self) -> bool {
        let share_address = self.address.is_none() || other.address.is_none() || self.address == other.address;
        self.port == other.port && self.protocol == other.protocol && share_address
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.port, self.protocol)
    }
}
