//! What a change of labels does to everything else that selects nodes and projects.

mod daemons;
mod machines;
mod winners;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::side_effects::{MACHINE_MAY_RESTORE, ROLE_MAY_REBOOT};
use super::{Assessment, Cluster, Consequence, Impact, Severity, Transition, of_kind, placement};
use crate::change::{Change, Field, Verb};
use crate::fit::Occupancy;
use crate::gap::Gap;
use crate::meta::{Meta, named};
use crate::object::{Kind, Target};
use crate::readers::table::{DAEMON, MACHINES, POOL, POOLS, TUNING, WORKLOAD};
use crate::readers::{Reader, Readers, Reading, Subjects, in_numbers};
use crate::text::{Text, counted};
use crate::workload::Workload;

/// Past this many readers of a kind with the same effect, one consequence covers them all.
const READERS_TOLD_APART: usize = 3;

/// The nodes or the projects whose labels one step changes, in the same order before and after.
struct Relabelled<'a> {
    subject: Kind,
    before: Subjects<'a>,
    after: Subjects<'a>,
    /// Those that the step makes, which nothing selected before.
    made: FixedBitSet,
    keys: BTreeSet<&'a Text>,
}

impl Cluster {
    fn meta(&self, kind: Kind, name: &str) -> Option<&Meta> {
        match kind {
            Kind::Node => Some(&named(self.nodes.as_deref()?, name)?.meta),
            _ => Some(&named(self.projects.as_deref()?, name)?.meta),
        }
    }
}

fn label_keys(write: &crate::change::ObjectChange) -> impl Iterator<Item = &Text> {
    write.edits.iter().filter_map(|edit| if let Field::Label(key) = &edit.field { Some(key) } else { None })
}

impl<'a> Relabelled<'a> {
    fn new(subject: Kind, Transition { before, after, .. }: &'a Transition, change: &'a Change) -> Self {
        let writes = || {
            of_kind(change, subject).filter(|write| {
                write.verb.makes_object() || write.verb == Verb::Update && label_keys(write).next().is_some()
            })
        };
        let pairs: Vec<(Option<&Meta>, &Meta)> = writes()
            .filter_map(|write| {
                Some((before.meta(subject, &write.target.name), after.meta(subject, &write.target.name)?))
            })
            .collect();
        let mut made = FixedBitSet::with_capacity(pairs.len());
        made.extend(pairs.iter().enumerate().filter(|(_, (old, _))| old.is_none()).map(|(at, _)| at));
        Self {
            subject,
            before: Subjects::new(pairs.iter().map(|(old, new)| old.unwrap_or(new))),
            after: Subjects::new(pairs.iter().map(|(_, new)| *new)),
            made,
            keys: writes().flat_map(label_keys).collect(),
        }
    }

    fn bears_on(&self, reading: &Reading) -> bool {
        !self.made.is_clear() || self.keys.iter().any(|key| reading.names(key))
    }

    fn targets(&self, positions: impl Iterator<Item = usize>) -> Vec<Target> {
        positions.filter_map(|at| self.after.all.get(at)).map(|meta| Target::named(self.subject, &meta.name)).collect()
    }

    /// "worker-1", or "12 nodes".
    fn in_words(&self, positions: &FixedBitSet) -> String {
        match (positions.count_ones(..), positions.minimum().and_then(|at| self.after.all.get(at))) {
            (1, Some(only)) => only.name.to_string(),
            (many, _) => counted(many, self.subject.noun()),
        }
    }
}

/// What happens to one reader, and through which nodes or projects.
struct Outcome<'a> {
    reader: &'a Reader,
    reading: &'a Reading,
    subjects: Rc<FixedBitSet>,
}

/// By severity, kind, what follows the reader's name, and whether the subjects follow that.
type Outcomes<'a> = BTreeMap<(Severity, &'static str, &'static str, bool), Vec<Outcome<'a>>>;

fn without(some: &FixedBitSet, others: &FixedBitSet) -> FixedBitSet {
    let mut rest = some.clone();
    rest.difference_with(others);
    rest
}

