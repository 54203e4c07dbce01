//! The part of fit that depends on other pods: topology spread, and affinity and anti-affinity in both directions.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check::Report;
use super::{Reason, Scene};
use crate::meta::Meta;
use crate::node::Node;
use crate::pod::{AffinityTerm, PeerRules, Pod, Spread};
use crate::text::Text;

/// For a topology key: each value whose nodes hold a pod of interest, and one such pod.
type Domains<'a> = (&'a Text, FxHashMap<&'a str, &'a Pod>);

struct Skew<'a> {
    spread: &'a Spread,
    counts: FxHashMap<&'a str, usize>,
    least: usize,
    /// 1 if the pod counts under its own selector.
    own: usize,
}

#[derive(Default)]
pub(super) struct Peers<'a> {
    skews: Vec<Skew<'a>>,
    wanted: Vec<Domains<'a>>,
    /// The first of a group that wants to be together may go anywhere.
    is_first_of_group: bool,
    avoided: Vec<Domains<'a>>,
    repelled_from: Vec<Domains<'a>>,
}

fn domains<'a>(key: &'a Text, pods: &[(&'a Arc<Pod>, &'a Node)]) -> Domains<'a> {
    (key, pods.iter().filter_map(|(pod, node)| Some((&**node.meta.labels.get(key)?, &***pod))).collect())
}

impl<'a> Peers<'a> {
    pub fn new(scene: &'a Scene<'a>, pod: &'a Pod) -> Self {
        let matches = |term: &AffinityTerm, owner: &Pod, other: &Pod| {
            term.matches(&owner.meta, &other.meta, || scene.world.project(&other.meta.namespace))
        };
        let mut repelled_from: FxHashMap<&Text, FxHashMap<&str, &Pod>> = FxHashMap::default();
        for (other, node) in scene.repelling(&pod.meta.namespace) {
            for term in
                other.peers.iter().flat_map(|peers| &peers.anti_affinity).filter(|term| matches(term, other, pod))
            {
                let value = node.meta.labels.get(&term.topology_key);
                repelled_from.entry(&term.topology_key).or_default().extend(value.map(|value| (&**value, &**other)));
            }
        }
        let repelled_from = repelled_from.into_iter().collect();
        let Some(rules) = &pod.peers else { return Self { repelled_from, ..Self::default() } };

        let matching_all = |terms: &[AffinityTerm]| {
            let namespace = terms.iter().any(AffinityTerm::stays_in_own_namespace).then_some(&*pod.meta.namespace);
            if terms.is_empty() {
                Vec::new()
            } else {
                scene.find(namespace, |other| terms.iter().all(|term| matches(term, pod, other)))
            }
        };
        // One and the same pod must match every term of an affinity.
        let companions = matching_all(&rules.affinity);
        let wanted: Vec<Domains<'_>> =
            rules.affinity.iter().map(|term| domains(&term.topology_key, &companions)).collect();
        Self {
            skews: rules.spread.iter().map(|spread| Skew::new(scene, pod, rules, spread)).collect(),
            is_first_of_group: wanted.iter().all(|(_, found)| found.is_empty())
                && rules.affinity.iter().all(|term| matches(term, pod, pod)),
            wanted,
            avoided: rules
                .anti_affinity
                .iter()
                .map(|term| domains(&term.topology_key, &matching_all(std::slice::from_ref(term))))
                .collect(),
            repelled_from,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.skews.is_empty() && self.wanted.is_empty() && self.avoided.is_empty() && self.repelled_from.is_empty()
    }

    pub fn check(&self, node: &Meta, report: Report<'_>) -> ControlFlow<()> {
        for Skew { spread, counts, least, own } in &self.skews {
            let key = &spread.topology_key;
            match node.labels.get(key).map(|value| (counts.get(&**value).unwrap_or(&0) + own).saturating_sub(*least)) {
                None => report(Reason::NoDomain { key: key.clone() })?,
                Some(skew) if skew > spread.max_skew => {
                    report(Reason::Skew { key: key.clone(), skew, allowed: spread.max_skew })?
                }
                Some(_) => {}
            }
        }
        for (key, found) in &self.wanted {
            if !node.labels.get(key).is_some_and(|value| self.is_first_of_group || found.contains_key(&**value)) {
                report(Reason::NoCompanion { key: Text::clone(key) })?;
            }
        }
        for (all, is_own_rule) in [(&self.avoided, true), (&self.repelled_from, false)] {
            for (key, found) in all {
                if let Some(other) = node.labels.get(key).and_then(|value| found.get(&**value)) {
                    report(Reason::AntiAffinity { key: Text::clone(key), pod: other.meta.name.clone(), is_own_rule })?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<'a> Skew<'a> {
    fn new(scene: &'a Scene<'a>, pod: &'a Pod, rules: &PeerRules, spread: &'a Spread) -> Self {
        let domain = |node: &'a Node| {
            let is_eligible = rules.spread.iter().all(|each| node.meta.labels.get(&each.topology_key).is_some())
                && (!spread.honours_selection || pod.selection.admits(&node.meta))
                && (!spread.honours_taints || node.repelling_taints().all(|taint| pod.tolerates(taint)));
            node.meta.labels.get(&spread.topology_key).filter(|_| is_eligible).map(|value| &**value)
        };
        let is_counted = |other: &Pod| {
            other.meta.deleted.is_none() && spread.counts_pods(&pod.meta) && spread.matches(&pod.meta, &other.meta)
        };
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for value in scene.find(Some(&pod.meta.namespace), is_counted).into_iter().filter_map(|(_, node)| domain(node))
        {
            *counts.entry(value).or_default() += 1;
        }
        let is_empty_domain = |node: &'a Arc<Node>| {
            node.meta.labels.get(&spread.topology_key).is_some_and(|value| !counts.contains_key(&**value))
                && domain(node).is_some()
        };
        let least = match counts.len() < spread.min_domains || scene.world.nodes.iter().any(is_empty_domain) {
            true => 0,
            false => counts.values().copied().min().unwrap_or(0),
        };
        Self { spread, counts, least, own: spread.matches(&pod.meta, &pod.meta).into() }
    }
}
