//! Finds the items of a protobuf list. prost reads each item.
//!
//! The body is a magic number, then a `runtime.Unknown` whose field 2 is the list: field 1 its metadata, and
//! field 2 each item. Every field of both is length-delimited.

use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};

use super::{ListMeta, Splitter, cut_short};
use crate::{DecodeError, PROTOBUF_MAGIC};

/// A key and a length take at most this many bytes.
const HEADER_LIMIT: usize = 15;

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Magic,
    BeforeList,
    InList {
        remaining: u64,
    },
    AfterList,
}

#[derive(Default)]
pub struct ProtobufSplitter {
    buffer: Vec<u8>,
    place: Place,
    meta: ListMeta,
}

struct Header<'a> {
    field: u32,
    length: u64,
    rest: &'a [u8],
}

/// None if the header has not all arrived.
fn header(bytes: &[u8]) -> Result<Option<Header<'_>>, DecodeError> {
    let mut rest = bytes;
    match decode_key(&mut rest).and_then(|key| Ok((key, decode_varint(&mut rest)?))) {
        Ok(((field, WireType::LengthDelimited), length)) => Ok(Some(Header { field, length, rest })),
        Err(_) if bytes.len() < HEADER_LIMIT => Ok(None),
        _ => Err(not_a_list()),
    }
}

fn not_a_list() -> DecodeError {
    DecodeError("the answer is not a protobuf list".into())
}

impl ProtobufSplitter {
    /// Reads one field, and returns what follows it. None if more bytes are needed.
    fn step<'a>(&mut self, bytes: &'a [u8], on_item: &mut dyn FnMut(&[u8])) -> Result<Option<&'a [u8]>, DecodeError> {
        if self.place == Place::Magic {
            let Some((magic, rest)) = bytes.split_at_checked(PROTOBUF_MAGIC.len()) else { return Ok(None) };
            self.place = Place::BeforeList;
            return if magic == PROTOBUF_MAGIC { Ok(Some(rest)) } else { Err(not_a_list()) };
        }
        let Some(Header { field, length, rest }) = header(bytes)? else { return Ok(None) };
        let in_list = |remaining| if remaining == 0 { Place::AfterList } else { Place::InList { remaining } };
        if self.place == Place::BeforeList && field == 2 {
            self.place = in_list(length);
            return Ok(Some(rest));
        }
        let Some((body, rest)) = usize::try_from(length).ok().and_then(|length| rest.split_at_checked(length)) else {
            return Ok(None);
        };
        if let Place::InList { remaining } = self.place {
            self.place = in_list(remaining.checked_sub((bytes.len() - rest.len()) as u64).ok_or_else(not_a_list)?);
            match field {
                1 => self.meta = ListMeta::decode(body)?,
                2 => on_item(body),
                _ => {}
            }
        }
        Ok(Some(rest))
    }
}

impl Splitter for ProtobufSplitter {
    fn push(&mut self, chunk: &[u8], on_item: &mut dyn FnMut(&[u8])) -> Result<(), DecodeError> {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.extend_from_slice(chunk);
        let mut unread = buffer.as_slice();
        while let Some(rest) = self.step(unread, on_item)? {
            unread = rest;
        }
        buffer.drain(..buffer.len() - unread.len());
        self.buffer = buffer;
        Ok(())
    }

    fn finish(&self) -> Result<ListMeta, DecodeError> {
        if self.place == Place::AfterList { Ok(self.meta.clone()) } else { Err(cut_short()) }
    }
}
