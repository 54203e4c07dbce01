//! What each kind of selector makes of a change of labels, by `selectors.md`'s account of OpenShift.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::change::{Change, Draft, Family, parse_typed};
use model::gap::Gap;
use model::impact::{Assessment, Cluster, Impact};
use model::labels::{keys, near_miss};
use model::meta::Space::Label;
use model::object::{Kind, Object};
use model::readers::table::READER_KINDS;
use model::readers::{Readers, Subjects};
use model::usage::Inventory;
use proptest::prelude::*;
use serde_json::{Value, json};
use wire::Encoding;

use crate::support::{merged, project, seeded, sized_node};

/// Each object is given by its kind, its name and its other members. It goes through a snapshot's slimming first.
pub fn readers(objects: &[(&str, &str, Value)]) -> Readers {
    let of_kind = |kind: &'static model::readers::table::ReaderKind| {
        let decode = |(_, name, members): &(&str, &str, Value)| {
            let json = merged(
                json!({ "metadata": { "name": name, "namespace": if kind.resource.is_namespaced { "web" } else { "" } } }),
                members.clone(),
            );
            let slim = (wire::slimmer_of(kind.resource).decode)(Encoding::Json, json.to_string().as_bytes()).unwrap();
            let slim = <wire::Slim as model::meta::FromDyn>::from_dyn(slim).unwrap();
            (wire::decoder_of(kind.resource).decode)(Encoding::Json, slim.json().as_bytes()).unwrap()
        };
        (
            kind,
            Arc::new(
                kind.readers(
                    &objects.iter().filter(|(of, ..)| *of == kind.resource.kind).map(decode).collect::<Vec<_>>(),
                ),
            ),
        )
    };
    Readers { by_kind: READER_KINDS.iter().map(of_kind).collect(), ..Readers::default() }.with_policies_bound()
}

fn cluster() -> Cluster {
    let labels = json!({ "kubernetes.io/os": "linux", "node-role.kubernetes.io/worker": "", "disk": "ssd" });
    let mut node = sized_node("n", 8, labels, json!({}));
    Arc::make_mut(&mut node).meta.annotations.set(&"machine.openshift.io/machine".into(), Some("web/m".into()));
    let projects = vec![project("web", json!({ "team": "a" }), json!({}))];
    Cluster {
        nodes: Some(vec![node].into()),
        projects: Some(projects.into()),
        quotas: Some(Arc::default()),
        default_node_selector: Some("".into()),
        ..Cluster::default()
    }
}

fn assessed(name: &str, typed: &str, readers: &Readers) -> Assessment {
    let cluster = cluster();
    let object = [if name == "n" {
        Object::Node(cluster.nodes.as_ref().unwrap()[0].clone())
    } else {
        Object::Project(cluster.projects.as_ref().unwrap()[0].clone())
    }];
    let mut draft = Draft::default();
    parse_typed(Family::Pairs(Label), typed)
        .unwrap()
        .into_iter()
        .for_each(|(field, value)| draft.stage(field, value, &object));
    let change: Change = draft.resolve(&object).change;
    let impact = Impact::new(cluster, Arc::new(change.into()));
    let mut assessment = impact.assess(&Inventory::default(), 0);
    impact.add_readers(&mut assessment, readers, None);
    assessment
}

fn told(name: &str, typed: &str, objects: &[(&str, &str, Value)]) -> String {
    let consequences = assessed(name, typed, &readers(objects)).consequences;
    consequences.iter().map(|each| format!("{:?}: {}", each.severity, each.title)).collect::<Vec<_>>().join("; ")
}

fn by(key: &str, value: &str) -> Value {
    json!({ "matchLabels": { key: value } })
}

