use model::change::{Family, Typed, keep_line_breaks, parse_typed};
use model::meta::Space::{self, Annotation, Label};
use model::validate::Invalid;
use proptest::prelude::*;

use crate::support::seeded;

fn parse_pairs(space: Space, text: &str) -> Result<Typed, Invalid> {
    parse_typed(Family::Pairs(space), text)
}

fn pairs(space: Space, text: &str) -> Vec<String> {
    let pairs = parse_pairs(space, text).unwrap_or_else(|error| panic!("{text:?}: {error}")).into_iter();
    pairs
        .map(|(field, value)| value.map_or(format!("{}-", field.title()), |value| format!("{}={value}", field.title())))
        .collect()
}

fn refusal(space: Space, text: &str) -> String {
    parse_pairs(space, text).unwrap_err().0
}

#[test]
fn labels_read_the_same_however_they_are_written() {
    for text in [
        "a=1,b=2",
        "a=1 b=2",
        "a=1, b=2,",
        "a = 1; b = 2",
        "a: 1\nb: 2",
        "a: 1, b: 2",
        "  labels:\r\n    a: \"1\"\r\n    # why\r\n    b: '2'\r\n",
        "- a=1\n- b=2",
        "{\"a\": \"1\", \"b\": 2}",
        "\"a\": \"1\",\n\"b\": \"2\",",
        "'a=1,b=2'",
        "\"a=1\" \"b=2\"",
        "\u{feff}a=“1”\u{a0}b=2\u{200b}",
        "a=1\tb=2 a=1",
    ] {
        assert_eq!(pairs(Label, text), ["a=1", "b=2"], "{text:?}");
    }
    assert_eq!(pairs(Label, "example.com/tier=gold"), ["example.com/tier=gold"]);
    assert_eq!(pairs(Label, "a= b=\"\" old-"), ["a=", "b=", "old-"]);
}

#[test]
fn a_bad_label_is_refused_with_its_cause() {
    assert!(refusal(Label, "a=has space").contains("value may not hold a space"));
    assert!(refusal(Label, "special key 1=x").contains("key may not hold a space"));
    assert!(refusal(Label, "a=a@b").contains("“@”"));
    assert!(refusal(Label, "a=x,y").contains("“,”"));
    assert!(refusal(Label, "a~b=1").contains("“~”"));
    assert!(refusal(Label, "a=1 b=-x").starts_with("“b”"));
    assert!(refusal(Label, "a=1,a=2").contains("twice"));
    assert!(refusal(Label, "gpu").contains("gpu="));
}

#[test]
fn an_annotation_is_split_once_and_kept_as_typed() {
    for text in [
        "owner=CN=Bob O'Neil,OU=QA",
        "a=1,b=2",
        "a=~1/~0",
        "a= x ",
        "a=",
        "a=b: c",
        "a=\"q\"",
        "a=x\n  b=y\n",
        "a=one\ntwo",
    ] {
        assert_eq!(pairs(Annotation, text), [text]);
    }
    assert_eq!(pairs(Annotation, "a=x y\r\nb=2\r\n"), ["a=x y", "b=2"]);
    assert_eq!(pairs(Annotation, "a: x=1\nb: 'it''s'\nc: \"l\\n\""), ["a=x=1", "b=it's", "c=l\n"]);
    assert_eq!(pairs(Annotation, "a = b"), ["a=b"]);
    assert!(refusal(Annotation, "special key 1=special value").contains("space"));
    assert!(refusal(Annotation, "a: |\n  text").contains("several lines"));
}

#[test]
fn taints_read_as_oc_writes_them() {
    let read = |text| {
        parse_typed(Family::Taints, text)
            .map(|all| all.into_iter().map(|(field, value)| (field.title(), value)).collect::<Vec<_>>())
    };
    let expected = [("a:NoSchedule", Some("1")), ("b:NoExecute", Some("")), ("c:NoSchedule", None)];
    assert_eq!(
        read("a=1:NoSchedule, b:noexecute\nc:NoSchedule-").unwrap(),
        expected.map(|(key, value)| (key.to_owned(), value.map(Into::into)))
    );
    assert!(read("a=1").unwrap_err().0.contains("a=1:NoSchedule"));
    assert!(read("a:Never").unwrap_err().0.contains("no effect"));
}

#[test]
fn line_breaks_that_were_not_touched_survive() {
    assert_eq!(keep_line_breaks("x\r\ny", "x\ny\nz"), "x\r\ny\r\nz");
    assert_eq!(keep_line_breaks("a\r\nb\nc\rd", "a\nB\nc\nd"), "a\r\nB\nc\rd");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_accepted_is_valid(text in "[ab=:, \n\"'#{}é-]{0,14}|.*") {
        for space in Space::BOTH {
            for (field, value) in parse_pairs(space, &text).unwrap_or_default() {
                prop_assert!(field.validate(model::object::Kind::Node, &value).is_ok());
            }
        }
    }

    #[test]
    fn any_one_line_annotation_is_kept(value in "[^\r\n]*") {
        prop_assert_eq!(pairs(Annotation, &format!("k={value}")), [format!("k={value}")]);
    }

    #[test]
    fn an_edit_stores_what_the_text_area_shows(original in "[aé\r\n]{0,8}") {
        let shown = original.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert_eq!(keep_line_breaks(&original, &shown), original.clone());
        prop_assert_eq!(keep_line_breaks(&original, &format!("x{shown}")), format!("x{original}"));
    }
}
