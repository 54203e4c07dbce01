//! Finds where the items of a JSON list begin and end. serde_json reads each item, and what is around them.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{ListMeta, Splitter, cut_short};
use crate::DecodeError;

/// The depth of an item's own braces: inside the list's object and its `items` array.
const ITEM_DEPTH: usize = 3;

/// It checks nothing: that is left to whatever reads the items and the envelope.
#[derive(Default)]
pub struct JsonSplitter {
    envelope: Vec<u8>,
    item: Vec<u8>,
    depth: usize,
    in_items: bool,
    in_string: bool,
    escaped: bool,
}

#[derive(Deserialize)]
struct Envelope {
    metadata: ListMeta,
    /// Required, so that an answer of another kind is not taken for an empty list.
    #[serde(rename = "items", deserialize_with = "IgnoredAny::deserialize")]
    _items: IgnoredAny,
}

impl JsonSplitter {
    /// The list so far, with each item replaced by `0`.
    pub fn envelope(&self) -> &[u8] {
        &self.envelope
    }

    fn keep(&mut self, bytes: &[u8]) {
        let is_in_item = self.in_items && self.depth >= ITEM_DEPTH;
        if is_in_item { &mut self.item } else { &mut self.envelope }.extend_from_slice(bytes);
    }

    fn follows_items_key(&self) -> bool {
        let before_colon = self.envelope.trim_ascii_end().strip_suffix(b":");
        before_colon.is_some_and(|text| text.trim_ascii_end().ends_with(b"\"items\""))
    }

    /// Hands over each item that the chunk completes, and the envelope up to that item.
    pub fn split(&mut self, chunk: &[u8], on_item: &mut dyn FnMut(&[u8], &[u8])) {
        let part = |from: usize, to: usize| chunk.get(from..to).unwrap_or_default();
        let (mut kept, mut at) = (0, 0);
        while let Some(&byte) = chunk.get(at) {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = true,
                _ if self.in_string => {
                    let rest = part(at, chunk.len());
                    at += memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len());
                    continue;
                }
                b'{' | b'[' => {
                    if self.depth < ITEM_DEPTH {
                        self.keep(part(kept, at));
                        kept = at;
                    }
                    if self.depth == 1 {
                        self.in_items = byte == b'[' && self.follows_items_key();
                    }
                    self.depth += 1;
                }
                b'}' | b']' => {
                    if self.in_items && self.depth == ITEM_DEPTH {
                        self.keep(part(kept, at + 1));
                        kept = at + 1;
                        on_item(&self.item, &self.envelope);
                        self.item.clear();
                        self.envelope.push(b'0');
                    }
                    self.depth = self.depth.saturating_sub(1);
                }
                _ => {}
            }
            at += 1;
        }
        self.keep(part(kept, chunk.len()));
    }
}

impl Splitter for JsonSplitter {
    fn push(&mut self, chunk: &[u8], on_item: &mut dyn FnMut(&[u8])) -> Result<(), DecodeError> {
        self.split(chunk, &mut |item, _| on_item(item));
        Ok(())
    }

    fn finish(&self) -> Result<ListMeta, DecodeError> {
        if self.depth > 0 {
            return Err(cut_short());
        }
        Ok(serde_json::from_slice::<Envelope>(&self.envelope)?.metadata)
    }
}
