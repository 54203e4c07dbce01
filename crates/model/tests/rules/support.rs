use std::sync::Arc;

use model::meta::Meta;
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
