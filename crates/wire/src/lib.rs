//! The API server's JSON and protobuf, decoded into the model's slim objects. Unused fields are dropped on arrival.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod event;
mod intern;
mod list;
mod shapes;
mod status;
mod yaml;

pub use event::Event;
pub use list::{Encoding, List, ListReader, Unreadable};
pub use status::Status;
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

    fn decoder() -> Decoder<Self> {
        let decode = |encoding, bytes: &[u8]| match encoding {
            Encoding::Json => Self::from_json(bytes),
            Encoding::Protobuf => Self::from_protobuf(bytes),
        };
        Decoder { reads_protobuf: Self::READS_PROTOBUF, decode }
    }
}

/// A way to read the items of a list.
pub struct Decoder<T> {
    pub reads_protobuf: bool,
    pub decode: fn(Encoding, &[u8]) -> Result<T, DecodeError>,
}

impl<T> Clone for Decoder<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Decoder<T> {}

impl<T> Decoder<T> {
    pub fn json_only(self) -> Self {
        Self { reads_protobuf: false, ..self }
    }
}
