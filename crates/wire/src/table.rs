//! The decoders of the model's table of resources.

use std::sync::Arc;

use model::meta::{DynObject, HasMeta, Meta};
use model::resource::Resource;

use crate::{Decode, DecodeError, Decoder, Encoding};

/// An object as JSON, with only the fields that the console uses, and no kind. Snapshots hold these.
#[derive(Clone, Debug)]
pub struct Slim {
    pub meta: Meta,
    pub json: String,
}

impl HasMeta for Slim {
    fn meta(&self) -> &Meta {
        &self.meta
    }
}

fn slim<T: Decode>(encoding: Encoding, bytes: &[u8]) -> Result<DynObject, DecodeError> {
    let json = T::slim(encoding, bytes)?;
    Ok(Arc::new(Slim { meta: Meta::from_json(json.as_bytes())?, json }))
}

macro_rules! lookups {
    ($($constant:ident: $type:ty = $row:tt,)*) => {
        /// Reads a resource's objects into the model's type. Of a resource that is not in the table, only metadata.
        pub fn decoder_of(resource: Resource) -> Decoder {
            $(if resource == model::resource::$constant {
                return <$type>::decoder();
            })*
            Meta::decoder()
        }

        /// Reads a resource's objects as `Slim`.
        pub fn slimmer_of(resource: Resource) -> Decoder {
            $(if resource == model::resource::$constant {
                return Decoder { reads_protobuf: <$type>::READS_PROTOBUF, decode: slim::<$type> };
            })*
            Decoder { reads_protobuf: true, decode: slim::<Meta> }
        }
    };
}

model::with_resources!(lookups);

/// Reads pods without their annotations, which would be most of the memory that a whole cluster's take.
pub const BRIEF_PODS: Decoder = Decoder { reads_protobuf: true, decode: crate::shapes::brief_pod };
