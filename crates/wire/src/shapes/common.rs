//! Metadata, times, maps and quantities, which all kinds share.

use model::clock;
use model::meta::{Meta, Pairs};
use model::quantity::{Amounts, Quantity};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::DecodeError;
use crate::intern::intern;

pub(super) use super::entries;

/// Reads `null` as empty. `oc` writes such nulls, and the server keeps them.
pub fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub trait Entry {
    type Value: for<'de> Deserialize<'de>;

    fn new(key: String, value: Option<Self::Value>) -> Self;

    fn pair(&self) -> (&str, &str);
}

#[derive(Clone, PartialEq, Eq, Hash, prost::Message)]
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

    fn pair(&self) -> (&str, &str) {
        (&self.key, &self.value)
    }
}

pub fn pairs(entries: &[TextEntry]) -> Pairs {
    entries.iter().map(|entry| (intern(&entry.key), intern(&entry.value))).collect()
}

#[derive(Clone, PartialEq, Eq, Hash, prost::Message)]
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

    fn pair(&self) -> (&str, &str) {
        (&self.key, self.text())
    }
}

impl AmountEntry {
    pub fn text(&self) -> &str {
        self.value.as_ref().map_or("0", |value| &value.text)
    }

    pub fn amount(&self) -> Result<Quantity, DecodeError> {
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

#[derive(Clone, PartialEq, Eq, Hash, prost::Message)]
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

#[derive(Clone, Copy, PartialEq, Eq, Hash, prost::Message)]
pub struct Time {
    #[prost(int64, tag = "1")]
    seconds: i64,
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        clock::parse(&text)
            .map(|seconds| Self { seconds })
            .ok_or_else(|| D::Error::custom(format_args!("{text:?} is not a time")))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        clock::format(self.seconds).serialize(serializer)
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
        #[serde(with = "entries")]
        labels: Vec<TextEntry>,
        #[prost(message, repeated, tag = "12")]
        #[serde(with = "entries")]
        pub annotations: Vec<TextEntry>,
        #[prost(message, repeated, tag = "13")]
        #[serde(deserialize_with = "nullable")]
        pub owner_references: Vec<Owner>,
        #[prost(message, required, tag = "17")]
        managed_fields: super::managers::Managers,
    }
}

shape! {
    pub struct Owner {
        #[prost(string, tag = "1")]
        pub kind: String,
        #[prost(string, tag = "3")]
        pub name: String,
        #[prost(bool, tag = "6")]
        #[serde(deserialize_with = "nullable")]
        pub controller: bool,
    }
}

shape! {
    /// Of a node or a pod.
    pub struct Condition {
        #[prost(string, tag = "1")]
        pub r#type: String,
        #[prost(string, tag = "2")]
        pub status: String,
        #[prost(message, optional, tag = "4")]
        pub last_transition_time: Option<Time>,
        #[prost(string, tag = "5")]
        pub reason: String,
        #[prost(string, tag = "6")]
        pub message: String,
    }
}

shape! {
    /// A member of which only the presence matters.
    pub struct Present {}
}

pub fn texts(strings: &[String]) -> Vec<model::text::Text> {
    strings.iter().map(|text| intern(text)).collect()
}

impl ObjectMeta {
    pub fn controller(&self) -> Option<model::pod::Controller> {
        let owner = self.owner_references.iter().find(|owner| owner.controller)?;
        Some(model::pod::Controller { kind: intern(&owner.kind), name: intern(&owner.name) })
    }
    /// They are most of a pod or a workload, and the rules read only the mark of a mirror pod.
    pub fn without_annotations(mut self) -> Self {
        self.annotations.retain(|entry| entry.key == model::pod::MIRROR_KEY);
        self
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
        managers: metadata.namespace.is_empty().then(|| metadata.managed_fields.into_model()).flatten(),
        is_placeholder: false,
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

decode!(Meta, both: AnyObject);
