//! A change as the `oc` commands that would make it, for a POSIX shell.

use crate::text::reveal_in_json;
use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value as Json, json};

use super::patch::put;
use super::{Change, Field, ObjectChange, Value, Verb};
use crate::access::Endpoint;
use crate::meta::Space;
use crate::object::{Kind, Object, Target};
use crate::project::{DESCRIPTION, DISPLAY_NAME};
use crate::resource::{Resource, SCHEDULERS};
use crate::selector::Condition;
use crate::text::{Text, is_hidden};

/// Keeps a line well below the length that shells and the kernel accept.
const NAMES_PER_LINE: usize = 200;
/// The kernel refuses a longer argument.
const ARGUMENT_BYTES_LIMIT: usize = 100_000;

type Settings<'a> = Vec<(&'a Field, &'a Value)>;

fn quote(text: &str) -> String {
    // Only a NUL cannot be quoted, and text with hidden characters goes as JSON instead.
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

fn plain_json(json: &Json) -> String {
    reveal_in_json(&json.to_string())
}

fn is_plain(value: &Value) -> bool {
    value.as_ref().is_none_or(|value| value.len() < ARGUMENT_BYTES_LIMIT && !value.contains(is_hidden))
}

/// The kind as `oc` takes it. A name that could be another group's too gets its group.
fn singular(resource: Resource) -> String {
    let kind = resource.kind.to_ascii_lowercase();
    if resource == SCHEDULERS { format!("{kind}.{}", resource.group()) } else { kind }
}

impl Change {
    /// One command a line. Objects that get the same edits share their commands.
    pub fn commands(&self) -> String {
        self.commands_through(Endpoint::Own)
    }

    pub fn commands_through(&self, endpoint: Endpoint) -> String {
        let resource = |kind: Kind| singular(endpoint.resource(kind));
        let mut lines = Vec::new();
        let mut groups: BTreeMap<(Kind, &Text, Settings<'_>), Vec<String>> = BTreeMap::new();
        for change @ ObjectChange { target, verb, edits } in &self.objects {
            let name = quote(&target.name);
            let mut settings: Settings<'_> = edits.iter().map(|edit| (&edit.field, &edit.after)).collect();
            match verb {
                Verb::Update => lines.extend(patch_spec(change, &mut settings)),
                Verb::Create if target.kind == Kind::Quota => lines.push(new_quota(change, &mut settings)),
                Verb::Create => lines.push(format!("oc create {} {name}", resource(target.kind))),
                Verb::Request => lines.push(new_project(&name, &mut settings)),
                // `oc` evicts only as part of a drain, whose command names the nodes.
                Verb::Evict => continue,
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
            Field::DefaultNodeSelector | Field::Selector | Field::Scopes | Field::Limit(_) => {}
        }
    }
    lines
        .extend(arguments.iter().rev().map(|(verb, all)| format!("oc {verb} {objects} {} --overwrite", all.join(" "))));
    lines.extend((!patch.is_null()).then(|| patch_line(objects, &patch)));
}

fn patch_line(objects: &str, patch: &Json) -> String {
    match plain_json(patch) {
        json if json.len() < ARGUMENT_BYTES_LIMIT => format!("oc patch {objects} --type=merge -p {}", quote(&json)),
        json => format!("oc patch {objects} --type=merge --patch-file=/dev/stdin <<'END'\n{json}\nEND"),
    }
}

fn is_in_spec(field: &Field) -> bool {
    *field == Field::DefaultNodeSelector || field.is_quota_spec()
}

/// Takes the settings that `oc` has no command of their own for.
fn patch_spec(change: &ObjectChange, settings: &mut Settings<'_>) -> Option<String> {
    settings.extract_if(.., |(field, _)| is_in_spec(field)).last()?;
    let Target { kind, name, .. } = &change.target;
    let spec = change.content(&Object::blank(*kind, name)).get("spec").cloned();
    Some(patch_line(&format!("{} {}", singular(kind.resource()), quote(name)), &json!({ "spec": spec })))
}

/// By flags where they can say it all, and otherwise as a manifest.
fn new_quota(change: &ObjectChange, settings: &mut Settings<'_>) -> String {
    let Object::Quota(quota) = change.applied_to(&Object::blank(Kind::Quota, &change.target.name)) else {
        return String::new();
    };
    let conditions = |space| quota.selector.conditions().iter().filter(move |each| each.space == space);
    let is_awkward = |each: &Condition| each.test.values().iter().any(|value| !is_plain(&Some(value.clone())));
    if !quota.scopes.is_empty() || conditions(Space::Annotation).any(is_awkward) {
        settings.clear();
        return format!("oc create -f - <<'END'\n{}\nEND", plain_json(&change.manifest()));
    }
    settings.retain(|(field, _)| !is_in_spec(field));
    // The annotation flag is read as one CSV record.
    let annotation = |each: &Condition| match format!("{}={}", each.key, each.test.values().concat()) {
        pair if pair.contains([',', '"']) => format!("\"{}\"", pair.replace('"', "\"\"")),
        pair => pair,
    };
    let flags = [
        ("project-label-selector", conditions(Space::Label).map(Condition::to_string).collect::<Vec<_>>()),
        ("project-annotation-selector", conditions(Space::Annotation).map(annotation).collect()),
        ("hard", quota.hard.iter().map(|(name, limit)| format!("{name}={}", limit.typed)).collect()),
    ];
    let flags = flags
        .into_iter()
        .filter(|(_, parts)| !parts.is_empty())
        .map(|(flag, parts)| format!(" --{flag}={}", quote(&parts.join(","))));
    format!("oc create clusterresourcequota {}{}", quote(&change.target.name), flags.collect::<String>())
}
