//! Shiftmeter's own snapshot: a List with a header, and one object on each line.

use std::borrow::Cow;
use std::sync::Arc;

use model::resource::{CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS, PODS, Resource, SERVICES};
use model::usage::STORAGE_CLASS_KEY;
use serde_json::Value;
use wire::Slim;

use crate::header::Header;
use crate::resource::with_type;

/// Tools keep a whole earlier manifest under these, environment variables and all.
fn holds_manifest(key: &str) -> bool {
    key.contains("last-applied") || ["kapp.k14s.io/original", "objectset.rio.cattle.io/applied"].contains(&key)
}

fn without_private_parts(resource: Resource, Slim { meta, json }: &Slim) -> Cow<'_, str> {
    // No page shows the labels or annotations of these.
    let is_unseen = [SERVICES, CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS].iter().any(|each| each.name == resource.name);
    // No rule reads a pod's annotations, and agents take passwords from them.
    let is_kept = |key: &str| {
        if is_unseen { key == STORAGE_CLASS_KEY } else { resource.name != PODS.name && !holds_manifest(key) }
    };
    if !is_unseen && meta.annotations.iter().all(|(key, _)| is_kept(key)) {
        return json.into();
    }
    let mut object: Value = serde_json::from_slice(json.as_bytes()).unwrap_or_default();
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        annotations.retain(|key, _| is_kept(key));
    }
    if let Some(Value::Object(metadata)) = object.get_mut("metadata").filter(|_| is_unseen) {
        metadata.remove("labels");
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
