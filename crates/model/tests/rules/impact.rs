use std::sync::Arc;

use model::change::{Change, Draft, Edit, Family, Field, ObjectChange, Plan, Verb, parse_typed};
use model::gap::Gap;
use model::impact::{Cluster, Impact};
use model::meta::Space::{Annotation, Label};
use model::object::{Kind, Object};
use model::placement::OPENSHIFT_KEY;
use model::usage::{Inventory, Need, ProjectInventory};
use serde_json::{Value, json};

use crate::placement::node;
use crate::support::{decode, project, quota};

fn cluster() -> Cluster {
    let status = json!({ "total": { "used": { "pods": 2, "cpu": 1 } },
        "namespaces": [{ "namespace": "edge", "status": { "used": { "pods": 2, "cpu": 1 } } }] });
    Cluster {
        unreadable_quotas: Vec::new(),
        gaps: Default::default(),
        coverage: Default::default(),
        quota_coverage: Default::default(),
        nodes: Some(Arc::new(vec![
            node("app", json!({ "region": "app" }), json!({})),
            node("infra", json!({ "region": "infra" }), json!({})),
        ])),
        projects: Some(Arc::new(vec![
            project("edge", json!({ "team": "a" }), json!({ OPENSHIFT_KEY: "region=infra" })),
            project("web", json!({}), json!({})),
        ])),
        quotas: Some(Arc::new(vec![quota(
            "team-a",
            json!({ "labels": { "matchLabels": { "team": "a" } } }),
            json!({ "pods": 3, "cpu": 4 }),
            status,
        )])),
        default_node_selector: Some("region=app".into()),
        user: None,
    }
}

fn change(known: &Cluster, name: &str, family: Family, typed: &str) -> Change {
    let nodes = known.nodes.as_deref().unwrap().iter().cloned().map(Object::Node);
    let all = nodes.chain(known.projects.as_deref().unwrap().iter().cloned().map(Object::Project));
    let objects: Vec<Object> = all.filter(|object| &*object.target().name == name).collect();
    let mut draft = Draft::default();
    parse_typed(family, typed).unwrap().into_iter().for_each(|(field, value)| draft.stage(field, value, &objects));
    draft.resolve(&objects).change
}

fn told(name: &str, family: Family, typed: &str, inventory: &Inventory) -> Vec<String> {
    told_of(cluster(), change(&cluster(), name, family, typed).into(), inventory)
}

fn told_of(cluster: Cluster, plan: Plan, inventory: &Inventory) -> Vec<String> {
    let consequences = Impact::new(cluster, plan.into()).assess(inventory, 0).consequences.into_iter();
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
            "Danger: 1 project is left with no node [edge] Selecting “region=infra”: 1 node now, 0 after. Running pods stay, but for those of DaemonSets; new ones will be Pending.",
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
            .starts_with("Note: 1 project gets other nodes for new pods [web] From “region=app” to “region=infra”")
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
    let needs: Vec<Need> =
        Impact::new(cluster(), Arc::new(change(&known, "web", Family::Pairs(Label), "team=a").into()))
            .needs()
            .into_keys()
            .collect();
    assert_eq!(needs[..2], [Need::Pods, Need::LimitRanges]);
    assert!(
        told("web", Family::Pairs(Label), "team=a", &Inventory::default())[0]
            .ends_with("] Not counted here: cpu, pods.")
    );
}

#[test]
fn leaving_a_quota_frees_its_row_and_leaving_the_last_is_a_danger() {
    let plan = Plan::from(change(&cluster(), "edge", Family::Pairs(Label), "team-"));
    let left = "Note: 1 project leaves the quota team-a [team-a edge] Usage freed: cpu 1 core, pods 2.";
    let told = told_of(cluster(), plan.clone(), &Inventory::default());
    assert!(
        told.len() == 2 && told[0].starts_with("Danger: 1 project") && told[0].contains("[edge]") && told[1] == left,
        "{told:?}"
    );

    let mut with_another = cluster();
    let everyone = json!({ "labels": { "matchExpressions": [{ "key": "x", "operator": "DoesNotExist" }] } });
    Arc::make_mut(with_another.quotas.as_mut().unwrap())
        .insert(0, quota("all", everyone, json!({ "pods": 9 }), Value::Null));
    assert_eq!(told_of(with_another, plan, &Inventory::default()), [left]);
}

#[test]
fn a_change_of_mixed_kinds_is_judged_whole_and_a_plan_step_by_step() {
    let node = change(&cluster(), "infra", Family::Pairs(Label), "region=edge");
    let project = change(&cluster(), "edge", Family::Pairs(Annotation), &format!("{OPENSHIFT_KEY}=region=edge"));
    let both = Change { objects: [node.objects.clone(), project.objects.clone()].concat() };
    assert_eq!(told_of(cluster(), both.into(), &Inventory::default()), [""; 0]);
    let steps = told_of(cluster(), Plan::from_iter([node, project]), &Inventory::default());
    assert!(
        steps[0].starts_with("Danger: Step 1: 1 project is left with no node [edge]")
            && steps[1].starts_with("Note: Step 2: 1 project gains"),
        "{steps:?}"
    );
}

#[test]
fn cordoning_the_only_node_of_a_tainted_pool_is_a_danger() {
    let mut cluster = cluster();
    let gpu =
        node("infra", json!({ "region": "infra" }), json!({ "taints": [{ "key": "gpu", "effect": "NoSchedule" }] }));
    Arc::make_mut(cluster.nodes.as_mut().unwrap())[1] = gpu.clone();
    let cordon = ObjectChange {
        target: Object::Node(gpu).target(),
        verb: Verb::Update,
        edits: vec![Edit::new(Field::Cordon, None, Some("true".into()))],
    };
    let told = told_of(cluster, Change { objects: vec![cordon] }.into(), &Inventory::default());
    assert!(told[0].starts_with("Danger: 1 project") && told[0].contains("[edge]"), "{told:?}");
}

#[test]
fn a_failed_read_asks_and_a_forbidden_one_is_only_named() {
    for (gap, asks) in [(Gap::Failed("502".into()), true), (Gap::Loading, true), (Gap::Forbidden("no".into()), false)] {
        let impact = Impact::new(cluster(), Arc::new(change(&cluster(), "web", Family::Pairs(Label), "team=a").into()));
        let assessment =
            impact.assess(&Inventory { gaps: [(Need::Pods, gap.clone())].into(), ..Inventory::default() }, 0);
        assert_eq!((assessment.needs_confirmation(), &assessment.unchecked), (asks, &vec![("pods".to_owned(), gap)]));

        let stale = Cluster { gaps: [(Kind::Node, assessment.unchecked[0].1.clone())].into(), ..cluster() };
        let assessment = Impact::new(stale, Arc::new(change(&cluster(), "app", Family::Pairs(Label), "rack=1").into()))
            .assess(&Inventory::default(), 0);
        assert_eq!(
            (assessment.needs_confirmation(), assessment.checked.len(), assessment.unchecked.len()),
            (asks, 0, 1)
        );
    }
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
