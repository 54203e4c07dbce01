//! Projects that gain or lose nodes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Assessment, Consequence, Severity, subject};
use crate::change::{Change, Edit, Field};
use crate::impact::{ProjectPair, Transition};
use crate::meta::{are_same, named};
use crate::node::Node;
use crate::object::{Kind, Target};
use crate::order;
use crate::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Placement, Placements, Rule};
use crate::pod::toleration::{ALLOWED_KEY, DEFAULTS_KEY};
use crate::text::{Text, count, counted, quoted};

/// Past this many selectors with the same effect, one sentence covers them all.
const SELECTORS_TOLD_APART: usize = 3;

pub fn steers(kind: Kind, edit: &Edit) -> bool {
    match (kind, &edit.field) {
        (Kind::Node, Field::Label(_) | Field::Taint { .. } | Field::Cordon) | (_, Field::DefaultNodeSelector) => true,
        (Kind::Project, Field::Annotation(key)) => {
            [OPENSHIFT_KEY, KUBERNETES_KEY, DEFAULTS_KEY, ALLOWED_KEY].contains(&&**key)
        }
        _ => false,
    }
}

pub fn is_touched(change: &Change) -> bool {
    change.objects.iter().any(|object| {
        let is_new_project = object.target.kind == Kind::Project && object.verb.makes_object();
        is_new_project || object.edits.iter().any(|edit| steers(object.target.kind, edit))
    })
}

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Refused,
    NoNode,
    NoUsableNode,
    Unknown,
    New,
    Swaps,
    Loses,
    Gains,
    FewerUsable,
    MoreUsable,
}

/// Nodes that can take a pod which tolerates the taints that they have now, by position in the list. They are what
/// counts for a project that lives on tainted nodes.
struct OpenNodes {
    before: FixedBitSet,
    after: FixedBitSet,
}

impl OpenNodes {
    fn new(before: &[Arc<Node>], after: &[Arc<Node>]) -> Self {
        let stays_open = |(old, new): (&Arc<Node>, &Arc<Node>)| {
            new.is_schedulable() && new.repelling_taints().all(|taint| old.repelling_taints().any(|each| each == taint))
        };
        let positions =
            |flags: &mut dyn Iterator<Item = bool>| flags.enumerate().filter(|(_, is)| *is).map(|(at, _)| at).collect();
        Self {
            before: positions(&mut before.iter().map(|node| node.is_schedulable())),
            after: positions(&mut before.iter().zip(after).map(stays_open)),
        }
    }
}

/// Projects that go from one placement to another.
struct Shift<'a> {
    before: Option<&'a Placement>,
    after: &'a Placement,
    projects: Vec<Target>,
}

pub fn assess(transition: &Transition, change: &Change, assessment: &mut Assessment) -> Vec<Consequence> {
    let (old, new) = (&transition.before, &transition.after);
    let (true, Some(old_nodes), Some(new_nodes), Some(old_projects), Some(new_projects)) =
        (is_touched(change), &old.nodes, &new.nodes, &old.projects, &new.projects)
    else {
        return Vec::new();
    };
    let everyone = || match transition.projects.is_empty() {
        true => new_projects.iter().map(|project| (Some(project.clone()), Some(project.clone()))).collect(),
        false => {
            new_projects.iter().map(|it| (named(old_projects, &it.meta.name).cloned(), Some(it.clone()))).collect()
        }
    };
    let moves_all = !are_same(old_nodes, new_nodes) || old.default_node_selector != new.default_node_selector;
    let concerned: Vec<ProjectPair> = if moves_all { everyone() } else { transition.projects.clone() };
    let metas_before = concerned.iter().filter_map(|(old, _)| Some(&old.as_ref()?.meta));
    let before = Placements::new(metas_before, old_nodes, old.default_node_selector.clone());
    let metas_after = concerned.iter().filter_map(|(_, new)| Some(&new.as_ref()?.meta));
    let after = Placements::new(metas_after, new_nodes, new.default_node_selector.clone());
    let open = OpenNodes::new(old_nodes, new_nodes);

    let mut shifts: FxHashMap<(Option<*const Placement>, *const Placement), Shift<'_>> = FxHashMap::default();
    for (old, new) in &concerned {
        let Some((name, after)) = new.as_ref().and_then(|new| Some((&new.meta.name, after.of(&new.meta)?))) else {
            continue;
        };
        let before = old.as_ref().and_then(|old| before.of(&old.meta));
        let shift = Shift { before: before.map(|before| &**before), after, projects: Vec::new() };
        shifts
            .entry((before.map(Arc::as_ptr), Arc::as_ptr(after)))
            .or_insert(shift)
            .projects
            .push(Target::named(Kind::Project, name));
    }
    let mut by_effect: BTreeMap<Effect, Vec<Shift<'_>>> = BTreeMap::new();
    for shift in shifts.into_values() {
        if let Some(effect) = shift.effect(&open) {
            by_effect.entry(effect).or_default().push(shift);
        }
    }
    assessment.has_unknown_placement |= by_effect.contains_key(&Effect::Unknown);
    by_effect.into_iter().flat_map(|(effect, shifts)| tell(effect, shifts)).collect()
}

