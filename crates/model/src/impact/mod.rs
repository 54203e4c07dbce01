//! What a change would do: the model's rules, run on the whole cluster as it is and as it would be.

mod cluster;
mod evictions;
mod focus;
mod membership;
mod owners;
mod placement;
mod pods;
mod quotas;
mod readers;
mod rollouts;
mod side_effects;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use cluster::Cluster;
use membership::Revision;
pub use pods::{WEIGHED, Weighing};
pub use side_effects::is_read_by_name;

use crate::change::{Change, ObjectChange, Plan};
use crate::gap::Gap;
use crate::meta::named;
use crate::object::{Kind, Target};
use crate::order;
use crate::project::{Coverage, Project};
use crate::quota::QuotaCoverage;
use crate::text::{Text, counted};
use crate::usage::{Inventory, Need, Needs};

/// Kinds that are only counted take a request for each project, which is too slow for a preview past this.
const COUNTED_PROJECTS_LIMIT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Needs a deliberate confirmation.
    Danger,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Consequence {
    pub severity: Severity,
    pub title: String,
    pub detail: String,
    /// The objects that it is about.
    pub objects: Vec<Target>,
    /// Those of kinds that the console has no page for.
    pub names: Vec<String>,
}

impl Consequence {
    pub fn new(severity: Severity, title: impl Into<String>, detail: impl Into<String>, objects: Vec<Target>) -> Self {
        Self { severity, title: title.into(), detail: detail.into(), objects, names: Vec::new() }
    }
}

/// The heading for one of an assessment's `unchecked`.
pub fn unchecked_title(what: &str) -> String {
    format!("The effect on {what} is not known")
}

/// What a change would do, with what that rests on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assessment {
    /// Worst first.
    pub consequences: Vec<Consequence>,
    /// What was worked out from whole and current evidence, in words that follow "the effect on".
    pub checked: Vec<String>,
    /// What was not, and why. Gravest first.
    pub unchecked: Vec<(String, Gap)>,
    /// Which kinds of selector were checked, and which were not. Empty if no label changes.
    pub coverage: String,
    /// Whether `coverage` names a kind that was not checked.
    pub has_unread_selectors: bool,
    /// Whether a consequence is that some project's nodes are not known, for want of the default node selector.
    pub has_unknown_placement: bool,
}

impl Assessment {
    pub fn is_loading(&self) -> bool {
        self.unchecked.iter().any(|(_, gap)| *gap == Gap::Loading)
    }

    /// A danger asks, and so does a failed read, which may hide one. What is forbidden or left out is only named.
    pub fn needs_confirmation(&self) -> bool {
        self.consequences.iter().any(|each| each.severity == Severity::Danger)
            || self.unchecked.iter().any(|(_, gap)| gap.is_temporary())
    }

    fn sort(&mut self) {
        order::sort_by_key(&mut self.consequences, |consequence| consequence.severity);
        order::sort_by(&mut self.unchecked, |a, b| b.1.cmp(&a.1));
    }

    fn record(&mut self, what: &str, gap: Option<Gap>) {
        match gap.filter(|gap| *gap != Gap::NotInstalled) {
            Some(gap) if !self.unchecked.iter().any(|(known, _)| known == what) => {
                self.unchecked.push((what.into(), gap))
            }
            None if !self.checked.iter().any(|known| known == what) => self.checked.push(what.into()),
            _ => {}
        }
    }
}

/// "1 project loses", "2 projects lose".
fn subject(count: usize, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", counted(count, noun), if count == 1 { singular } else { plural })
}

fn numbered(mut consequences: Vec<Consequence>, step: Option<usize>) -> Vec<Consequence> {
    for (consequence, step) in consequences.iter_mut().zip(step.into_iter().cycle()) {
        consequence.title = format!("Step {step}: {}", consequence.title);
    }
    consequences
}

/// A project before and after. One side is absent for a project that is made or deleted.
type ProjectPair = (Option<Arc<Project>>, Option<Arc<Project>>);

fn of_kind(change: &Change, kind: Kind) -> impl Iterator<Item = &ObjectChange> {
    change.objects.iter().filter(move |object| object.target.kind == kind)
}

fn touches_quotas(change: &Change) -> bool {
    of_kind(change, Kind::Project).next().is_some() || of_kind(change, Kind::Quota).any(membership::changes_spec)
}

/// The kinds whose lists a preview of the plan draws on.
pub fn draws_on(plan: &Plan) -> BTreeSet<Kind> {
    let placement =
        plan.steps().iter().any(placement::is_touched).then_some([Kind::Node, Kind::Project, Kind::Scheduler]);
    let quotas = plan.steps().iter().any(touches_quotas).then_some([Kind::Project, Kind::Quota]);
    // An object's own list tells which tool manages it.
    let written = plan.writes().map(|write| write.target.kind).filter(|kind| *kind != Kind::Pod);
    placement.into_iter().flatten().chain(quotas.into_iter().flatten()).chain(written).collect()
}

