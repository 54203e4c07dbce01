//! Labels that a node's Machine will put back, and those that its replacement will not have.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::change::{Change, Field};
use crate::impact::{Cluster, Consequence, Severity, of_kind};
use crate::object::{Kind, Target};
use crate::readers::table::{MACHINE_SETS, MACHINES, ReaderKind};
use crate::readers::{Readers, Selecting};

fn find(readers: &Readers, kind: &str, key: (&str, &str)) -> Option<Arc<Selecting>> {
    let all = readers.of(ReaderKind::named(kind)?.resource);
    all.get(all.binary_search_by(|each| each.meta().key().cmp(&key)).ok()?)?.object_as()
}

fn label<'a>(object: &'a Selecting, pointer: &str, key: &str) -> Option<&'a str> {
    object.facts.pointer(pointer)?.get(key)?.as_str()
}

pub(super) fn assess(change: &Change, cluster: &Cluster, readers: &Readers) -> Vec<Consequence> {
    let mut found: BTreeMap<(Severity, String, &str), Vec<Target>> = BTreeMap::new();
    for write in of_kind(change, Kind::Node) {
        let reference = cluster
            .meta(Kind::Node, &write.target.name)
            .and_then(|node| node.annotations.get("machine.openshift.io/machine")?.split_once('/'));
        let Some(machine) = reference.and_then(|key| find(readers, MACHINES, key)) else { continue };
        let owner = machine.facts.pointer("/controller").and_then(|name| name.as_str());
        let set = owner.and_then(|name| find(readers, MACHINE_SETS, (&machine.meta.namespace, name)));
        for edit in &write.edits {
            let (Field::Label(key), wanted) = (&edit.field, edit.after.as_deref()) else { continue };
            let mut tell = |severity, title, detail| {
                found.entry((severity, title, detail)).or_default().push(write.target.clone())
            };
            if let Some(value) = label(&machine, "/spec/metadata/labels", key).filter(|value| Some(*value) != wanted) {
                tell(
                    Severity::Warning,
                    format!("The Machine will put {key}={value} back"),
                    "It is in the Machine’s spec, which is copied to the node at each change. Edit the Machine first.",
                );
            } else if let Some(set) =
                set.as_ref().filter(|set| label(set, "/spec/template/spec/metadata/labels", key) != wanted)
            {
                let what = if wanted.is_some() { "will lack this value of" } else { "will still have" };
                tell(
                    Severity::Note,
                    format!("New nodes of the MachineSet {} {what} {key}", set.meta.name),
                    "A node that replaces this one gets the labels in the set’s template.",
                );
            }
        }
    }
    let consequence = |((severity, title, detail), nodes)| {
        Consequence::new(severity, title, detail, if change.objects.len() > 1 { nodes } else { Vec::new() })
    };
    found.into_iter().map(consequence).collect()
}
