//! Renames, replayed write by write.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::change::{Change, Plan};
use model::fit::Occupancy;
use model::history::{Entry, WriteState};
use model::impact::Cluster;
use model::labels::rename::{Rename, Renaming};
use model::meta::{Meta, named};
use model::object::{Kind, Object};
use model::placement::{OPENSHIFT_KEY, Rule, governing};
use model::readers::{Readers, patch};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::readers::readers;
use crate::support::{project, quota, seeded, sized_node, sized_pod};

fn cluster(nodes: &[Value], projects: &[(Value, Value)], selectors: &[Value], default: &str) -> Cluster {
    Cluster {
        nodes: Some(Arc::new(
            nodes
                .iter()
                .enumerate()
                .map(|(at, labels)| sized_node(&format!("n{at}"), 1, labels.clone(), json!({})))
                .collect(),
        )),
        projects: Some(Arc::new(
            projects
                .iter()
                .enumerate()
                .map(|(at, (labels, annotations))| project(&format!("p{at}"), labels.clone(), annotations.clone()))
                .collect(),
        )),
        quotas: Some(Arc::new(
            selectors
                .iter()
                .enumerate()
                .map(|(at, labels)| quota(&format!("q{at}"), json!({ "labels": labels }), json!({}), Value::Null))
                .collect(),
        )),
        default_node_selector: Some(default.into()),
        ..Cluster::default()
    }
}

fn rename(subject: Kind, value: Option<&str>, to: &str) -> Rename {
    Rename { subject, key: "old".into(), value: value.map(Into::into), to: to.into() }
}

fn planned(rename: &Rename, cluster: &Cluster, readers: &Readers) -> Result<Renaming, String> {
    rename.plan(cluster, Some(&Meta { name: "cluster".into(), ..Meta::default() }), readers, Ok(&Occupancy::default()))
}

/// Each project with each quota that selects it and each node that it may run on, by the plainest means.
fn pairs(cluster: &Cluster) -> BTreeSet<(String, String)> {
    let mut pairs = BTreeSet::new();
    for project in cluster.projects.as_deref().unwrap() {
        let (origin, text) = governing(&project.meta, cluster.default_node_selector.as_ref());
        let quotas = cluster
            .quotas
            .as_deref()
            .unwrap()
            .iter()
            .filter(|quota| quota.selector.matches(&project.meta))
            .map(|quota| &quota.meta);
        let nodes = cluster
            .nodes
            .as_deref()
            .unwrap()
            .iter()
            .map(|node| &node.meta)
            .filter(|node| Rule::parse(origin, text.map(|text| &**text)).admits(node));
        pairs.extend(quotas.chain(nodes).map(|other| (project.meta.name.to_string(), other.name.to_string())));
    }
    pairs
}

/// The cluster after each write.
fn replay(start: &Cluster, plan: &Plan, is_backwards: bool) -> Vec<Cluster> {
    let mut states = vec![start.clone()];
    for step in plan.steps() {
        let mut writes = step.objects.clone();
        if is_backwards {
            writes.reverse();
        }
        for write in writes {
            states.push(states.last().unwrap().after(&Change { objects: vec![write] }));
        }
    }
    states
}

fn labels() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![
        json!({}),
        json!({ "old": "a" }),
        json!({ "old": "a" }),
        json!({ "old": "b" }),
        json!({ "old": "c" }),
        json!({ "new": "a" }),
        json!({ "old": "a", "new": "a" }),
    ])
}

