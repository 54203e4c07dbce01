//! The wire shape of each kind. One struct reads both JSON and protobuf, so each conversion is written once.
//! The tags are those of Kubernetes' generated.proto files.

/// Declares a shape that both formats can fill, with every field optional.
macro_rules! shape {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, prost::Message, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $visibility struct $name { $($fields)* }
    };
}

/// Implements `Decode` for a model type through its shape's `into_model`.
macro_rules! decode {
    ($model:ty, json: $shape:ty $(, protobuf: $message:ty)?) => {
        impl crate::Decode for $model {
            fn from_json(bytes: &[u8]) -> Result<Self, crate::DecodeError> {
                serde_json::from_slice::<$shape>(bytes)?.into_model()
            }

            $(const READS_PROTOBUF: bool = true;

            fn from_protobuf(bytes: &[u8]) -> Result<Self, crate::DecodeError> {
                <$message as prost::Message>::decode(bytes)?.into_model()
            })?
        }
    };
}

mod common;
mod holdings;
mod node;
mod pod;
mod project;
mod quota;
mod scheduler;
