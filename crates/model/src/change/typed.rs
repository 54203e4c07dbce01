//! Pairs as people type and paste them: from a command line, from YAML or from JSON.

use std::collections::BTreeMap;

use super::{Family, Field, Value};
use crate::meta::Space;
use crate::node::EFFECTS;
use crate::object::Kind;
use crate::text::{Text, is_hidden, quoted};
use crate::validate::{self, Invalid};

/// Fields to set, or with no value, to remove.
pub type Typed = Vec<(Field, Value)>;

type Pair = (String, Option<String>);

pub fn parse_typed(family: Family, text: &str) -> Result<Typed, Invalid> {
    match family {
        Family::Pairs(space) => parse_pairs(space, text),
        Family::Limits => lines(text.trim_start().trim_start_matches("--hard="))
            .filter(|line| trim(line) != "hard:")
            .map(label_line)
            .collect::<Result<Vec<_>, _>>()?
            .concat()
            .into_iter()
            .map(limit)
            .collect(),
        Family::Taints => {
            text.split([',', ' ', '\t', '\r', '\n']).map(trim).filter(|word| !word.is_empty()).map(taint).collect()
        }
    }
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

/// `key=value:Effect`, as `oc adm taint` writes it.
fn taint(text: &str) -> Result<(Field, Value), Invalid> {
    let Some((pair, effect)) = unquote(text).rsplit_once(':') else {
        let example = text.strip_suffix('-').map_or(format!("{text}:NoSchedule"), |key| format!("{key}:NoSchedule-"));
        return Err(Invalid(format!("A taint ends with its effect, as in {example}")));
    };
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    let (effect, value) = effect.strip_suffix('-').map_or((effect, Some(value.into())), |effect| (effect, None));
    let effect = EFFECTS.into_iter().find(|known| known.eq_ignore_ascii_case(effect)).unwrap_or(effect);
    let field = Field::Taint { key: key.into(), effect: effect.into() };
    field.validate(Kind::Node, &value)?;
    Ok((field, value))
}

fn parse_pairs(space: Space, text: &str) -> Result<Typed, Invalid> {
    let pairs = match (from_json(text), space) {
        (Some(pairs), _) => pairs,
        (None, Space::Label) => lines(text).map(label_line).collect::<Result<Vec<_>, _>>()?.concat(),
        (None, Space::Annotation) => annotations(text)?,
    };
    let several = pairs.len() > 1;
    let mut typed: BTreeMap<Field, Value> = BTreeMap::new();
    for (key, value) in pairs {
        let checked = validate::key(space, &key).and_then(|()| validate::value(space, value.as_deref().unwrap_or("")));
        checked.map_err(|reason| if several { Invalid(format!("{}: {reason}", quoted(&key))) } else { reason })?;
        let value = value.map(Text::from);
        if typed.insert(Field::new(space, key.as_str().into()), value.clone()).is_some_and(|other| other != value) {
            return Err(Invalid(format!("{} is given twice, with different values.", quoted(&key))));
        }
    }
    Ok(typed.into_iter().collect())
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
    let object: BTreeMap<String, serde_json::Value> =
        serde_json::from_str(&format!("{{{}}}", trim(members).trim_end_matches(','))).ok()?;
    let pair = |(key, value)| match value {
        serde_json::Value::String(value) => Some((key, Some(value))),
        serde_json::Value::Bool(_) | serde_json::Value::Number(_) => Some((key, Some(value.to_string()))),
        _ => None,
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
    let line = trim(line);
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

/// One pair a line if every line is a pair; otherwise one pair, whose value has line breaks.
fn annotations(text: &str) -> Result<Vec<Pair>, Invalid> {
    let is_named = |pair: &Pair| validate::key(Space::Annotation, &pair.0).is_ok();
    let each_line: Option<Vec<Pair>> = lines(text).map(|line| annotation(line).ok().filter(is_named)).collect();
    // A line indented under the first, or a comment there, continues its value.
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = lines(text).next().unwrap_or("");
    let is_assignment = first.find(['=', ':']).is_some_and(|at| first.split_at(at).1.starts_with('='));
    let continues = lines(text).any(|line| indent(line) > indent(first))
        || is_assignment && text.lines().any(|line| trim(line).starts_with('#'));
    match each_line {
        Some(pairs) if !continues => Ok(pairs),
        _ if is_assignment || lines(text).count() == 1 => Ok(vec![annotation(text.trim_start())?]),
        _ => Err(Invalid("Write one key=value a line. For a value of several lines, start with key=".into())),
    }
}

fn annotation(text: &str) -> Result<Pair, Invalid> {
    let yaml = text.split_once(": ").or_else(|| Some((trim(text).strip_suffix(':')?, "")));
    if let Some((key, value)) = yaml.filter(|(key, _)| !key.contains('=')) {
        return Ok((unquote(trim(key)).into(), Some(yaml_scalar(trim(value))?)));
    }
    match text.split_once('=') {
        // The value is kept as typed, unless the “=” has a space on both sides.
        Some((key, value)) if key.ends_with(' ') => Ok((trim(key).into(), Some(value.trim_start_matches(' ').into()))),
        Some((key, value)) => Ok((trim(key).into(), Some(value.into()))),
        None => without_separator(Space::Annotation, text),
    }
}

fn yaml_scalar(text: &str) -> Result<String, Invalid> {
    if text.starts_with('"') {
        return serde_json::from_str(text).map_err(|_| Invalid(format!("The quotes in {} are unclear.", quoted(text))));
    }
    let single_quoted = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    Ok(single_quoted.map_or_else(|| text.to_owned(), |inner| inner.replace("''", "'")))
}
