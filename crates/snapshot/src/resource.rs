//! The kinds that a snapshot holds whole. Any other is only counted.

use std::any::Any;
use std::sync::Arc;

use model::meta::{HasMeta, Meta};
use model::node::Node;
use model::object::Kind;
use model::placement::Scheduler;
use model::pod::Pod;
use model::project::Project;
use model::quota::{LocalQuota, Quota};
use model::usage::{Claim, LimitRange, Service};
use wire::{Decode, DecodeError, Decoder, Encoding};

/// An object as JSON, with only the fields that the console uses, and no kind.
#[derive(Clone, Debug)]
pub struct Kept {
    pub meta: Meta,
    pub json: String,
}

impl HasMeta for Kept {
    fn meta(&self) -> &Meta {
        &self.meta
    }
}

/// One of the model's objects, of whichever type.
pub(crate) type Decoded = Arc<dyn HasMetaAny>;

pub(crate) trait HasMetaAny: HasMeta + Any + Send + Sync {}

impl<T: HasMeta + Any + Send + Sync> HasMetaAny for T {}

#[derive(Clone, Copy)]
pub struct Resource {
    /// As `resource.group`.
    pub name: &'static str,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub is_namespaced: bool,
    pub keeper: Decoder<Kept>,
    pub(crate) decode: fn(&[u8]) -> Result<Decoded, DecodeError>,
}

pub const NODES: Resource = Resource { decode: whole_node, ..Resource::of::<Node>("nodes", "v1", "Node", false) };
pub const NAMESPACES: Resource = Resource::of::<Project>("namespaces", "v1", "Namespace", false);
pub const QUOTAS: Resource = Resource::of::<Quota>(
    "clusterresourcequotas.quota.openshift.io",
    "quota.openshift.io/v1",
    "ClusterResourceQuota",
    false,
);
pub const SCHEDULERS: Resource =
    Resource::of::<Scheduler>("schedulers.config.openshift.io", "config.openshift.io/v1", "Scheduler", false);
pub const PODS: Resource = Resource::of::<Pod>("pods", "v1", "Pod", true);
pub const SERVICES: Resource = Resource::of::<Service>("services", "v1", "Service", true);
pub const CLAIMS: Resource = Resource::of::<Claim>("persistentvolumeclaims", "v1", "PersistentVolumeClaim", true);
pub const LIMIT_RANGES: Resource = Resource::of::<LimitRange>("limitranges", "v1", "LimitRange", true);
pub const LOCAL_QUOTAS: Resource = Resource::of::<LocalQuota>("resourcequotas", "v1", "ResourceQuota", true);

pub const ALL: [Resource; 9] =
    [NODES, NAMESPACES, QUOTAS, SCHEDULERS, PODS, SERVICES, CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS];

pub(crate) const PROJECTS: &str = "projects.project.openshift.io";
pub(crate) const APPLIED_QUOTAS: &str = "appliedclusterresourcequotas.quota.openshift.io";

fn keep<T: Decode>(encoding: Encoding, bytes: &[u8]) -> Result<Kept, DecodeError> {
    let json = T::slim(encoding, bytes)?;
    Ok(Kept { meta: Meta::from_json(json.as_bytes())?, json })
}

/// A node with neither spec nor status would pass for one that is still loading.
fn whole_node(json: &[u8]) -> Result<Decoded, DecodeError> {
    let mut node = Node::from_json(json)?;
    node.state.get_or_insert_default();
    Ok(Arc::new(node))
}

impl Resource {
    const fn of<T: Decode + HasMetaAny>(
        name: &'static str,
        api_version: &'static str,
        kind: &'static str,
        is_namespaced: bool,
    ) -> Self {
        let keeper = Decoder { reads_protobuf: T::READS_PROTOBUF, decode: keep::<T> };
        Self { name, api_version, kind, is_namespaced, keeper, decode: |json| Ok(Arc::new(T::from_json(json)?)) }
    }

    /// Projects serve as namespaces, and applied quotas as quotas. OpenShift 3 had them in no group.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            PROJECTS | "projects" => Some(NAMESPACES),
            APPLIED_QUOTAS | "appliedclusterresourcequotas" | "clusterresourcequotas" => Some(QUOTAS),
            "schedulers" => Some(SCHEDULERS),
            _ => ALL.into_iter().find(|each| each.name == name),
        }
    }

    pub fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Node => NODES,
            Kind::Project => NAMESPACES,
            Kind::Quota => QUOTAS,
            Kind::Pod => PODS,
            Kind::Scheduler => SCHEDULERS,
        }
    }

    /// The object with its apiVersion and kind in front.
    pub fn typed(self, json: &str) -> String {
        format!(r#"{{"apiVersion":"{}","kind":"{}",{}"#, self.api_version, self.kind, json.get(1..).unwrap_or("}"))
    }
}

/// Under what name a resource's objects are filed.
pub(crate) fn filed_as(name: &str) -> &str {
    Resource::named(name).map_or(name, |resource| resource.name)
}