fn relabels(change: &Change, subject: Kind) -> bool {
    of_kind(change, subject).any(|write| write.verb.makes_object() || label_keys(write).next().is_some())
}

impl Impact {
    /// Nodes, projects, both or neither: those whose readers the plan may bear on.
    pub fn read_subjects(&self) -> Vec<Kind> {
        let steps = || self.plan.steps().iter();
        let moves_daemons = || {
            steps().flat_map(|step| of_kind(step, Kind::Project)).any(|write| {
                write.verb == Verb::Update && write.edits.iter().any(|edit| placement::steers(Kind::Project, edit))
            })
        };
        [Kind::Node, Kind::Project]
            .into_iter()
            .filter(|&subject| steps().any(|step| relabels(step, subject)) || subject == Kind::Node && moves_daemons())
            .collect()
    }

    /// `pods` tell where a DaemonSet really runs, if they are at hand.
    pub fn add_readers(&self, assessment: &mut Assessment, readers: &Readers, pods: Option<&Occupancy>) {
        let subjects = self.read_subjects();
        let gaps = subjects.iter().flat_map(|subject| readers.gaps_over(*subject)).map(|(_, gap)| gap);
        // What is forbidden or not collected is named in the last line.
        if let Some(gap) = gaps.max().filter(|gap| gap.is_temporary()) {
            assessment.record("what else selects by label", Some(gap.clone()));
        }
        if subjects.is_empty() || assessment.is_loading() {
            return;
        }
        assessment.coverage = readers.coverage(&subjects);
        assessment.has_unread_selectors = subjects.iter().any(|subject| readers.is_partial(*subject));
        let mut told = 0;
        for (at, (transition, change)) in self.transitions.iter().zip(self.plan.steps()).enumerate() {
            let [nodes, projects] =
                [Kind::Node, Kind::Project].map(|subject| Relabelled::new(subject, transition, change));
            let mut found = daemons::assess(transition, &nodes, readers, pods);
            found.extend(winners::assess(&nodes, readers));
            found.extend(machines::assess(change, &transition.before, readers));
            found
                .extend([&nodes, &projects].into_iter().flat_map(|relabelled| assess(transition, relabelled, readers)));
            let found = super::numbered(found, self.step_number(at));
            // What happens at once comes before what happens to new pods.
            assessment.consequences.splice(told..told, found.iter().cloned());
            told += found.len();
        }
        for (kind, guess) in [(POOLS, ROLE_MAY_REBOOT), (MACHINES, MACHINE_MAY_RESTORE)] {
            let is_unknown = readers.gaps.get(kind).is_some_and(|gap| *gap != Gap::NotInstalled);
            assessment.consequences.retain(|each| is_unknown || !each.title.ends_with(guess));
        }
        assessment.sort();
    }
}

fn assess(transition: &Transition, relabelled: &Relabelled<'_>, readers: &Readers) -> Vec<Consequence> {
    let has_own_rule =
        |reading: &Reading| [&DAEMON, &POOL, &TUNING].into_iter().any(|effect| std::ptr::eq(effect, reading.effect));
    let (mut outcomes, mut for_all, mut moves) = (Outcomes::new(), Vec::new(), FxHashMap::default());
    let mut strandings = Strandings::new(transition);
    for (reader, reading) in
        readers.over(relabelled.subject).filter(|(_, reading)| relabelled.bears_on(reading) && !has_own_rule(reading))
    {
        // A selector that only leaves some out is as good as none, to a new project.
        if !relabelled.made.is_clear() && reading.conditions().all(|each| each.test.passes(None)) {
            for_all.extend((!relabelled.after.selected_by(reading).is_clear()).then_some(reader));
            continue;
        }
        let (joined, left) = moves.entry(&reading.terms).or_insert_with(|| {
            let (before, after) = (
                without(&relabelled.before.selected_by(reading), &relabelled.made),
                relabelled.after.selected_by(reading),
            );
            (Rc::new(without(&after, &before)), Rc::new(without(&before, &after)))
        });
        let effect = reading.effect;
        let is_stranded = !left.is_clear() && !effect.stranded.is_empty() && strandings.strands(reader, reading);
        let leave = if is_stranded { (Severity::Danger, effect.stranded) } else { effect.leave };
        for ((severity, verb), subjects, has_object) in [(effect.join, joined, true), (leave, left, !is_stranded)] {
            if !subjects.is_clear() {
                outcomes.entry((severity, reader.kind.resource.name, verb, has_object)).or_default().push(Outcome {
                    reader,
                    reading,
                    subjects: subjects.clone(),
                });
            }
        }
    }
    let everything = (!for_all.is_empty()).then(|| {
        Consequence::new(
            Severity::Note,
            "What selects nearly every project will select this one too",
            format!("{}.", in_numbers(for_all.into_iter())),
            Vec::new(),
        )
    });
    tell(outcomes, relabelled).into_iter().chain(everything).collect()
}

