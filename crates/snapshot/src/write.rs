//! Shiftmeter's own snapshot: a List with a header, and one object on each line.

use std::borrow::Cow;
use std::sync::Arc;

use model::fit::ZONE_KEYS;
use model::pod::MIRROR_KEY;
use model::resource::{CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS, PODS, Resource, SERVICES, VOLUMES};
use model::system_keys::holds_manifest;
use model::usage::STORAGE_CLASS_KEY;
use serde_json::Value;
use wire::Slim;

use crate::header::Header;
use crate::resource::with_type;

fn without_private_parts(resource: Resource, object: &Slim) -> Cow<'_, str> {
    let (meta, json) = (&object.meta, object.json());
    // No page shows the labels or annotations of these.
    let is_unseen = resource.is_auxiliary()
        || [SERVICES, CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS].iter().any(|each| each.name == resource.name);
    let is_kept = |key: &str| match resource.name {
        _ if is_unseen => key == STORAGE_CLASS_KEY,
        // No rule reads a pod's other annotations, and agents take passwords from them.
        name if name == PODS.name => key == MIRROR_KEY,
        _ => !holds_manifest(key),
    };
    if !is_unseen && meta.annotations.iter().all(|(key, _)| is_kept(key)) {
        return json;
    }
    let mut object: Value = serde_json::from_slice(json.as_bytes()).unwrap_or_default();
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        annotations.retain(|key, _| is_kept(key));
    }
    if let Some(Value::Object(labels)) = object.pointer_mut("/metadata/labels").filter(|_| is_unseen) {
        labels.retain(|key, _| resource.name == VOLUMES.name && ZONE_KEYS.iter().any(|(zone, _)| zone == key));
    }
    object.to_string().into()
}

/// The file's text, in pieces, so that the caller can pause between them.
pub fn write<'a>(header: &Header, objects: &'a [(Resource, Vec<Arc<Slim>>)]) -> impl Iterator<Item = String> + use<'a> {
    let header = serde_json::to_string(header).unwrap_or_default();
    let start = format!(r#"{{"apiVersion":"v1","kind":"List","metadata":{{}},"shiftmeter":{header},"items":["#);
    let items = objects.iter().flat_map(|(resource, all)| {
        all.iter().map(|each| with_type(*resource, &without_private_parts(*resource, each)))
    });
    let lines = items.enumerate().map(|(at, item)| format!("{}\n{item}", if at == 0 { "" } else { "," }));
    [start].into_iter().chain(lines).chain(["\n]}\n".into()])
}
