//! The pods that DaemonSets make and delete, by their controller's rules.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::{Outcome, Outcomes, Relabelled, tell};
use crate::fit::Occupancy;
use crate::impact::{Cluster, Consequence, Transition};
use crate::meta::{Meta, named};
use crate::node::{Node, Taint};
use crate::object::Kind;
use crate::placement::{Rule, governing};
use crate::pod::Pod;
use crate::readers::table::DAEMON;
use crate::readers::{Readers, Subjects};
use crate::resource::DAEMON_SETS;
use crate::workload::Workload;

/// OpenShift's controller goes by the project's own annotation. It is never told the default, and ignores an invalid one.
fn rule_of(cluster: &Cluster, project: &str) -> Rule {
    let Some((origin, Some(text))) = cluster.meta(Kind::Project, project).map(|project| governing(project, None))
    else {
        return Rule::Any;
    };
    Some(Rule::parse(origin, Some(text))).filter(|rule| matches!(rule, Rule::Labels(_))).unwrap_or(Rule::Any)
}

/// The controller adds tolerations for a node's conditions, but not those of the project.
fn tolerates(template: &Pod, taint: &Taint) -> bool {
    match (taint.key.strip_prefix("node.kubernetes.io/"), &*taint.effect) {
        (Some("not-ready" | "unreachable"), "NoExecute")
        | (Some("disk-pressure" | "memory-pressure" | "pid-pressure" | "unschedulable"), "NoSchedule") => true,
        (Some("network-unavailable"), "NoSchedule") if template.is_on_host_network => true,
        _ => template.tolerates(taint),
    }
}

pub(super) fn assess(
    Transition { before, after, .. }: &Transition,
    relabelled: &Relabelled<'_>,
    readers: &Readers,
    pods: Option<&Occupancy>,
) -> Vec<Consequence> {
    let (Some(old_nodes), Some(new_nodes)) = (&before.nodes, &after.nodes) else { return Vec::new() };
    let every_node = Relabelled {
        subject: Kind::Node,
        before: Subjects::new(std::iter::empty()),
        after: Subjects::new(new_nodes.iter().map(|node| &node.meta)),
        made: FixedBitSet::new(),
        keys: Default::default(),
    };
    let mut outcomes = Outcomes::new();
    for reader in readers.of(DAEMON_SETS) {
        let (Meta { namespace, name, .. }, Some(workload), Some(reading)) =
            (reader.meta(), reader.object_as::<Workload>(), reader.readings.first())
        else {
            continue;
        };
        let (Some(template), old_rule, new_rule) =
            (&workload.template, rule_of(before, namespace), rule_of(after, namespace))
        else {
            continue;
        };
        if old_rule == new_rule
            && !relabelled.bears_on(reading)
            && !old_rule.labels().any(|(key, _)| relabelled.keys.contains(key))
        {
            continue;
        }
        let is_selected = |rule: &Rule, node: &Node| rule.admits(&node.meta) && reading.selects(&node.meta);
        let is_open = |node: &Node, effects: &[&str]| {
            node.repelling_taints().all(|taint| !effects.contains(&&*taint.effect) || tolerates(template, taint))
        };
        // A NoSchedule taint keeps a pod that is there already, and only the pods tell whether one is.
        let runs_on = |node: &Node| {
            let is_ours = |pod: &Pod| {
                pod.is_daemon()
                    && pod.meta.namespace == *namespace
                    && pod.controller.as_ref().is_some_and(|owner| owner.name == *name)
            };
            let may_linger = || {
                is_open(node, &["NoExecute"])
                    && pods.is_none_or(|pods| pods.on(&node.meta.name).pods.iter().any(|pod| is_ours(pod)))
            };
            is_selected(&old_rule, node) && (is_open(node, &["NoSchedule", "NoExecute"]) || may_linger())
        };
        let (mut gained, mut lost) =
            (FixedBitSet::with_capacity(new_nodes.len()), FixedBitSet::with_capacity(new_nodes.len()));
        for (at, new) in new_nodes.iter().enumerate() {
            let old = old_nodes
                .get(at)
                .filter(|old| old.meta.name == new.meta.name)
                .or_else(|| named(old_nodes, &new.meta.name));
            if let Some(old) = old.filter(|old| old_rule != new_rule || !std::sync::Arc::ptr_eq(old, new)) {
                lost.set(at, runs_on(old) && !is_selected(&new_rule, new));
                gained.set(
                    at,
                    !runs_on(old) && is_selected(&new_rule, new) && is_open(new, &["NoSchedule", "NoExecute"]),
                );
            }
        }
        for ((severity, verb), nodes) in
            [(DAEMON.join, gained), (DAEMON.leave, lost)].into_iter().filter(|(_, nodes)| !nodes.is_clear())
        {
            outcomes.entry((severity, DAEMON_SETS.name, verb, true)).or_default().push(Outcome {
                reader,
                reading,
                subjects: Rc::new(nodes),
            });
        }
    }
    tell(outcomes, &every_node)
}
