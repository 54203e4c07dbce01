use std::sync::Arc;

use model::fit::explain::Explanation;
use model::fit::{Occupancy, Scene, Stage, Unjudged, World, message};
use model::meta::HasMeta;
use model::pod::Pod;
use proptest::prelude::*;
use serde_json::{Value, json};
use wire::Decode;

use crate::support::{cases, decode, recorded, seeded, sized_node, sized_pod, text, world};

fn of_kind<T: Decode + HasMeta>(table: &Value, kind: &str) -> Vec<Arc<T>> {
    let mut all: Vec<Arc<T>> =
        cases(&table["items"]).iter().filter(|item| item["kind"] == kind).cloned().map(decode).collect();
    all.sort_by(|a, b| a.meta().key().cmp(&b.meta().key()));
    all
}

#[test]
fn the_recorded_nodes_pass() {
    let table = recorded("fit");
    let (nodes, projects) = (of_kind(&table, "Node").into(), of_kind(&table, "Namespace").into());
    let world =
        World { nodes, projects, occupancy: Occupancy::new(of_kind(&table, "Pod"), true).into(), ..World::default() };
    let scene = Scene::new(&world);
    assert_eq!(world.occupancy.unscheduled.len(), table["feasible"].as_object().unwrap().len());
    for probe in &world.occupancy.unscheduled {
        let check = scene.check(probe);
        let passing = |passes: &dyn Fn(usize) -> bool| -> Vec<&str> {
            (0..world.nodes.len()).filter(|&at| passes(at)).map(|at| &*world.nodes[at].meta.name).collect()
        };
        let mut expected: Vec<&str> =
            table["feasible"][&*probe.meta.name].as_array().unwrap().iter().map(text).collect();
        expected.sort_unstable();
        assert_eq!(passing(&|at| check.reasons(at).is_empty()), expected, "{}", probe.meta.name);
        assert_eq!(passing(&|at| check.fits(at)), expected, "{}", probe.meta.name);
    }
}

fn pools() -> World {
    let tainted = json!({ "unschedulable": true, "taints": [{ "key": "infra", "effect": "NoSchedule" }] });
    let nodes = vec![
        sized_node("a", 1, json!({}), tainted),
        sized_node("b", 8, json!({}), json!({})),
        sized_node("gpu", 8, json!({ "pool": "gpu" }), json!({})),
    ];
    world(nodes, vec![sized_pod("old", "gpu", 6, "", json!({}))], json!({}))
}

#[test]
fn every_reason_is_given_and_the_closest_node_comes_first() {
    let it = Explanation::new(&pools(), &sized_pod("new", "", 4, "", json!({ "nodeSelector": { "pool": "gpu" } })));
    assert_eq!(it.sentence(), "Only gpu has the right labels, and it has 2 CPU free, of the 4 needed.");
    assert_eq!(
        it.nodes[2].in_words(),
        "is cordoned; has the taint infra:NoSchedule; lacks pool=gpu; has 1 CPU free, of the 4 needed"
    );
    let steps: Vec<_> = it.steps.iter().map(|step| (step.stage, step.left)).collect();
    assert_eq!(steps, [(Stage::Cordon, 2), (Stage::Selection, 1), (Stage::Room, 0)]);
}

#[test]
fn a_running_pod_does_not_stand_in_its_own_way() {
    let world = pools();
    assert_eq!(Explanation::new(&world, &Pod::clone(&world.occupancy.pods[0])).sentence(), "It fits on 2 of 3 nodes.");
}

#[test]
fn what_is_not_judged_is_named_and_nothing_is_then_sure_to_fit() {
    let claim = json!({ "volumes": [{ "persistentVolumeClaim": { "claimName": "data" } }] });
    for (spec, unjudged, is_certain) in [
        (json!({ "schedulerName": "volcano" }), Unjudged::Scheduler("volcano".into()), false),
        (json!({ "schedulingGates": [{ "name": "a" }] }), Unjudged::Gates, false),
        (json!({ "resourceClaims": [{ "name": "a" }] }), Unjudged::Devices, false),
        (json!({ "volumes": [{ "ephemeral": {} }] }), Unjudged::UnboundClaims, false),
        (claim, Unjudged::UnreadVolumes, false),
        (json!({ "priority": 1000 }), Unjudged::Preemption, true),
    ] {
        let it = Explanation::new(&pools(), &sized_pod("new", "", 1, "", spec));
        assert_eq!((it.unjudged, it.is_certain), (vec![unjudged], is_certain));
    }
    let partial = World { occupancy: Arc::default(), ..pools() };
    let sentence = Explanation::new(&partial, &sized_pod("new", "", 4, "", json!({}))).sentence();
    assert_eq!(sentence, "On 2 of 3 nodes, nothing that was checked keeps it out.");
}

