use model::export::to_csv;
use model::quota::{NearMisses, QuotaIndex, marked, room};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{decode, project, quota, seeded};

fn reason(wanted: &str, actual: &str) -> Option<String> {
    let quotas =
        [wanted, "taken"].map(|value| quota(value, json!({ "annotations": { "k": value } }), json!({}), Value::Null));
    let index = QuotaIndex::new(&quotas);
    NearMisses::new(&quotas[0].selector, &index)
        .of(&project("p", json!({}), json!({ "k": actual })).meta)
        .map(|slips| slips[0].reason.clone())
}

#[test]
fn slips_are_near_misses() {
    for (wanted, actual, expected) in [
        ("test+user@example.com", "Test+user@example.com", "letter case"),
        ("bob", "bob ", "Ends with a space"),
        ("bob", "b\u{200b}ob", "invisible"),
        ("a b", "a\u{a0}b", "invisible"),
        ("paypal", "pаypal", "look-alike"),
        ("Zoë", "Zoe\u{308}", "look-alike"),
        ("team-a", "team–a", "look-alike"),
        ("billing", "biling", "one character"),
        ("prod", "pr0d", "one character"),
        ("dev", "dve", "one character"),
        ("team-a", "team_a", "one character"),
    ] {
        assert!(
            reason(wanted, actual).is_some_and(|reason| reason.contains(expected)),
            "{wanted} {actual}: {:?}",
            reason(wanted, actual)
        );
    }
}

#[test]
fn merely_different_values_are_not() {
    for (wanted, actual) in [
        ("team-11", "team-12"),
        ("team-1", "team-11"),
        ("team-12", "team-21"),
        ("user4@example.com", "user8@example.com"),
        ("us-east-1a", "us-east-1b"),
        ("team-a", "team-b"),
        ("teamA", "teamB"),
        ("qa", "qe"),
        ("prod", "stage"),
        ("token", "taken"),
        ("same", "same"),
    ] {
        assert_eq!(reason(wanted, actual), None, "{wanted} {actual}");
    }
}

#[test]
fn a_key_in_the_wrong_place_is_a_near_miss_only_if_all_else_holds() {
    let quota =
        quota("q", json!({ "labels": { "matchLabels": { "tier": "dev", "team": "a" } } }), json!({}), Value::Null);
    let index = QuotaIndex::default();
    let of = |labels, annotations| NearMisses::new(&quota.selector, &index).of(&project("p", labels, annotations).meta);
    assert_eq!(
        of(json!({ "team": "a" }), json!({ "tier": "dev" })).unwrap()[0].reason,
        "tier is an annotation, not a label"
    );
    assert_eq!(
        of(json!({ "team": "a", "Tier": "dev" }), json!({})).unwrap()[0].reason,
        "The key differs only in letter case"
    );
    assert_eq!(of(json!({ "team": "b" }), json!({ "tier": "dev" })), None);
}

#[test]
fn room_is_set_by_the_tightest_of_all_quotas() {
    let shared = |name, hard: Value, used: Value| {
        quota(
            name,
            json!({}),
            json!({}),
            json!({ "total": { "hard": hard, "used": used }, "namespaces": (["b", "default"].map(|name| json!({ "namespace": name, "status": { "hard": hard } }))) }),
        )
    };
    let quotas = [
        shared("wide", json!({ "pods": 10, "cpu": 8 }), json!({ "pods": 9, "cpu": 1 })),
        shared("second", json!({ "pods": 4 }), json!({ "pods": 4 })),
    ];
    let own = decode(
        json!({ "metadata": { "name": "own" }, "status": { "hard": { "requests.cpu": 2 }, "used": { "requests.cpu": "500m" } } }),
    );
    let told = |name| {
        let rooms = room(&project(name, json!({}), json!({})), &quotas, std::slice::from_ref(&own));
        rooms.iter().map(|each| format!("{} {} {}", each.title, each.left.decimal(), each.bound_by)).collect::<Vec<_>>()
    };
    assert_eq!(told("b"), ["pods 0 second", "requests.cpu 1.5 own"]);
    assert_eq!(told("uncounted"), ["requests.cpu 1.5 own"]);
    assert_eq!(told("default"), ["requests.cpu 1.5 own"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn marks_cover_the_text_and_nothing_panics(a in "[ab1 é-]{0,6}|.*", b in "[ab1 é-]{0,6}") {
        prop_assert_eq!(marked(&a, &b).into_iter().map(|(run, _)| run).collect::<String>(), a.clone());
        prop_assert!(reason(&a, &b).is_none() || a != b);
    }

    #[test]
    fn no_csv_cell_is_a_formula(cells in prop::collection::vec("[ \t\r\n=+@,\"a-]{0,6}", 1..4)) {
        let text = to_csv([cells.clone()].into_iter());
        let rows: Vec<_> = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records().collect();
        prop_assert_eq!((rows.len(), rows[0].as_ref().unwrap().len()), (1, cells.len()));
        prop_assert!(rows[0].as_ref().unwrap().iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])));
    }
}
