use model::node::{self, Node, NodeState, Readiness, Taint};
use model::tally::Tally;

use super::common::{AmountEntry, Condition, ObjectMeta, Time, entries, meta, nullable, seconds};
use crate::DecodeError;
use crate::intern::intern;

decode!(Node, both: NodeShape);

shape! {
    /// Also reads a PartialObjectMetadata, which has neither spec nor status.
    struct NodeShape {
        #[prost(message, optional, tag = "1")]
        metadata: Option<ObjectMeta>,
        #[prost(message, optional, tag = "2")]
        spec: Option<Spec>,
        #[prost(message, optional, tag = "3")]
        status: Option<Status>,
    }
}

shape! {
    struct Spec {
        #[prost(bool, tag = "4")]
        unschedulable: bool,
        #[prost(message, repeated, tag = "5")]
        #[serde(deserialize_with = "nullable")]
        taints: Vec<TaintShape>,
    }
}

shape! {
    struct TaintShape {
        #[prost(string, tag = "1")]
        key: String,
        #[prost(string, tag = "2")]
        value: String,
        #[prost(string, tag = "3")]
        effect: String,
        #[prost(message, optional, tag = "4")]
        time_added: Option<Time>,
    }
}

shape! {
    struct Status {
        #[prost(message, repeated, tag = "2")]
        #[serde(with = "entries")]
        allocatable: Vec<AmountEntry>,
        #[prost(message, repeated, tag = "4")]
        #[serde(deserialize_with = "nullable")]
        conditions: Vec<Condition>,
        #[prost(message, optional, tag = "7")]
        node_info: Option<NodeInfo>,
    }
}

shape! {
    struct NodeInfo {
        #[prost(string, tag = "5")]
        os_image: String,
        #[prost(string, tag = "7")]
        kubelet_version: String,
    }
}

impl NodeShape {
    fn into_model(self) -> Result<Node, DecodeError> {
        let is_whole = self.spec.is_some() || self.status.is_some();
        let state = is_whole.then(|| state(self.spec.unwrap_or_default(), self.status.unwrap_or_default()));
        Ok(Node { meta: meta(self.metadata)?, state })
    }
}

fn state(spec: Spec, status: Status) -> NodeState {
    let ready = status.conditions.iter().find(|condition| condition.r#type == "Ready");
    let pressures = status.conditions.iter().filter(|each| node::is_pressure(&each.r#type) && each.status == "True");
    let taint = |taint: &TaintShape| Taint {
        key: intern(&taint.key),
        value: intern(&taint.value),
        effect: intern(&taint.effect),
        added: seconds(taint.time_added),
    };
    let condition = |each: &Condition| node::Condition {
        kind: intern(&each.r#type),
        status: intern(&each.status),
        message: intern(if each.message.is_empty() { &each.reason } else { &each.message }),
        since: seconds(each.last_transition_time),
    };
    let allocatable = status.allocatable.iter().filter_map(|each| Some((intern(&each.key), each.amount().ok()?)));
    let info = status.node_info.unwrap_or_default();
    NodeState {
        readiness: match ready.map(|condition| condition.status.as_str()) {
            Some("True") => Readiness::Ready,
            Some("False") => Readiness::NotReady,
            Some(_) => Readiness::Unknown,
            None => Readiness::Unstated,
        },
        cordoned: spec.unschedulable,
        taints: spec.taints.iter().map(taint).collect(),
        pressures: pressures.map(|condition| intern(&condition.r#type)).collect(),
        kubelet_version: intern(&info.kubelet_version),
        os_image: intern(&info.os_image),
        allocatable: Tally::of(&allocatable.collect()),
        conditions: status.conditions.iter().map(condition).collect(),
    }
}
