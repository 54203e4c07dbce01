//! A large file that is one JSON list, read an item at a time. It is gone through twice: to check it, then to use it.

use std::io;

use serde::de::IgnoredAny;
use wire::JsonSplitter;

use super::object::Sorter;
use super::{Item, Part, Source, headers, json};

/// A file of no more than this is simply read whole.
pub const PIECE_BYTES: usize = 1 << 20;
/// The share of the time that the check takes.
const CHECKING: f32 = 0.2;

pub struct LongList<'a, F> {
    pub file: &'a mut F,
    pub size: usize,
    pub on_progress: fn(f32),
}

fn newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

impl<F: Source> LongList<'_, F> {
    /// False, with no part given, if the file is anything else or has a fault.
    pub async fn read(mut self, namespace: &str, on_part: &mut dyn FnMut(Part)) -> io::Result<bool> {
        let mut count = 0;
        let mut check = |item: Item<'_>| {
            count += 1;
            serde_json::from_str::<IgnoredAny>(&item.json).is_ok()
        };
        let Some(envelope) = self.each_item(0.0..CHECKING, &mut check).await? else { return Ok(false) };
        let documents = json::documents(&envelope).unwrap_or_default();
        let [list] = documents.as_slice() else { return Ok(false) };
        let was_split = list.is_list && list.items.len() == count && list.items.iter().all(|item| item.json == "0");
        let Some(headers) = headers(&documents).ok().filter(|_| was_split) else { return Ok(false) };

        headers.into_iter().for_each(&mut *on_part);
        let mut sorter = Sorter::new(list, namespace);
        let mut take = |item: Item<'_>| {
            sorter.add(&item, on_part);
            true
        };
        if self.each_item(CHECKING..1.0, &mut take).await?.as_ref() != Some(&envelope) {
            return Err(io::Error::other("it changed while it was being read"));
        }
        sorter.finish(on_part);
        Ok(true)
    }

    /// Returns the list with each item replaced by `0`. None if it is not text that starts as a JSON object does, or
    /// if `is_good` says no to an item.
    async fn each_item(
        &mut self,
        progress: std::ops::Range<f32>,
        is_good: &mut dyn FnMut(Item<'_>) -> bool,
    ) -> io::Result<Option<String>> {
        let (mut decoder, mut splitter) = (encoding_rs::UTF_8.new_decoder(), JsonSplitter::default());
        // A byte that is not text becomes three.
        let (mut bytes, mut text) = (vec![0; PIECE_BYTES], String::with_capacity(4 * PIECE_BYTES));
        let (mut line, mut counted, mut is_sound) = (1, 0, true);
        self.file.restart()?;
        for start in (0..self.size).step_by(PIECE_BYTES) {
            bytes.truncate(self.size - start);
            self.file.fill(&mut bytes).await?;
            text.clear();
            let (_, _, is_garbled) = decoder.decode_to_string(&bytes, &mut text, start + bytes.len() == self.size);
            if is_garbled || start == 0 && !text.trim_start().starts_with('{') {
                return Ok(None);
            }
            splitter.split(text.as_bytes(), &mut |item, envelope| {
                line += newlines(envelope.get(counted..).unwrap_or_default());
                is_sound &= str::from_utf8(item).is_ok_and(|json| is_good(Item { line, json: json.into() }));
                (line, counted) = (line + newlines(item), envelope.len());
            });
            if !is_sound {
                return Ok(None);
            }
            (self.on_progress)(progress.start + (progress.end - progress.start) * start as f32 / self.size as f32);
        }
        Ok(str::from_utf8(splitter.envelope()).ok().map(Into::into))
    }
}