#[test]
fn each_reader_of_a_nodes_label_says_what_its_removal_does() {
    let (ssd, template) = (by("disk", "ssd"), json!({ "template": { "spec": { "nodeSelector": { "disk": "ssd" } } } }));
    let terms = json!({ "nodeSelectorTerms": [{ "matchExpressions": [{ "key": "disk", "operator": "Exists" }] }] });
    let tuned = json!({ "recommend": [
        { "profile": "slow", "priority": 30 },
        { "profile": "pods", "priority": 1, "match": [{ "label": "a", "type": "pod" }] },
        { "profile": "fast", "priority": 20, "match": [{ "label": "x" }, { "label": "host", "match": [{ "label": "disk", "value": "ssd" }] }] },
    ] });
    for (kind, members, expected) in [
        ("DaemonSet", json!({ "spec": template }), "Danger: DaemonSet web/r loses n"),
        ("Deployment", json!({ "spec": template }), "Danger: Deployment web/r has nowhere to put its next pod"),
        (
            "DeploymentConfig",
            json!({ "spec": template }),
            "Danger: DeploymentConfig web/r has nowhere to put its next pod",
        ),
        (
            "CronJob",
            json!({ "spec": { "jobTemplate": { "spec": template } } }),
            "Danger: CronJob web/r has nowhere to put its next pod",
        ),
        (
            "Job",
            json!({ "spec": template, "status": { "conditions": [{ "type": "Complete", "status": "True" }] } }),
            "",
        ),
        (
            "PersistentVolume",
            json!({ "spec": { "nodeAffinity": { "required": terms } } }),
            "Danger: PersistentVolume r can no longer be mounted",
        ),
        (
            "RuntimeClass",
            json!({ "scheduling": { "nodeSelector": { "disk": "ssd" } } }),
            "Danger: RuntimeClass r is left with no node",
        ),
        (
            "StorageClass",
            json!({ "allowedTopologies": [{}, { "matchLabelExpressions": [{ "key": "disk", "values": ["ssd"] }] }] }),
            "Danger: StorageClass r can make volumes for no node",
        ),
        (
            "IngressController",
            json!({ "spec": { "nodePlacement": { "nodeSelector": ssd } } }),
            "Danger: IngressController web/r has nowhere to put its next router",
        ),
        ("IngressController", json!({ "spec": { "nodePlacement": { "nodeSelector": {} } } }), ""),
        (
            "PerformanceProfile",
            json!({ "spec": { "nodeSelector": { "disk": "ssd" } } }),
            "Danger: PerformanceProfile r no longer applies to n",
        ),
        (
            "EgressFirewall",
            json!({ "spec": { "egress": [{ "to": {} }, { "to": { "nodeSelector": ssd } }] } }),
            "Danger: EgressFirewall web/r changes its project’s access to n",
        ),
        (
            "AdminNetworkPolicy",
            json!({ "spec": { "egress": [{ "to": [{ "nodes": ssd }] }] } }),
            "Danger: AdminNetworkPolicy r no longer applies a rule to traffic with n",
        ),
        ("Tuned", json!({ "spec": tuned }), "Warning: n changes from the Tuned profile fast to slow"),
    ] {
        assert_eq!(told("n", "disk-", &[(kind, "r", members.clone())]), expected, "{kind}");
        assert_eq!(told("n", "other=1", &[(kind, "r", members)]), "", "{kind}");
    }
    let default_router = [("IngressController", "r", json!({ "spec": {} }))];
    assert_eq!(
        told("n", "node-role.kubernetes.io/worker-", &default_router),
        "Danger: IngressController web/r has nowhere to put its next router"
    );
}

