//! A change as a JSON merge patch.

use serde_json::{Map, Value, json};

use super::ObjectChange;
use crate::meta::{HasMeta, Space};
use crate::object::Object;

impl ObjectChange {
    /// The changed keys only. The uid and the version make the server refuse it unless the object is still `current`.
    pub fn merge_patch(&self, current: &Object) -> Value {
        let mut metadata = Map::new();
        metadata.insert("uid".into(), json!(self.target.uid));
        metadata.insert("resourceVersion".into(), json!(current.meta().resource_version));
        for space in Space::BOTH {
            let edits = self.edits.iter().filter(|edit| edit.field.space() == space);
            let pairs: Map<String, Value> =
                edits.map(|edit| (edit.field.key().to_string(), json!(edit.after))).collect();
            if !pairs.is_empty() {
                metadata.insert(format!("{}s", space.noun()), pairs.into());
            }
        }
        json!({ "metadata": metadata })
    }
}
