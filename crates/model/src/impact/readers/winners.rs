//! Readers of which only one has a node: its MachineConfigPool, and its Tuned profile.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::Relabelled;
use crate::impact::{Consequence, Severity};
use crate::meta::Meta;
use crate::object::Kind;
use crate::readers::table::{Effect, POOL, TUNING};
use crate::readers::{Reader, Readers, Reading, Selecting};

type Rivals<'a> = Vec<(&'a Reader, &'a Reading)>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Pool<'a> {
    None,
    One {
        name: &'a str,
        is_paused: bool,
    },
    /// An error, which leaves the node with no pool.
    Two(&'a str, &'a str),
}

/// Master beats worker and one custom pool, and a custom pool beats worker.
fn pool_of<'a>(pools: &Rivals<'a>, node: &Meta) -> Pool<'a> {
    let is_windows = node.labels.get("kubernetes.io/os").is_some_and(|os| &**os == "windows");
    let matching: Vec<&Reader> =
        pools.iter().filter(|(_, reading)| !is_windows && reading.selects(node)).map(|(reader, _)| *reader).collect();
    let called = |name: &str| matching.iter().find(|pool| &*pool.meta().name == name);
    let mut customs = matching.iter().filter(|pool| !["master", "worker"].contains(&&*pool.meta().name));
    match (customs.next(), customs.next()) {
        (Some(first), Some(second)) => Pool::Two(&first.meta().name, &second.meta().name),
        (custom, _) => called("master").or(custom).or(called("worker")).map_or(Pool::None, |pool| {
            let is_paused = pool
                .object_as::<Selecting>()
                .is_some_and(|it| it.facts.pointer("/spec/paused").is_some_and(|paused| paused == true));
            Pool::One { name: &pool.meta().name, is_paused }
        }),
    }
}

fn profile_of<'a>(entries: &Rivals<'a>, node: &Meta) -> &'a str {
    entries
        .iter()
        .filter(|(_, reading)| reading.selects(node))
        .min_by_key(|(_, reading)| reading.rank)
        .map_or("none", |(_, reading)| &reading.part)
}

/// The nodes whose winner changes, by the winner before and after.
fn moves<'a, W: Ord>(
    nodes: &Relabelled<'_>,
    readers: &'a Readers,
    effect: &Effect,
    winner: fn(&Rivals<'a>, &Meta) -> W,
) -> BTreeMap<(W, W), FixedBitSet> {
    let rivals: Rivals<'a> =
        readers.over(Kind::Node).filter(|(_, reading)| std::ptr::eq(reading.effect, effect)).collect();
    let mut moves: BTreeMap<(W, W), FixedBitSet> = BTreeMap::new();
    for (at, (before, after)) in
        nodes.before.all.iter().zip(&nodes.after.all).enumerate().filter(|_| !rivals.is_empty())
    {
        let (from, to) = (winner(&rivals, before), winner(&rivals, after));
        if from != to {
            moves.entry((from, to)).or_default().grow_and_insert(at);
        }
    }
    moves
}

pub(super) fn assess(nodes: &Relabelled<'_>, readers: &Readers) -> Vec<Consequence> {
    if nodes.keys.is_empty() {
        return Vec::new();
    }
    let about = |severity, moved: &FixedBitSet, verbs: [&str; 2], rest: String, detail: &str| {
        let ([one, many], count) = (verbs, moved.count_ones(..));
        let title = format!("{} {} {rest}", nodes.in_words(moved), if count == 1 { one } else { many });
        Consequence::new(
            severity,
            title,
            detail,
            if nodes.after.all.len() > 1 { nodes.targets(moved.ones()) } else { Vec::new() },
        )
    };
    let no_updates = "A node with no pool gets no configuration and no updates.";
    let pools = moves(nodes, readers, &POOL, pool_of).into_iter().map(|((from, to), moved)| {
        let from = if let Pool::One { name, .. } = from {
            format!("from the MachineConfigPool {name}")
        } else {
            "from no MachineConfigPool".into()
        };
        match to {
            Pool::One { name, is_paused: false } => {
                about(Severity::Danger, &moved, ["moves", "move"], format!("{from} to {name}"), POOL.when)
            }
            Pool::One { name, .. } => about(
                Severity::Danger,
                &moved,
                ["moves", "move"],
                format!("{from} to {name}"),
                "That pool is paused. The node is reconfigured, and usually rebooted, once it is not.",
            ),
            Pool::Two(first, second) => about(
                Severity::Danger,
                &moved,
                ["ends", "end"],
                format!("in two MachineConfigPools, {first} and {second}"),
                &format!("That is an error, and leaves it in none. {no_updates}"),
            ),
            Pool::None => about(Severity::Danger, &moved, ["goes", "go"], format!("{from} to none"), no_updates),
        }
    });
    let profiles = moves(nodes, readers, &TUNING, profile_of).into_iter();
    let profiles = profiles.map(|((from, to), moved)| {
        about(
            Severity::Warning,
            &moved,
            ["changes", "change"],
            format!("from the Tuned profile {from} to {to}"),
            TUNING.when,
        )
    });
    pools.chain(profiles).collect()
}
