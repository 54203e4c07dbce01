use model::history::{Entry, Skip};
use model::object::Object;
use serde_json::json;

use crate::support::{decode, project};

/// As the first release stored it. Every later release must read this file as it is.
fn stored() -> Vec<Entry> {
    serde_json::from_str(include_str!("../../../../tests/stored/changes-1.json")).unwrap()
}

#[test]
fn stored_entries_open_whole() {
    let summaries: Vec<String> =
        stored().iter().map(|entry| format!("{}: {}", entry.objects_in_words(), entry.summary())).collect();
    assert_eq!(
        summaries,
        [
            "4 projects: Set label a=; remove annotation b",
            "node n: Undo: set taint k:NoSchedule=v; cordon",
            "scheduler cluster: Set default node selector=a=b",
            "project new: Create",
            "project new: Create",
            "project new: Delete",
            "quota q: Set selector=a=1 and b notin (x) and !c and annotatio…; set scopes=Terminating and PriorityClass in (h); \
             set limit pods=2",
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
    assert_eq!(undo.change.commands(), "oc label namespace kept a- --overwrite");
    let skips: Vec<&Skip> = undo.skipped.iter().map(|(_, skip)| skip).collect();
    assert!(matches!(skips[..], [Skip::AlreadyBack(_), Skip::ChangedSince(..), Skip::Replaced, Skip::Deleted]));
    assert_eq!(stored()[5].undo(|_| None).skipped[0].1, Skip::NotReversible);
}

#[test]
fn a_stored_selector_and_scopes_still_compare_equal_to_the_quota_that_they_made() {
    let entry = stored().remove(6);
    let change = &entry.change.objects[0];
    let mut made = change.manifest();
    made["metadata"]["uid"] = json!("uid-q");
    assert!(entry.undo(|_| Some(Object::Quota(decode(made.clone())))).skipped.is_empty());
}