/// The cluster before and after one step.
struct Transition {
    before: Cluster,
    after: Cluster,
    /// Those that the step writes.
    projects: Vec<ProjectPair>,
    revisions: Vec<Revision>,
}

/// A plan, set against the cluster. It says what else must be read, and then what the plan would do.
pub struct Impact {
    plan: Arc<Plan>,
    transitions: Vec<Transition>,
}

impl Impact {
    pub fn new(mut cluster: Cluster, plan: Arc<Plan>) -> Self {
        let transition = |change: &Change| {
            let after = cluster.after(change);
            let before = std::mem::replace(&mut cluster, after.clone());
            let find = |cluster: &Cluster, name| named(cluster.projects.as_deref()?, name).cloned();
            let names = of_kind(change, Kind::Project).map(|write| &*write.target.name);
            let projects: Vec<ProjectPair> = names.map(|name| (find(&before, name), find(&after, name))).collect();
            Transition { revisions: membership::revisions(&before, &after, change, &projects), before, after, projects }
        };
        // A drain's evictions come last, and have a preview of their own.
        let steps = plan.steps().iter().take_while(|step| !step.is_eviction());
        Self { transitions: steps.map(transition).collect(), plan }
    }

    /// None in a plan of one step.
    fn step_number(&self, at: usize) -> Option<usize> {
        (self.transitions.len() > 1).then_some(at + 1)
    }

    fn all_needs(&self) -> Needs {
        let mut needs = Needs::new();
        for (transition, change) in self.transitions.iter().zip(self.plan.steps()) {
            transition.revisions.iter().for_each(|revision| revision.add_needs(&mut needs));
            evictions::add_needs(&mut needs, change);
            side_effects::add_needs(&mut needs, change);
        }
        needs.retain(|_, names| !names.is_empty());
        needs
    }

    /// What must be in the inventory for `assess` to say all that it can.
    pub fn needs(&self) -> Needs {
        self.all_needs().into_iter().filter(|(need, names)| is_affordable(need, names)).collect()
    }

    pub fn assess(&self, inventory: &Inventory, now: i64) -> Assessment {
        let mut assessment = Assessment::default();
        for (at, (transition, change)) in self.transitions.iter().zip(self.plan.steps()).enumerate() {
            let mut consequences = placement::assess(transition, change, &mut assessment);
            consequences.extend(quotas::assess(transition, change, inventory, now));
            consequences.extend(evictions::assess(change, inventory, now));
            consequences.extend(side_effects::assess(&transition.before, change, inventory));
            consequences.extend(owners::assess(&transition.before, change));
            assessment.consequences.extend(numbered(consequences, self.step_number(at)));
            transition.record_lists(change, &mut assessment);
        }
        for (need, names) in self.all_needs() {
            let too_many = || Gap::Skipped(format!("They are counted for at most {COUNTED_PROJECTS_LIMIT} projects."));
            let gap = if is_affordable(&need, &names) { inventory.gaps.get(&need).cloned() } else { Some(too_many()) };
            assessment.record(&need.to_string(), gap);
        }
        assessment.sort();
        assessment
    }
}

fn is_affordable(need: &Need, names: &BTreeSet<Text>) -> bool {
    need.resource().is_some() || names.len() <= COUNTED_PROJECTS_LIMIT
}

impl Transition {
    /// Notes which of the lists that the step draws on were whole and current.
    fn record_lists(&self, change: &Change, assessment: &mut Assessment) {
        let cluster = &self.before;
        let gap = |kinds: &[Kind]| kinds.iter().filter_map(|kind| cluster.gaps.get(kind)).max().cloned();
        if placement::is_touched(change) {
            // A default that is forbidden is named on the projects that inherit it.
            let of_default = gap(&[Kind::Scheduler]).filter(Gap::is_temporary);
            assessment.record("where projects may run", gap(&[Kind::Node, Kind::Project]).max(of_default));
        }
        if touches_quotas(change) {
            assessment.record("quotas", gap(&[Kind::Project, Kind::Quota]));
        }
        let only_some = |what| Some(Gap::NotCollected(format!("Only some of the cluster’s {what} can be seen.")));
        let reaches_projects = |write: &ObjectChange| write.target.kind != Kind::Project;
        let is_read = placement::is_touched(change) || touches_quotas(change);
        if cluster.coverage != Coverage::Whole && is_read && change.objects.iter().any(reaches_projects) {
            assessment.record("other projects", only_some("projects"));
        }
        if cluster.quota_coverage != QuotaCoverage::Whole && cluster.quotas.is_some() && !self.projects.is_empty() {
            assessment.record("other quotas", only_some("quotas"));
        }
    }
}