fn tell(effect: Effect, mut shifts: Vec<Shift<'_>>) -> Vec<Consequence> {
    order::sort_by_key(&mut shifts, |shift| {
        (Reverse(shift.projects.len()), shift.projects.first().map(|first| Text::clone(&first.name)))
    });
    let severity = match effect {
        Effect::Refused | Effect::NoNode | Effect::NoUsableNode => Severity::Danger,
        Effect::Unknown => Severity::Warning,
        _ => Severity::Note,
    };
    if shifts.len() <= SELECTORS_TOLD_APART {
        let one = |shift: Shift<'_>| {
            Consequence::new(
                severity,
                title(effect, shift.projects.len(), Some(&shift)),
                shift.detail(effect),
                shift.projects,
            )
        };
        return shifts.into_iter().map(one).collect();
    }
    let detail = format!("They have {} different selectors. {}", count(shifts.len()), outcome(effect));
    let projects: Vec<Target> = shifts.into_iter().flat_map(|shift| shift.projects).collect();
    vec![Consequence::new(severity, title(effect, projects.len(), None), detail.trim_end(), projects)]
}

fn title(effect: Effect, projects: usize, shift: Option<&Shift<'_>>) -> String {
    let nodes = |number: fn(&Shift<'_>) -> usize| shift.map_or("nodes".into(), |shift| counted(number(shift), "node"));
    let (singular, plural, rest) = match effect {
        Effect::Refused => ("gets", "get", "an invalid node selector".into()),
        Effect::NoNode => ("is", "are", "left with no node".into()),
        Effect::NoUsableNode => ("is", "are", "left with no usable node".into()),
        Effect::Unknown => ("depends", "depend", "on a default that cannot be read".into()),
        Effect::New => ("may", "may", format!("run on {}", nodes(|shift| shift.after.matching))),
        Effect::Swaps => ("gets", "get", "other nodes for new pods".into()),
        Effect::Loses => ("loses", "lose", nodes(|shift| shift.lost())),
        Effect::Gains => ("gains", "gain", nodes(|shift| shift.gained())),
        Effect::FewerUsable => ("has", "have", "fewer usable nodes".into()),
        Effect::MoreUsable => ("has", "have", "more usable nodes".into()),
    };
    format!("{} {rest}", subject(projects, "project", singular, plural))
}

fn outcome(effect: Effect) -> &'static str {
    match effect {
        Effect::Refused => "Every new pod will be refused.",
        Effect::NoNode => "Running pods stay, but for those of DaemonSets; new ones will be Pending.",
        Effect::NoUsableNode => {
            "None will be ready, uncordoned and untainted, so new pods need a toleration or will be Pending."
        }
        Effect::Unknown => "The Scheduler “cluster” could not be read, so the effect is not known.",
        _ => "",
    }
}

impl Shift<'_> {
    fn lost(&self) -> usize {
        self.before.map_or(0, |before| before.nodes.difference_count(&self.after.nodes))
    }

    fn gained(&self) -> usize {
        self.before.map_or(0, |before| self.after.nodes.difference_count(&before.nodes))
    }

    fn effect(&self, open: &OpenNodes) -> Option<Effect> {
        let Self { before, after, .. } = *self;
        let is_new_rule = before.is_none_or(|before| before.rule != after.rule);
        let was_unknown = before.is_none_or(|before| before.rule == Rule::Unknown);
        let open_before = before.map_or(0, |before| before.nodes.intersection_count(&open.before));
        let open_after = after.nodes.intersection_count(&open.after);
        Some(match (&after.rule, self.lost(), self.gained()) {
            (Rule::Unknown, ..) => Effect::Unknown,
            (Rule::Invalid { .. }, ..) => return is_new_rule.then_some(Effect::Refused),
            (_, lost, _) if after.matching == 0 => return (lost > 0 || is_new_rule).then_some(Effect::NoNode),
            _ if after.usable == 0 && (is_new_rule || before?.usable > 0) => Effect::NoUsableNode,
            _ if after.usable == 0 && open_before > 0 && open_after == 0 => Effect::NoUsableNode,
            _ if was_unknown => Effect::New,
            (_, 1.., 1..) => Effect::Swaps,
            (_, 1.., 0) => Effect::Loses,
            (_, 0, 1..) => Effect::Gains,
            _ if after.usable < before?.usable => Effect::FewerUsable,
            _ if after.usable == 0 && open_after < open_before => Effect::FewerUsable,
            _ if after.usable > before?.usable => Effect::MoreUsable,
            _ => return None,
        })
    }

    fn detail(&self, effect: Effect) -> String {
        let Self { before, after, .. } = *self;
        let rule = |placement: &Placement| match &placement.rule {
            Rule::Any => "any node".into(),
            rule => quoted(&rule.to_string()),
        };
        let selector = match before.filter(|before| before.rule != after.rule && before.rule != Rule::Unknown) {
            Some(before) => format!("From {} to {}", rule(before), rule(after)),
            None => format!("Selecting {}", rule(after)),
        };
        let figures = match (effect, before.filter(|before| before.rule != Rule::Unknown), &after.rule) {
            (Effect::Unknown, ..) => return outcome(effect).into(),
            (_, _, Rule::Invalid { reason, .. }) => return format!("{reason} {}", outcome(effect)),
            (Effect::NoUsableNode | Effect::FewerUsable, Some(before), _)
                if before.usable == 0 && before.rule == after.rule =>
            {
                let how_many = if effect == Effect::FewerUsable { "Some" } else { "All" };
                let cause = "of those that could take its pods are cordoned, gain a taint or stop matching";
                return format!(
                    "{selector}: {}, none free of taints. {how_many} {cause}.",
                    counted(before.matching, "node")
                );
            }
            (Effect::NoUsableNode | Effect::FewerUsable | Effect::MoreUsable, Some(before), _) => {
                format!("{} now, {} after", counted(before.usable, "usable node"), count(after.usable))
            }
            (_, Some(before), _) => {
                format!("{} now, {} after", counted(before.matching, "node"), count(after.matching))
            }
            (_, None, _) => format!("{}, {} usable", counted(after.matching, "node"), count(after.usable)),
        };
        format!("{selector}: {figures}. {}", outcome(effect)).trim_end().into()
    }
}
