use model::change::{Change, Draft, Field, Plan};
use model::history::{Entry, Skip, WriteState};
use model::object::Object;
use serde_json::json;

use crate::support::{decode, project};

/// As the first release stored it. Every later release must read this file as it is.
fn stored() -> Vec<Entry> {
    serde_json::from_str(include_str!("../../../../tests/stored/changes-1.json")).unwrap()
}

#[test]
fn stored_entries_open_whole() {
    let summaries: Vec<String> = stored()
        .iter()
        .map(|entry| entry.summary(0).unwrap())
        .map(|it| format!("{}: {}", it.objects_in_words(), it.title))
        .collect();
    assert_eq!(
        summaries,
        [
            "4 projects: Set label a=; remove annotation b",
            "node n: Undo: set taint k=v:NoSchedule; cordon",
            "scheduler cluster: Set default node selector=a=b",
            "project new: Create",
            "project new: Create",
            "project new: Delete",
            "quota q: Set selector=a=1 and b notin (x) and !c and annotatio…; set scopes=Terminating and PriorityClass in (h); \
             change limit pods=2",
        ]
    );
}

#[test]
fn an_undo_reverses_only_what_still_stands_on_the_same_object() {
    let undo = stored()[0].undo(|target| match &*target.name {
        "kept" => Some(Object::Project(project("kept", json!({ "a": "" }), json!({ "b": "old" })))),
        "changed" => Some(Object::Project(project("changed", json!({ "a": "theirs" }), json!({})))),
        "reborn" => Some(Object::Project(decode(json!({ "metadata": { "uid": "another", "labels": { "a": "" } } })))),
        _ => None,
    });
    assert_eq!(undo.plan.steps()[0].commands(), "oc label namespace kept a- --overwrite");
    let skips: Vec<&Skip> = undo.skipped.iter().map(|(_, skip)| skip).collect();
    assert!(matches!(skips[..], [Skip::AlreadyBack(_), Skip::ChangedSince(..), Skip::Replaced, Skip::Deleted]));
    assert_eq!(stored()[5].undo(|_| None).skipped[0].1, Skip::NotReversible);
}

#[test]
fn a_stored_selector_and_scopes_still_compare_equal_to_the_quota_that_they_made() {
    let entry = stored().remove(6);
    let change = entry.plan.first().unwrap();
    let mut made = change.manifest();
    made["metadata"]["uid"] = json!("uid-q");
    assert!(entry.undo(|_| Some(Object::Quota(decode(made.clone())))).skipped.is_empty());
}

#[test]
fn format_2_opens_whole_and_only_what_was_written_is_undone() {
    let stored: serde_json::Value =
        serde_json::from_str(include_str!("../../../../tests/stored/changes-2.json")).unwrap();
    let entry: Entry = serde_json::from_value(stored["entry"].clone()).unwrap();
    let summary: model::history::Summary = serde_json::from_value(stored["summary"].clone()).unwrap();
    assert_eq!(json!(Entry { format: 2, ..entry.clone() }), stored["entry"]);
    assert_eq!(Entry { format: 2, ..entry.clone() }.summary(1_798_761_605), Some(summary));

    let undo = entry.undo(|target| Some(Object::Project(project(&target.name, json!({ "rack": "r2" }), json!({})))));
    assert_eq!(undo.plan.steps()[0].commands(), "oc label namespace written rack=r1 --overwrite");
    assert_eq!(
        undo.skipped.iter().map(|(target, skip)| (&*target.name, skip)).collect::<Vec<_>>(),
        [("unknown", &Skip::Unknown)]
    );

    let rest = |from| Plan::from(Change { objects: entry.plan.writes().skip(from).cloned().collect() });
    assert_eq!((entry.positions_of_retry(&rest(1)), entry.positions_of_retry(&rest(0))), (Some(vec![1, 2]), None));
}

#[test]
fn undoing_the_removal_of_a_taint_brings_its_time_back() {
    let taint = json!({ "key": "k", "value": "v", "effect": "NoExecute", "timeAdded": "2027-01-01T00:00:00Z" });
    let node =
        |taints| Object::Node(decode(json!({ "metadata": { "name": "n", "uid": "u" }, "spec": { "taints": taints } })));
    let (mut draft, before) = (Draft::default(), [node(json!([taint]))]);
    draft.stage(Field::Taint { key: "k".into(), effect: "NoExecute".into() }, None, &before);
    let entry = Entry {
        states: vec![WriteState::Written],
        ..Entry::new("1".into(), 0, draft.resolve(&before).change.into(), None)
    };
    let stored: Entry = serde_json::from_str(&serde_json::to_string(&entry).unwrap()).unwrap();
    let undo = stored.undo(|_| Some(node(json!([])))).plan;
    assert_eq!(undo.first().unwrap().merge_patch(&node(json!([])))["spec"]["taints"], json!([taint]));
}
