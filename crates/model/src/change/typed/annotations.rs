//! Annotations as they are typed. Their values are free text, so several lines can be one value or several pairs.

use granit_parser::Event;

use super::{Lines, Pair, lines, trim, unquote, without_separator};
use crate::meta::Space;
use crate::text::quoted;
use crate::validate;
use crate::validate::Invalid;

/// Whether the first line is written `key=`, rather than as YAML's `key:`.
fn is_assignment(text: &str) -> bool {
    let first = lines(text).next().unwrap_or("");
    first.split_once('=').is_some_and(|(key, _)| !key.contains(':')) || !first.contains(':')
}

/// Whether later lines look like pairs, though the text is no clean list of them.
pub fn is_ambiguous(text: &str) -> bool {
    let looks_like_pair = |line: &str| line.contains('=') || line.contains(": ");
    is_assignment(text) && lines(text).skip(1).any(looks_like_pair) && !is_clean_list(text)
}

fn is_clean_list(text: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = lines(text).next().map_or(0, indent);
    let has_key = |line| assignment(line).is_ok_and(|(key, _)| validate::key(Space::Annotation, &key).is_ok());
    let has_comment = text.lines().any(|line| trim(line).starts_with('#'));
    !has_comment && lines(text).all(|line| indent(line) <= first && has_key(line))
}

pub fn parse(text: &str, reading: Option<Lines>) -> Result<Vec<Pair>, Invalid> {
    let one_value = || Ok(vec![assignment(text.trim_start())?]);
    let each_line = || lines(text).map(pair_on_line).collect::<Result<Vec<_>, _>>().map(|pairs| pairs.concat());
    match reading {
        _ if !is_assignment(text) => from_yaml(text),
        Some(Lines::OneValue) => one_value(),
        Some(Lines::PairEach) => each_line(),
        None if is_ambiguous(text) => {
            Err(Invalid("This can be one annotation of several lines, or one on each line.".into()))
        }
        None if is_clean_list(text) => each_line(),
        None => one_value(),
    }
}

fn pair_on_line(line: &str) -> Result<Vec<Pair>, Invalid> {
    if is_assignment(line) { Ok(vec![assignment(line)?]) } else { from_yaml(line) }
}

/// The value is kept as typed, unless the “=” has a space on both sides.
fn assignment(text: &str) -> Result<Pair, Invalid> {
    match text.split_once('=') {
        Some((key, value)) if key.ends_with(' ') => Ok((trim(key).into(), Some(value.trim_start_matches(' ').into()))),
        Some((key, value)) => Ok((trim(key).into(), Some(value.into()))),
        None => without_separator(Space::Annotation, unquote(text)),
    }
}

/// Every value is taken as the text that was written, so `1.10` stays `1.10`.
fn from_yaml(text: &str) -> Result<Vec<Pair>, Invalid> {
    let refuse =
        |cause: &str| Invalid(format!("This is not YAML pairs: {cause}. To keep a value as typed, write key=value."));
    let (mut pairs, mut key) = (Vec::new(), None::<String>);
    for event in crate::text::yaml_events(text.trim_start_matches('\u{feff}')) {
        let (event, span) = event.map_err(|error| refuse(&error.info()))?;
        match (event, key.take()) {
            (Event::Scalar { value, .. }, None) => key = Some(value.into()),
            // The parser spells a value that was left out as “~”.
            (Event::Scalar { value, .. }, Some(key)) if value == "~" && span.is_empty() => {
                pairs.push((key, Some(String::new())))
            }
            (Event::Scalar { value, .. }, Some(key)) => pairs.push((key, Some(value.into()))),
            (Event::MappingStart { .. }, Some(key)) if !matches!(&*key, "metadata" | "annotations") => {
                return Err(refuse(&format!("the value of {} needs quotes", quoted(&key))));
            }
            (Event::SequenceStart { .. } | Event::Alias { .. }, _) => {
                return Err(refuse("a list or an alias is no text"));
            }
            (Event::DocumentEnd { .. }, Some(_)) => return Err(refuse("a “:” needs a space after it")),
            _ => {}
        }
    }
    Ok(pairs)
}
