use model::meta::Space;
use model::validate;
use proptest::prelude::*;

use crate::support::{cases, recorded, seeded, text};

#[test]
fn keys_and_values_are_judged_as_recorded() {
    let table = recorded("metadata");
    for case in cases(&table["labelKeys"]) {
        assert_eq!(validate::key(Space::Label, text(&case["input"])).is_ok(), case["valid"], "{case}");
    }
    for case in cases(&table["annotationKeys"]) {
        assert_eq!(validate::key(Space::Annotation, text(&case["input"])).is_ok(), case["valid"], "{case}");
    }
    for case in cases(&table["labelValues"]) {
        assert_eq!(validate::value(Space::Label, text(&case["input"])).is_ok(), case["valid"], "{case}");
    }
}

#[test]
fn annotation_sizes_are_judged_as_recorded() {
    for case in cases(&recorded("metadata")["annotationSizes"]) {
        let entries = cases(&case["entries"]).iter();
        let pairs = entries
            .map(|it| (text(&it["key"]), text(&it["char"]).repeat(it["count"].as_u64().unwrap() as usize).into()));
        assert_eq!(validate::annotation_size(&pairs.collect()).is_ok(), case["valid"], "{case}");
    }
}

#[test]
fn a_refusal_names_its_rule() {
    let reason = |value: &str| validate::value(Space::Label, value).unwrap_err().0;
    assert!(reason("has space").contains("may not hold a space"));
    assert!(reason("-x").contains("start and end with a letter or digit"));
    assert!(reason(&"a".repeat(64)).contains("at most 63 characters; this has 64"));
    assert!(reason("a\u{200b}b").contains("invisible character U+200B"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_label_key_is_an_annotation_key(key in "[a-cA.\\-_/1]{0,8}|.*") {
        prop_assert!(validate::key(Space::Label, &key).is_err() || validate::key(Space::Annotation, &key).is_ok());
    }
}
