//! A JSON object, as the list of entries that protobuf makes of a map.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserializer, Serializer};

use super::common::Entry;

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
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value().map_err(|error| M::Error::custom(format_args!("{key}: {error}")))?;
            entries.push(E::new(key, value));
        }
        Ok(entries)
    }
}

pub fn deserialize<'de, D: Deserializer<'de>, E: Entry>(deserializer: D) -> Result<Vec<E>, D::Error> {
    deserializer.deserialize_any(Entries(PhantomData))
}

pub fn serialize<S: Serializer, E: Entry>(entries: &[E], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(E::pair))
}
