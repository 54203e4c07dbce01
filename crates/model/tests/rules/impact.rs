use model::change::{Change, Draft, Family, parse_typed};
use model::impact::{Known, assess, needs};
use model::meta::Space::{Annotation, Label};
use model::object::Object;
use model::placement::OPENSHIFT_KEY;
use model::usage::{Inventory, Need, ProjectInventory};
use serde_json::{Value, json};

use crate::placement::node;
use crate::support::{decode, project, quota};

fn cluster() -> Known {
    let status = json!({ "total": { "used": { "pods": 2, "cpu": 1 } },
        "namespaces": [{ "namespace": "edge", "status": { "used": { "pods": 2, "cpu": 1 } } }] });
    Known {
        coverage: Default::default(),
        quota_coverage: Default::default(),
        nodes: Some(vec![
            node("app", json!({ "region": "app" }), json!({})),
            node("infra", json!({ "region": "infra" }), json!({})),
        ]),
        projects: Some(vec![
            project("edge", json!({ "team": "a" }), json!({ OPENSHIFT_KEY: "region=infra" })),
            project("web", json!({}), json!({})),
        ]),
        quotas: Some(vec![quota(
            "team-a",
            json!({ "labels": { "matchLabels": { "team": "a" } } }),
            json!({ "pods": 3, "cpu": 4 }),
            status,
        )]),
        default_node_selector: Some("region=app".into()),
        user: None,
    }
}

fn change(known: &Known, name: &str, family: Family, typed: &str) -> Change {
    let nodes = known.nodes.iter().flatten().cloned().map(Object::Node);
    let all = nodes.chain(known.projects.iter().flatten().cloned().map(Object::Project));
    let objects: Vec<Object> = all.filter(|object| &*object.target().name == name).collect();
    let mut draft = Draft::default();
    parse_typed(family, typed).unwrap().into_iter().for_each(|(field, value)| draft.stage(field, value, &objects));
    draft.resolve(&objects).change
}

fn told(name: &str, family: Family, typed: &str, inventory: &Inventory) -> Vec<String> {
    let known = cluster();
    let consequences = assess(&known, &change(&known, name, family, typed), inventory, 0).into_iter();
    let names =
        |objects: &[model::object::Target]| objects.iter().map(|each| &*each.name).collect::<Vec<_>>().join(" ");
    consequences
        .map(|each| format!("{:?}: {} [{}] {}", each.severity, each.title, names(&each.objects), each.detail))
        .collect()
}

fn pod(name: &str, spec: Value) -> std::sync::Arc<model::pod::Pod> {
    decode(json!({ "metadata": { "name": name }, "spec": spec }))
}

#[test]
fn a_node_label_moves_projects() {
    assert_eq!(
        told("infra", Family::Pairs(Label), "region=app", &Inventory::default()),
        [
            "Danger: 1 project is left with no node [edge] Selecting “region=infra”: 1 node now, 0 after. Running pods stay; new ones will be Pending.",
            "Note: 1 project gains 1 node [web] Selecting “region=app”: 1 node now, 2 after.",
        ]
    );
    assert!(told("infra", Family::Pairs(Label), "rack=1", &Inventory::default()).is_empty());
}

#[test]
fn a_selector_edit_is_judged_by_its_nodes() {
    let told = |selector| {
        told("web", Family::Pairs(Annotation), &format!("{OPENSHIFT_KEY}={selector}"), &Inventory::default()).concat()
    };
    assert!(
        told("region=infra")
            .starts_with("Note: 1 project moves to other nodes [web] From “region=app” to “region=infra”")
    );
    assert!(told("a in (b)").starts_with("Danger: 1 project gets an invalid node selector"));
    assert_eq!(told("region=app"), "");
}

#[test]
fn joining_a_quota_brings_usage_and_refuses_pods_that_state_nothing() {
    let stating = pod("stating", json!({ "containers": [{ "resources": { "requests": { "cpu": "500m" } } }] }));
    let pods = Some(vec![stating, pod("silent", json!({ "containers": [{}] }))]);
    let mut inventory = Inventory::default();
    inventory.projects.insert("web".into(), ProjectInventory { pods, ..ProjectInventory::default() });
    assert_eq!(
        told("web", Family::Pairs(Label), "team=a", &inventory),
        [
            "Danger: 1 project joins the quota team-a, which goes over its limit [team-a web] Usage brought: cpu 0.5 cores, pods 2. \
             Then pods would be at 4 of 3, and no member could get more.",
            "Danger: team-a will refuse pods that do not state cpu [silent] No LimitRange gives a default. \
             1 present pod would keep running, but could not be made again.",
        ]
    );

    let limits = json!([{ "type": "Container", "defaultRequest": { "cpu": "1" } }]);
    inventory.project_mut(&"web".into()).limit_ranges =
        Some(vec![decode(json!({ "metadata": {}, "spec": { "limits": limits } }))]);
    assert_eq!(told("web", Family::Pairs(Label), "team=a", &inventory).len(), 1);
}

#[test]
fn usage_that_was_not_read_is_never_taken_for_zero() {
    let known = cluster();
    let needs: Vec<Need> = needs(&known, &change(&known, "web", Family::Pairs(Label), "team=a")).into_keys().collect();
    assert_eq!(needs, [Need::Pods, Need::LimitRanges]);
    assert!(
        told("web", Family::Pairs(Label), "team=a", &Inventory::default())[0]
            .ends_with("] Not counted here: cpu, pods.")
    );
}

#[test]
fn leaving_a_quota_frees_its_row() {
    assert_eq!(
        told("edge", Family::Pairs(Label), "team-", &Inventory::default()),
        ["Note: 1 project leaves the quota team-a [team-a edge] Usage freed: cpu 1 core, pods 2."]
    );
}

#[test]
fn no_execute_evicts_the_pods_that_do_not_tolerate_it() {
    let tolerating = |name, toleration: Value| pod(name, json!({ "tolerations": [toleration] }));
    let pods = vec![
        pod("plain", json!({})),
        tolerating("everything", json!({ "operator": "Exists" })),
        tolerating("other-value", json!({ "key": "k", "value": "w" })),
        tolerating("briefly", json!({ "key": "k", "value": "v", "effect": "NoExecute", "tolerationSeconds": 60 })),
    ];
    let inventory = Inventory { pods_by_node: [("app".into(), pods)].into_iter().collect(), ..Inventory::default() };
    let told = told("app", Family::Taints, "k=v:NoExecute", &inventory);
    assert!(told[0].starts_with("Danger: 1 project is left with no usable node [web]"));
    assert!(told[1].starts_with("Danger: 3 pods will be evicted [plain other-value briefly]"));
}

#[test]
fn keys_with_side_effects_are_called_out() {
    for (name, label, expected) in [
        ("app", "node-role.kubernetes.io/infra=", "Danger: A role label can reconfigure and reboot"),
        ("app", "topology.kubernetes.io/zone=b", "Warning: The kubelet will put this label back"),
        ("web", "openshift.io/run-level=0", "Danger: This run level turns off security constraints"),
    ] {
        assert!(told(name, Family::Pairs(Label), label, &Inventory::default())[0].starts_with(expected));
    }
}