#[test]
fn each_reader_of_a_projects_label_says_what_its_change_does() {
    let a = by("team", "a");
    let listener = |from| json!({ "spec": { "listeners": [{ "allowedRoutes": { "namespaces": { "from": from, "selector": a } } }] } });
    let term = json!({ "requiredDuringSchedulingIgnoredDuringExecution": [{ "topologyKey": "host", "namespaceSelector": a }] });
    for (kind, members, expected) in [
        (
            "NetworkPolicy",
            json!({ "spec": { "ingress": [{ "from": [{ "podSelector": {} }, { "namespaceSelector": a }] }] } }),
            "Danger: NetworkPolicy web/r no longer lets in traffic from web",
        ),
        (
            "NetworkPolicy",
            json!({ "spec": { "egress": [{ "to": [{ "namespaceSelector": by("team", "b") }] }] } }),
            "Danger: NetworkPolicy web/r lets out traffic to web",
        ),
        (
            "NetworkPolicy",
            json!({ "spec": { "ingress": [{ "from": [{ "namespaceSelector": {} }] }], "egress": null } }),
            "",
        ),
        (
            "BaselineAdminNetworkPolicy",
            json!({ "spec": { "subject": { "pods": { "namespaceSelector": a } } } }),
            "Danger: BaselineAdminNetworkPolicy r no longer governs the traffic of web",
        ),
        ("EgressIP", json!({ "spec": { "namespaceSelector": a } }), "Danger: EgressIP r takes its egress IP from web"),
        (
            "ClusterUserDefinedNetwork",
            json!({ "spec": { "namespaceSelector": a } }),
            "Danger: ClusterUserDefinedNetwork r detaches web",
        ),
        (
            "IngressController",
            json!({ "spec": { "namespaceSelector": a } }),
            "Danger: IngressController web/r drops the routes of web",
        ),
        (
            "MutatingWebhookConfiguration",
            json!({ "webhooks": [{}, { "namespaceSelector": by("team", "b") }] }),
            "Warning: MutatingWebhookConfiguration r will be asked about web",
        ),
        (
            "OperatorGroup",
            json!({ "spec": { "selector": a } }),
            "Warning: OperatorGroup web/r takes its operators from web",
        ),
        ("OperatorGroup", json!({ "spec": { "selector": a, "targetNamespaces": ["x"] } }), ""),
        ("Gateway", listener("Selector"), "Danger: Gateway web/r drops the routes of web"),
        ("Gateway", listener("Same"), ""),
        (
            "Prometheus",
            json!({ "spec": { "ruleNamespaceSelector": a, "probeNamespaceSelector": a } }),
            "Warning: Prometheus web/r stops monitoring web",
        ),
        (
            "StatefulSet",
            json!({ "spec": { "template": { "spec": { "affinity": { "podAntiAffinity": term } } } } }),
            "Warning: StatefulSet web/r will no longer count the pods of web",
        ),
    ] {
        assert_eq!(told("web", "team=b", &[(kind, "r", members)]), expected, "{kind}");
    }
    let binding = (
        "ValidatingAdmissionPolicyBinding",
        "b",
        json!({ "spec": { "policyName": "p", "matchResources": { "namespaceSelector": a } } }),
    );
    let policy = |selector| {
        ("ValidatingAdmissionPolicy", "p", json!({ "spec": { "matchConstraints": { "namespaceSelector": selector } } }))
    };
    assert_eq!(
        told("web", "team=b", &[binding.clone(), policy(json!({}))]),
        "Warning: ValidatingAdmissionPolicyBinding b will no longer judge web"
    );
    assert_eq!(told("web", "team=b", &[binding, policy(by("tier", "prod"))]), "");
}

#[test]
fn only_a_nodes_winning_pool_counts() {
    let pool = |name, key: &str| {
        (
            "MachineConfigPool",
            name,
            json!({ "spec": { "nodeSelector": by(&format!("node-role.kubernetes.io/{key}"), "") } }),
        )
    };
    let pools = [
        pool("a", "a"),
        pool("b", "b"),
        ("MachineConfigPool", "empty", json!({ "spec": { "nodeSelector": {} } })),
        pool("master", "master"),
        pool("worker", "worker"),
    ];
    let with = |roles: &str| {
        told(
            "n",
            &roles.split(' ').map(|role| format!("node-role.kubernetes.io/{role}")).collect::<Vec<_>>().join(" "),
            &pools,
        )
    };
    assert_eq!(with("a="), "Danger: n moves from the MachineConfigPool worker to a");
    assert_eq!(with("a= master="), "Danger: n moves from the MachineConfigPool worker to master");
    assert_eq!(with("a= b= master="), "Danger: n ends in two MachineConfigPools, a and b");
    assert_eq!(with("worker-"), "Danger: n goes from the MachineConfigPool worker to none");
    assert_eq!(with("unpooled="), "");
}

