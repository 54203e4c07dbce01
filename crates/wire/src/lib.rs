//! The API server's JSON and protobuf, decoded into the model's slim objects. Unused fields are dropped on arrival.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod event;
mod intern;
mod list;
mod packed;
mod shapes;
mod status;
mod table;
mod yaml;

use std::sync::Arc;

pub use event::Event;
pub use list::{Encoding, JsonSplitter, List, ListReader, Unreadable};
use model::meta::{AnyObject, DynObject};
pub use packed::{PackedJson, Sample};
pub use status::Status;
pub use table::{Slim, decoder_of, decoder_of_many, slimmer_of, slimmer_of_many};
use thiserror::Error;
pub use yaml::without_managed_fields;

const PROTOBUF_MAGIC: &[u8] = b"k8s\0";

#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct DecodeError(pub String);

impl From<serde_json::Error> for DecodeError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<prost::DecodeError> for DecodeError {
    fn from(error: prost::DecodeError) -> Self {
        Self(error.to_string())
    }
}

pub trait Decode: Sized {
    /// Whether `from_protobuf` works.
    const READS_PROTOBUF: bool = false;

    fn from_json(bytes: &[u8]) -> Result<Self, DecodeError>;

    /// Reads the bare message, as it stands in a list.
    fn from_protobuf(_: &[u8]) -> Result<Self, DecodeError> {
        Err(DecodeError("this kind is read from JSON only".into()))
    }

    /// The object as JSON, with no kind, and only the fields that `from_json` reads.
    fn slim(encoding: Encoding, bytes: &[u8]) -> Result<String, DecodeError>;

    fn decoder() -> Decoder
    where
        Self: AnyObject,
    {
        let decode = |encoding, bytes: &[u8]| {
            let object = if encoding == Encoding::Json { Self::from_json(bytes) } else { Self::from_protobuf(bytes) };
            Ok(Arc::new(object?) as DynObject)
        };
        Decoder { reads_protobuf: Self::READS_PROTOBUF, decode }
    }
}

/// A way to read objects of one kind. It hides their type, so that lists and watches are compiled once for all kinds.
#[derive(Clone, Copy)]
pub struct Decoder {
    pub reads_protobuf: bool,
    pub decode: fn(Encoding, &[u8]) -> Result<DynObject, DecodeError>,
}

impl Decoder {
    pub fn json_only(self) -> Self {
        Self { reads_protobuf: false, ..self }
    }
}
