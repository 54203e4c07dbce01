use model::meta::{AnyObject, Meta};
use model::pod::Pod;
use model::quota::Quota;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prost::encoding::bytes::encode;
use serde_json::json;
use wire::{Decode, DecodeError, Encoding, Event, List, ListReader, without_managed_fields};

fn read<T: Decode + AnyObject>(encoding: Encoding, bytes: &[u8], chunk: usize) -> Result<List<T>, DecodeError> {
    let mut reader = ListReader::new(encoding, T::decoder());
    bytes.chunks(chunk).try_for_each(|chunk| reader.push(chunk))?;
    Ok(reader.finish()?.typed())
}

fn field(tag: u32, body: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(tag, &body.to_vec(), &mut bytes);
    bytes
}

fn encoded(encoding: Encoding, names: &[String]) -> Vec<u8> {
    if encoding == Encoding::Json {
        let items: Vec<_> = names.iter().map(|name| json!({ "metadata": { "name": name }, "items": [{}] })).collect();
        return serde_json::to_vec_pretty(&json!({ "items": items, "metadata": { "resourceVersion": "42" } })).unwrap();
    }
    let items = names.iter().flat_map(|name| field(2, &field(1, &field(1, name.as_bytes()))));
    let list: Vec<u8> = field(1, &field(2, b"42")).into_iter().chain(items).collect();
    [b"k8s\0".to_vec(), field(1, b"type"), field(2, &list)].concat()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_list_reads_the_same_in_any_chunks_and_never_when_cut_short(
        names in prop::collection::vec("[a\"\\\\{}\\[\\]é]{0,150}", 0..5), chunk in 1usize..200, cut in 0.0..1.0,
    ) {
        for encoding in [Encoding::Json, Encoding::Protobuf] {
            let bytes = encoded(encoding, &names);
            let list = read::<Meta>(encoding, &bytes, chunk).unwrap();
            prop_assert_eq!(&list.items.iter().map(|meta| meta.name.to_string()).collect::<Vec<_>>(), &names);
            prop_assert_eq!(&*list.resource_version, "42");
            prop_assert!(read::<Meta>(encoding, &bytes[..(bytes.len() as f64 * cut) as usize], chunk).is_err());
        }
    }

    #[test]
    fn damage_never_panics_or_invents_items(at in any::<prop::sample::Index>(), byte in any::<u8>()) {
        for encoding in [Encoding::Json, Encoding::Protobuf] {
            let mut bytes = encoded(encoding, &["a".into(), "b".into()]);
            *at.get_mut(&mut bytes) = byte;
            prop_assert!(read::<Pod>(encoding, &bytes, 7).map_or(0, |list| list.items.len()) <= 2);
        }
    }
}

#[test]
fn an_answer_that_is_no_list_is_an_error() {
    for answer in ["<html>Sign in</html>", r#"{"kind":"Status","metadata":{}}"#, ""] {
        assert!(read::<Meta>(Encoding::Json, answer.as_bytes(), 8).is_err(), "{answer}");
        assert!(read::<Meta>(Encoding::Protobuf, answer.as_bytes(), 8).is_err(), "{answer}");
    }
}

#[test]
fn one_unreadable_object_leaves_the_rest() {
    let (good, bad) =
        (json!({ "metadata": { "name": "good" }, "spec": {} }), json!({ "metadata": { "name": "bad" }, "spec": 1 }));
    let body = json!({ "metadata": {}, "items": [bad, good] }).to_string();
    let list = read::<Quota>(Encoding::Json, body.as_bytes(), 64).unwrap();
    assert_eq!((&*list.items[0].meta.name, &*list.unreadable[0].name), ("good", "bad"));
    let event = Event::from_json(&json!({ "type": "MODIFIED", "object": bad }).to_string(), Quota::decoder());
    assert!(matches!(event, Ok(Event::Unreadable(unreadable, _)) if &*unreadable.name == "bad"));
}

#[test]
fn an_expired_watch_arrives_as_a_status() {
    let event = Event::from_json(
        r#"{"type":"ERROR","object":{"kind":"Status","code":410,"message":"too old"}}"#,
        Meta::decoder(),
    );
    assert!(matches!(event, Ok(Event::Error(status)) if status.code == 410));
}

#[test]
fn yaml_loses_its_managed_fields_only() {
    let kept = [
        "metadata:\n  annotations:\n    a: |\n      managedFields:\n\n      - x\n",
        "  name: n\nspec:\n  managedFields:\n  - 1\n",
    ];
    let yaml = format!("{}  managedFields:\n  - apiVersion: v1\n    manager: oc\n{}", kept[0], kept[1]);
    assert_eq!(without_managed_fields(&yaml), kept.concat());
}
