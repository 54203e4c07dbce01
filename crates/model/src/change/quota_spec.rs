//! A quota's selector and scopes as the values of fields, and as the JSON that the server stores.
//!
//! Each is one field, since its conditions only make sense together. Its value is the model's own form, in JSON.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::{Edit, Field, ObjectChange, Value, Verb};
use crate::meta::Space;
use crate::object::{Kind, Object, Target};
use crate::quota::Quota;
use crate::selector::{Condition, Test};
use crate::system_keys::{is_owned_by_tool, is_system};
use crate::usage::Scope;

pub fn encode_list<T: Serialize>(items: &[T]) -> Value {
    serde_json::to_string(items).ok().filter(|_| !items.is_empty()).map(Into::into)
}

pub fn decode_list<T: DeserializeOwned>(value: &Value) -> Vec<T> {
    value.as_ref().and_then(|text| serde_json::from_slice(text.as_bytes()).ok()).unwrap_or_default()
}

fn expression(name_key: &str, name: &str, test: &Test) -> Json {
    match test.values() {
        [] => json!({ name_key: name, "operator": test.operator() }),
        values => json!({ name_key: name, "operator": test.operator(), "values": values }),
    }
}

fn or_null(json: Json) -> Json {
    let is_empty = json.as_array().is_some_and(Vec::is_empty) || json.as_object().is_some_and(Map::is_empty);
    if is_empty { Json::Null } else { json }
}

/// A merge patch of `spec.selector`. An emptied part is nulled whole, since OpenShift refuses an empty one.
pub fn selector_patch(before: &Value, after: &Value) -> Json {
    let (before, after): (Vec<Condition>, Vec<Condition>) = (decode_list(before), decode_list(after));
    let exact = |conditions: &[Condition], space| -> Map<String, Json> {
        let value = |each: &Condition| {
            if let Test::Equals(value) = &each.test { Some((each.key.to_string(), json!(value))) } else { None }
        };
        conditions.iter().filter(|each| each.space == space).filter_map(value).collect()
    };
    let map = |space| {
        let (old, new) = (exact(&before, space).into_iter().map(|(key, _)| (key, Json::Null)), exact(&after, space));
        if new.is_empty() { Json::Null } else { old.chain(new).collect() }
    };
    let expressions = after
        .iter()
        .filter(|each| !matches!(each.test, Test::Equals(_)))
        .map(|each| expression("key", &each.key, &each.test));
    let has_labels = after.iter().any(|each| each.space == Space::Label);
    let labels = has_labels
        .then(|| json!({ "matchLabels": map(Space::Label), "matchExpressions": or_null(expressions.collect()) }));
    json!({ "labels": labels, "annotations": map(Space::Annotation) })
}

/// `spec.quota.scopes` and `spec.quota.scopeSelector`.
pub fn scopes_patch(after: &Value) -> (Json, Json) {
    let (plain, selected): (Vec<Scope>, Vec<Scope>) =
        decode_list::<Scope>(after).into_iter().partition(|scope| scope.is_plain);
    let expressions: Json = selected.iter().map(|scope| expression("scopeName", &scope.name, &scope.test)).collect();
    let selector = (!selected.is_empty()).then(|| json!({ "matchExpressions": expressions }));
    (or_null(plain.iter().map(|scope| json!(scope.name)).collect()), json!(selector))
}

impl Quota {
    /// The edits that would make a blank quota its copy: the spec, and the labels and annotations that no tool owns.
    pub fn copying_edits(self: &Arc<Self>) -> Vec<Edit> {
        self.edits_except(is_owned_by_tool)
    }

    fn edits_except(self: &Arc<Self>, is_left_out: fn(Space, &str) -> bool) -> Vec<Edit> {
        let object = Object::Quota(self.clone());
        let limits = self.hard.iter().map(|(resource, _)| Field::Limit(resource.clone()));
        let edit = |field: Field| Some(Edit::new(field.clone(), None, Some(field.read(&object)?)));
        let pairs = Space::BOTH.into_iter().flat_map(|space| {
            let keys = self.meta.pairs(space).iter().filter(move |(key, _)| !is_left_out(space, key));
            keys.map(move |(key, _)| Field::new(space, key.clone()))
        });
        [Field::Selector, Field::Scopes].into_iter().chain(limits).chain(pairs).filter_map(edit).collect()
    }

    /// What `oc create -f` needs to make it again.
    pub fn to_yaml(self: &Arc<Self>) -> String {
        let edits = self.edits_except(is_system);
        let creation = ObjectChange { target: Target::named(Kind::Quota, &self.meta.name), verb: Verb::Create, edits };
        crate::export::to_yaml(&creation.manifest())
    }
}
