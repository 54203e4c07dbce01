use std::sync::Arc;

use model::change::{Change, Edit, Family, Field, ObjectChange, Verb, encode_list, parse_typed};
use model::object::{Kind, Object, Target};
use model::quota::{Quota, advice};
use model::usage::Inventory;
use model::validate;
use serde_json::{Value, json};

use crate::support::{cases, decode, project, quota, recorded};

fn creation(quota: &Arc<Quota>) -> ObjectChange {
    ObjectChange {
        target: Target::named(Kind::Quota, &quota.meta.name),
        verb: Verb::Create,
        edits: quota.copying_edits(),
    }
}

#[test]
fn quotas_are_validated_as_recorded_and_a_valid_one_is_written_as_it_was_read() {
    for case in cases(&recorded("crq-validation")["cases"]) {
        let quota: Arc<Quota> = decode(case["quota"].clone());
        assert_eq!(
            validate::quota_name(&quota.meta.name).and(quota.validate()).is_ok(),
            case["valid"],
            "{}",
            case["name"]
        );
        if case["valid"] == true {
            assert_eq!(decode::<Quota>(creation(&quota).manifest()), quota);
        }
    }
}

#[test]
fn an_annotation_is_quoted_for_csv_and_then_for_the_shell() {
    let quota = quota("q", json!({ "annotations": { "a": "CN=Bob O'Neil,OU=QA" } }), json!({ "pods": 1 }), Value::Null);
    let words = shlex::split(&Change { objects: vec![creation(&quota)] }.commands()).unwrap();
    assert_eq!(words[4..], ["--project-annotation-selector=\"a=CN=Bob O'Neil,OU=QA\"", "--hard=pods=1"]);
}

#[test]
fn removing_the_last_label_condition_nulls_labels_whole() {
    let before = quota(
        "q",
        json!({ "labels": { "matchLabels": { "a": "1" } }, "annotations": { "old": "1" } }),
        json!({}),
        Value::Null,
    );
    let after = quota("q", json!({ "annotations": { "new": "" } }), json!({}), Value::Null);
    let [old, new] = [&before, &after].map(|quota| encode_list(quota.selector.conditions()));
    let change =
        ObjectChange { verb: Verb::Update, edits: vec![Edit::new(Field::Selector, old, new)], ..creation(&before) };
    assert_eq!(
        change.content(&Object::Quota(before)),
        json!({ "spec": { "selector": { "labels": null, "annotations": { "old": null, "new": "" } } } })
    );
}

#[test]
fn limits_are_read_as_people_write_them() {
    let read = |text| {
        parse_typed(Family::Limits, text).map(|all| {
            all.iter()
                .map(|(field, value)| format!("{}={}", field.title(), value.as_deref().unwrap()))
                .collect::<Vec<_>>()
        })
    };
    for text in ["--hard=pods=10,memory=4Gi", "pods = 10\nmemory = 4 GiB", "hard:\n  pods: \"10\"\n  memory: 4Gi"] {
        assert_eq!(read(text).unwrap(), ["memory=4Gi", "pods=10"]);
    }
    assert!(read("memory=4GB").unwrap_err().0.contains("1Gi is 1024³"));
    assert!(["pods=1,000", "memory=Gi", "pods=1 0", "pods="].into_iter().all(|text| read(text).is_err()));
}

#[test]
fn advice_names_each_flaw_of_design() {
    let kinds = |selector: Value, hard: Value, members: &[&str]| {
        let members: Vec<_> = members.iter().map(|name| project(name, json!({}), json!({}))).collect();
        advice(&quota("q", selector, hard, Value::Null), &members, &Inventory::default())
            .into_iter()
            .map(|each| each.kind)
            .collect::<Vec<_>>()
    };
    let good = || json!({ "annotations": { "a": "b" } });
    assert!(kinds(good(), json!({ "pods": 1, "openshift.io/imagestreams": 1 }), &["p"]).is_empty());
    assert_eq!(kinds(json!({}), json!({}), &[]), ["invalid", "selects-nothing", "no-limits"]);
    assert_eq!(kinds(good(), json!({ "pods": 1 }), &["openshift-dns"]), ["system-namespaces"]);
    assert_eq!(kinds(good(), json!({ "pods": 1 }), &["default"]), ["system-namespaces", "not-enforced"]);
    assert_eq!(
        kinds(good(), json!({ "memory": "512m", "nvidia.com/gpu": 1 }), &["p"; 101]),
        ["too-few-bytes", "limits-nothing", "too-many-projects"]
    );
}
