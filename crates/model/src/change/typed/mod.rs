//! Pairs as people type and paste them: from a command line, from YAML or from JSON.

mod annotations;
mod conditions;

use std::collections::BTreeMap;

pub use conditions::parse_conditions;
use serde_json::value::RawValue;

use super::{Family, Field, Value};
use crate::meta::Space;
use crate::node::EFFECTS;
use crate::object::{Kind, Object};
use crate::text::{Text, count, is_hidden, quoted};
use crate::validate::{self, Invalid};

/// Fields to set, or with no value, to remove.
pub type Typed = Vec<(Field, Value)>;

type Pair = (String, Option<String>);

/// No object has more, and the editor draws a row for each.
const PAIRS_LIMIT: usize = 500;
/// Four times what an object's annotations may take.
const BYTES_LIMIT: usize = 1 << 20;

/// How to read several lines that start with `key=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    OneValue,
    PairEach,
}

/// Whether the user must say how to read the text.
pub fn is_ambiguous(family: Family, text: &str) -> bool {
    family == Family::Pairs(Space::Annotation) && from_json(text).is_none() && annotations::is_ambiguous(text)
}

pub fn parse_typed(family: Family, text: &str) -> Result<Typed, Invalid> {
    parse_typed_as(family, text, None)
}

/// `reading` is the user's own choice, where they have made one.
pub fn parse_typed_as(family: Family, text: &str, reading: Option<Lines>) -> Result<Typed, Invalid> {
    if text.len() > BYTES_LIMIT {
        return Err(Invalid(format!("At most {} bytes can be pasted at once.", count(BYTES_LIMIT))));
    }
    let on_lines = |text| {
        Ok(lines(text)
            .filter(|line| trim(line) != "hard:")
            .map(label_line)
            .collect::<Result<Vec<_>, Invalid>>()?
            .concat())
    };
    let typed: Result<Typed, Invalid> = match (family, from_json(text)) {
        (Family::Pairs(space), Some(pairs)) => checked(space, pairs),
        (Family::Pairs(Space::Label), None) => checked(Space::Label, on_lines(text)?),
        (Family::Pairs(Space::Annotation), None) => checked(Space::Annotation, annotations::parse(text, reading)?),
        (Family::Limits, json) => {
            let pairs = json.map_or_else(|| on_lines(text.trim_start().trim_start_matches("--hard=")), Ok)?;
            pairs.into_iter().map(limit).collect()
        }
        (Family::Taints, _) => {
            let words = text.split([',', ' ', '\t', '\r', '\n']).map(trim).filter(|word| !word.is_empty());
            words.map(taints).collect::<Result<Vec<_>, _>>().map(|all| all.concat())
        }
    };
    let mut distinct: BTreeMap<Field, Value> = BTreeMap::new();
    for (field, value) in typed? {
        if distinct.insert(field.clone(), value.clone()).is_some_and(|other| other != value) {
            return Err(Invalid(format!("{} is given twice, with different values.", quoted(&field.title()))));
        }
    }
    if distinct.len() > PAIRS_LIMIT {
        let (noun, given) = (family.noun(), count(distinct.len()));
        return Err(Invalid(format!("At most {PAIRS_LIMIT} {noun}s can be added at once, and this has {given}.")));
    }
    Ok(distinct.into_iter().collect())
}

/// The keys that are typed as removals, and that none of the objects has.
pub fn absent_removals(typed: &Typed, objects: &[Object]) -> Vec<String> {
    let key = |field: &Field| field.around_value().0;
    let removals = typed.iter().filter(|(_, value)| value.is_none()).map(|(field, _)| field);
    let (present, absent): (Vec<&Field>, Vec<&Field>) =
        removals.partition(|field| objects.iter().any(|object| field.read(object).is_some()));
    let mut keys: Vec<String> =
        absent.into_iter().map(key).filter(|each| !present.iter().any(|field| key(field) == *each)).collect();
    keys.dedup();
    keys
}

/// A quantity as the server wants it, from `4 Gi` or `4GiB`.
pub fn tidy_quantity(typed: &str) -> String {
    let (number, suffix) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
    format!(
        "{}{}",
        trim(number),
        trim(suffix).strip_suffix("iB").map_or(trim(suffix).into(), |prefix| format!("{prefix}i"))
    )
}

fn limit((resource, typed): Pair) -> Result<(Field, Value), Invalid> {
    let (field, value) = (Field::Limit(resource.into()), typed.map(|typed| tidy_quantity(&typed).into()));
    field.validate(Kind::Quota, &value)?;
    Ok((field, value))
}