fn tell(outcomes: Outcomes<'_>, relabelled: &Relabelled<'_>) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    for ((severity, _, verb, has_object), all) in outcomes {
        let by_reader: Vec<&[Outcome<'_>]> = all.chunk_by(|a, b| std::ptr::eq(a.reader, b.reader)).collect();
        let groups = if by_reader.len() <= READERS_TOLD_APART { by_reader.clone() } else { vec![all.as_slice()] };
        for group in groups {
            let (Some(first), mut subjects) = (group.first(), FixedBitSet::new()) else { continue };
            group.iter().for_each(|outcome| subjects.union_with(&outcome.subjects));
            let object = if has_object { format!(" {}", relabelled.in_words(&subjects)) } else { String::new() };
            let (when, targets) = (
                first.reading.effect.when,
                if relabelled.after.all.len() > 1 { relabelled.targets(subjects.ones()) } else { Vec::new() },
            );
            consequences.push(match by_reader.len() {
                ..=READERS_TOLD_APART => Consequence::new(
                    severity,
                    format!("{} {verb}{object}", first.reader.title()),
                    format!("It selects {}. {when}", first.reading.in_words()),
                    targets,
                ),
                many => {
                    let object =
                        if has_object && subjects.count_ones(..) > 1 { format!(" some of{object}") } else { object };
                    let names = by_reader.iter().filter_map(|outcomes| Some(outcomes.first()?.reader.name())).collect();
                    Consequence {
                        names,
                        ..Consequence::new(
                            severity,
                            format!("Each of {} {verb}{object}", first.reader.kind.counted(many)),
                            when,
                            targets,
                        )
                    }
                }
            });
        }
    }
    consequences
}

/// Tells whether a step takes a reader's last node.
struct Strandings<'a> {
    worlds: Option<[crate::fit::World; 2]>,
    by_terms: FxHashMap<&'a [crate::pod::NodeTerm], bool>,
    by_rules: FxHashMap<(std::sync::Arc<crate::pod::NodeSelection>, std::sync::Arc<Vec<crate::pod::Toleration>>), bool>,
}

impl<'a> Strandings<'a> {
    fn new(Transition { before, after, .. }: &Transition) -> Self {
        let nobody = std::sync::Arc::default();
        Self {
            worlds: before.world(&nobody).zip(after.world(&nobody)).map(Into::into),
            by_terms: FxHashMap::default(),
            by_rules: FxHashMap::default(),
        }
    }

    fn strands(&mut self, reader: &Reader, reading: &'a Reading) -> bool {
        let Some([before, after]) = &self.worlds else { return false };
        if *self
            .by_terms
            .entry(&reading.terms)
            .or_insert_with(|| !after.nodes.iter().any(|node| reading.selects(&node.meta)))
        {
            return true;
        }
        let workload = reader.object_as::<Workload>().filter(|_| std::ptr::eq(reading.effect, &WORKLOAD));
        let Some(Ok(pod)) = workload.and_then(|workload| Some(after.admit(workload.pod()?))) else { return false };
        let has_node = |world: &crate::fit::World| world.nodes.iter().any(|node| pod.may_enter(node));
        *self
            .by_rules
            .entry((pod.selection.clone(), pod.tolerations.clone()))
            .or_insert_with(|| !has_node(after) && has_node(before))
    }
}
