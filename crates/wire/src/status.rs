//! The Status in which the server explains a failure.

use prost::Message;
use serde::Deserialize;

use crate::{Encoding, PROTOBUF_MAGIC};

#[derive(Clone, PartialEq, Eq, Deserialize, Message)]
pub struct Status {
    #[prost(string, tag = "3")]
    #[serde(default)]
    pub message: String,
    #[prost(uint32, tag = "6")]
    pub code: u32,
}

/// The `runtime.Unknown` that wraps every protobuf answer.
#[derive(Clone, PartialEq, Message)]
struct Wrapped {
    #[prost(message, optional, tag = "2")]
    status: Option<Status>,
}

impl Status {
    /// None if the body is something else, such as a proxy's own page.
    pub fn from_body(encoding: Encoding, body: &[u8]) -> Option<Self> {
        match encoding {
            Encoding::Json => serde_json::from_slice(body).ok(),
            Encoding::Protobuf => Wrapped::decode(body.strip_prefix(PROTOBUF_MAGIC)?).ok()?.status,
        }
    }
}
