mod rules;
mod size;

use crate::Sample;
use crate::Slim;
use model::meta::DynObject;
use model::meta::Meta;
use model::pod::{HostPort, Pod, Waiting};
pub use rules::TolerationShape;
use rules::{Affinity, SpreadShape};
use size::{ContainerStatus, Requirements, SizeShape};
use std::cell::OnceCell;
use std::sync::Arc;

use super::common::{AmountEntry, Condition, ObjectMeta, Present, TextEntry, entries, meta, nullable, seconds};
use crate::intern::intern;
use crate::{DecodeError, Encoding};

decode!(Pod, both: PodShape);

shape! {
    struct PodShape {
        #[prost(message, optional, tag = "1")]
        metadata: Option<ObjectMeta>,
        #[prost(message, optional, tag = "2")]
        spec: Option<Spec>,
        #[prost(message, optional, tag = "3")]
        status: Option<Status>,
    }
}

shape! {
    pub struct Spec {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "nullable")]
        volumes: Vec<Volume>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        containers: Vec<ContainerShape>,
        #[prost(int64, optional, tag = "5")]
        active_deadline_seconds: Option<i64>,
        #[prost(message, repeated, tag = "7")]
        #[serde(with = "entries")]
        node_selector: Vec<TextEntry>,
        #[prost(string, tag = "10")]
        node_name: String,
        #[prost(bool, tag = "11")]
        host_network: bool,
        #[prost(message, optional, tag = "18")]
        affinity: Option<Affinity>,
        #[prost(string, tag = "19")]
        scheduler_name: String,
        #[prost(message, repeated, tag = "20")]
        #[serde(deserialize_with = "nullable")]
        init_containers: Vec<ContainerShape>,
        #[prost(message, repeated, tag = "22")]
        #[serde(deserialize_with = "nullable")]
        tolerations: Vec<TolerationShape>,
        #[prost(string, tag = "24")]
        priority_class_name: String,
        #[prost(int32, optional, tag = "25")]
        priority: Option<i32>,
        #[prost(string, optional, tag = "29")]
        runtime_class_name: Option<String>,
        #[prost(string, optional, tag = "31")]
        preemption_policy: Option<String>,
        #[prost(message, repeated, tag = "32")]
        #[serde(with = "entries")]
        overhead: Vec<AmountEntry>,
        #[prost(message, repeated, tag = "33")]
        #[serde(deserialize_with = "nullable")]
        topology_spread_constraints: Vec<SpreadShape>,
        #[prost(message, repeated, tag = "38")]
        #[serde(deserialize_with = "nullable")]
        scheduling_gates: Vec<Present>,
        #[prost(message, repeated, tag = "39")]
        #[serde(deserialize_with = "nullable")]
        resource_claims: Vec<Present>,
        #[prost(message, optional, tag = "40")]
        resources: Option<Requirements>,
    }
}

shape! {
    struct ContainerShape {
        #[prost(string, tag = "1")]
        name: String,
        #[prost(message, repeated, tag = "6")]
        #[serde(deserialize_with = "nullable")]
        ports: Vec<Port>,
        #[prost(message, optional, tag = "8")]
        resources: Option<Requirements>,
        #[prost(string, tag = "24")]
        restart_policy: String,
    }
}

shape! {
    struct Port {
        #[prost(int32, tag = "2")]
        host_port: i32,
        #[prost(string, tag = "4")]
        protocol: String,
        #[prost(string, tag = "5")]
        #[serde(rename = "hostIP")]
        host_ip: String,
    }
}

shape! {
    struct Volume {
        #[prost(message, required, tag = "2")]
        #[serde(flatten)]
        source: VolumeSource,
    }
}

shape! {
    struct VolumeSource {
        #[prost(message, optional, tag = "2")]
        empty_dir: Option<Present>,
        #[prost(message, optional, tag = "10")]
        persistent_volume_claim: Option<ClaimSource>,
        #[prost(message, optional, tag = "29")]
        ephemeral: Option<Present>,
    }
}

shape! {
    struct ClaimSource {
        #[prost(string, tag = "1")]
        claim_name: String,
    }
}

shape! {
    struct Status {
        #[prost(string, tag = "1")]
        phase: String,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        conditions: Vec<Condition>,
        #[prost(message, repeated, tag = "8")]
        #[serde(deserialize_with = "nullable")]
        container_statuses: Vec<ContainerStatus>,
        #[prost(message, repeated, tag = "10")]
        #[serde(deserialize_with = "nullable")]
        init_container_statuses: Vec<ContainerStatus>,
    }
}

