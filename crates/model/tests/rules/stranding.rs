//! What previews say of pods.

use std::sync::Arc;

use model::change::{Change, Edit, Field, ObjectChange, Plan, Verb};
use model::fit::World;
use model::gap::Gap;
use model::impact::{Assessment, Cluster, Impact};
use model::meta::{DynObject, named};
use model::object::Object;
use model::placement::OPENSHIFT_KEY;
use model::pod::Pod;
use model::pod::toleration::DEFAULTS_KEY;
use model::resource::REPLICA_SETS;
use model::usage::{Inventory, Need};
use model::workload::Workload;
use serde_json::{Value, json};

use crate::support::{decode, sized_node, sized_pod, world};

fn impact(world: &World, name: &str, field: Field, after: Option<&str>) -> Impact {
    let object =
        named(&world.nodes, name).cloned().map_or_else(|| Object::Project(world.projects[0].clone()), Object::Node);
    let edits = vec![Edit::new(field.clone(), field.read(&object), after.map(Into::into))];
    let plan =
        Plan::from(Change { objects: vec![ObjectChange { target: object.target(), verb: Verb::Update, edits }] });
    let (nodes, projects) = (Some(world.nodes.clone()), Some(world.projects.clone()));
    Impact::new(Cluster { nodes, projects, default_node_selector: Some("".into()), ..Cluster::default() }, plan.into())
}

fn told(world: &World, name: &str, field: Field, after: Option<&str>) -> Vec<String> {
    let mut assessment = Assessment::default();
    impact(world, name, field, after).weigh(&Ok(world.occupancy.clone()), &Inventory::default()).add_to(
        &mut assessment,
        &world.inventory,
        &Cluster::default,
    );
    let names =
        |objects: &[model::object::Target]| objects.iter().map(|each| &*each.name).collect::<Vec<_>>().join(" ");
    assessment
        .consequences
        .iter()
        .map(|each| format!("{:?}: {} [{}]", each.severity, each.title, names(&each.objects)))
        .collect()
}

fn nodes() -> Vec<Arc<model::node::Node>> {
    let node = |name, cores, pool| sized_node(name, cores, json!({ "pool": pool }), json!({}));
    vec![node("big", 64, "big"), node("gpu", 8, "gpu"), node("small", 8, "small")]
}

fn on_gpu() -> Value {
    json!({ "nodeSelector": { "pool": "gpu" } })
}

fn selector() -> Field {
    Field::Annotation(OPENSHIFT_KEY.into())
}

fn with_template(world: World, spec: Value) -> World {
    let workload: DynObject =
        decode::<Workload>(json!({ "metadata": { "name": "web" }, "spec": { "template": { "spec": spec } } }));
    let mut inventory = Inventory::default();
    inventory.insert(&Need::Listed(REPLICA_SETS), &"web".into(), &[workload]);
    World { inventory: inventory.into(), ..world }
}

#[test]
fn closing_a_pods_only_node_strands_it_but_not_those_that_never_move_or_were_stuck() {
    let mut mirror = sized_pod("mirror", "gpu", 1, "", on_gpu());
    mirror.meta.annotations.set(&model::pod::MIRROR_KEY.into(), Some("x".into()));
    let pods = vec![
        sized_pod("daemon", "gpu", 1, "DaemonSet", on_gpu()),
        Pod { phase: "Succeeded".into(), ..sized_pod("done", "gpu", 1, "", on_gpu()) },
        mirror,
        sized_pod("stuck", "gpu", 1, "", json!({ "nodeSelector": { "pool": "gone" } })),
        sized_pod("train", "gpu", 1, "", on_gpu()),
    ];
    let world = world(nodes(), pods, json!({}));
    let taint = Field::Taint { key: "a".into(), effect: "NoSchedule".into() };
    for (field, after) in [(Field::Cordon, Some("true")), (taint, Some("")), (Field::Label("pool".into()), None)] {
        assert_eq!(told(&world, "gpu", field, after), ["Danger: 1 pod could not be placed again [train]"]);
    }
    assert!(
        impact(&world, "gpu", Field::Label("rack".into()), Some("1"))
            .weigh(&Ok(world.occupancy.clone()), &Inventory::default())
            .needs()
            .is_empty()
    );
}

#[test]
fn a_pod_on_another_node_is_stranded_if_the_edited_one_was_its_last_refuge() {
    let world = world(nodes(), vec![sized_pod("old", "big", 1, "", json!({}))], json!({ OPENSHIFT_KEY: "pool=gpu" }));
    assert_eq!(told(&world, "gpu", Field::Cordon, Some("true")), ["Danger: 1 pod could not be placed again [old]"]);
}

