//! Objects that came or went, and fields that changed.

use std::collections::BTreeSet;

use super::{Comparison, Side, Topic};
use crate::change::{Edit, Field, edits_between};
use crate::impact::Cluster;
use crate::meta::{HasMeta, names_of};
use crate::node::Readiness;
use crate::object::Kind;
use crate::object::Object;
use crate::quantity::Quantity;
use crate::system_keys::{holds_manifest, is_system};
use crate::tally;
use crate::text::Text;

fn names(cluster: &Cluster, kind: Kind) -> Vec<Text> {
    let names = match kind {
        Kind::Node => cluster.nodes.as_ref().map(|all| names_of(all)),
        Kind::Project => cluster.projects.as_ref().map(|all| names_of(all)),
        _ => cluster.quotas.as_ref().map(|all| names_of(all)),
    };
    names.unwrap_or_default()
}

/// None for one that is no difference at all.
fn topic(Edit { field, before, after, .. }: &Edit) -> Option<Topic> {
    let amount = |typed: &Option<Text>| typed.as_ref()?.parse::<Quantity>().ok();
    match field {
        // A saved snapshot leaves these out.
        Field::Annotation(key) if holds_manifest(key) => None,
        Field::Limit(_) if amount(before).is_some() && amount(before) == amount(after) => None,
        _ if field.is_set_by_admins() => Some(Topic::Changed),
        Field::Taint { key, .. } if key.starts_with("node.kubernetes.io/") => Some(Topic::Churned),
        _ if field.as_pair().is_some_and(|(space, key)| is_system(space, key)) => Some(Topic::Churned),
        _ => Some(Topic::Changed),
    }
}

/// What a node reports of itself. A file may leave any of it out.
fn reported(node: &Object) -> [(&'static str, Option<Text>); 4] {
    let state = if let Object::Node(node) = node { node.state.as_ref() } else { None };
    let readiness = state.map(|state| state.readiness).filter(|readiness| *readiness != Readiness::Unstated);
    let offered = |name| {
        Some(state?.allocatable.get(name)).filter(|amount| *amount > 0).map(|amount| tally::long(name, amount).into())
    };
    [
        ("Status", readiness.map(|readiness| readiness.in_words().into())),
        ("Version", state.map(|state| state.kubelet_version.clone()).filter(|version| !version.is_empty())),
        ("Allocatable CPU", offered(tally::CPU)),
        ("Allocatable memory", offered(tally::MEMORY)),
    ]
}

impl Comparison {
    fn compare_states(&mut self, before: &Object, after: &Object) {
        for ((what, old), (_, new)) in reported(before).into_iter().zip(reported(after)) {
            if old.is_some() && new.is_some() && old != new {
                self.add(Topic::Changed, Kind::Node, &after.meta().name, what, [old, new]);
            }
        }
    }
    pub(super) fn compare_objects(&mut self, sides: [&Side; 2]) {
        let [old, new] = sides.map(|side| &side.cluster);
        for kind in [Kind::Quota, Kind::Project, Kind::Node] {
            self.requires(sides, &format!("The whole list of {}s", kind.noun()), |side| side.cluster.has_all(kind));
            for name in BTreeSet::from_iter([names(old, kind), names(new, kind)].concat()) {
                match [old, new].map(|cluster| cluster.get(kind, &name)) {
                    [Some(before), Some(after)] if !before.meta().is_placeholder && !after.meta().is_placeholder => {
                        self.compare_states(&before, &after);
                        for edit in edits_between(&before, &after) {
                            let values =
                                [&edit.before, &edit.after].map(|value| value.as_ref().map(|it| edit.field.show(it)));
                            topic(&edit)
                                .into_iter()
                                .for_each(|topic| self.add(topic, kind, &name, edit.field.in_words(), values.clone()));
                        }
                    }
                    [None, Some(_)] if old.has_all(kind) => self.add(Topic::Came, kind, &name, "", [None, None]),
                    [Some(_), None] if new.has_all(kind) => self.add(Topic::Went, kind, &name, "", [None, None]),
                    _ => {}
                }
            }
        }
        let is_known =
            self.requires(sides, "The default node selector", |side| side.cluster.default_node_selector.is_some());
        if is_known && old.default_node_selector != new.default_node_selector {
            let values =
                [old, new].map(|cluster| cluster.default_node_selector.clone().filter(|text| !text.is_empty()));
            self.add(Topic::Changed, Kind::Scheduler, &"cluster".into(), Field::DefaultNodeSelector.title(), values);
        }
    }
}