/// A pod without its annotations, for the lists that no panel is opened from.
pub fn brief_pod(encoding: Encoding, bytes: &[u8]) -> Result<DynObject, DecodeError> {
    Ok(Arc::new(PodShape::without_annotations(encoding, bytes)?.into_model()?))
}

/// The same, to be saved. Its `meta` has only the name and the namespace.
pub fn brief_slim_pod(encoding: Encoding, bytes: &[u8]) -> Result<DynObject, DecodeError> {
    let shape = PodShape::without_annotations(encoding, bytes)?;
    let json = serde_json::to_string(&shape)?;
    let Meta { name, namespace, .. } = meta(shape.metadata)?;
    let json = SAMPLE.with(|sample| sample.get_or_init(|| Sample::new(&json)).pack(&json));
    Ok(Arc::new(Slim::packed(Meta { name, namespace, ..Meta::default() }, json)))
}

impl PodShape {
    fn without_annotations(encoding: Encoding, bytes: &[u8]) -> Result<Self, DecodeError> {
        let shape: Self = match encoding {
            Encoding::Json => serde_json::from_slice(bytes)?,
            Encoding::Protobuf => prost::Message::decode(bytes)?,
        };
        Ok(Self { metadata: shape.metadata.map(ObjectMeta::without_annotations), ..shape })
    }
    fn into_model(self) -> Result<Pod, DecodeError> {
        let (spec, status) = (self.spec.unwrap_or_default(), self.status.unwrap_or_default());
        let condition =
            |kind: &str, is: &str| status.conditions.iter().find(|each| each.r#type == kind && each.status == is);

        Ok(Pod {
            controller: self.metadata.as_ref().and_then(ObjectMeta::controller),
            deletion_grace_seconds: self.metadata.as_ref().and_then(|meta| meta.deletion_grace_period_seconds),
            meta: meta(self.metadata)?,
            phase: intern(&status.phase),
            is_ready: condition("Ready", "True").is_some(),
            waiting: condition("PodScheduled", "False").map(|each| {
                Box::new(Waiting { message: intern(&each.message), since: seconds(each.last_transition_time) })
            }),
            ..spec.into_pod(status)?
        })
    }
}

impl Spec {
    pub fn into_template(self) -> Result<Pod, DecodeError> {
        self.into_pod(Status::default())
    }

    fn into_pod(mut self, status: Status) -> Result<Pod, DecodeError> {
        let sources = || self.volumes.iter().map(|volume| &volume.source);
        let lasting = self.init_containers.iter().filter(|each| each.is_sidecar()).chain(&self.containers);
        let affinity = self.affinity.take().unwrap_or_default();
        Ok(Pod {
            node: intern(&self.node_name),
            host_ports: lasting.flat_map(|each| &each.ports).filter_map(Port::on_host).collect(),
            claims: sources()
                .filter_map(|source| Some(intern(&source.persistent_volume_claim.as_ref()?.claim_name)))
                .collect(),
            has_empty_dir: sources().any(|source| source.empty_dir.is_some()),
            has_ephemeral_claim: sources().any(|source| source.ephemeral.is_some()),
            priority_class: intern(&self.priority_class_name),
            runtime_class: intern(self.runtime_class_name.as_deref().unwrap_or("")),
            scheduler: intern(if self.scheduler_name == "default-scheduler" { "" } else { &self.scheduler_name }),
            is_on_host_network: self.host_network,
            is_gated: !self.scheduling_gates.is_empty(),
            may_preempt: self.priority > Some(0) && self.preemption_policy.as_deref() != Some("Never"),
            has_device_claims: !self.resource_claims.is_empty(),
            has_deadline: self.active_deadline_seconds.is_some(),
            has_cross_namespace_affinity: affinity.crosses_namespaces(),
            size: SizeShape::take(&mut self, status).shared()?,
            tolerations: rules::tolerations(self.tolerations)?,
            selection: rules::selection(self.node_selector, affinity.node_affinity)?,
            peers: rules::peers(affinity.pod_affinity, affinity.pod_anti_affinity, self.topology_spread_constraints)?,
            ..BLANK.with(Pod::clone)
        })
    }
}

thread_local! {
    /// A copy allocates nothing, where each `Pod::default()` would make empty parts of its own.
    static BLANK: Pod = Pod::default();
    static SAMPLE: OnceCell<Sample> = const { OnceCell::new() };
}

impl ContainerShape {
    fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

impl Port {
    fn on_host(&self) -> Option<HostPort> {
        (self.host_port > 0).then(|| HostPort {
            address: (!matches!(self.host_ip.as_str(), "" | "0.0.0.0")).then(|| intern(&self.host_ip)),
            protocol: intern(if self.protocol.is_empty() { "TCP" } else { &self.protocol }),
            port: self.host_port,
        })
    }
}
