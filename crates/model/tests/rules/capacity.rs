use model::capacity::{Loss, UsageByName, pools};
use model::fit::Scene;
use model::pod::Pod;
use model::tally::{self, Tally};
use serde_json::json;

use crate::support::{sized_node, sized_pod, world};

#[test]
fn each_node_is_in_one_pool_and_only_open_nodes_have_free_room() {
    let roles =
        |roles: &[&str]| roles.iter().map(|role| (format!("node-role.kubernetes.io/{role}"), json!(""))).collect();
    let nodes = vec![
        sized_node("a", 8, roles(&["worker"]), json!({})),
        sized_node("b", 32, roles(&["worker"]), json!({ "unschedulable": true })),
        sized_node("c", 4, roles(&["gpu", "worker"]), json!({})),
        sized_node("d", 4, roles(&["control-plane", "master", "worker"]), json!({})),
    ];
    let done = Pod { phase: "Failed".into(), ..sized_pod("done", "a", 4, "", json!({})) };
    let world = world(
        nodes,
        vec![done, sized_pod("one", "a", 3, "", json!({})), sized_pod("two", "c", 4, "", json!({}))],
        json!({}),
    );
    let all = pools(&world.nodes, "", Some(&world.occupancy));
    assert_eq!(
        all.iter().map(|pool| (&*pool.name, pool.nodes.len())).collect::<Vec<_>>(),
        [("gpu", 1), ("master", 1), ("worker", 2)]
    );
    let taken = all[2].taken.as_ref().unwrap();
    assert_eq!(
        (all[2].allocatable.cpu, taken.requested.cpu, taken.free.cpu, taken.requested.get("pods")),
        (40_000, 3_000, 5_000, 1)
    );
    assert_eq!(
        (&*taken.largest.as_ref().unwrap()[0].node, all[0].nearly_full(), all[2].nearly_full()),
        ("a", Some(("cpu", 4_000, 4_000)), None)
    );

    let mut usage = UsageByName::from_iter([("a".into(), Tally { cpu: 1, ..Tally::default() })]);
    assert_eq!(all[2].usage(&usage), None);
    usage.insert("b".into(), Tally { cpu: 2, ..Tally::default() });
    assert_eq!(all[2].usage(&usage).unwrap().cpu, 3);
}

#[test]
fn the_loss_of_a_node_leaves_the_pods_that_do_not_fit_together_or_must_stay_apart() {
    let term = json!({ "labelSelector": { "matchLabels": { "app": "web" } }, "topologyKey": "host" });
    let apart =
        json!({ "affinity": { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } } });
    let losses = |pods: Vec<Pod>| {
        let world = world(["a", "b"].map(|name| sized_node(name, 8, json!({}), json!({}))).into(), pods, json!({}));
        let mut scene = Scene::new(&world);
        [0, 1]
            .map(|at| Loss::of(&mut scene, &mut model::admission::Readmission::new(&[]), at))
            .map(|loss| (loss.movable, loss.unplaced.len(), loss.already_stuck))
    };
    let pod = |name, node, cores, owner| sized_pod(name, node, cores, owner, json!({}));
    assert_eq!(
        losses(vec![pod("p", "a", 3, ""), pod("q", "a", 3, ""), pod("r", "b", 2, ""), pod("s", "b", 1, "DaemonSet")]),
        [(2, 1, 0), (1, 0, 0)]
    );
    assert_eq!(losses(vec![sized_pod("p", "a", 1, "", apart), pod("q", "b", 1, "")]), [(1, 1, 0), (1, 1, 0)]);
    assert_eq!(losses(vec![pod("p", "a", 9, "")]), [(1, 0, 1), (0, 0, 0)]);
}

#[test]
fn shares_are_rounded_and_something_never_reads_as_nothing() {
    assert_eq!(tally::share("cpu", 3_456, 163_500), "3.46 of 164");
    assert_eq!(tally::share("memory", 1 << 20, 1_104 << 30), "<0.01 of 1,104 GiB");
    assert_eq!(tally::share("pods", 412, 3_500), "412 of 3,500");
}
