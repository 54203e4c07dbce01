use std::sync::Arc;

use model::node::Node;
use model::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Placements, Rule, is_flagged};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{cases, decode, project, recorded, seeded, text};

fn as_map(origin: Origin, input: &str) -> Value {
    match Rule::parse(origin, Some(input)) {
        Rule::Invalid { .. } => Value::Null,
        rule => rule.labels().map(|(key, value)| (key.to_string(), value.to_string())).collect(),
    }
}

#[test]
fn node_selectors_parse_as_recorded() {
    for case in cases(&recorded("node-selector")["cases"]) {
        assert_eq!(as_map(Origin::Own, text(&case["input"])), case["map"], "{case}");
        assert_eq!(as_map(Origin::Kubernetes, text(&case["input"])), case["kubeAnnotationMap"], "{case}");
    }
}

pub fn node(name: &str, labels: Value, spec: Value) -> Arc<Node> {
    let status = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
    decode(json!({ "metadata": { "name": name, "uid": name, "labels": labels }, "spec": spec, "status": status }))
}

#[test]
fn the_first_selector_that_is_present_governs() {
    let nodes = [
        node("a", json!({ "region": "app" }), json!({})),
        node("b", json!({ "region": "app" }), json!({ "unschedulable": true })),
        node("c", json!({ "region": "infra" }), json!({})),
    ];
    let placed = |annotations: Value, default: Option<&str>| {
        let project = project("p", json!({}), annotations);
        let placements = Placements::new([&project.meta].into_iter(), &nodes, default.map(Into::into));
        let placement = placements.of(&project.meta).unwrap();
        (placement.origin, placement.rule.to_string(), placement.matching, placement.usable)
    };
    let default = Some("region=app");
    assert_eq!(placed(json!({}), default), (Origin::Default, "region=app".into(), 2, 1));
    assert_eq!(placed(json!({}), Some("")), (Origin::Default, "any node".into(), 3, 2));
    assert_eq!(placed(json!({}), None), (Origin::Default, "unknown".into(), 0, 0));
    assert_eq!(placed(json!({ OPENSHIFT_KEY: "" }), default), (Origin::Own, "any node".into(), 3, 2));
    assert_eq!(placed(json!({ OPENSHIFT_KEY: "region=gpu" }), default), (Origin::Own, "region=gpu".into(), 0, 0));
    assert_eq!(placed(json!({ OPENSHIFT_KEY: "a in (b)" }), None), (Origin::Own, "a in (b)".into(), 0, 0));
    assert_eq!(
        placed(json!({ OPENSHIFT_KEY: "region=app", KUBERNETES_KEY: "" }), default),
        (Origin::Kubernetes, "any node".into(), 3, 2)
    );
}

#[test]
fn only_a_platform_project_that_inherits_a_real_default_is_flagged() {
    let flagged = |name, annotations, default: &str| {
        is_flagged(&project(name, json!({}), annotations).meta, Some(&default.into()))
    };
    assert!(["default", "openshift", "openshift-infra", "kube-system"].into_iter().all(|name| flagged(
        name,
        json!({}),
        "a=b"
    )));
    assert!(!flagged("openshifty", json!({}), "a=b"));
    assert!(!flagged("default", json!({}), ""));
    assert!(!flagged("default", json!({ OPENSHIFT_KEY: "" }), "a=b"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_counts_agree_with_trying_every_node(
        labels in prop::collection::vec(prop::collection::btree_map("[ab]", "[xy]?", 0..3), 0..70), selector in "([ab]=[xy]?,?){0,3}|.*",
    ) {
        let nodes: Vec<_> = labels.iter().map(|labels| node("n", json!(labels), json!({}))).collect();
        let project = project("p", json!({}), json!({ OPENSHIFT_KEY: selector }));
        let placements = Placements::new([&project.meta].into_iter(), &nodes, None);
        let placement = placements.of(&project.meta).unwrap();
        prop_assert_eq!(placement.matching, nodes.iter().filter(|node| placement.rule.admits(&node.meta)).count());
    }
}