#[test]
fn the_machine_tells_whether_a_label_comes_back() {
    let owner = json!({ "name": "m", "namespace": "web", "ownerReferences": [{ "name": "s", "controller": true }] });
    let objects = [
        ("Machine", "m", json!({ "metadata": owner, "spec": { "metadata": { "labels": { "disk": "ssd" } } } })),
        ("MachineSet", "s", json!({})),
    ];
    assert_eq!(told("n", "disk-", &objects), "Warning: The Machine will put disk=ssd back");
    assert_eq!(told("n", "rack=1", &objects), "Note: New nodes of the MachineSet s will lack this value of rack");
    assert_eq!(told("n", "host-", &objects), "");
}

#[test]
fn a_kind_that_is_forbidden_is_named_and_one_that_failed_asks() {
    let with_gap = |name, gap| {
        assessed("n", "node-role.kubernetes.io/a=", &Readers { gaps: BTreeMap::from([(name, gap)]), ..readers(&[]) })
    };
    let forbidden = with_gap(model::readers::table::POOLS, Gap::Forbidden("No.".into()));
    assert_eq!(forbidden.coverage, "Checked 17 kinds of selector. Not permitted: MachineConfigPool.");
    assert_eq!(forbidden.consequences[0].title, "A role label can reconfigure and reboot a node");
    assert!(!with_gap("daemonsets.apps", Gap::Forbidden("No.".into())).needs_confirmation());
    assert!(with_gap("daemonsets.apps", Gap::Failed("Down.".into())).needs_confirmation());
}

#[test]
fn misspellings_gaps_and_idle_selectors_are_pointed_out() {
    let labels = |at| match at {
        0 => json!({ "cost-center": "a", "zone": "us-east" }),
        1 => json!({ "cost-centre": "a", "zone": "us-esat" }),
        _ => json!({ "cost-centre": "a", "zone": "us-east" }),
    };
    let projects: Vec<_> = (0..10).map(|at| project(&format!("p{at}"), labels(at), json!({}))).collect();
    let readers = readers(&[("EgressIP", "r", json!({ "spec": { "namespaceSelector": by("zome", "us-east") } }))]);
    let keys = keys(Kind::Project, &Subjects::new(projects.iter().map(|each| &each.meta)), &readers);
    let found: Vec<_> = keys
        .iter()
        .map(|each| (&*each.key, each.holders, each.meant.as_deref(), each.lacking.join(" "), each.idle_selectors))
        .collect();
    assert_eq!(
        found,
        [
            ("zone", 10, None, "".into(), 0),
            ("cost-centre", 9, None, "p0".into(), 0),
            ("cost-center", 1, Some("cost-centre"), "".into(), 0),
            ("zome", 0, Some("zone"), String::new(), 1)
        ]
    );
    assert_eq!(
        keys[0].misspelt_values().map(|(value, meant)| format!("{value} {meant}")).collect::<String>(),
        "us-esat us-east"
    );
    assert_eq!(
        near_miss(readers.over(Kind::Project).next().unwrap().1, &keys).unwrap(),
        "Nothing has zome, but some have zone"
    );
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = "spec|webhooks|ingress|from|recommend|match|label|nodeSelector|namespaceSelector|matchLabels|matchExpressions|key|values|allowedTopologies";
    prop_oneof![Just(Value::Null), Just(json!(1)), Just(json!("a"))].prop_recursive(6, 40, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map(key, inner, 0..3).prop_map(|map| map.into_iter().collect())
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_object_of_any_kind_is_read_or_refused(at in 0..READER_KINDS.len(), spec in any_json()) {
        let (kind, json) = (&READER_KINDS[at], json!({ "metadata": { "name": "r" }, "spec": spec, "webhooks": spec }));
        if let Ok(object) = (wire::decoder_of(kind.resource).decode)(Encoding::Json, json.to_string().as_bytes()) {
            prop_assert!(kind.readers(&[object]).iter().all(|reader| reader.title().ends_with(" r")));
        }
    }
}
