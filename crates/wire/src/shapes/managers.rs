//! `managedFields`. They are a third of an object, so all entries but those of a few tools are skipped unread.

use model::owner::{Manager, Tool};
use prost::bytes::{Buf, BufMut};
use prost::encoding::{DecodeContext, WireType, decode_varint, message, skip_field};
use prost::{DecodeError, Message};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

/// The members of `fieldsV1` that say whether a tool holds something that the console edits.
const KEPT: [(&str, &[&str]); 2] = [
    ("f:metadata", &["f:labels", "f:annotations"]),
    ("f:spec", &["f:taints", "f:unschedulable", "f:defaultNodeSelector", "f:selector", "f:quota"]),
];

/// Protobuf merges the repeats of a single message into one, so this one value reads every entry in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Managers {
    /// Each tool's manager name, and its fields as JSON.
    tools: Vec<(String, String)>,
    is_in_tool: bool,
}

#[derive(Message)]
struct FieldsV1 {
    #[prost(bytes = "vec", tag = "1")]
    raw: Vec<u8>,
}

#[derive(Deserialize)]
struct Entry {
    manager: Option<String>,
    #[serde(rename = "fieldsV1")]
    fields: Option<Box<RawValue>>,
}

fn pruned(fields: &[u8]) -> String {
    let fields: Value = serde_json::from_slice(fields).unwrap_or_default();
    let part = |(part, members): (&str, &[&str])| {
        let kept =
            members.iter().filter_map(|member| Some(((*member).to_owned(), fields.get(part)?.get(member)?.clone())));
        (part.to_owned(), Value::Object(kept.collect()))
    };
    Value::Object(Map::from_iter(KEPT.map(part))).to_string()
}

impl Managers {
    pub fn into_model(self) -> Option<std::sync::Arc<Vec<Manager>>> {
        let manager = |(name, fields): &(String, String)| {
            Some(Manager { tool: Tool::of_manager(name.as_bytes())?, fields: fields.as_str().into() })
        };
        (!self.tools.is_empty()).then(|| self.tools.iter().filter_map(manager).collect::<Vec<_>>().into())
    }
}

impl Message for Managers {
    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        match (tag, self.tools.last_mut().filter(|_| self.is_in_tool)) {
            (1, _) if wire_type == WireType::LengthDelimited => {
                // The buffer is one slice, so the name can be looked at in place.
                let mut ahead = buf.chunk();
                let length = usize::try_from(decode_varint(&mut ahead)?).unwrap_or(usize::MAX);
                let name = ahead.get(..length).filter(|name| Tool::of_manager(name).is_some());
                self.is_in_tool = name.is_some();
                self.tools.extend(name.map(|name| (String::from_utf8_lossy(name).into(), "{}".into())));
                skip_field(wire_type, tag, buf, context)
            }
            (7, Some((_, fields))) => {
                let mut wrapped = FieldsV1::default();
                message::merge(wire_type, &mut wrapped, buf, context).map(|()| *fields = pruned(&wrapped.raw))
            }
            _ => skip_field(wire_type, tag, buf, context),
        }
    }

    /// The console sends no protobuf.
    fn encode_raw(&self, _: &mut impl BufMut) {}

    fn encoded_len(&self) -> usize {
        0
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

impl<'de> Deserialize<'de> for Managers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tool = |Entry { manager, fields }| {
            let name = manager.filter(|name| Tool::of_manager(name.as_bytes()).is_some())?;
            Some((name, pruned(fields.as_ref().map_or("", |json| json.get()).as_bytes())))
        };
        let entries = Option::<Vec<Entry>>::deserialize(deserializer)?;
        Ok(Self { tools: entries.into_iter().flatten().filter_map(tool).collect(), is_in_tool: false })
    }
}

impl Serialize for Managers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |(name, fields): &(String, String)| json!({ "manager": name, "fieldsV1": serde_json::from_slice::<Value>(fields.as_bytes()).ok() });
        serializer.collect_seq(self.tools.iter().map(entry))
    }
}
