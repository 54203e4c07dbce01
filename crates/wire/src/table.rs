//! The decoders of the model's table of resources.

use crate::PackedJson;
use crate::shapes::{brief_pod, brief_slim_pod};
use model::resource::PODS;
use std::borrow::Cow;
use std::sync::Arc;

use model::meta::{DynObject, HasMeta, Meta};
use model::readers::table::{READER_KINDS, ReaderKind};
use model::resource::Resource;

use crate::shapes::selecting;
use crate::{Decode, DecodeError, Decoder, Encoding};

/// An object as JSON, with only the fields that the console uses, and no kind. Snapshots hold these.
#[derive(Clone, Debug)]
pub struct Slim {
    pub meta: Meta,
    json: Json,
}

#[derive(Clone, Debug)]
enum Json {
    Plain(String),
    Packed(PackedJson),
}

impl Slim {
    fn from_json(json: String) -> Result<DynObject, DecodeError> {
        Ok(Arc::new(Self { meta: Meta::from_json(json.as_bytes())?, json: Json::Plain(json) }))
    }

    pub(crate) fn packed(meta: Meta, json: PackedJson) -> Self {
        Self { meta, json: Json::Packed(json) }
    }

    pub fn json(&self) -> Cow<'_, str> {
        match &self.json {
            Json::Plain(json) => json.into(),
            Json::Packed(json) => json.unpack().unwrap_or_default().into(),
        }
    }
}

impl HasMeta for Slim {
    fn meta(&self) -> &Meta {
        &self.meta
    }
}

fn slim<T: Decode>(encoding: Encoding, bytes: &[u8]) -> Result<DynObject, DecodeError> {
    Slim::from_json(T::slim(encoding, bytes)?)
}

/// A decoder is a plain function, so each row of the readers' table gets its own, which knows the row's position.
fn selecting<const ROW: usize>(is_slim: bool) -> Decoder {
    fn row(at: usize) -> Result<&'static ReaderKind, DecodeError> {
        READER_KINDS.get(at).ok_or_else(|| DecodeError("its kind is not known".into()))
    }
    let slim = |_, bytes: &[u8]| Slim::from_json(selecting::slim(row(ROW)?, bytes)?.to_string());
    let decode = |_, bytes: &[u8]| Ok(Arc::new(selecting::decode(row(ROW)?, bytes)?) as DynObject);
    Decoder { reads_protobuf: false, decode: if is_slim { slim } else { decode } }
}

fn selecting_decoder(resource: Resource, is_slim: bool) -> Option<Decoder> {
    macro_rules! rows {
        ($($row:literal)*) => { [$(selecting::<$row>),*] };
    }
    // Its type fails the build when the table has more rows than this.
    let decoders: [fn(bool) -> Decoder; READER_KINDS.len()] =
        rows!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27);
    READER_KINDS.iter().zip(decoders).find(|(kind, _)| kind.resource == resource).map(|(_, decoder)| decoder(is_slim))
}

macro_rules! lookups {
    ($($constant:ident: $type:ty = $row:tt,)*) => {
        /// Reads a resource's objects into the model's type. Of a resource that is not in the table, only metadata.
        pub fn decoder_of(resource: Resource) -> Decoder {
            $(if resource == model::resource::$constant {
                return <$type>::decoder();
            })*
            if resource == model::resource::FAILED_CREATIONS {
                return model::workload::FailedCreation::decoder();
            }
            selecting_decoder(resource, false).unwrap_or_else(Meta::decoder)
        }

        /// Reads a resource's objects as `Slim`.
        pub fn slimmer_of(resource: Resource) -> Decoder {
            $(if resource == model::resource::$constant {
                return Decoder { reads_protobuf: <$type>::READS_PROTOBUF, decode: slim::<$type> };
            })*
            selecting_decoder(resource, true).unwrap_or(Decoder { reads_protobuf: true, decode: slim::<Meta> })
        }
    };
}

model::with_resources!(lookups);

/// For a list of the whole cluster. Pods lose their annotations, which would be most of the memory that they take.
pub fn decoder_of_many(resource: Resource) -> Decoder {
    if resource == PODS { Decoder { reads_protobuf: true, decode: brief_pod } } else { decoder_of(resource) }
}

/// The same, for `Slim`.
pub fn slimmer_of_many(resource: Resource) -> Decoder {
    if resource == PODS { Decoder { reads_protobuf: true, decode: brief_slim_pod } } else { slimmer_of(resource) }
}