fn selector() -> impl Strategy<Value = Value> {
    let expression = ("old|old|old|new", "In|NotIn|Exists|DoesNotExist", prop::sample::subsequence(vec!["a", "b", "c"], 1..3)).prop_map(|(key, operator, values)| {
        json!({ "key": key, "operator": operator, "values": if operator.ends_with("In") { values } else { Vec::new() } })
    });
    (labels(), prop::collection::vec(expression, 0..2))
        .prop_map(|(labels, expressions)| json!({ "matchLabels": labels, "matchExpressions": expressions }))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_project_leaves_a_quota_or_loses_a_node_at_any_write_and_a_stopped_rename_goes_on(
        nodes in prop::collection::vec(labels(), 3),
        projects in prop::collection::vec((labels(), prop::option::of("|old=a|old=b,host=n1|new=a")), 4),
        selectors in prop::collection::vec(selector(), 0..3),
        (default, which, is_backwards, stop) in ("|old=a", 0..4usize, any::<bool>(), any::<prop::sample::Index>()),
    ) {
        let projects: Vec<_> = projects.into_iter().map(|(labels, own)| (labels, own.map_or(json!({}), |own| json!({ OPENSHIFT_KEY: own })))).collect();
        let (start, nobody) = (cluster(&nodes, &projects, &selectors, &default), Readers::default());
        let rename = rename([Kind::Project, Kind::Node][which % 2], (which > 1).then_some("a"), if which > 1 { "b" } else { "new" });
        let Ok(renaming) = planned(&rename, &start, &nobody) else { return Ok(()) };
        let states = replay(&start, &renaming.plan(), is_backwards);
        for pair in states.windows(2) {
            prop_assert!(pairs(&pair[0]).is_subset(&pairs(&pair[1])));
        }
        let stopped = stop.get(&states);
        let resumed = replay(stopped, &planned(&rename, stopped, &nobody).unwrap().plan(), false);
        prop_assert_eq!(pairs(resumed.last().unwrap()), pairs(states.last().unwrap()));
        if rename.subject == Kind::Project {
            let end = states.last().unwrap();
            prop_assert!(planned(&rename, end, &nobody).unwrap().steps.is_empty());
            let entry = Entry { states: vec![WriteState::Written; renaming.plan().len()], ..Entry::new("e".into(), 0, renaming.plan(), None) };
            let find = |name: &str| named(end.projects.as_deref()?, name).cloned().map(Object::Project).or(named(end.quotas.as_deref()?, name).cloned().map(Object::Quota));
            let undo = entry.undo(|target| find(&target.name));
            prop_assert_eq!((undo.skipped.len(), pairs(replay(end, &undo.plan, false).last().unwrap())), (0, pairs(&start)));
        }
    }
}

fn titles(renaming: &Renaming) -> Vec<String> {
    renaming.steps.iter().map(|step| step.title()).collect()
}

#[test]
fn negative_conditions_are_carried_over_or_refused_with_the_reason() {
    let with = |key, operator, values: &[&str]| {
        cluster(
            &[],
            &[(json!({ "old": "a" }), json!({})), (json!({}), json!({}))],
            &[json!({ "matchExpressions": [{ "key": key, "operator": operator, "values": values }] })],
            "",
        )
    };
    let (key, value, nobody) =
        (rename(Kind::Project, None, "new"), rename(Kind::Project, Some("a"), "b"), Readers::default());
    assert_eq!(
        titles(&planned(&key, &with("old", "DoesNotExist", &[]), &nobody).unwrap()),
        ["Add new", "Switch the quotas’ selectors", "Remove old"]
    );
    assert_eq!(
        titles(&planned(&value, &with("old", "NotIn", &["a"]), &nobody).unwrap()),
        ["Widen the quotas to both values", "Change “a” to “b”", "Narrow the quotas to the new value"]
    );
    assert_eq!(
        planned(&key, &with("new", "DoesNotExist", &[]), &nobody).err().unwrap(),
        "There is no safe order. At the step “Add new”, p0 would leave the quota q0, which selects “!new”."
    );
    assert!(planned(&value, &with("old", "NotIn", &["b"]), &nobody).is_err());
}