#[test]
fn the_schedulers_message_is_put_in_plain_words() {
    let sentences = |text: &str| message::causes(text).into_iter().map(|cause| cause.sentence).collect::<Vec<_>>();
    assert_eq!(
        sentences(
            "0/6 nodes are available: 1 Too many pods, 1 node(s) were unschedulable, 2 Insufficient cpu, 2 node(s) had untolerated taint \
             {node-role.kubernetes.io/master: }, 1 node(s) broke. preemption: 0/6 nodes are available: 6 Preemption is not helpful for scheduling."
        ),
        [
            "1 node runs as many pods as it may",
            "1 node is cordoned",
            "2 nodes have too little free CPU",
            "2 nodes have taints that the pod does not tolerate (node-role.kubernetes.io/master)",
            "1 node broke",
        ]
    );
    let unbound = "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: none";
    assert_eq!(sentences(unbound), ["A volume that the pod claims has not been made yet"]);
    assert!(sentences("no nodes available to schedule pods").is_empty());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_occupancy_that_is_updated_equals_one_that_is_made_anew(changes in prop::collection::vec((0..60usize, 0..5usize, 0..4usize), 0..8)) {
        let pod = |at: usize, node: usize, cores| Arc::new(sized_pod(&format!("p{at:02}"), ["", "a", "b", "c"][node % 4], cores, "", json!({})));
        let mut slots: Vec<Option<Arc<Pod>>> = (0..60).map(|at| (at % 7 > 0).then(|| pod(at, at, 1))).collect();
        let before = Occupancy::new(slots.iter().flatten().cloned().collect(), true);
        changes.into_iter().for_each(|(at, node, cores)| slots[at] = (node < 4).then(|| pod(at, node, cores)));
        let pods: Vec<Arc<Pod>> = slots.into_iter().flatten().collect();
        let seen = |all: Occupancy| (["a", "b", "c"].map(|node| (all.on(node).requested.clone(), all.on(node).pods.clone())), all.unscheduled, all.pods);
        prop_assert_eq!(seen(before.updated(pods.clone())), seen(Occupancy::new(pods, true)));
    }

    #[test]
    fn any_message_can_be_read(list in "([0-9]{0,25} ?(Insufficient |taint \\{|\\}|[é,. ]|node)*){0,5}") {
        let causes = message::causes(&format!("0/1 nodes are available: {list}"));
        prop_assert!(causes.len() <= list.matches(',').count() + 1);
    }

    #[test]
    fn pods_placed_together_overfill_no_node_and_those_left_fit_on_none(room in prop::collection::vec(0..9usize, 1..5), sizes in prop::collection::vec(1..6usize, 0..9)) {
        let nodes = room.iter().enumerate().map(|(at, cores)| sized_node(&format!("n{at}"), *cores, json!({}), json!({}))).collect();
        let world = world(nodes, sizes.iter().enumerate().map(|(at, cores)| sized_pod(&format!("p{at}"), "gone", *cores, "", json!({}))).collect(), json!({}));
        let placings = Scene::new(&world).place_together(world.occupancy.pods.iter().map(|pod| (pod.clone(), pod.clone())).collect());
        let taken = |name: &str| placings.iter().filter(|(_, node)| node.as_ref().is_some_and(|node| &*node.meta.name == name)).map(|(pod, _)| pod.size.requests.cpu).sum::<i64>();
        let free: Vec<i64> = world.nodes.iter().map(|node| node.allocatable("cpu") - taken(&node.meta.name)).collect();
        prop_assert!(free.iter().all(|free| *free >= 0));
        prop_assert!(placings.iter().all(|(pod, node)| node.is_some() || free.iter().all(|free| *free < pod.size.requests.cpu)));
    }
}
