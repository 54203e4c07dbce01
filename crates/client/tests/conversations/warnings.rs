use client::parse_warnings;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn the_recorded_warnings_of_a_stricter_level_are_read() {
    let header = r#"299 - "existing pods in namespace \"p\" violate the new PodSecurity enforce level \"baseline:latest\"", 299 - "fin (and 1 other pod): host namespaces""#;
    assert_eq!(
        parse_warnings(header).iter().map(|text| &**text).collect::<Vec<_>>(),
        [
            r#"existing pods in namespace "p" violate the new PodSecurity enforce level "baseline:latest""#,
            "fin (and 1 other pod): host namespaces"
        ]
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_comes_back_whole(texts in prop::collection::vec(r#"[", \\é29-]*|.*"#, 0..4)) {
        let quoted = texts.iter().map(|text| format!("299 - \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")));
        let read = parse_warnings(&quoted.collect::<Vec<_>>().join(", "));
        prop_assert_eq!(read.iter().map(|text| text.to_string()).collect::<Vec<_>>(), texts);
    }
}
