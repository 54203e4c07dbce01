use model::change::{
    Family, Lines, Typed, is_ambiguous, keep_line_breaks, keep_pasted_breaks, parse_conditions, parse_typed,
    parse_typed_as,
};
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
    for text in ["owner=CN=Bob O'Neil,OU=QA", "a=1,b=2", "a=~1/~0", "a= x ", "a=", "a=b: c", "a=\"q\"", "a=one\ntwo"] {
        assert_eq!(pairs(Annotation, text), [text]);
    }
    assert_eq!(pairs(Annotation, "a=x y\r\nb=2\r\n"), ["a=x y", "b=2"]);
    assert_eq!(pairs(Annotation, "a: x=1\nb: 'it''s'\nc: \"l\\n\""), ["a=x=1", "b=it's", "c=l\n"]);
    assert_eq!(pairs(Annotation, "a = b"), ["a=b"]);
    assert!(refusal(Annotation, "special key 1=special value").contains("space"));
}

#[test]
fn yaml_and_json_values_keep_the_text_that_was_written() {
    assert_eq!(pairs(Annotation, "{\"v\": 1.10}"), ["v=1.10"]);
    assert_eq!(pairs(Annotation, "v: 1.10\nowner: ops # who\nnone:\n"), ["none=", "owner=ops", "v=1.10"]);
    assert_eq!(pairs(Annotation, "annotations:\n  key: |\n    one\n    # two\n"), ["key=one\n# two\n"]);
    assert_eq!(pairs(Label, "owner: ops # who"), ["owner=ops"]);
    assert!(refusal(Annotation, "a: {b: 1}").contains("needs quotes"));
}

#[test]
fn lines_that_read_in_two_ways_need_a_choice() {
    let family = Family::Pairs(Annotation);
    for text in ["a=1\n# x\nb=2", "a=1\nbad key=2", "a=x\n  b=y\n", "a=Call first\r\nPhone: 555 0100\n"] {
        assert!(is_ambiguous(family, text) && parse_typed(family, text).is_err(), "{text:?}");
        let value = parse_typed_as(family, text, Some(Lines::OneValue)).unwrap().remove(0).1;
        assert_eq!(value.as_deref(), text.strip_prefix("a="));
    }
    assert_eq!(parse_typed_as(family, "a=1\n# x\nb=2", Some(Lines::PairEach)).unwrap().len(), 2);
    assert!(parse_typed_as(family, "a=1\nbad key=2", Some(Lines::PairEach)).unwrap_err().0.starts_with("“bad key”"));
}

#[test]
fn too_many_pairs_are_refused_with_the_limit() {
    let text: String = (0..10_000).map(|at| format!("k{at}=v\n")).collect();
    assert_eq!(refusal(Label, &text), "At most 500 labels can be added at once, and this has 10,000.");
}

#[test]
fn conditions_are_read_as_the_console_and_oc_write_them() {
    let read = |text| {
        let all = parse_conditions(text, Label).unwrap();
        all.iter().map(|each| format!("{} {each}", each.space.noun())).collect::<Vec<_>>().join(" and ")
    };
    assert_eq!(read("owner=\"CN=A,OU=B and C\""), "annotation owner=\"CN=A,OU=B and C\"");
    assert_eq!(read("a=1,b!=2"), "label a=1 and label b!=2");
    let shown = "label tier in (dev, prod) and annotation owner=\"a@b\" and label a=1";
    assert_eq!(read(shown), shown);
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
    assert!(read("a=1:NoSchedule a=2:NoSchedule").unwrap_err().0.contains("given twice"));
    assert_eq!(read("pool-").unwrap().iter().filter(|(_, value)| value.is_none()).count(), 3);
    assert!(read("a:Never").unwrap_err().0.contains("no effect"));
}

#[test]
fn line_breaks_that_were_not_touched_survive() {
    assert_eq!(keep_pasted_breaks("k=", "k=a\nb\nc\n", "a\r\nb\rc\n"), "k=a\r\nb\rc\n");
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