#[test]
fn nodes_keep_the_old_key_until_a_later_apply_at_which_no_pod_selects_by_it() {
    let (rename, nobody) = (rename(Kind::Node, None, "new"), Readers::default());
    let start = cluster(&[json!({ "old": "a" })], &[(json!({}), json!({ OPENSHIFT_KEY: "old=a" }))], &[], "old=a");
    let first = planned(&rename, &start, &nobody).unwrap();
    assert_eq!(titles(&first), ["Add new", "Switch the node selectors", "Switch the default node selector"]);
    let switched = replay(&start, &first.plan(), false).pop().unwrap();
    let pods =
        Occupancy::new(vec![Arc::new(sized_pod("p", "n0", 1, "", json!({ "nodeSelector": { "old": "a" } })))], true);
    let waiting = rename.plan(&switched, None, &nobody, Ok(&pods)).unwrap();
    assert!(waiting.steps.is_empty() && waiting.postponed.unwrap().contains("1 pod"));
    assert_eq!(titles(&planned(&rename, &switched, &nobody).unwrap()), ["Remove old"]);
}

#[test]
fn what_another_reader_selects_keeps_the_old_label_and_the_reader_gets_a_patch() {
    let start = cluster(&[], &[(json!({ "old": "a" }), json!({})), (json!({ "old": "b" }), json!({}))], &[], "");
    let readers =
        readers(&[("EgressIP", "r", json!({ "spec": { "namespaceSelector": { "matchLabels": { "old": "a" } } } }))]);
    let rename = rename(Kind::Project, None, "a.io/new");
    let renaming = planned(&rename, &start, &readers).unwrap();
    assert_eq!(
        (&*renaming.keeping[0].name, renaming.steps[1].change.commands().as_str()),
        ("p0", "oc label namespace p1 old- --overwrite")
    );
    assert_eq!(
        patch::command(&renaming.kept_for[0], &rename).unwrap(),
        r#"oc patch egressips.k8s.ovn.org r --type json -p '[{"from":"/spec/namespaceSelector/matchLabels/old","op":"move","path":"/spec/namespaceSelector/matchLabels/a.io~1new"}]'"#
    );
}

#[test]
fn nothing_is_taken_from_a_reader_that_is_unread_names_the_new_label_or_groups_by_the_old() {
    let start = cluster(&[json!({ "old": "a" })], &[(json!({ "old": "a" }), json!({}))], &[], "");
    let (key, value) = (rename(Kind::Project, None, "new"), rename(Kind::Project, Some("a"), "b"));
    let unread = Readers {
        gaps: [("egressips.k8s.ovn.org", model::gap::Gap::Forbidden("No.".into()))].into(),
        ..Readers::default()
    };
    assert_eq!(titles(&planned(&key, &start, &unread).unwrap()), ["Add new"]);
    assert!(planned(&value, &start, &unread).err().unwrap().contains("EgressIP"));

    let excluding = |expression| {
        readers(&[("EgressIP", "r", json!({ "spec": { "namespaceSelector": { "matchExpressions": [expression] } } }))])
    };
    assert!(
        planned(&key, &start, &excluding(json!({ "key": "new", "operator": "DoesNotExist" })))
            .err()
            .unwrap()
            .contains("p0 would drop out of EgressIP r")
    );
    assert_eq!(
        planned(&value, &start, &excluding(json!({ "key": "old", "operator": "NotIn", "values": ["b"] })))
            .unwrap()
            .keeping
            .len(),
        1
    );

    let spread =
        json!({ "topologySpreadConstraints": [{ "topologyKey": "old", "whenUnsatisfiable": "DoNotSchedule" }] });
    let spreading = readers(&[("Deployment", "r", json!({ "spec": { "template": { "spec": spread } } }))]);
    let renaming = planned(&rename(Kind::Node, None, "new"), &start, &spreading).unwrap();
    assert_eq!((renaming.keeping.len(), renaming.is_ready_for_patches), (1, false));

    let pods =
        Occupancy::new(vec![Arc::new(sized_pod("p", "n0", 1, "", json!({ "nodeSelector": { "old": "a" } })))], true);
    assert!(
        rename(Kind::Node, Some("a"), "b")
            .plan(&start, None, &Readers::default(), Ok(&pods))
            .err()
            .unwrap()
            .contains("1 pod")
    );
    assert!(planned(&Rename { key: "istio-injection".into(), ..key }, &start, &Readers::default()).is_err());
}
