//! Reads a list as it arrives, holding one undecoded item at a time.

mod json;
mod protobuf;

use std::sync::Arc;

use model::meta::{AnyObject, DynObject, FromDyn, Meta};
use model::order;
use model::resource::Resource;
use model::text::Text;

pub use self::json::JsonSplitter;
use crate::{Decode, DecodeError, Decoder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Protobuf,
}

/// An object that could not be decoded. The rest of its list is still good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub namespace: Text,
    /// Empty for a part of the list whose objects are not even known by name.
    pub name: Text,
    pub reason: DecodeError,
}

#[derive(Debug, PartialEq)]
pub struct List<T: ?Sized = dyn AnyObject> {
    pub items: Vec<Arc<T>>,
    pub unreadable: Vec<Unreadable>,
    pub resource_version: Text,
    /// Asks for the next page. Empty on the last.
    pub continuation: Text,
}

impl Unreadable {
    pub fn describe(&self, resource: Resource) -> String {
        format!("{} in {} could not be read: {}", self.name, resource.name, self.reason)
    }

    /// Stands for objects that are not even known by name.
    pub fn unnamed(reason: String) -> Self {
        Self { namespace: Text::default(), name: Text::default(), reason: DecodeError(reason) }
    }
}

impl List {
    pub fn typed<T: FromDyn + ?Sized>(self) -> List<T> {
        let Self { items, unreadable, resource_version, continuation } = self;
        List { items: items.into_iter().filter_map(T::from_dyn).collect(), unreadable, resource_version, continuation }
    }

    /// Why an object is missing from it, if one is.
    pub fn hole(&self, resource: Resource) -> Option<String> {
        Some(self.unreadable.first()?.describe(resource))
    }

    pub fn sort(&mut self) {
        order::sort_by(&mut self.items, |a, b| a.meta().key().cmp(&b.meta().key()));
    }
}

impl<T: ?Sized> Default for List<T> {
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

pub struct ListReader {
    encoding: Encoding,
    decoder: Decoder,
    splitter: Box<dyn Splitter>,
    items: Vec<DynObject>,
    unreadable: Vec<Unreadable>,
}

fn cut_short() -> DecodeError {
    DecodeError("the list was cut short".into())
}

impl ListReader {
    pub fn new(encoding: Encoding, decoder: Decoder) -> Self {
        let splitter: Box<dyn Splitter> = match encoding {
            Encoding::Json => Box::<JsonSplitter>::default(),
            Encoding::Protobuf => Box::<protobuf::ProtobufSplitter>::default(),
        };
        Self { encoding, decoder, splitter, items: Vec::new(), unreadable: Vec::new() }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<(), DecodeError> {
        self.splitter.push(chunk, &mut |bytes| match (self.decoder.decode)(self.encoding, bytes) {
            Ok(item) => self.items.push(item),
            Err(reason) => {
                let meta =
                    (Meta::decoder().decode)(self.encoding, bytes).map(|it| it.meta().clone()).unwrap_or_default();
                self.unreadable.push(Unreadable { namespace: meta.namespace, name: meta.name, reason });
            }
        })
    }

    pub fn finish(self) -> Result<List, DecodeError> {
        let meta = self.splitter.finish()?;
        Ok(List {
            items: self.items,
            unreadable: self.unreadable,
            resource_version: meta.resource_version.into(),
            continuation: meta.r#continue.into(),
        })
    }
}
