use std::sync::Arc;

use model::fit::{Occupancy, World};
use model::meta::Meta;
use model::node::Node;
use model::pod::Pod;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::Quota;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use wire::Decode;

pub fn seeded() -> Config {
    Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn recorded(table: &str) -> Value {
    let path = format!("{}/../../tests/recorded/{table}-cases.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A list that must have something in it.
pub fn cases(value: &Value) -> &[Value] {
    let cases = value.as_array().unwrap();
    assert!(!cases.is_empty());
    cases
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn decode<T: Decode>(object: Value) -> Arc<T> {
    Arc::new(T::from_json(object.to_string().as_bytes()).unwrap())
}

pub fn quantity(text: &str) -> Quantity {
    text.parse().unwrap()
}

pub fn labelled(labels: &Value) -> Arc<Meta> {
    decode(json!({ "metadata": { "labels": labels } }))
}

pub fn project(name: &str, labels: Value, annotations: Value) -> Arc<Project> {
    let uid = format!("uid-{name}");
    decode(
        json!({ "metadata": { "name": name, "uid": uid, "resourceVersion": "7", "labels": labels, "annotations": annotations } }),
    )
}

pub fn quota(name: &str, selector: Value, hard: Value, status: Value) -> Arc<Quota> {
    decode(
        json!({ "metadata": { "name": name }, "spec": { "selector": selector, "quota": { "hard": hard } }, "status": status }),
    )
}

pub fn merged(mut base: Value, more: Value) -> Value {
    more.as_object().unwrap().iter().for_each(|(key, value)| base[key] = value.clone());
    base
}

/// Ready, and with its name under the label `host` too.
pub fn sized_node(name: &str, cores: usize, labels: Value, spec: Value) -> Arc<Node> {
    let status = json!({ "allocatable": { "cpu": cores, "memory": "64Gi", "pods": 110 }, "conditions": [{ "type": "Ready", "status": "True" }] });
    decode(
        json!({ "metadata": { "name": name, "uid": name, "labels": merged(labels, json!({ "host": name })) }, "spec": spec, "status": status }),
    )
}

/// A ready pod of the project `web`, with the label `app=web`. `owner` is its controller's kind, or empty.
pub fn sized_pod(name: &str, node: &str, cores: usize, owner: &str, spec: Value) -> Pod {
    let owners = json!([{ "kind": owner, "name": "web", "controller": !owner.is_empty() }]);
    let spec =
        merged(json!({ "nodeName": node, "containers": [{ "resources": { "requests": { "cpu": cores } } }] }), spec);
    let metadata =
        json!({ "name": name, "namespace": "web", "uid": name, "labels": { "app": "web" }, "ownerReferences": owners });
    let status = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
    Pod::clone(&decode(json!({ "metadata": metadata, "spec": spec, "status": status })))
}

/// Nodes and pods are given in order of name. The one project, `web`, has these annotations.
pub fn world(nodes: Vec<Arc<Node>>, pods: Vec<Pod>, annotations: Value) -> World {
    World {
        nodes: nodes.into(),
        projects: vec![project("web", json!({}), annotations)].into(),
        default_node_selector: Some("".into()),
        occupancy: Occupancy::new(pods.into_iter().map(Arc::new).collect(), true).into(),
        inventory: Arc::default(),
    }
}
