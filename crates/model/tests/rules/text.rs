use model::text::{age, counted, differing_parts, natural_order, reveal};
use proptest::prelude::*;

use crate::support::seeded;

#[test]
fn hidden_characters_are_spelled_out() {
    assert_eq!(reveal("a\u{202e}b\n"), "a⟨U+202E⟩b↵");
}

#[test]
fn counts_are_written_in_full_and_ages_in_one_unit() {
    assert_eq!([counted(1, "node"), counted(1500, "node")], ["1 node", "1,500 nodes"]);
    assert_eq!([-5, 59, 60, 7200, 172_800].map(age), ["0s", "59s", "1m", "2h", "2d"]);
}

#[test]
fn names_sort_by_their_numbers() {
    let mut names = ["n-10", "N-2", "n-1b", "m", "n-1a"];
    names.sort_by(|a, b| natural_order(a, b));
    assert_eq!(names, ["m", "n-1a", "n-1b", "N-2", "n-10"]);
}

proptest! {
    #![proptest_config(seeded())]

    // A sort may panic on an order that is not total.
    #[test]
    fn the_natural_order_is_total(mut names in prop::collection::vec("[aA019é-]{0,4}", 0..30)) {
        names.sort_by(|a, b| natural_order(a, b));
        for (at, name) in names.iter().enumerate() {
            prop_assert!(names[at..].iter().all(|later| natural_order(name, later).is_le()));
        }
    }
}

#[test]
fn long_values_are_cut_down_to_where_they_differ() {
    let text = |middle: &str| Some(format!("{0}port: {middle}\n{0}", "same line\n".repeat(60)).into());
    let parts = differing_parts([text("80"), None, text("443")]);
    assert_eq!(parts.each_ref().map(Option::as_deref), [Some("…port: 80…"), None, Some("…port: 443…")]);
}
