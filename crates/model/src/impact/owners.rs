//! The tools that manage the edited objects, and may put an edit back.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cluster, Consequence, Severity};
use crate::change::{Change, Field, Verb, noun_of};
use crate::meta::HasMeta;
use crate::owner::{Holdings, Tool, owners};
use crate::text::{counted, listed};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Holds,
    Unknown,
    /// It manages the object, and has not set what is edited.
    Other,
}

#[derive(Default)]
struct Group<'a> {
    writes: Vec<&'a crate::change::ObjectChange>,
    sources: BTreeSet<String>,
    fields: BTreeSet<&'a Field>,
}

pub fn assess(cluster: &Cluster, change: &Change) -> Vec<Consequence> {
    let mut groups: BTreeMap<(Hold, Tool), Group<'_>> = BTreeMap::new();
    for write in &change.objects {
        let Some(object) = cluster.get(write.target.kind, &write.target.name) else { continue };
        for owner in owners(object.kind(), object.meta()) {
            let holdings = Holdings::of(owner.tool, object.meta());
            let edited = write.edits.iter().filter(|edit| !edit.is_record()).map(|edit| &edit.field);
            let held: Vec<&Field> = edited.filter(|field| holdings.iter().any(|all| all.has(field))).collect();
            let hold = match holdings {
                _ if write.verb == Verb::Delete || !held.is_empty() => Hold::Holds,
                None => Hold::Unknown,
                Some(_) => Hold::Other,
            };
            let group = groups.entry((hold, owner.tool)).or_default();
            group.writes.push(write);
            group.sources.extend(owner.source);
            group.fields.extend(held);
        }
    }
    groups.into_iter().map(|((hold, tool), group)| consequence(hold, tool, group, change.objects.len() == 1)).collect()
}

fn consequence(hold: Hold, tool: Tool, Group { writes, sources, fields }: Group<'_>, is_only: bool) -> Consequence {
    let (name, when, noun) = (tool.name(), tool.occasion(), noun_of(writes.iter().copied()));
    let objects = if is_only { format!("this {noun}") } else { counted(writes.len(), noun) };
    let from = if sources.is_empty() {
        String::new()
    } else {
        format!(", from {}", listed(&sources.iter().map(String::as_str).collect::<Vec<_>>()))
    };
    let fields: Vec<String> = fields.into_iter().map(Field::in_words).collect();
    let fields = listed(&fields.iter().map(String::as_str).collect::<Vec<_>>());
    let (severity, title, detail) = match hold {
        Hold::Holds if fields.is_empty() => (
            Severity::Warning,
            format!("{name} may make {objects} again"),
            format!("It manages it{from}, and acts {when}."),
        ),
        Hold::Holds => (
            Severity::Warning,
            format!("{name} holds the {fields}, and may put it back"),
            format!(
                "It manages {objects}{from}, and acts {when}. To make the edit last, download it and put it in the source."
            ),
        ),
        Hold::Unknown => (
            Severity::Note,
            format!("{name} manages {objects}{from}"),
            format!("Nothing records which keys it has set. It may put those back {when}."),
        ),
        Hold::Other => (
            Severity::Note,
            format!("{name} manages {objects}{from}"),
            "By the object’s own record, it does not hold what this edits.".into(),
        ),
    };
    Consequence::new(
        severity,
        title,
        detail,
        writes.iter().filter(|_| !is_only).map(|write| write.target.clone()).collect(),
    )
}
