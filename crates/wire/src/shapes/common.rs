//! Metadata, times, maps and quantities, which all kinds share.

use std::fmt;
use std::marker::PhantomData;

use model::meta::{Meta, Pairs};
use model::quantity::{Amounts, Quantity};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::DecodeError;
use crate::intern::intern;

/// Reads `null` as empty. `oc` writes such nulls, and the server keeps them.
pub fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// Reads a JSON object as the list of entries that protobuf makes of a map.
pub fn entries<'de, D: Deserializer<'de>, E: Entry>(deserializer: D) -> Result<Vec<E>, D::Error> {
    struct Entries<E>(PhantomData<E>);

    impl<'de, E: Entry> Visitor<'de> for Entries<E> {
        type Value = Vec<E>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_unit<Failure>(self) -> Result<Vec<E>, Failure> {
            Ok(Vec::new())
        }

        fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Vec<E>, M::Error> {
            let mut entries = Vec::new();
            while let Some((key, value)) = map.next_entry()? {
                entries.push(E::new(key, value));
            }
            Ok(entries)
        }
    }

    deserializer.deserialize_any(Entries(PhantomData))
}

pub trait Entry {
    type Value: for<'de> Deserialize<'de>;

    fn new(key: String, value: Option<Self::Value>) -> Self;
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct TextEntry {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

impl Entry for TextEntry {
    type Value = String;

    fn new(key: String, value: Option<String>) -> Self {
        Self { key, value: value.unwrap_or_default() }
    }
}

pub fn pairs(entries: &[TextEntry]) -> Pairs {
    entries.iter().map(|entry| (intern(&entry.key), intern(&entry.value))).collect()
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct AmountEntry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(message, optional, tag = "2")]
    value: Option<QuantityText>,
}

impl Entry for AmountEntry {
    type Value = QuantityText;

    fn new(key: String, value: Option<QuantityText>) -> Self {
        Self { key, value }
    }
}

impl AmountEntry {
    pub fn text(&self) -> &str {
        self.value.as_ref().map_or("0", |value| &value.text)
    }

    fn amount(&self) -> Result<Quantity, DecodeError> {
        Quantity::parse_uncapped(self.text())
            .map_err(|error| DecodeError(format!("{} is {:?}: {error}", self.key, self.text())))
    }
}

pub fn amounts(entries: &[AmountEntry]) -> Result<Amounts, DecodeError> {
    entries.iter().map(|entry| Ok((intern(&entry.key), entry.amount()?))).collect()
}

pub fn amount(entries: &[AmountEntry], key: &str) -> Result<Option<Quantity>, DecodeError> {
    entries.iter().find(|entry| entry.key == key).map(AmountEntry::amount).transpose()
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct QuantityText {
    #[prost(string, tag = "1")]
    text: String,
}

impl<'de> Deserialize<'de> for QuantityText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => Ok(Self { text }),
            serde_json::Value::Number(number) => Ok(Self { text: number.to_string() }),
            _ => Err(D::Error::custom("a quantity is a string or a number")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Time {
    #[prost(int64, tag = "1")]
    seconds: i64,
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time: jiff::Timestamp = String::deserialize(deserializer)?.parse().map_err(D::Error::custom)?;
        Ok(Self { seconds: time.as_second() })
    }
}

/// Protobuf writes a time that is not set as zero.
pub fn seconds(time: Option<Time>) -> Option<i64> {
    time.map(|time| time.seconds).filter(|&seconds| seconds != 0)
}

shape! {
    pub struct ObjectMeta {
        #[prost(string, tag = "1")]
        name: String,
        #[prost(string, tag = "3")]
        namespace: String,
        #[prost(string, tag = "5")]
        uid: String,
        #[prost(string, tag = "6")]
        resource_version: String,
        #[prost(message, optional, tag = "8")]
        creation_timestamp: Option<Time>,
        #[prost(message, optional, tag = "9")]
        deletion_timestamp: Option<Time>,
        #[prost(int64, optional, tag = "10")]
        pub deletion_grace_period_seconds: Option<i64>,
        #[prost(message, repeated, tag = "11")]
        #[serde(deserialize_with = "entries")]
        labels: Vec<TextEntry>,
        #[prost(message, repeated, tag = "12")]
        #[serde(deserialize_with = "entries")]
        annotations: Vec<TextEntry>,
    }
}

pub fn meta(metadata: Option<ObjectMeta>) -> Result<Meta, DecodeError> {
    let metadata = metadata.ok_or_else(|| DecodeError("it has no metadata".into()))?;
    Ok(Meta {
        name: intern(&metadata.name),
        namespace: intern(&metadata.namespace),
        uid: metadata.uid.into(),
        resource_version: metadata.resource_version.into(),
        created: seconds(metadata.creation_timestamp),
        deleted: seconds(metadata.deletion_timestamp),
        labels: pairs(&metadata.labels),
        annotations: pairs(&metadata.annotations),
    })
}

shape! {
    struct AnyObject {
        #[prost(message, optional, tag = "1")]
        metadata: Option<ObjectMeta>,
    }
}

impl AnyObject {
    fn into_model(self) -> Result<Meta, DecodeError> {
        meta(self.metadata)
    }
}

decode!(Meta, json: AnyObject, protobuf: AnyObject);
