//! Any kind that is read only for its selectors. All but the paths in its row of the table is dropped on arrival.

use std::collections::BTreeMap;

use model::readers::table::{ReaderKind, Source};
use model::readers::{Selecting, compile};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::common::{ObjectMeta, meta};
use crate::DecodeError;

/// What lies on the paths, in its place. A list keeps all its positions, since patches go by them.
fn pruned(json: &RawValue, paths: &[&str]) -> Result<Value, DecodeError> {
    if paths.contains(&"") || json.get() == "null" {
        return Ok(serde_json::from_str(json.get())?);
    }
    let mut kept = Map::new();
    for (name, member) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get())? {
        let below = |suffix: &str| -> Vec<&str> {
            let rests = paths.iter().filter_map(|path| path.strip_prefix(name.as_str())?.strip_prefix(suffix));
            rests.filter_map(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }).collect()
        };
        let (in_items, in_member) = (below("[]"), below(""));
        if !in_items.is_empty() {
            let items: Option<Vec<&RawValue>> = serde_json::from_str(member.get())?;
            kept.insert(
                name,
                items.into_iter().flatten().map(|item| pruned(item, &in_items)).collect::<Result<_, _>>()?,
            );
        } else if !in_member.is_empty() {
            kept.insert(name, pruned(member, &in_member)?);
        }
    }
    Ok(kept.into())
}

const IDENTITY: [&str; 5] =
    ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion", "metadata.ownerReferences"];

pub fn slim(kind: &ReaderKind, bytes: &[u8]) -> Result<Value, DecodeError> {
    let Source::Paths(rules, facts) = kind.source else { return Ok(Value::Null) };
    let paths: Vec<&str> = rules.iter().map(|rule| rule.path).chain(facts.iter().copied()).chain(IDENTITY).collect();
    pruned(serde_json::from_slice(bytes)?, &paths)
}

pub fn decode(kind: &ReaderKind, bytes: &[u8]) -> Result<Selecting, DecodeError> {
    let mut object = slim(kind, bytes)?;
    let metadata: Option<ObjectMeta> = object
        .as_object_mut()
        .and_then(|members| members.remove("metadata"))
        .map(serde_json::from_value)
        .transpose()?;
    let (readings, has_facts) = (compile(kind, &object).into(), matches!(kind.source, Source::Paths(_, [_, ..])));
    let controller = metadata.iter().flat_map(|metadata| &metadata.owner_references).find(|owner| owner.controller);
    let facts = if has_facts {
        json!({ "spec": object.get("spec"), "controller": controller.map(|owner| &owner.name) })
    } else {
        Value::Null
    };
    Ok(Selecting { meta: meta(metadata)?, readings, facts })
}
