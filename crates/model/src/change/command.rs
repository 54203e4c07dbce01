//! A change as the `oc` commands that would make it, for a POSIX shell.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value as Json, json};

use super::patch::put;
use super::{Change, Field, ObjectChange, Value, Verb};
use crate::meta::Space;
use crate::object::Kind;
use crate::project::{DESCRIPTION, DISPLAY_NAME};
use crate::text::{Text, is_hidden};

/// Keeps a line well below the length that shells and the kernel accept.
const NAMES_PER_LINE: usize = 200;
/// The kernel refuses a longer argument.
const ARGUMENT_BYTES_LIMIT: usize = 100_000;

type Settings<'a> = Vec<(&'a Field, &'a Value)>;

pub(super) fn quote(text: &str) -> String {
    // Only a NUL cannot be quoted, and text with hidden characters goes as JSON instead.
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// JSON with no character that a terminal could act on or hide.
pub(super) fn plain_json(json: &Json) -> String {
    json.to_string().chars().fold(String::new(), |mut text, c| {
        _ = if is_hidden(c) { write!(text, "\\u{:04x}", u32::from(c)) } else { text.write_char(c) };
        text
    })
}

fn is_plain(value: &Value) -> bool {
    value.as_ref().is_none_or(|value| value.len() < ARGUMENT_BYTES_LIMIT && !value.contains(is_hidden))
}

fn resource(kind: Kind) -> &'static str {
    match kind {
        Kind::Node => "node",
        Kind::Project => "namespace",
        Kind::Quota => "clusterresourcequota",
        Kind::Pod => "pod",
        Kind::Scheduler => "scheduler.config.openshift.io",
    }
}

impl Change {
    /// One command a line. Objects that get the same edits share their commands.
    pub fn commands(&self) -> String {
        let mut lines = Vec::new();
        let mut groups: BTreeMap<(Kind, &Text, Settings<'_>), Vec<String>> = BTreeMap::new();
        for ObjectChange { target, verb, edits } in &self.objects {
            let name = quote(&target.name);
            let mut settings: Settings<'_> = edits.iter().map(|edit| (&edit.field, &edit.after)).collect();
            match verb {
                Verb::Update => {}
                Verb::Create => lines.push(format!("oc create {} {name}", resource(target.kind))),
                Verb::Request => lines.push(new_project(&name, &mut settings)),
                Verb::Delete => lines.push(format!("oc delete {} {name}", resource(target.kind))),
            }
            groups.entry((target.kind, &target.namespace, settings)).or_default().push(name);
        }
        for ((kind, namespace, settings), names) in groups {
            let namespace = if namespace.is_empty() { String::new() } else { format!(" -n {}", quote(namespace)) };
            for names in names.chunks(NAMES_PER_LINE) {
                let names = names.join(" ");
                updates(&format!("{} {names}{namespace}", resource(kind)), &names, &settings, &mut lines);
            }
        }
        lines.join("\n")
    }
}

/// Takes the settings that a project request can carry.
fn new_project(name: &str, settings: &mut Settings<'_>) -> String {
    let mut line = format!("oc new-project {name} --skip-config-write");
    for (key, flag) in [(DISPLAY_NAME, "display-name"), (DESCRIPTION, "description")] {
        let is_flag =
            |(field, value): &mut (&Field, &Value)| **field == Field::Annotation(key.into()) && is_plain(value);
        for value in settings.extract_if(.., is_flag).filter_map(|(_, value)| value.as_ref()) {
            _ = write!(line, " --{flag}={}", quote(value));
        }
    }
    line
}

fn updates(objects: &str, names: &str, settings: &Settings<'_>, lines: &mut Vec<String>) {
    let mut arguments: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut patch = Json::Null;
    let pair = |key: &str, value: &Value| match value.as_deref() {
        Some("") => format!("{}=", quote(key)),
        Some(value) => format!("{}={}", quote(key), quote(value)),
        None => format!("{}-", quote(key)),
    };
    for (field, value) in settings {
        match field {
            Field::Annotation(key) if !is_plain(value) => {
                put(&mut patch, &["metadata", "annotations", key], json!(value))
            }
            Field::Label(key) | Field::Annotation(key) => {
                let verb =
                    if field.as_pair().is_some_and(|(space, _)| space == Space::Label) { "label" } else { "annotate" };
                arguments.entry(verb).or_default().push(pair(key, value));
            }
            Field::Taint { key, effect } => arguments.entry("adm taint").or_default().push(match value.as_deref() {
                Some("") => format!("{}:{}", quote(key), quote(effect)),
                Some(_) => format!("{}:{}", pair(key, value), quote(effect)),
                None => format!("{}:{}-", quote(key), quote(effect)),
            }),
            Field::Cordon => lines.push(format!("oc adm {}cordon {names}", if value.is_some() { "" } else { "un" })),
            Field::DefaultNodeSelector => put(&mut patch, &["spec", "defaultNodeSelector"], json!(value)),
        }
    }
    lines
        .extend(arguments.iter().rev().map(|(verb, all)| format!("oc {verb} {objects} {} --overwrite", all.join(" "))));
    match plain_json(&patch) {
        _ if patch.is_null() => {}
        json if json.len() < ARGUMENT_BYTES_LIMIT => {
            lines.push(format!("oc patch {objects} --type=merge -p {}", quote(&json)))
        }
        json => lines.push(format!("oc patch {objects} --type=merge --patch-file=/dev/stdin <<'END'\n{json}\nEND")),
    }
}
