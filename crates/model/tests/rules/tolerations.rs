use model::change::Field;
use model::object::Kind;
use model::placement::Placements;
use model::pod::toleration::{DEFAULTS_KEY, encode, parse, parse_typed};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{project, seeded, sized_node};

#[test]
fn tolerations_are_typed_as_taints_are_or_pasted_as_json() {
    let stored = r#"[{"effect":"NoSchedule","key":"pool","operator":"Equal","value":"gpu"},{"key":"infra","operator":"Exists"}]"#;
    for typed in ["pool=gpu:NoSchedule infra", " pool=gpu:noschedule,\r\n\"infra\"\n", stored, &format!("'{stored}' ")]
    {
        let encoded = encode(&parse_typed(typed).unwrap()).unwrap();
        assert_eq!(parse(&encoded), parse(stored), "{typed}");
    }
}

#[test]
fn an_annotation_that_would_refuse_every_pod_is_refused() {
    for (text, reason) in [
        ("pool=gpu", "JSON array"),
        (r#"{"key":"a"}"#, "JSON array"),
        (r#"[{"value":"a"}]"#, "no key"),
        (r#"[{"key":"a","operator":"Exists","value":"b"}]"#, "takes no value"),
        (r#"[{"key":"a","operator":"In"}]"#, "no operator"),
        (r#"[{"key":"a","effect":"Never"}]"#, "no effect"),
        (r#"[{"key":"a","tolerationSeconds":5}]"#, "needs the effect NoExecute"),
        (r#"[{"key":"a","value":true}]"#, "is a string"),
    ] {
        let refusal = Field::Annotation(DEFAULTS_KEY.into()).validate(Kind::Project, &Some(text.into())).unwrap_err();
        assert!(refusal.0.contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn a_tainted_pool_is_usable_for_the_project_that_tolerates_it() {
    let nodes = [sized_node(
        "gpu",
        1,
        json!({}),
        json!({ "taints": [{ "key": "pool", "value": "gpu", "effect": "NoSchedule" }] }),
    )];
    let projects = [r#"[{"key":"pool","value":"gpu"}]"#, r#"[{"key":"pool","value":"cpu"}]"#, ""]
        .map(|text| project("p", json!({}), json!({ DEFAULTS_KEY: text })));
    let placements = Placements::new(projects.iter().map(|each| &each.meta), &nodes, Some("".into()));
    assert_eq!(projects.map(|each| placements.of(&each.meta).unwrap().usable), [1, 0, 0]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_accepted_survives_being_stored(typed in "([a-b/.]{0,3}(=[a-b]{0,2})?(:(NoSchedule|NoExecute|x)?)?[ ,]){0,3}|.{0,12}") {
        if let Ok(tolerations) = parse_typed(&typed) {
            prop_assert_eq!(parse(&encode(&tolerations).unwrap_or_default()), Ok(tolerations));
        }
    }
}
