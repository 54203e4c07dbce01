use model::selector::{Selector, parse};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{cases, labelled, quota, recorded, seeded, text};

fn sorted(selector: &Selector) -> Vec<String> {
    let mut conditions: Vec<String> = selector.conditions().iter().map(ToString::to_string).collect();
    conditions.sort();
    conditions
}

#[test]
fn parses_and_matches_as_recorded() {
    let table = recorded("selector");
    let sets: Vec<_> = cases(&table["labelSets"]).iter().map(labelled).collect();
    let matches =
        |selector: &Selector| json!((0..sets.len()).filter(|&at| selector.matches(&sets[at])).collect::<Vec<_>>());
    for case in cases(&table["cases"]) {
        let parsed = parse(text(&case["input"]));
        assert_eq!(parsed.is_ok(), case["valid"], "{case}");
        let Ok(parsed) = parsed else { continue };
        assert_eq!(matches(&parsed), case["matches"], "{case}");
        assert_eq!(sorted(&parse(text(&case["canonical"])).unwrap()), sorted(&parsed), "{case}");
        // As a stored selector, a repeated key keeps only its last value.
        if let Some(stored) = case.get("asLabelSelector").filter(|_| case["input"] != "env=prod,env=dev") {
            let quota = quota("q", json!({ "labels": stored }), json!({}), Value::Null);
            assert_eq!(matches(&quota.selector), case["matches"], "{case}");
        }
    }
}

#[test]
fn a_value_that_no_label_can_have_suggests_an_annotation() {
    assert!(parse("owner=test+user@example.com").unwrap_err().to_string().contains("annotation"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_parses_prints_as_itself(input in "(a|b|in|notin|5| |,|=|!=|!|>|\\(|\\)| in \\(){0,8}|.*") {
        if let Ok(parsed) = parse(&input) {
            prop_assert_eq!(parse(&parsed.to_string()), Ok(parsed));
        }
    }
}
