use model::filter::Filter;
use model::meta::Meta;
use model::suggest::{keys_in_use, narrow, values_in_use};
use serde_json::json;

use crate::support::{labelled, project};

fn names(query: &str) -> Vec<String> {
    let projects = [
        project("billing", json!({ "tier": "prod", "a.io/x": "" }), json!({ "owner": "CN=Zoë,OU=QA" })),
        project("ledger", json!({ "tier": "dev" }), json!({})),
        project("frontier", json!({}), json!({})),
    ];
    let filter = Filter::parse(query);
    let matches =
        |meta: &Meta| filter.matches(meta, |holds| meta.annotations.get("owner").is_some_and(|text| holds(text)));
    projects.iter().filter(|each| matches(&each.meta)).map(|each| each.meta.name.to_string()).collect()
}

#[test]
fn a_query_is_a_selector_or_words() {
    assert_eq!(names("").len(), 3);
    assert_eq!(names("LEDG"), ["ledger"]);
    assert_eq!(names("prod bill"), ["billing"]);
    assert_eq!(names("ZOË"), ["billing"]);
    assert_eq!(names("a.io/x"), ["billing"]);
    assert_eq!(names("a.io/x="), ["billing"]);
    assert_eq!(names("!tier"), ["frontier"]);
    assert_eq!(names("tier notin (dev)"), ["billing", "frontier"]);
    assert_eq!(names("-l 'tier in (dev)'"), ["ledger"]);
    assert_eq!(names("CN=Zoë,OU=QA"), ["billing"]);
    assert!(names("OU=QA").is_empty());
    assert_eq!(names("\"OU=QA\""), ["billing"]);
}

#[test]
fn a_click_on_a_label_narrows_a_selector_and_replaces_words() {
    let after_click = |query: &str| Filter::parse(query).narrowed(&"tier".into(), &"".into());
    assert_eq!(after_click("bill"), "tier=");
    assert_eq!(after_click("team=a,tier in (x,y)"), "team=a,tier=");
}

#[test]
fn suggestions_put_prefixes_and_common_entries_first() {
    let metas = [json!({ "my-rack": "a", "rack": "b" }), json!({ "my-rack": "c" }), json!({ "my-rack": "c" })];
    let metas = metas.each_ref().map(labelled);
    let maps = || metas.iter().map(|meta| &meta.labels);
    assert_eq!(narrow(&keys_in_use(maps()), "RA", 5), [("rack".into(), 1), ("my-rack".into(), 3)]);
    assert_eq!(narrow(&values_in_use(maps(), "my-rack"), "", 1), [("c".into(), 2)]);
}

#[test]
fn a_bare_key_after_the_flag_is_a_selector() {
    let (filter, labelled) = (Filter::parse("-l gpu"), crate::support::labelled);
    assert!(filter.matches(&labelled(&json!({ "gpu": "" })), |_| false));
    assert!(!filter.matches(&labelled(&json!({ "kind": "gpu" })), |_| false));
}

#[test]
fn a_selector_finds_the_quotas_that_ask_for_it() {
    let finds = |query, selector| Filter::parse(query).is_asked_by(&model::selector::parse(selector).unwrap());
    assert!(finds("team=a", "team in (a,b),tier=prod"));
    assert!(!finds("team=a", "team=b") && !finds("team=a", "team notin (a)") && !finds("team=a,tier=dev", "team=a"));
}
