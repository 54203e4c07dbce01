//! How a snapshot files and spells the objects of a resource.

use std::sync::Arc;

use model::meta::DynObject;
use model::node::Node;
use model::resource::{NODES, Resource};
use wire::{Decode, DecodeError, Encoding};

/// Under what name a resource's objects are filed. Kinds that are not in the model's table are only counted.
pub fn filed_as(name: &str) -> &str {
    Resource::named(name).map_or(name, |resource| resource.name)
}

/// The object with its apiVersion and kind in front.
pub fn with_type(resource: Resource, json: &str) -> String {
    format!(r#"{{"apiVersion":"{}","kind":"{}",{}"#, resource.api_version, resource.kind, json.get(1..).unwrap_or("}"))
}

pub fn decode(resource: Resource, json: &str) -> Result<DynObject, DecodeError> {
    if resource != NODES {
        return (wire::decoder_of(resource).decode)(Encoding::Json, json.as_bytes());
    }
    // A node with neither spec nor status would pass for one that is still loading.
    let mut node = Node::from_json(json.as_bytes())?;
    node.state.get_or_insert_default();
    Ok(Arc::new(node))
}

/// Those of the core group that a quota can count, besides the ones in the table of resources.
const COUNTED_IN_CORE: [&str; 7] =
    ["configmaps", "endpoints", "events", "podtemplates", "replicationcontrollers", "secrets", "serviceaccounts"];

/// No cluster adds to the core group, so a name such as `deployments`, without its group, is nothing anywhere.
pub(crate) fn may_exist(resource: &str) -> bool {
    resource.contains('.')
        || COUNTED_IN_CORE.contains(&resource)
        || model::resource::RESOURCES.iter().any(|each| each.name == resource)
}
