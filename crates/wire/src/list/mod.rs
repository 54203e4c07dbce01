//! Reads a list as it arrives, holding one undecoded item at a time.

mod json;
mod protobuf;

use std::sync::Arc;

use model::meta::Meta;
use model::text::Text;

use crate::{Decode, DecodeError, Decoder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Protobuf,
}

/// An object that could not be decoded. The rest of its list is still good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Empty for a part of the list whose objects are not even known by name.
    pub name: Text,
    pub reason: DecodeError,
}

#[derive(Debug, PartialEq)]
pub struct List<T> {
    pub items: Vec<Arc<T>>,
    pub unreadable: Vec<Unreadable>,
    pub resource_version: Text,
    /// Asks for the next page. Empty on the last.
    pub continuation: Text,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            unreadable: Vec::new(),
            resource_version: Text::default(),
            continuation: Text::default(),
        }
    }
}

#[derive(Clone, PartialEq, prost::Message, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListMeta {
    #[prost(string, tag = "2")]
    resource_version: String,
    #[prost(string, tag = "3")]
    r#continue: String,
}

trait Splitter {
    /// Hands over each item that the chunk completes.
    fn push(&mut self, chunk: &[u8], on_item: &mut dyn FnMut(&[u8])) -> Result<(), DecodeError>;

    /// Fails unless the list came whole.
    fn finish(&self) -> Result<ListMeta, DecodeError>;
}

pub struct ListReader<T> {
    encoding: Encoding,
    decoder: Decoder<T>,
    splitter: Box<dyn Splitter>,
    items: Vec<Arc<T>>,
    unreadable: Vec<Unreadable>,
}

fn cut_short() -> DecodeError {
    DecodeError("the list was cut short".into())
}

impl<T> ListReader<T> {
    pub fn new(encoding: Encoding, decoder: Decoder<T>) -> Self {
        let splitter: Box<dyn Splitter> = match encoding {
            Encoding::Json => Box::<json::JsonSplitter>::default(),
            Encoding::Protobuf => Box::<protobuf::ProtobufSplitter>::default(),
        };
        Self { encoding, decoder, splitter, items: Vec::new(), unreadable: Vec::new() }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<(), DecodeError> {
        self.splitter.push(chunk, &mut |bytes| match (self.decoder.decode)(self.encoding, bytes) {
            Ok(item) => self.items.push(Arc::new(item)),
            Err(reason) => {
                let name = (Meta::decoder().decode)(self.encoding, bytes).unwrap_or_default().name;
                self.unreadable.push(Unreadable { name, reason });
            }
        })
    }

    pub fn finish(self) -> Result<List<T>, DecodeError> {
        let meta = self.splitter.finish()?;
        Ok(List {
            items: self.items,
            unreadable: self.unreadable,
            resource_version: meta.resource_version.into(),
            continuation: meta.r#continue.into(),
        })
    }
}