/// `key=value:Effect`, as `oc adm taint` writes it. `key-` removes the key with every effect.
fn taints(text: &str) -> Result<Typed, Invalid> {
    let Some((pair, effect)) = unquote(text).rsplit_once(':') else {
        let (key, _) =
            removal(text).ok_or_else(|| Invalid(format!("A taint ends with its effect, as in {text}:NoSchedule")))?;
        return Ok(EFFECTS
            .map(|effect| (Field::Taint { key: key.as_str().into(), effect: effect.into() }, None))
            .into());
    };
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    let (effect, value) = effect.strip_suffix('-').map_or((effect, Some(value.into())), |effect| (effect, None));
    let effect = EFFECTS.into_iter().find(|known| known.eq_ignore_ascii_case(effect)).unwrap_or(effect);
    let field = Field::Taint { key: key.into(), effect: effect.into() };
    field.validate(Kind::Node, &value)?;
    Ok(vec![(field, value)])
}

fn checked(space: Space, pairs: Vec<Pair>) -> Result<Typed, Invalid> {
    let several = pairs.len() > 1;
    let check = |(key, value): Pair| {
        let checked = validate::key(space, &key).and_then(|()| validate::value(space, value.as_deref().unwrap_or("")));
        checked.map_err(|reason| if several { Invalid(format!("{}: {reason}", quoted(&key))) } else { reason })?;
        Ok((Field::new(space, key.into()), value.map(Text::from)))
    };
    pairs.into_iter().map(check).collect()
}

/// Also drops the invisible characters that come along from web pages and documents.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_hidden(c))
}

fn unquote(text: &str) -> &str {
    let inside = |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(inside).unwrap_or(text)
}

/// The lines that say something: no blanks, comments, or YAML's `labels:` heading.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| {
        let line = trim(line);
        !line.is_empty() && !line.starts_with('#') && !matches!(line, "metadata:" | "labels:" | "annotations:")
    })
}

/// An object, or the members of one copied without their braces.
fn from_json(text: &str) -> Option<Vec<Pair>> {
    let text = trim(text);
    let members = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
    let object: BTreeMap<String, Box<RawValue>> =
        serde_json::from_slice(format!("{{{}}}", trim(members).trim_end_matches(',')).as_bytes()).ok()?;
    // A number is kept as it was written, so `1.10` stays `1.10`.
    let pair = |(key, value): (String, Box<RawValue>)| match value.get().as_bytes() {
        text @ [b'"', ..] => Some((key, Some(serde_json::from_slice(text).ok()?))),
        [b'{' | b'[' | b'n', ..] => None,
        _ => Some((key, Some(value.get().into()))),
    };
    object.into_iter().map(pair).collect()
}

/// `key-`, as `oc label` writes a removal.
fn removal(text: &str) -> Option<Pair> {
    let key = text.strip_suffix('-').filter(|key| validate::key(Space::Annotation, key).is_ok())?;
    Some((key.into(), None))
}

fn without_separator(space: Space, text: &str) -> Result<Pair, Invalid> {
    let text = trim(text);
    if let Some(removal) = removal(text) {
        return Ok(removal);
    }
    validate::key(space, text)?;
    Err(Invalid(format!("Write key=value. For an empty value, end with “=”: {text}=")))
}

fn label_line(line: &str) -> Result<Vec<Pair>, Invalid> {
    let line = trim(line.split_once(" #").map_or(line, |(before_comment, _)| before_comment));
    let line = line.strip_prefix("- ").unwrap_or(line);
    let line = Some(unquote(line)).filter(|inner| !inner.contains(['"', '\''])).unwrap_or(line);
    let is_pair = |text: &&str| text.find(['=', ':']).is_some_and(|at| at > 0) || removal(text).is_some();
    let parts: Vec<&str> = line.split([',', ';']).map(trim).filter(|part| !part.is_empty()).collect();
    // Commas and spaces separate only where all that they separate are pairs. Otherwise they are part of a key or a
    // value, and the error can name them.
    let parts = if parts.iter().all(is_pair) { parts } else { vec![line] };
    let pairs = parts.into_iter().flat_map(|part| {
        let words: Vec<&str> = part.split_whitespace().collect();
        if words.iter().all(|word| is_pair(word) && !word.ends_with(':')) { words } else { vec![part] }
    });
    pairs.map(label).collect()
}

fn label(text: &str) -> Result<Pair, Invalid> {
    let text = Some(unquote(text)).filter(|inner| !inner.contains(['"', '\''])).unwrap_or(text);
    match text.split_once('=').or_else(|| text.split_once(':')) {
        Some((key, value)) => Ok((unquote(trim(key)).into(), Some(unquote(trim(value)).into()))),
        None => without_separator(Space::Label, text),
    }
}
