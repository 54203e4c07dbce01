//! YAML documents. Each item becomes JSON as soon as it is parsed, so no list is ever held as a tree.

use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use model::text::count;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Document, Item, Malformed, Type, scalar};

const DEPTH_LIMIT: usize = 100;
/// Of the values that aliases stand for, in all.
const EXPANSION_LIMIT: usize = 1_000_000;
/// Text counts as one value for each so many bytes, which makes the limit 64 MB.
const BYTES_PER_VALUE: usize = 64;

pub fn documents(text: &str, on_progress: fn(f32)) -> Result<Vec<Document<'static>>, Malformed> {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    let parser = model::text::yaml_events(text);
    let mut reader =
        Reader { parser, line: 1, lines, on_progress, anchors: FxHashMap::default(), values: 0, expanded: 0 };
    let mut outputs = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamEnd { .. } => return outputs.into_iter().map(Output::into_document).collect(),
            Event::MappingStart { .. } => reader.outputs(&mut outputs)?,
            Event::SequenceStart { .. } => outputs.push(Output { items: Some(reader.items()?), ..Output::default() }),
            Event::Scalar { value, .. } if !scalar::resolve(&value).is_null() => {
                return Err(Malformed::whole(
                    "It starts with plain text, such as a table or a prompt. Keep only what oc get -o yaml or -o json writes.",
                ));
            }
            _ => {}
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Of the latest event.
    line: usize,
    lines: usize,
    on_progress: fn(f32),
    /// Each anchored value, with its size.
    anchors: FxHashMap<usize, (Value, usize)>,
    /// The size of all that has been read, and of the part that was copied for anchors and aliases.
    values: usize,
    expanded: usize,
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, reason: String) -> Result<T, Malformed> {
        Err(Malformed { line: Some(self.line), reason })
    }

    fn next(&mut self) -> Result<Event<'a>, Malformed> {
        match self.parser.next() {
            Some(Ok((event, span))) => {
                self.line = span.start.line();
                Ok(event)
            }
            Some(Err(error)) if error.info().contains("recursion limit") => self.too_deep(),
            Some(Err(error)) => Err(Malformed {
                line: Some(error.marker().line()),
                reason: format!("It cannot be read as YAML: {}.", error.info()),
            }),
            None => self.fail("The YAML ends too soon, so the file was cut short.".into()),
        }
    }

    fn too_deep<T>(&self) -> Result<T, Malformed> {
        self.fail(format!("It is nested more than {DEPTH_LIMIT} levels deep, which is the limit."))
    }

    fn count_copy(&mut self, size: usize) -> Result<(), Malformed> {
        self.expanded += size;
        if self.expanded > EXPANSION_LIMIT {
            return self.fail(format!(
                "Its aliases stand for more than {} values, or 64 MB, which is the limit.",
                count(EXPANSION_LIMIT)
            ));
        }
        Ok(())
    }

    /// The next key of a mapping. None at its end.
    fn key(&mut self) -> Result<Option<String>, Malformed> {
        match self.next()? {
            Event::MappingEnd { .. } => Ok(None),
            Event::Scalar { value, .. } => Ok(Some(value.into())),
            _ => self.fail("It cannot be read as YAML: a key is not text. A template must be rendered first.".into()),
        }
    }

    /// The value that this event starts.
    fn value(&mut self, event: Event<'a>, depth: usize) -> Result<Value, Malformed> {
        if depth > DEPTH_LIMIT {
            return self.too_deep();
        }
        let (anchor, before) = (event.anchor_id(), self.values);
        self.values += 1;
        let value = match event {
            Event::Scalar { value, style, tag, .. } => {
                self.values += value.len() / BYTES_PER_VALUE;
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                if is_text { Value::String(value.into()) } else { scalar::resolve(&value) }
            }
            Event::SequenceStart { .. } => {
                let mut all = Vec::new();
                while let Some(event) = self.element()? {
                    all.push(self.value(event, depth + 1)?);
                }
                Value::Array(all)
            }
            Event::MappingStart { .. } => Value::Object(self.members(depth)?),
            Event::Alias { anchor_id, .. } => {
                let Some((value, size)) = self.anchors.get(&anchor_id).cloned() else {
                    return self.fail("It cannot be read as YAML: an alias stands for something that holds it.".into());
                };
                if depth + depth_of(&value) > DEPTH_LIMIT {
                    return self.too_deep();
                }
                self.values += size;
                self.count_copy(size).map(|()| value)?
            }
            _ => Value::Null,
        };
        if let Some(anchor) = anchor {
            self.count_copy(self.values - before)?;
            self.anchors.insert(anchor, (value.clone(), self.values - before));
        }
        Ok(value)
    }

    /// The event that starts the next element of a sequence. None at its end.
    fn element(&mut self) -> Result<Option<Event<'a>>, Malformed> {
        Ok(Some(self.next()?).filter(|event| !matches!(event, Event::SequenceEnd { .. })))
    }

    fn members(&mut self, depth: usize) -> Result<Map<String, Value>, Malformed> {
        let (mut members, mut merged) = (Map::new(), Vec::new());
        while let Some(key) = self.key()? {
            let event = self.next()?;
            match (&*key, self.value(event, depth + 1)?) {
                ("<<", Value::Array(all)) => merged.extend(all),
                ("<<", value @ Value::Object(_)) => merged.push(value),
                (_, value) => _ = members.insert(key, value),
            }
        }
        for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
            members.entry(key).or_insert_with(|| value.clone());
        }
        Ok(members)
    }

    fn items(&mut self) -> Result<Vec<Item<'static>>, Malformed> {
        let mut items = Vec::new();
        while let Some(event) = self.element()? {
            (self.on_progress)(self.line as f32 / self.lines as f32);
            items.push(item(self.line, &self.value(event, 1)?));
        }
        Ok(items)
    }

    /// `oc get -o yaml >>` leaves no `---` between its outputs, so an apiVersion that comes again starts another.
    fn outputs(&mut self, outputs: &mut Vec<Output>) -> Result<(), Malformed> {
        let mut output: Option<Output> = None;
        while let Some(key) = self.key()? {
            outputs.extend(output.take_if(|output| key == "apiVersion" && output.members.contains_key(&key)));
            let output = output.get_or_insert_with(|| Output { line: self.line, ..Output::default() });
            if output.members.contains_key(&key) {
                return self.fail(format!("{key} comes twice. Put a line with --- between objects."));
            }
            match self.next()? {
                Event::SequenceStart { .. } if key == "items" => {
                    output.items.get_or_insert_default().extend(self.items()?)
                }
                event => _ = output.members.insert(key, self.value(event, 1)?),
            }
        }
        outputs.extend(output);
        Ok(())
    }
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(all) => 1 + all.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(all) => 1 + all.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

fn item(line: usize, value: &Value) -> Item<'static> {
    Item { line, json: serde_json::to_string(value).unwrap_or_default().into() }
}

/// What one run of `oc get` wrote.
#[derive(Default)]
struct Output {
    line: usize,
    members: Map<String, Value>,
    items: Option<Vec<Item<'static>>>,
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
                is_list: true,
                has_more_pages: members
                    .pointer("/metadata/continue")
                    .and_then(Value::as_str)
                    .is_some_and(|token| !token.is_empty()),
                header: members.get_mut("shiftmeter").map(Value::take),
            },
        })
    }
}
