//! A list past a mebibyte is read in pieces, and must give just what it gives when it is read whole.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use snapshot::Place;

const PIECE: usize = 1 << 20;

fn list() -> String {
    let pod = |name: &str| json!({ "metadata": { "name": name, "namespace": "a", "labels": { "é\"}]": "\\" } } });
    let inner = json!({ "apiVersion": "v1", "kind": "NodeList", "items": [{ "metadata": { "name": "n" } }] });
    let items = json!([pod("p"), { "metadata": { "name": 1 } }, inner, pod("q")]);
    format!("{:#}", json!({ "apiVersion": "v1", "items": items, "kind": "PodList", "metadata": {} }))
}

/// With spaces after its first brace, so that the first piece ends `at` so many bytes into the text.
fn lengthened(text: &str, at: usize) -> String {
    text.replacen('{', &format!("{{{}", " ".repeat(PIECE - at)), 1)
}

fn parts(file: impl Read + Seek) -> io::Result<Vec<String>> {
    let mut parts = Vec::new();
    snapshot::read(file, &Place::Loose, &mut |part| parts.push(format!("{part:?}")))?;
    Ok(parts)
}

/// Has the next version of its bytes each time that it is gone through, and gives them only a piece at a time.
struct Pieces(Cursor<Vec<u8>>, std::vec::IntoIter<String>);

impl Read for Pieces {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        assert!(room.len() <= PIECE);
        self.0.read(room)
    }
}

impl Seek for Pieces {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if let Some(next) = (to == SeekFrom::Start(0)).then(|| self.1.next()).flatten() {
            self.0 = Cursor::new(next.into());
        }
        self.0.seek(to)
    }
}

#[test]
fn a_sound_list_is_never_held_whole_in_either_encoding() {
    let (long, wanted) = (lengthened(&list(), 200), parts(Cursor::new(list())).unwrap());
    assert_eq!(wanted.iter().filter(|part| part.starts_with("Object")).count(), 3);
    let utf16 = format!("\u{feff}{long}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, long.into_bytes()] {
        assert_eq!(parts(Pieces(Cursor::new(bytes), Vec::new().into_iter())).unwrap(), wanted);
    }
}

#[test]
fn a_list_that_changes_between_its_two_readings_is_an_error() {
    let long = lengthened(&list(), 200);
    for later in [long[..PIECE + 10].to_owned(), long.replace("\"items\"", "\"stems\"")] {
        assert!(parts(Pieces(Cursor::new(long.clone().into()), vec![long.clone(), later].into_iter())).is_err());
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_list_gives_the_same_parts_and_lines_whatever_its_length(
        end_of_piece: prop::sample::Index,
        (at, length, insert) in (any::<prop::sample::Index>(), 0usize..6, r#"[\[\]{}:,"\\\n 01\x00]{0,3}|,\{\}|\PC"#),
    ) {
        let mut text: Vec<char> = list().chars().collect();
        let at = 1 + at.index(text.len());
        text.splice(at..text.len().min(at + length), insert.chars());
        let text = String::from_iter(text);
        let long = lengthened(&text, end_of_piece.index(text.len()));
        prop_assert_eq!(parts(Cursor::new(long)).unwrap(), parts(Cursor::new(text)).unwrap());
    }
}
