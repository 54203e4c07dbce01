//! YAML documents. Each item becomes JSON as soon as it is parsed, so no list is ever held as a tree.

use std::cell::Cell;
use std::fmt;

use model::text::count;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{DuplicateKeyPolicy, Error, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use super::{Document, Item, Malformed, Type};

const DEPTH_LIMIT: usize = 100;
/// Of the values that aliases stand for, in all.
const EXPANSION_LIMIT: usize = 1_000_000;

thread_local! {
    /// The file's lines, and whom to tell. A `Deserialize` has no other way to be given them.
    static PROGRESS: Cell<(usize, fn(f32))> = Cell::new((1, |_| {}));
}

impl<'de> Deserialize<'de> for Item<'static> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned::<Value> { value, referenced, .. } = Spanned::deserialize(deserializer)?;
        Ok(item(referenced.line() as usize, &value))
    }
}

fn item(line: usize, value: &Value) -> Item<'static> {
    let (lines, on_progress) = PROGRESS.get();
    on_progress(line as f32 / lines as f32);
    Item { line, json: serde_json::to_string(value).unwrap_or_default().into() }
}

/// `oc get -o yaml >>` leaves no `---` between its outputs, so a key that comes again starts another.
struct Outputs(Vec<Output>);

#[derive(Default)]
struct Output {
    line: usize,
    members: Map<String, Value>,
    items: Option<Vec<Item<'static>>>,
}

impl<'de> Deserialize<'de> for Outputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Outputs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("objects, as oc get -o yaml or -o json writes them")
    }

    fn visit_str<E: serde::de::Error>(self, _: &str) -> Result<Self, E> {
        Err(E::custom(
            "it starts with plain text, such as a table, a prompt or a comment. Keep only what oc get -o yaml or -o json writes",
        ))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self, A::Error> {
        let items = std::iter::from_fn(|| sequence.next_element().transpose()).collect::<Result<_, _>>()?;
        Ok(Self(vec![Output { items: Some(items), ..Output::default() }]))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut output: Option<Output> = None;
        while let Some(Spanned::<String> { value: key, referenced, .. }) = map.next_key()? {
            self.0.extend(output.take_if(|output| key == "apiVersion" && output.members.contains_key(&key)));
            let output = output.get_or_insert_with(|| Output { line: referenced.line() as usize, ..Output::default() });
            if key == "items" {
                output
                    .items
                    .get_or_insert_default()
                    .extend(map.next_value::<Option<Vec<Item<'_>>>>()?.unwrap_or_default());
            } else if output.members.insert(key.clone(), map.next_value()?).is_some() {
                return Err(serde::de::Error::custom(format!(
                    "{key} comes twice. Put a line with --- between objects"
                )));
            }
        }
        self.0.extend(output);
        Ok(self)
    }
}

impl Output {
    fn into_document(self) -> Result<Document<'static>, Malformed> {
        let (line, mut members) = (self.line, Value::Object(self.members));
        let own_type = Type::deserialize(&members).unwrap_or_default();
        Ok(match (self.items, own_type.of_items()) {
            (None, None) => Document { items: vec![item(line, &members)], ..Document::default() },
            // A list's kind comes after its items.
            (Some(items), None) if own_type.api_version.is_some() && own_type.kind.is_none() => {
                let reason = "The list has no kind after its items, so the file was cut short.".into();
                return Err(Malformed { line: items.last().map(|last| last.line), reason });
            }
            (items, item_type) => Document {
                item_type: item_type.unwrap_or_default(),
                items: items.unwrap_or_default(),
                has_more_pages: members
                    .pointer("/metadata/continue")
                    .and_then(Value::as_str)
                    .is_some_and(|token| !token.is_empty()),
                header: members.get_mut("shiftmeter").map(Value::take),
            },
        })
    }
}

pub fn documents(text: &str, on_progress: fn(f32)) -> Result<Vec<Document<'static>>, Malformed> {
    PROGRESS.set((memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1, on_progress));
    let outputs: Vec<Outputs> =
        serde_saphyr::from_multiple_with_options(text, options(text.len())).map_err(|error| {
            let line = error.location().map(|location| location.line() as usize);
            let reason = match error.original_error() {
                Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => too_deep(),
                Error::AliasReplayLimitExceeded { .. } | Error::Budget { .. } => {
                    format!(
                        "Its aliases stand for more than {} values, or 64 MB, which is the limit.",
                        count(EXPANSION_LIMIT)
                    )
                }
                other => match other.render_with_formatter(&UserMessageFormatter) {
                    message if message.contains("recursion limit") => too_deep(),
                    message => format!("It cannot be read as YAML: {}.", super::json::without_position(&message)),
                },
            };
            Malformed { line, reason }
        })?;
    outputs.into_iter().flat_map(|outputs| outputs.0).map(Output::into_document).collect()
}

fn too_deep() -> String {
    format!("It is nested more than {DEPTH_LIMIT} levels deep, which is the limit.")
}

/// The file's size bounds all but what aliases add to it.
fn options(size: usize) -> serde_saphyr::Options {
    let most = size.saturating_mul(2).saturating_add(EXPANSION_LIMIT);
    let mut budget = serde_saphyr::Budget::default();
    (budget.max_depth, budget.flow_nesting_limit) = (DEPTH_LIMIT, DEPTH_LIMIT);
    (budget.max_events, budget.max_nodes, budget.max_documents) = (most, most, most);
    (budget.max_aliases, budget.max_anchors, budget.max_merge_keys) = (most, most, most);
    budget.max_total_scalar_bytes = size.saturating_add(64 * EXPANSION_LIMIT);
    budget.enforce_alias_anchor_ratio = false;

    let mut options = serde_saphyr::Options::default();
    options.budget = Some(budget);
    options.alias_limits.max_total_replayed_events = EXPANSION_LIMIT;
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    (options.strict_booleans, options.with_snippet) = (true, false);
    options
}
