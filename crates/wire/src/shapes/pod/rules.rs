//! A pod's tolerations, affinities and spread constraints.

use std::cell::RefCell;
use std::sync::Arc;

use model::pod::{AffinityTerm, NodeSelection, PeerRules, Spread, Toleration};

use crate::DecodeError;
use crate::intern::{Parts, intern};
use crate::shapes::common::{TextEntry, nullable, pairs, texts};
use crate::shapes::selector::{LabelSelector, NodeSelector};

shape! {
    pub struct TolerationShape {
        #[prost(string, tag = "1")]
        key: String,
        #[prost(string, tag = "2")]
        operator: String,
        #[prost(string, tag = "3")]
        value: String,
        #[prost(string, tag = "4")]
        effect: String,
        #[prost(int64, optional, tag = "5")]
        toleration_seconds: Option<i64>,
    }
}

shape! {
    pub struct Affinity {
        #[prost(message, optional, tag = "1")]
        pub node_affinity: Option<NodeAffinity>,
        #[prost(message, optional, tag = "2")]
        pub pod_affinity: Option<Terms>,
        #[prost(message, optional, tag = "3")]
        pub pod_anti_affinity: Option<Terms>,
    }
}

shape! {
    pub struct NodeAffinity {
        #[prost(message, optional, tag = "1")]
        required_during_scheduling_ignored_during_execution: Option<NodeSelector>,
    }
}

shape! {
    pub struct Terms {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "nullable")]
        required_during_scheduling_ignored_during_execution: Vec<Term>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        preferred_during_scheduling_ignored_during_execution: Vec<WeightedTerm>,
    }
}

shape! {
    struct WeightedTerm {
        #[prost(message, optional, tag = "2")]
        pod_affinity_term: Option<Term>,
    }
}

shape! {
    struct Term {
        #[prost(message, optional, tag = "1")]
        label_selector: Option<LabelSelector>,
        #[prost(string, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        namespaces: Vec<String>,
        #[prost(string, tag = "3")]
        topology_key: String,
        #[prost(message, optional, tag = "4")]
        namespace_selector: Option<LabelSelector>,
        #[prost(string, repeated, tag = "5")]
        #[serde(deserialize_with = "nullable")]
        match_label_keys: Vec<String>,
        #[prost(string, repeated, tag = "6")]
        #[serde(deserialize_with = "nullable")]
        mismatch_label_keys: Vec<String>,
    }
}

shape! {
    pub struct SpreadShape {
        #[prost(int32, tag = "1")]
        max_skew: i32,
        #[prost(string, tag = "2")]
        topology_key: String,
        #[prost(string, tag = "3")]
        when_unsatisfiable: String,
        #[prost(message, optional, tag = "4")]
        label_selector: Option<LabelSelector>,
        #[prost(int32, optional, tag = "5")]
        min_domains: Option<i32>,
        #[prost(string, optional, tag = "6")]
        node_affinity_policy: Option<String>,
        #[prost(string, optional, tag = "7")]
        node_taints_policy: Option<String>,
        #[prost(string, repeated, tag = "8")]
        #[serde(deserialize_with = "nullable")]
        match_label_keys: Vec<String>,
    }
}

type SelectionShape = (Vec<TextEntry>, Option<NodeSelector>);
/// The required terms of the affinity and of the anti-affinity, and the spread constraints that are required.
type PeersShape = ([Vec<Term>; 2], Vec<SpreadShape>);

thread_local! {
    static TOLERATIONS: RefCell<Parts<Vec<TolerationShape>, Vec<Toleration>>> = RefCell::default();
    static SELECTIONS: RefCell<Parts<SelectionShape, NodeSelection>> = RefCell::default();
    static PEERS: RefCell<Parts<PeersShape, PeerRules>> = RefCell::default();
}

pub fn tolerations(shapes: Vec<TolerationShape>) -> Result<Arc<Vec<Toleration>>, DecodeError> {
    TOLERATIONS
        .with_borrow_mut(|known| known.share(shapes, |all| Ok(all.iter().map(TolerationShape::toleration).collect())))
}

pub fn selection(labels: Vec<TextEntry>, affinity: Option<NodeAffinity>) -> Result<Arc<NodeSelection>, DecodeError> {
    let convert = |(labels, required): &SelectionShape| {
        Ok(NodeSelection { labels: pairs(labels), affinity: required.as_ref().map(NodeSelector::terms) })
    };
    let required = affinity.and_then(|affinity| affinity.required_during_scheduling_ignored_during_execution);
    SELECTIONS.with_borrow_mut(|known| known.share((labels, required), convert))
}

pub fn peers(
    affinity: Option<Terms>,
    anti_affinity: Option<Terms>,
    mut spread: Vec<SpreadShape>,
) -> Result<Option<Arc<PeerRules>>, DecodeError> {
    let convert = |(terms, spread): &PeersShape| {
        let [affinity, anti_affinity] = terms.each_ref().map(|terms| terms.iter().map(Term::term).collect());
        Ok(PeerRules { affinity, anti_affinity, spread: spread.iter().map(SpreadShape::spread).collect() })
    };
    let terms = [affinity, anti_affinity]
        .map(|terms| terms.unwrap_or_default().required_during_scheduling_ignored_during_execution);
    spread.retain(|each| each.when_unsatisfiable == "DoNotSchedule");
    let has_any = !(terms.iter().all(Vec::is_empty) && spread.is_empty());
    has_any.then(|| PEERS.with_borrow_mut(|known| known.share((terms, spread), convert))).transpose()
}

impl TolerationShape {
    pub fn toleration(&self) -> Toleration {
        let value = (self.operator != "Exists").then(|| intern(&self.value));
        Toleration { key: intern(&self.key), value, effect: intern(&self.effect), seconds: self.toleration_seconds }
    }
}

impl Affinity {
    /// A quota's scope counts preferred terms too.
    pub fn crosses_namespaces(&self) -> bool {
        let mut terms = [&self.pod_affinity, &self.pod_anti_affinity].into_iter().flatten().flat_map(|terms| {
            let preferred = terms.preferred_during_scheduling_ignored_during_execution.iter();
            let required = terms.required_during_scheduling_ignored_during_execution.iter();
            required.chain(preferred.filter_map(|weighted| weighted.pod_affinity_term.as_ref()))
        });
        terms.any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
    }
}

impl Term {
    fn term(&self) -> AffinityTerm {
        AffinityTerm {
            selector: self.label_selector.as_ref().map(LabelSelector::selector),
            same_keys: texts(&self.match_label_keys),
            different_keys: texts(&self.mismatch_label_keys),
            namespaces: texts(&self.namespaces),
            namespace_selector: self.namespace_selector.as_ref().map(LabelSelector::selector),
            topology_key: intern(&self.topology_key),
        }
    }
}

impl SpreadShape {
    fn spread(&self) -> Spread {
        Spread {
            selector: self.label_selector.as_ref().map(LabelSelector::selector),
            same_keys: texts(&self.match_label_keys),
            topology_key: intern(&self.topology_key),
            max_skew: self.max_skew.try_into().unwrap_or(0),
            min_domains: self.min_domains.and_then(|least| least.try_into().ok()).unwrap_or(1),
            honours_selection: self.node_affinity_policy.as_deref() != Some("Ignore"),
            honours_taints: self.node_taints_policy.as_deref() == Some("Honor"),
        }
    }
}
