//! The API server's rules for keys and values, with each refusal in plain words.

use thiserror::Error;

use crate::meta::{Pairs, Space};
use crate::text::{count, is_hidden};

const NAME_LIMIT: usize = 63;
const PREFIX_LIMIT: usize = 253;
pub const ANNOTATION_BYTES_LIMIT: usize = 262_144;

#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct Invalid(pub String);

fn refuse(reason: impl Into<String>) -> Result<(), Invalid> {
    Err(Invalid(reason.into()))
}

fn name_of(c: char) -> String {
    match c {
        ' ' => "a space".into(),
        '\n' | '\r' => "a line break".into(),
        '\t' => "a tab".into(),
        c if is_hidden(c) => format!("the invisible character U+{:04X}", u32::from(c)),
        c => format!("“{c}”"),
    }
}

/// What a run of characters may hold. Each also starts and ends with a letter or digit.
struct Alphabet {
    allows: fn(char) -> bool,
    in_words: &'static str,
}

const NAME: Alphabet = Alphabet {
    allows: |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'),
    in_words: "letters A to Z, digits, “-”, “_” and “.”",
};
const DOMAIN: Alphabet = Alphabet {
    allows: |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'),
    in_words: "lower-case letters, digits, “-” and “.”",
};

const HOST: Alphabet = Alphabet {
    allows: |c| matches!(c, 'a'..='z' | '0'..='9' | '-'),
    in_words: "lower-case letters, digits and “-”",
};

fn check(what: &str, text: &str, alphabet: &Alphabet, limit: usize) -> Result<(), Invalid> {
    if let Some(c) = text.chars().find(|&c| !(alphabet.allows)(c)) {
        return refuse(format!("{what} may not hold {}: only {}.", name_of(c), alphabet.in_words));
    }
    if text.len() > limit {
        return refuse(format!("{what} may have at most {limit} characters; this has {}.", count(text.len())));
    }
    if !has_plain_ends(text) {
        return refuse(format!("{what} must start and end with a letter or digit."));
    }
    Ok(())
}

fn has_plain_ends(text: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(plain) && text.ends_with(plain)
}

fn subdomain(what: &str, text: &str) -> Result<(), Invalid> {
    check(what, text, &DOMAIN, PREFIX_LIMIT)?;
    if !text.split('.').all(has_plain_ends) {
        return refuse(format!("{what} needs a letter or digit on each side of a “.”."));
    }
    Ok(())
}

fn qualified_name(key: &str) -> Result<(), Invalid> {
    let name = match key.split_once('/') {
        None if key.is_empty() => return refuse("A key may not be empty."),
        None => key,
        Some((_, name)) if name.contains('/') => return refuse("A key may hold only one “/”."),
        Some(("", _)) => return refuse("A key needs a prefix before its “/”, such as example.com."),
        Some((_, "")) => return refuse("A key needs a name after its “/”."),
        Some((prefix, name)) => {
            subdomain("A key’s prefix", prefix)?;
            name
        }
    };
    check(if name == key { "A key" } else { "A key’s name" }, name, &NAME, NAME_LIMIT)
}

pub fn key(space: Space, key: &str) -> Result<(), Invalid> {
    match space {
        Space::Label => qualified_name(key),
        // The server checks an annotation's key in lower case, mapping one character to one.
        Space::Annotation => qualified_name(&key.chars().filter_map(|c| c.to_lowercase().next()).collect::<String>()),
    }
}

pub fn value(space: Space, value: &str) -> Result<(), Invalid> {
    match space {
        Space::Label if !value.is_empty() => check("A label value", value, &NAME, NAME_LIMIT),
        _ => Ok(()),
    }
}

pub fn project_name(name: &str) -> Result<(), Invalid> {
    check("A project’s name", name, &HOST, NAME_LIMIT)
}

/// What a ProjectRequest refuses, whoever asks, although a Namespace may have the name.
pub fn project_request(name: &str) -> Result<(), Invalid> {
    match name.split('-').next() {
        _ if name.len() == 1 => refuse("OpenShift takes no request for a name of one character."),
        Some(word @ ("openshift" | "kube" | "kubernetes")) => {
            refuse(format!("OpenShift takes no request for “{word}”, or for a name that starts with “{word}-”."))
        }
        _ => Ok(()),
    }
}

pub fn quota_name(name: &str) -> Result<(), Invalid> {
    subdomain("A quota’s name", name)
}

pub fn annotation_size(annotations: &Pairs) -> Result<(), Invalid> {
    let bytes: usize = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if bytes > ANNOTATION_BYTES_LIMIT {
        let (limit, bytes) = (count(ANNOTATION_BYTES_LIMIT), count(bytes));
        return refuse(format!("An object’s annotations may take {limit} bytes in all; these would take {bytes}."));
    }
    Ok(())
}
