//! Projects that are under other quotas than before, or may run on other nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Comparison, Side, Topic};
use crate::meta::{Meta, named, position};
use crate::node::Node;
use crate::object::Kind;
use crate::placement::{Placement, Placements, Rule};
use crate::quota::{QuotaCoverage, QuotaIndex};
use crate::text::{Text, counted, listed};

/// Those of both sides, with their labels on each.
fn shared_projects<'a>([old, new]: [&'a Side; 2]) -> Vec<[&'a Meta; 2]> {
    let pair = |before: &'a Arc<crate::project::Project>| {
        Some([&before.meta, &named(new.cluster.projects.as_ref()?, &before.meta.name)?.meta])
    };
    let pairs = old.cluster.known_projects().iter().filter_map(pair);
    pairs.filter(|pair| pair.iter().all(|meta| !meta.is_placeholder)).collect()
}

/// Only nodes that both sides have count. Otherwise one new node would move every project.
fn node_move(
    before: &Placement,
    after: &Placement,
    shared: &[(&Node, usize, usize)],
) -> Option<(String, [Option<Text>; 2])> {
    let only = |was: bool| {
        let moved = shared
            .iter()
            .filter(|(_, old, new)| (before.nodes.contains(*old), after.nodes.contains(*new)) == (was, !was));
        moved.map(|(node, ..)| &*node.meta.name).collect::<Vec<&str>>()
    };
    let moves = [("lost", only(true)), ("gained", only(false))].into_iter().filter(|(_, names)| !names.is_empty());
    let what =
        moves.map(|(verb, names)| format!("{verb} {}", listed(&names))).reduce(|all, next| all + "; " + &next)?;
    let values = [before, after].map(|it| Some(format!("{}, by {}", counted(it.matching, "node"), it.rule).into()));
    (before.rule != Rule::Unknown && after.rule != Rule::Unknown).then(|| (format!("nodes: {what}"), values))
}

impl Comparison {
    pub(super) fn compare_moves(&mut self, sides: [&Side; 2]) {
        let projects = shared_projects(sides);
        if self.requires(sides, "Each project’s quotas", |side| {
            side.cluster.quotas.is_some() && side.cluster.quota_coverage != QuotaCoverage::Partial
        }) {
            let [old, new] = sides.map(|side| QuotaIndex::new(side.cluster.known_quotas()));
            for [before, after] in &projects {
                let over = [old.selecting(before), new.selecting(after)];
                if over[0] != over[1] {
                    let values = over
                        .map(|names| Some(if names.is_empty() { "no quota".into() } else { names.join(", ").into() }));
                    self.add(Topic::Moved, Kind::Project, &before.name, "quotas", values);
                }
            }
        }
        let [Some(old_nodes), Some(new_nodes)] = sides.map(|side| side.cluster.nodes.as_ref()) else { return };
        let shared = old_nodes
            .iter()
            .enumerate()
            .filter_map(|(at, node)| Some((&**node, at, position(new_nodes, node.meta.key()).ok()?)));
        let shared: Vec<(&Node, usize, usize)> = shared.collect();
        let old = Placements::new(
            projects.iter().map(|[before, _]| *before),
            old_nodes,
            sides[0].cluster.default_node_selector.clone(),
        );
        let new = Placements::new(
            projects.iter().map(|[_, after]| *after),
            new_nodes,
            sides[1].cluster.default_node_selector.clone(),
        );
        let mut known = FxHashMap::default();
        for [before, after] in &projects {
            let Some((was, is)) = old.of(before).zip(new.of(after)) else { continue };
            if let Some((what, values)) =
                known.entry((Arc::as_ptr(was), Arc::as_ptr(is))).or_insert_with(|| node_move(was, is, &shared))
            {
                self.add(Topic::Moved, Kind::Project, &before.name, what.clone(), values.clone());
            }
        }
    }
}
