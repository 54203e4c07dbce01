//! What a change would do: the model's rules, run on the cluster as it is and as it would be.

mod evictions;
mod placement;
mod quota_edits;
mod quotas;
mod side_effects;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::change::{Change, ObjectChange, Verb};
use crate::meta::named;
use crate::node::Node;
use crate::object::{Kind, Object, Target};
use crate::order;
use crate::project::{Coverage, Project, REQUESTER};
use crate::quota::{Quota, QuotaCoverage};
use crate::text::{Text, counted};
use crate::usage::{Inventory, Need, Needs};

/// Kinds that are only counted take a request for each project, which is too slow for a preview past this.
const COUNTED_PROJECTS_LIMIT: usize = 50;

/// The cluster as it is. A list is absent unless it is whole.
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub nodes: Option<Vec<Arc<Node>>>,
    pub projects: Option<Vec<Arc<Project>>>,
    pub coverage: Coverage,
    pub quotas: Option<Vec<Arc<Quota>>>,
    pub quota_coverage: QuotaCoverage,
    pub default_node_selector: Option<Text>,
    /// Who becomes the requester of a project that is requested.
    pub user: Option<Text>,
}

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
}

impl Consequence {
    fn new(severity: Severity, title: impl Into<String>, detail: impl Into<String>, objects: Vec<Target>) -> Self {
        Self { severity, title: title.into(), detail: detail.into(), objects }
    }

    fn unchecked(what: &str, why: &str) -> Self {
        Self::new(Severity::Warning, format!("The effect on {what} is not known"), why, Vec::new())
    }
}

/// "1 project loses", "2 projects lose".
fn subject(count: usize, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", counted(count, noun), if count == 1 { singular } else { plural })
}

/// A project before and after. One side is absent for a project that is made or deleted.
type Passage = (Option<Arc<Project>>, Option<Arc<Project>>);

/// The change, set against the cluster.
struct Outlook<'a> {
    known: &'a Known,
    change: &'a Change,
    projects: Vec<Passage>,
}

impl<'a> Outlook<'a> {
    fn new(known: &'a Known, change: &'a Change) -> Self {
        let present = known.projects.as_deref().unwrap_or_default();
        let project = |change: &ObjectChange| {
            let before =
                if change.verb.makes_object() { None } else { Some(named(present, &change.target.name)?.clone()) };
            let mut start =
                before.clone().map_or_else(|| Object::blank(Kind::Project, &change.target.name), Object::Project);
            if change.verb == Verb::Request {
                start.meta_mut().annotations.set(&REQUESTER.into(), known.user.clone());
            }
            let Object::Project(after) = change.applied_to(&start) else { return None };
            Some((before, (change.verb != Verb::Delete).then_some(after)))
        };
        Self { known, change, projects: of_kind(change, Kind::Project).filter_map(project).collect() }
    }

    fn nodes_after(&self, nodes: &[Arc<Node>]) -> Vec<Arc<Node>> {
        let changes: FxHashMap<&Text, &ObjectChange> =
            of_kind(self.change, Kind::Node).map(|each| (&each.target.name, each)).collect();
        let after = |node: &Arc<Node>| match changes
            .get(&node.meta.name)
            .map(|change| change.applied_to(&Object::Node(node.clone())))
        {
            Some(Object::Node(changed)) => changed,
            _ => node.clone(),
        };
        nodes.iter().map(after).collect()
    }
}

fn of_kind(change: &Change, kind: Kind) -> impl Iterator<Item = &ObjectChange> {
    change.objects.iter().filter(move |object| object.target.kind == kind)
}

/// The kinds whose lists `assess` draws on.
pub fn draws_on(change: &Change) -> Vec<Kind> {
    let placement = placement::is_touched(change).then_some([Kind::Node, Kind::Project, Kind::Scheduler]);
    let quotas = (of_kind(change, Kind::Project).next().is_some() || quota_edits::is_touched(change))
        .then_some([Kind::Project, Kind::Quota]);
    placement.into_iter().flatten().chain(quotas.into_iter().flatten()).collect()
}

/// What must be in the inventory for `assess` to say everything.
pub fn needs(known: &Known, change: &Change) -> Needs {
    let outlook = Outlook::new(known, change);
    let mut needs = quotas::needs(&outlook);
    quota_edits::add_to(&mut needs, &outlook);
    needs.retain(|need, projects| {
        !projects.is_empty() && (projects.len() <= COUNTED_PROJECTS_LIMIT || !matches!(need, Need::Count(_)))
    });
    needs.extend(evictions::needs(change));
    needs
}

/// Worst first.
pub fn assess(known: &Known, change: &Change, inventory: &Inventory, now: i64) -> Vec<Consequence> {
    let outlook = Outlook::new(known, change);
    let mut consequences = placement::assess(&outlook);
    consequences.extend(quotas::assess(&outlook, inventory, now));
    consequences.extend(quota_edits::assess(&outlook, inventory, now));
    consequences.extend(evictions::assess(change, inventory, now));
    consequences.extend(side_effects::assess(&outlook));
    let reaches_other_projects = outlook.projects.is_empty() && !draws_on(change).is_empty();
    if known.coverage != Coverage::Whole && reaches_other_projects {
        consequences.push(Consequence::unchecked("other projects", "Only some of the cluster’s projects can be seen."));
    }
    if known.quota_coverage != QuotaCoverage::Whole && known.quotas.is_some() && !outlook.projects.is_empty() {
        let gap = Consequence::unchecked(
            "other quotas",
            "Only some of the cluster’s quotas can be seen, and the rest may select by the same keys.",
        );
        consequences.push(Consequence { severity: Severity::Note, ..gap });
    }
    order::sort_by_key(&mut consequences, |consequence| consequence.severity);
    consequences
}
