//! The three-way merge of `oc apply`.

use serde_json::{Map, Value};

/// What the manifest sets is set, and what it no longer has since `last` is removed. All else stays.
/// Every list that the console edits is replaced whole.
pub fn apply(live: &mut Value, last: Option<&Value>, manifest: &Value) {
    let Value::Object(wanted) = manifest else { return *live = manifest.clone() };
    if !live.is_object() {
        *live = Map::new().into();
    }
    let Some(members) = live.as_object_mut() else { return };
    members.retain(|key, _| wanted.contains_key(key) || last.and_then(|last| last.get(key)).is_none());
    for (key, value) in wanted {
        match value {
            Value::Null => _ = members.remove(key),
            _ => apply(members.entry(key).or_insert(Value::Null), last.and_then(|last| last.get(key)), value),
        }
    }
}
