use model::drain::{Budget, Choice, Destination, Drain};
use model::fit::World;
use model::history::{Entry, WriteState};
use model::meta::{DynObject, names_of};
use model::object::Object;
use model::pod::Pod;
use model::resource::BUDGETS;
use model::usage::{Inventory, Need};
use serde_json::{Value, json};

use crate::support::{decode, sized_node, sized_pod, world};

fn drained(pods: Vec<Pod>) -> (World, Drain) {
    let world = world(["a", "b", "c"].map(|name| sized_node(name, 4, json!({}), json!({}))).into(), pods, json!({}));
    let drain = Drain::new(world.nodes[..2].to_vec(), &world.occupancy);
    (world, drain)
}

fn owned(name: &str, node: &str, cores: usize) -> Pod {
    sized_pod(name, node, cores, "ReplicaSet", json!({}))
}

#[test]
fn a_budget_is_counted_across_all_the_nodes() {
    let (_, drain) = drained(vec![
        owned("p", "a", 1),
        owned("q", "b", 1),
        Pod { is_ready: false, ..owned("r", "b", 1) },
        owned("s", "c", 1),
    ]);
    let holdups = |budgets: &[(Value, usize)]| {
        let budget = |(selector, allowed): &(Value, usize)| -> DynObject {
            let status = json!({ "disruptionsAllowed": allowed, "currentHealthy": 3, "desiredHealthy": 3 - allowed, "expectedPods": 4 });
            decode::<Budget>(json!({ "metadata": { "name": "b" }, "spec": { "selector": selector }, "status": status }))
        };
        let mut inventory = Inventory::default();
        inventory.insert(&Need::Listed(BUDGETS), &"web".into(), &budgets.iter().map(budget).collect::<Vec<_>>());
        let found = drain.holdups(&inventory);
        (found.budgets.iter().map(|(_, pods)| names_of(pods).join(" ")).collect::<String>(), found.doubly_covered.len())
    };
    assert_eq!(holdups(&[(json!({}), 1)]), ("p q".into(), 0));
    assert_eq!(holdups(&[(json!({}), 2), (Value::Null, 0)]), (String::new(), 0));
    assert_eq!(holdups(&[(json!({}), 2), (json!({ "matchLabels": { "app": "web" } }), 2)]), (String::new(), 3));
}

#[test]
fn the_evicted_pods_share_the_room_on_the_other_nodes() {
    let (world, drain) =
        drained(vec![sized_pod("bare", "a", 1, "", json!({})), owned("large", "b", 3), owned("small", "a", 2)]);
    let destinations = |cores_used: usize| {
        let status = json!({ "total": { "hard": { "cpu": 6 }, "used": { "cpu": cores_used } } });
        let quota = crate::support::quota("team", json!({ "labels": {} }), json!({ "cpu": 6 }), status);
        drain.destinations(&world, &[quota]).into_iter().map(|(_, to)| to).collect::<Vec<_>>()
    };
    assert_eq!(destinations(6), [Destination::NotReplaced, Destination::Node("c".into()), Destination::NotFound]);
    assert_eq!(destinations(7)[1], Destination::OverQuota("Quota team is over its limit".into()));
    assert_eq!(Choice::ALL.map(|choice| drain.concerned_by(choice).count()), [0, 1, 0]);
}

#[test]
fn the_undo_of_a_stored_drain_is_its_uncordon() {
    let entries: Vec<Entry> = serde_json::from_str(include_str!("../../../../tests/stored/changes-3.json")).unwrap();
    let (entry, summary) = (&entries[0], entries[0].summary(0).unwrap());
    assert_eq!(
        (summary.objects_in_words().as_str(), summary.title.as_str(), summary.is_reversible),
        ("2 nodes and 1 pod", "Drain", true)
    );
    assert_eq!(entry.plan, drained(vec![owned("p", "a", 1), owned("q", "b", 1)]).1.plan());
    assert_eq!(
        entry.states,
        [WriteState::Written, WriteState::NotWritten, WriteState::Written, WriteState::NotWritten]
    );
    let undo = entry
        .undo(|target| Some(Object::Node(sized_node(&target.name, 4, json!({}), json!({ "unschedulable": true })))));
    assert_eq!(
        (undo.plan.steps()[0].commands().as_str(), undo.plan.len(), undo.skipped.len()),
        ("oc adm uncordon a", 1, 0)
    );
}

#[test]
fn a_pod_that_tolerates_the_cordon_is_given_no_destination() {
    let (world, drain) =
        drained(vec![sized_pod("p", "a", 1, "ReplicaSet", json!({ "tolerations": [{ "operator": "Exists" }] }))]);
    assert_eq!(drain.destinations(&world, &[])[0].1, Destination::MayReturn);
}

#[test]
fn a_node_that_was_cordoned_for_another_reason_is_left_so_and_a_second_try_shares_the_entry() {
    let node = |name: &str, is_cordoned| sized_node(name, 4, json!({}), json!({ "unschedulable": is_cordoned }));
    let world = world(Vec::new(), vec![owned("p", "a", 1)], json!({}));
    let plan = |is_cordoned| Drain::new(vec![node("a", is_cordoned), node("b", true)], &world.occupancy).plan();
    let mut entry = Entry::new("e".into(), 0, plan(false), None);
    entry.states[0] = WriteState::Written;
    let commands =
        |entry: &Entry| entry.undo(|target| Some(Object::Node(node(&target.name, true)))).plan.steps()[0].commands();
    assert_eq!(
        (commands(&entry).as_str(), entry.positions_of_retry(&plan(true))),
        ("oc adm uncordon a", Some(vec![0, 1, 2]))
    );
    assert_eq!(commands(&Entry::new("e".into(), 0, plan(true), None)), "oc adm uncordon a b");
}
