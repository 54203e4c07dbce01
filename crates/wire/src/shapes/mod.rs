//! The wire shape of each kind. One struct reads both JSON and protobuf, so each conversion is written once.
//! The tags are those of Kubernetes' generated.proto files.

/// Declares a shape that JSON fills, with every field optional. It is written back without those that are empty.
macro_rules! json_shape {
    ($(#[$outer:meta])* $visibility:vis struct $name:ident {
        $($(#[$inner:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)?
    }) => {
        #[derive(Clone, PartialEq, serde::Deserialize, serde::Serialize)]
        $(#[$outer])*
        #[serde(default, rename_all = "camelCase")]
        $visibility struct $name {
            $($(#[$inner])* #[serde(skip_serializing_if = "crate::shapes::common::is_default")] $field_visibility $field: $type),*
        }
    };
}

/// The same, for a shape that protobuf can fill too.
macro_rules! shape {
    ($($declaration:tt)*) => {
        json_shape! { #[derive(Eq, Hash, prost::Message)] $($declaration)* }
    };
}

/// Implements `Decode` for a model type through its shape's `into_model`.
macro_rules! decode {
    ($model:ty, json: $shape:ty, slim: $slim:ty) => {
        impl crate::Decode for $model {
            fn from_json(bytes: &[u8]) -> Result<Self, crate::DecodeError> {
                serde_json::from_slice::<$shape>(bytes)?.into_model()
            }

            fn slim(_: crate::Encoding, bytes: &[u8]) -> Result<String, crate::DecodeError> {
                Ok(serde_json::to_string(&serde_json::from_slice::<$slim>(bytes)?)?)
            }
        }
    };
    ($model:ty, json: $shape:ty) => {
        decode!($model, json: $shape, slim: $shape);
    };
    ($model:ty, both: $shape:ty) => {
        impl crate::Decode for $model {
            const READS_PROTOBUF: bool = true;

            fn from_json(bytes: &[u8]) -> Result<Self, crate::DecodeError> {
                serde_json::from_slice::<$shape>(bytes)?.into_model()
            }

            fn from_protobuf(bytes: &[u8]) -> Result<Self, crate::DecodeError> {
                <$shape as prost::Message>::decode(bytes)?.into_model()
            }

            fn slim(encoding: crate::Encoding, bytes: &[u8]) -> Result<String, crate::DecodeError> {
                Ok(serde_json::to_string(&match encoding {
                    crate::Encoding::Json => serde_json::from_slice::<$shape>(bytes)?,
                    crate::Encoding::Protobuf => prost::Message::decode(bytes)?,
                })?)
            }
        }
    };
}

mod budget;
mod common;
mod entries;
mod managers;
mod metrics;
mod node;
mod pod;
mod project;
mod quota;
mod scheduler;
pub(crate) mod selecting;
mod selector;
mod usage;
mod volume;
mod workload;

pub(crate) use pod::{brief_pod, brief_slim_pod};