#[test]
fn a_project_is_weighed_against_its_new_nodes_together() {
    let world = world(nodes(), ["a", "b", "c"].map(|name| sized_pod(name, "big", 3, "", json!({}))).into(), json!({}));
    assert_eq!(
        told(&world, "web", selector(), Some("pool=small")),
        ["Danger: No placement found for 1 of 3 pods that would have to move [c]"]
    );
    assert_eq!(
        told(&world, "big", Field::Cordon, Some("true")),
        ["Note: 3 pods would have to move, and fit elsewhere together []"]
    );
    assert!(told(&world, "web", selector(), Some("pool=big")).is_empty());
}

#[test]
fn the_template_tells_whether_a_selector_is_the_pods_own_or_its_projects() {
    let world =
        world(nodes(), vec![sized_pod("a", "gpu", 1, "ReplicaSet", on_gpu())], json!({ OPENSHIFT_KEY: "pool=gpu" }));
    let with = |spec| told(&with_template(world.clone(), spec), "web", selector(), Some("pool=big"));
    assert_eq!(with(json!({})), ["Note: 1 pod would have to move, and fits elsewhere []"]);
    assert_eq!(with(on_gpu()), ["Danger: 1 pod could not be made again [a]"]);
}

#[test]
fn a_pool_with_default_tolerations_works_until_they_are_removed() {
    let tainted = sized_node(
        "gpu",
        8,
        json!({ "pool": "gpu" }),
        json!({ "taints": [{ "key": "pool", "effect": "NoSchedule" }] }),
    );
    let tolerations = json!([{ "key": "pool", "operator": "Exists" }]);
    let pod = sized_pod("a", "gpu", 1, "", json!({ "tolerations": tolerations }));
    let world = world(vec![tainted], vec![pod], json!({ DEFAULTS_KEY: tolerations.to_string() }));
    assert!(told(&world, "web", selector(), Some("pool=gpu")).is_empty());
    assert_eq!(
        told(&world, "web", Field::Annotation(DEFAULTS_KEY.into()), None),
        ["Danger: 1 pod could not be placed again [a]"]
    );
}

#[test]
fn an_uncordon_frees_a_pending_pod_although_the_cordons_taint_is_still_there() {
    let spec = json!({ "unschedulable": true, "taints": [{ "key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule" }] });
    let world = world(
        vec![sized_node("only", 8, json!({}), spec)],
        vec![sized_pod("a", "", 1, "", json!({})), sized_pod("huge", "", 9, "", json!({}))],
        json!({}),
    );
    assert_eq!(told(&world, "only", Field::Cordon, None), ["Note: 1 Pending pod can now be placed [a]"]);
}

#[test]
fn without_all_the_pods_a_nodes_own_still_show_a_danger_and_the_rest_is_named() {
    let world = world(nodes(), vec![sized_pod("train", "gpu", 1, "", on_gpu())], json!({}));
    let (impact, gap) = (impact(&world, "gpu", Field::Cordon, Some("true")), Gap::Skipped("Many.".into()));
    assert_eq!(impact.nearest_pods(), [(Need::PodsOnNode, ["gpu".into()].into())].into());
    let nearest = Inventory {
        pods_by_node: [("gpu".into(), world.occupancy.pods.clone())].into_iter().collect(),
        ..Inventory::default()
    };
    let mut assessment = Assessment::default();
    impact.weigh(&Err(gap.clone()), &nearest).add_to(&mut assessment, &world.inventory, &Cluster::default);
    assert_eq!(assessment.consequences[0].title, "1 pod could not be placed again");
    assert_eq!((assessment.checked.len(), &assessment.unchecked[0].1), (0, &gap));
}

#[test]
fn a_new_domain_that_no_pod_can_enter_strands_the_pods_that_spread_elsewhere() {
    let node = |name, labels, spec| sized_node(name, 8, labels, spec);
    let tainted = json!({ "taints": [{ "key": "a", "effect": "NoSchedule" }] });
    let nodes = vec![
        node("a", json!({ "rack": "a" }), json!({})),
        node("b", json!({ "rack": "b" }), json!({})),
        node("c", json!({}), tainted),
    ];
    let spread = json!({ "topologySpreadConstraints": [{ "topologyKey": "rack", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": { "matchLabels": { "app": "web" } } }] });
    let pods = [("p", "a"), ("q", "a"), ("r", "b"), ("s", "b")]
        .map(|(name, node)| sized_pod(name, node, 1, "", spread.clone()));
    assert_eq!(
        told(&world(nodes, pods.into(), json!({})), "c", Field::Label("rack".into()), Some("c")),
        ["Danger: 4 pods could not be placed again [p q r s]"]
    );
}
