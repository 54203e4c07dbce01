use model::amount::{Unit, percent};
use model::quantity::{Quantity, QuantityError};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{cases, quantity, recorded, seeded, text};

fn assert_recorded(found: Quantity, case: &Value) {
    assert_eq!(
        (found.decimal().as_str(), found.canonical().as_str()),
        (text(&case["value"]), text(&case["canonical"])),
        "{case}"
    );
}

fn inputs(case: &Value) -> Vec<Quantity> {
    cases(&case["inputs"]).iter().map(|input| quantity(text(input))).collect()
}

#[test]
fn parses_as_recorded() {
    for case in cases(&recorded("quantity")["parse"]) {
        let parsed = text(&case["input"]).parse::<Quantity>();
        assert_eq!(parsed.is_ok(), case["valid"], "{case}");
        if let Ok(parsed) = parsed {
            assert_recorded(parsed, case);
            assert_eq!(format!("{:?}", parsed.format()), case["format"], "{case}");
        }
    }
}

#[test]
fn adds_subtracts_and_compares_as_recorded() {
    let table = recorded("quantity");
    for case in cases(&table["sums"]) {
        assert_recorded(inputs(case).into_iter().sum(), case);
    }
    for case in cases(&table["differences"]) {
        assert_recorded(inputs(case)[0] - inputs(case)[1], case);
    }
    for case in cases(&table["comparisons"]) {
        assert_eq!(inputs(case)[0].cmp(&inputs(case)[1]) as i8, case["cmp"], "{case}");
    }
}

#[test]
fn absurd_sizes_are_refused_at_once() {
    assert_eq!("1e2000000000".parse::<Quantity>(), Err(QuantityError::TooLarge));
    assert_eq!("9".repeat(100_000).parse::<Quantity>(), Err(QuantityError::TooLarge));
    assert_eq!(quantity("1e-2000000000").canonical(), "1e-9");
}

#[test]
fn each_resource_reads_in_its_own_unit() {
    for (resource, amount, expected) in [
        ("requests.memory", "1288490188800m", "1.2 GiB"),
        ("memory", "512m", "0.512 B"),
        ("limits.cpu", "9250m", "9.25 cores"),
        ("cpu", "1", "1 core"),
        ("pods", "15k", "15,000"),
        ("count/deployments.apps", "3", "3"),
        ("requests.nvidia.com/gpu", "2", "2"),
        ("requests.hugepages-2Mi", "4Mi", "4 MiB"),
        ("gold.storageclass.storage.k8s.io/requests.storage", "500Gi", "500 GiB"),
        ("gold.storageclass.storage.k8s.io/persistentvolumeclaims", "2048", "2,048"),
    ] {
        assert_eq!(Unit::of(resource).long(quantity(amount)), expected);
    }
    assert_eq!(Unit::Bytes.exact(quantity("1288490188800m")), "1288490188800m = 1,288,490,188.8 bytes");
    assert_eq!(Unit::Count.exact(quantity("1000E")), "1,000,000,000,000,000,000,000");
}

const WELL_FORMED: &str = "[+-]?[0-9]{1,8}(\\.[0-9]{0,12})?([numkMGT]|[KMGT]i|e-?[0-9])?";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_panics(input in "[-+.0-9eEKMGimn]{0,70}|[0-9]{40,60}[KE]i|.*") {
        if let Ok(parsed) = input.parse::<Quantity>() {
            prop_assert!(!parsed.canonical().is_empty() && !Unit::Bytes.short(parsed).is_empty());
            prop_assert!(percent(parsed, quantity("1n")).ends_with('%'));
        }
    }

    #[test]
    fn printing_keeps_the_value(input in WELL_FORMED) {
        let parsed = quantity(&input);
        prop_assert_eq!(quantity(&parsed.canonical()), parsed);
        prop_assert_eq!(quantity(&parsed.decimal()), parsed);
    }

    #[test]
    fn subtraction_undoes_addition(a in WELL_FORMED, b in WELL_FORMED) {
        prop_assert_eq!(quantity(&a) + quantity(&b) - quantity(&b), quantity(&a));
    }

    #[test]
    fn only_all_is_100_percent_and_only_none_is_0(whole in 2usize..1 << 60, gap in 1usize..1000) {
        let gap = gap.min(whole - 1);
        prop_assert_ne!(percent(Quantity::whole(whole - gap), Quantity::whole(whole)), "100%");
        prop_assert_ne!(percent(Quantity::whole(gap), Quantity::whole(whole)), "0%");
    }
}
