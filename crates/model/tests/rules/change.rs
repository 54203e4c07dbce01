use model::change::{Applicability, Draft, Family, Field};
use model::meta::Space;
use model::object::Object;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{decode, project, seeded};

fn object(name: &str, labels: Value) -> Object {
    Object::Project(project(name, labels, json!({ "big": "x".repeat(200_000) })))
}

fn label(key: &str) -> Field {
    Field::Label(key.into())
}

fn staged(key: &str, value: Option<&str>, objects: &[Object]) -> Draft {
    let mut draft = Draft::default();
    draft.stage(label(key), value.map(Into::into), objects);
    draft
}

#[test]
fn the_patch_holds_the_changed_keys_and_the_preconditions_only() {
    let objects = [object("p", json!({ "old": "1", "same": "1", "other": "1" }))];
    let mut draft = staged("old", None, &objects);
    draft.stage(label("empty"), Some("".into()), &objects);
    draft.stage(label("same"), Some("1".into()), &objects);
    assert_eq!(
        draft.resolve(&objects).change.objects[0].merge_patch(&objects[0]),
        json!({ "metadata": { "uid": "uid-p", "resourceVersion": "7", "labels": { "old": null, "empty": "" } } })
    );
}

#[test]
fn a_later_change_to_a_touched_key_is_a_conflict_until_it_is_overruled() {
    let mut draft = staged("a", Some("1"), &[object("p", json!({}))]);
    assert!(draft.resolve(&[object("p", json!({ "b": "2" }))]).can_apply());

    let now = [object("p", json!({ "a": "2" }))];
    draft.stage(label("a"), Some("3".into()), &now);
    let resolution = draft.resolve(&now);
    assert!(!resolution.can_apply());
    assert_eq!(resolution.conflicts[0].theirs.as_deref(), Some("2"));
    assert_eq!(resolution.change.objects[0].applicability(&now[0]), Applicability::Conflicts);

    draft.overrule(&resolution.conflicts[0]);
    assert!(draft.resolve(&now).can_apply());
    assert!(!draft.resolve(&[object("p", json!({ "a": "4" }))]).can_apply());
}

#[test]
fn a_change_knows_when_it_is_done_or_its_object_was_replaced() {
    let objects = [object("p", json!({}))];
    let change = staged("a", Some(""), &objects).resolve(&objects).change.objects.remove(0);
    assert_eq!(change.applicability(&objects[0]), Applicability::Applies);
    assert_eq!(change.applicability(&object("p", json!({ "a": "" }))), Applicability::AlreadyDone);
    assert_eq!(
        change.applicability(&Object::Project(decode(json!({ "metadata": { "name": "p", "uid": "new" } })))),
        Applicability::Replaced
    );
}

#[test]
fn what_the_server_would_refuse_or_undo_is_a_problem() {
    let objects = [object("p", json!({ "kubernetes.io/metadata.name": "p" }))];
    assert!(!staged("kubernetes.io/metadata.name", None, &objects).resolve(&objects).can_apply());
    let mut draft = Draft::default();
    draft.stage(Field::Annotation("more".into()), Some("x".repeat(70_000).into()), &objects);
    assert!(draft.resolve(&objects).problems[0].1.0.contains("262,144 bytes"));
}

#[test]
fn rows_tell_shared_values_from_mixed_ones() {
    let objects = [
        object("p", json!({ "a": "1", "b": "1" })),
        object("q", json!({ "a": "1", "b": "2" })),
        object("r", json!({})),
    ];
    let rows = staged("b", Some("2"), &objects).rows(Family::Pairs(Space::Label), &objects);
    assert_eq!((rows[0].shared.as_deref(), rows[0].holders, &rows[0].staged), (Some("1"), 2, &None));
    assert_eq!((&rows[1].shared, rows[1].distinct_values, &rows[1].staged), (&None, 2, &Some((Some("2".into()), 2))));
}

#[test]
fn an_edit_staged_while_another_is_applied_is_kept() {
    let before = [object("p", json!({}))];
    let mut draft = staged("a", Some("1"), &before);
    let applied = draft.resolve(&before).change;
    draft.stage(label("a"), Some("2".into()), &before);
    draft.forget(&applied.into());
    assert!(draft.resolve(&[object("p", json!({ "a": "1" }))]).can_apply());
}

