//! JSON values in a row. Each item stays a slice of the file's text.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::{Document, Item, Malformed, Type};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline<'a> {
    api_version: Option<String>,
    kind: Option<String>,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
    metadata: Option<ListMeta>,
    shiftmeter: Option<Value>,
}

#[derive(Deserialize)]
struct ListMeta {
    r#continue: Option<String>,
}

/// Turns positions, in rising order, into line numbers.
struct Lines<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    /// `json` is a slice of the text.
    fn item(&mut self, json: &'a str) -> Item<'a> {
        let at = json.as_ptr().addr() - self.text.as_ptr().addr();
        self.line += memchr::memchr_iter(b'\n', self.text.as_bytes().get(self.at..at).unwrap_or_default()).count();
        self.at = at;
        Item { line: self.line, json: json.into() }
    }
}

/// The value that `rest` starts with, and its text.
fn first<'a, T: Deserialize<'a>>(rest: &'a str) -> Result<(T, &'a str), serde_json::Error> {
    let mut values = Deserializer::from_str(rest).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_str(""))?;
    Ok((value, rest.get(..values.byte_offset()).unwrap_or(rest)))
}

pub fn documents(text: &str) -> Result<Vec<Document<'_>>, Malformed> {
    let (mut documents, mut lines, mut rest) = (Vec::new(), Lines { text, at: 0, line: 1 }, text.trim_start());
    while !rest.is_empty() {
        let start = lines.item(rest).line;
        let (document, own_text) = document(rest, &mut lines).map_err(|error| {
            let reason = match error.is_eof() {
                true => "The JSON ends too soon, so the file was cut short.".into(),
                false => {
                    format!("It is not the JSON of a list or an object: {}.", without_position(&error.to_string()))
                }
            };
            Malformed { line: Some(start + error.line().saturating_sub(1)), reason }
        })?;
        documents.push(document);
        rest = rest.get(own_text.len()..).unwrap_or_default().trim_start();
    }
    Ok(documents)
}

fn document<'a>(rest: &'a str, lines: &mut Lines<'a>) -> Result<(Document<'a>, &'a str), serde_json::Error> {
    let mut items = |items: Vec<&'a RawValue>| items.into_iter().map(|item| lines.item(item.get())).collect();
    if rest.starts_with('[') {
        let (all, own_text) = first(rest)?;
        return Ok((Document { items: items(all), is_list: true, ..Document::default() }, own_text));
    }
    let (outline, own_text) = first::<Outline<'_>>(rest)?;
    let item_type = Type { api_version: outline.api_version, kind: outline.kind }.of_items();
    let document = match (outline.items, item_type) {
        (None, None) => Document { items: vec![lines.item(own_text)], ..Document::default() },
        (all, item_type) => Document {
            item_type: item_type.unwrap_or_default(),
            items: items(all.unwrap_or_default()),
            is_list: true,
            header: outline.shiftmeter,
            has_more_pages: outline.metadata.and_then(|meta| meta.r#continue).is_some_and(|token| !token.is_empty()),
        },
    };
    Ok((document, own_text))
}

/// serde_json counts from the start of the value, which is not the start of the file.
pub fn without_position(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(message, _)| message)
}
