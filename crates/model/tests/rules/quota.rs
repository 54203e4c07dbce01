use std::sync::Arc;

use model::quantity::Quantity;
use model::quota::{Breakdown, Quota, QuotaIndex, Standing};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{project, quantity, quota, seeded};

fn with_total(hard: Value, used: Value) -> Arc<Quota> {
    quota("q", json!({}), hard, json!({ "total": { "used": used } }))
}

#[test]
fn fullness_is_worded_exactly() {
    for (resource, used, hard, verdict) in [
        ("pods", "1016", "15k", "6.8%"),
        ("cpu", "500m", "1k", "0.05%"),
        ("services.nodeports", "0", "0", "Not allowed"),
        ("services.nodeports", "2", "0", "Over by 2"),
        ("memory", "1288490188800m", "2Gi", "60%"),
        ("memory", "1G", "1Gi", "93.1%"),
        ("memory", "24Gi", "20Gi", "Over by 4 GiB"),
        ("pods", "2", "2", "Full"),
        ("pods", "12", "10", "Over by 2"),
        ("pods", "9999", "10000", "99.9%"),
        ("pods", "1", "1e1.5", "Invalid limit"),
    ] {
        let quota = with_total(json!({ resource: hard }), json!({ resource: used }));
        assert_eq!(quota.gauges().next().unwrap().verdict(), verdict);
    }
}

#[test]
fn the_tightest_resource_is_the_fullest_that_is_counted() {
    let hard = json!({ "pods": 10, "cpu": 4, "services": 0, "count/typo": 1 });
    assert_eq!(
        &*with_total(hard.clone(), json!({ "pods": 5, "cpu": 3, "services": 0 })).tightest().unwrap().resource,
        "cpu"
    );
    assert_eq!(quota("q", json!({}), hard, Value::Null).tightest(), None);
}

#[test]
fn a_breakdown_sets_the_status_against_the_selector() {
    let row = |name: &str, pods: i32| json!({ "namespace": name, "status": { "used": { "pods": pods } } });
    let status = json!({ "total": { "used": { "pods": 1 } }, "namespaces": [row("left", -2), row("idle", 0)] });
    let quota = quota("q", json!({ "labels": { "matchLabels": { "a": "1" } } }), json!({ "pods": 10 }), status);
    let projects = ["idle", "new"].map(|name| project(name, json!({ "a": "1" }), json!({})));

    let breakdown = Breakdown::new(&quota, Some(&projects), Default::default());
    let standings: Vec<_> = breakdown.members.iter().map(|member| (&*member.name, member.standing)).collect();
    assert_eq!(
        standings,
        [("idle", Standing::Counted), ("left", Standing::NoLongerSelected), ("new", Standing::MissingFromStatus)]
    );
    assert_eq!((breakdown.splits[0].rows_differ, breakdown.splits[0].others), (Some(quantity("-2")), Quantity::ZERO));
    assert!(
        Breakdown::new(&quota, None, Default::default())
            .members
            .iter()
            .all(|member| member.standing == Standing::Counted)
    );
}

fn some_pairs() -> impl Strategy<Value = Value> {
    prop::collection::btree_map("[abc]", "[xy]?", 0..3).prop_map(|pairs| json!(pairs))
}

fn some_selector() -> impl Strategy<Value = Value> {
    let expression = ("[abc]", "In|NotIn|Exists|DoesNotExist", prop::collection::vec("[xy]?", 0..3))
        .prop_map(|(key, operator, values)| json!({ "key": key, "operator": operator, "values": values }));
    (some_pairs(), prop::collection::vec(expression, 0..2), some_pairs()).prop_map(|(labels, expressions, annotations)| {
        json!({ "labels": { "matchLabels": labels, "matchExpressions": expressions }, "annotations": annotations })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_index_agrees_with_trying_every_selector(
        selectors in prop::collection::vec(some_selector(), 0..9), labels in some_pairs(), annotations in some_pairs(),
    ) {
        let named = |(at, selector)| quota(&format!("q{at}"), selector, json!({}), Value::Null);
        let quotas: Vec<_> = selectors.into_iter().enumerate().map(named).collect();
        let project = project("p", labels, annotations);
        let expected: Vec<_> =
            quotas.iter().filter(|each| each.selector.matches(&project.meta)).map(|each| each.meta.name.clone()).collect();
        let index = QuotaIndex::new(&quotas);
        prop_assert_eq!(index.members(std::slice::from_ref(&project)).values().map(|all| all.len()).sum::<usize>(), expected.len());
        for besides in ["", "q0", "q1"] {
            let first = expected.iter().find(|name| ***name != *besides).cloned();
            prop_assert_eq!(index.first_selecting(&project.meta, besides), first);
        }
        prop_assert_eq!(index.selecting(&project.meta), expected);
    }

    #[test]
    fn the_index_counts_as_trying_every_selector_on_every_project_does(
        selectors in prop::collection::vec(some_selector(), 0..9),
        pairs in prop::collection::vec((some_pairs(), some_pairs()), 0..12),
    ) {
        let named = |(at, selector)| quota(&format!("q{at}"), selector, json!({}), Value::Null);
        let quotas: Vec<_> = selectors.into_iter().enumerate().map(named).collect();
        let projects: Vec<_> = pairs.into_iter().map(|(labels, annotations)| project("p", labels, annotations)).collect();
        let counted = quotas.iter().map(|each| (each.meta.name.clone(), each.members(&projects).len()));
        let mut counts = QuotaIndex::new(&quotas).sharing(&mut projects.iter().map(|each| &each.meta));
        counts.sort();
        prop_assert_eq!(counts, counted.filter(|(_, count)| *count > 0).collect::<Vec<_>>());
    }
}