#[test]
fn a_taint_patch_keeps_the_other_taints_as_they_are_now() {
    let node =
        |taints: Value| Object::Node(decode(json!({ "metadata": { "name": "n" }, "spec": { "taints": taints } })));
    let (mut draft, seen) = (Draft::default(), [node(json!([]))]);
    draft.stage(Field::Taint { key: "mine".into(), effect: "NoSchedule".into() }, Some("1".into()), &seen);
    let theirs = json!({ "key": "theirs", "value": "", "effect": "NoExecute", "timeAdded": "2026-01-02T03:04:05Z" });
    assert_eq!(
        draft.resolve(&seen).change.objects[0].content(&node(json!([theirs]))),
        json!({ "spec": { "taints": [theirs, { "key": "mine", "value": "1", "effect": "NoSchedule" }] } })
    );
}

#[test]
fn a_conflict_on_one_of_several_objects_can_be_conceded_there_alone() {
    let mut draft = staged("a", Some("1"), &[object("p", json!({})), object("q", json!({}))]);
    let now = [object("p", json!({ "a": "2" })), object("q", json!({}))];
    draft.concede(&draft.resolve(&now).conflicts[0]);
    assert_eq!(draft.resolve(&now).change.commands(), "oc label namespace q a=1 --overwrite");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_command_carries_any_value_as_one_inert_word(value in "[a '\"$`!\\\\\n\u{0}\u{202e}]{0,8}|.*") {
        let objects = [object("p", json!({}))];
        let mut draft = Draft::default();
        draft.stage(Field::Annotation("k".into()), Some(value.as_str().into()), &objects);
        let command = draft.resolve(&objects).change.commands();
        prop_assert!(!command.contains(model::text::is_hidden));
        let words = shlex::split(&command).unwrap();
        if words[1] == "annotate" {
            prop_assert_eq!(&words[4..], [format!("k={value}"), "--overwrite".into()]);
        } else {
            prop_assert_eq!(serde_json::from_str::<Value>(&words[6]).unwrap(), json!({ "metadata": { "annotations": { "k": value } } }));
        }
    }
}

#[test]
fn asking_for_the_first_value_again_is_not_dropped_once_the_object_has_moved_on() {
    let mut draft = staged("a", Some("2"), &[object("p", json!({ "a": "1" }))]);
    let now = [object("p", json!({ "a": "2" }))];
    draft.stage(label("a"), Some("1".into()), &now);
    draft.drop_if_unchanged(&label("a"), &now);
    assert!(draft.resolve(&now).can_apply());
}

#[test]
fn an_edit_that_someone_else_has_made_is_not_made_again_after_they_take_it_back() {
    let (bare, done) = (|name| object(name, json!({})), |name| object(name, json!({ "a": "1" })));
    let mut draft = staged("a", Some("1"), &[bare("p"), bare("q")]);
    draft.drop_fulfilled(&[done("p"), bare("q")]);
    assert_eq!(draft.resolve(&[bare("p"), bare("q")]).change.commands(), "oc label namespace q a=1 --overwrite");
    draft.drop_fulfilled(&[bare("p"), done("q")]);
    assert!(draft.is_empty());
}

#[test]
fn a_conflict_stays_while_the_typing_passes_the_other_value() {
    let mut draft = staged("rack", Some("x"), &[object("p", json!({ "rack": "r0" }))]);
    let now = [object("p", json!({ "rack": "r1" }))];
    for typed in ["r", "r1", "r12"] {
        draft.stage(label("rack"), Some(typed.into()), &now);
        draft.drop_fulfilled(&now);
        assert_eq!(draft.resolve(&now).conflicts.len(), 1, "{typed}");
    }
}

#[test]
fn overwriting_different_values_is_a_change_and_no_addition() {
    let objects = [object("p", json!({ "a": "1" })), object("q", json!({ "a": "2" })), object("r", json!({}))];
    let shared = staged("a", Some("3"), &objects).resolve(&objects).change.distinct_edits().remove(0);
    assert_eq!((shared.objects, shared.old_values, shared.edit.before), (3, 2, None));
}
