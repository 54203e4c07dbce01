//! Watch events.

use model::meta::{DynObject, Meta};
use model::text::Text;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Decode, DecodeError, Decoder, Encoding, Status, Unreadable};

pub enum Event {
    /// Added or modified.
    Put(DynObject),
    Deleted(Meta),
    /// With the version that the watch has reached.
    Unreadable(Unreadable, Text),
    Bookmark(Text),
    Error(Status),
}

#[derive(Deserialize)]
struct Frame<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

impl Event {
    pub fn from_json(text: &str, decoder: Decoder) -> Result<Self, DecodeError> {
        let frame: Frame<'_> = serde_json::from_slice(text.as_bytes())?;
        let object = frame.object.get().as_bytes();
        Ok(match frame.kind {
            "ADDED" | "MODIFIED" => match (decoder.decode)(Encoding::Json, object) {
                Ok(object) => Self::Put(object),
                Err(reason) => {
                    let meta = Meta::from_json(object)?;
                    Self::Unreadable(
                        Unreadable { namespace: meta.namespace, name: meta.name, reason },
                        meta.resource_version,
                    )
                }
            },
            "DELETED" => Self::Deleted(Meta::from_json(object)?),
            "BOOKMARK" => Self::Bookmark(Meta::from_json(object)?.resource_version),
            "ERROR" => Self::Error(serde_json::from_slice(object)?),
            other => return Err(DecodeError(format!("unknown event type {other:?}"))),
        })
    }
}
