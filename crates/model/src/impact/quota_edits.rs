//! What making, editing or deleting a quota does to the projects.

use std::sync::Arc;

use super::quotas::Movement;
use super::{Consequence, Outlook, Severity, named, of_kind, subject};
use crate::audit::add_needs;
use crate::change::{Change, ObjectChange, Verb};
use crate::object::{Kind, Object, Target};
use crate::project::{Coverage, Project};
use crate::quota::{Fullness, Gauge, Quota, SELECTS_NOTHING, advice};
use crate::usage::{Inventory, Need, Needs};

fn changes_spec(change: &&ObjectChange) -> bool {
    change.verb != Verb::Update || change.edits.iter().any(|edit| edit.field.as_pair().is_none())
}

pub fn is_touched(change: &Change) -> bool {
    of_kind(change, Kind::Quota).any(|each| changes_spec(&each))
}

struct Revision {
    before: Option<Arc<Quota>>,
    after: Option<Arc<Quota>>,
    members_before: Vec<Arc<Project>>,
    members: Vec<Arc<Project>>,
}

fn revisions(outlook: &Outlook<'_>) -> Vec<Revision> {
    let (Some(projects), Some(quotas)) = (&outlook.known.projects, &outlook.known.quotas) else { return Vec::new() };
    let revision = |change: &ObjectChange| {
        let before = if change.verb == Verb::Create { None } else { Some(named(quotas, &change.target.name)?.clone()) };
        let start = before.clone().map_or_else(|| Object::blank(Kind::Quota, &change.target.name), Object::Quota);
        let Object::Quota(after) = change.applied_to(&start) else { return None };
        // A selector with no condition yet cannot be stored, so there is nothing to foresee.
        if change.verb != Verb::Delete && after.selector.conditions().is_empty() {
            return None;
        }
        let after = (change.verb != Verb::Delete).then_some(after);
        let members =
            |quota: &Option<Arc<Quota>>| quota.as_ref().map(|quota| quota.members(projects)).unwrap_or_default();
        Some(Revision { members_before: members(&before), members: members(&after), before, after })
    };
    of_kind(outlook.change, Kind::Quota).filter(changes_spec).filter_map(revision).collect()
}

pub fn add_to(needs: &mut Needs, outlook: &Outlook<'_>) {
    for Revision { after, members, .. } in revisions(outlook) {
        let Some(after) = after.filter(|_| !members.is_empty()) else { continue };
        add_needs(needs, &after, &members);
        if !after.demands().is_empty() {
            needs.entry(Need::LimitRanges).or_default().extend(members.iter().map(|each| each.meta.name.clone()));
        }
    }
}

pub fn assess(outlook: &Outlook<'_>, inventory: &Inventory, now: i64) -> Vec<Consequence> {
    if is_touched(outlook.change) && outlook.known.projects.is_none() {
        return vec![Consequence::unchecked("projects", "The projects could not be listed.")];
    }
    revisions(outlook)
        .iter()
        .flat_map(|revision| revision.consequences(outlook.known.coverage, inventory, now))
        .collect()
}

fn without(projects: &[Arc<Project>], others: &[Arc<Project>]) -> Vec<Arc<Project>> {
    projects.iter().filter(|project| named(others, &project.meta.name).is_none()).cloned().collect()
}

impl Revision {
    fn consequences(&self, coverage: Coverage, inventory: &Inventory, now: i64) -> Vec<Consequence> {
        let moved = |projects: &[Arc<Project>], severity, (singular, plural): (&str, &str), detail: &str| {
            let targets: Vec<Target> =
                projects.iter().map(|each| Target::named(Kind::Project, &each.meta.name)).collect();
            (!targets.is_empty()).then(|| {
                Consequence::new(severity, subject(targets.len(), "project", singular, plural), detail, targets)
            })
        };
        let (joining, leaving) =
            (without(&self.members, &self.members_before), without(&self.members_before, &self.members));
        let mut all: Vec<Consequence> = [
            moved(
                &leaving,
                Severity::Warning,
                ("leaves this quota", "leave this quota"),
                "It will no longer count or limit them.",
            ),
            moved(
                &joining,
                Severity::Note,
                ("comes under this quota", "come under this quota"),
                "They share its limits.",
            ),
        ]
        .into_iter()
        .flatten()
        .collect();
        let Some(after) = &self.after else { return all };

        all.extend(self.excess(after, inventory, now));
        let has_new_demands = self.before.as_ref().is_none_or(|before| {
            before.scopes != after.scopes || after.demands().iter().any(|demand| !before.demands().contains(demand))
        });
        let newly_bound = if has_new_demands { &self.members } else { &joining };
        let movement = Movement {
            quota: after.clone(),
            joining: newly_bound.iter().map(|each| (each.clone(), true)).collect(),
            leaving: Vec::new(),
        };
        all.extend(movement.refusals(inventory, now));

        let known =
            self.before.as_ref().map(|before| advice(before, &self.members_before, inventory)).unwrap_or_default();
        // The form names what is invalid at its field.
        let new = advice(after, &self.members, inventory)
            .into_iter()
            .filter(|each| each.kind != "invalid" && !known.contains(each))
            .filter(|each| each.kind != SELECTS_NOTHING || coverage == Coverage::Whole);
        all.extend(new.map(|each| {
            Consequence::new(
                if each.kind == "too-few-bytes" { Severity::Danger } else { Severity::Warning },
                each.title,
                each.detail,
                Vec::new(),
            )
        }));
        all
    }

    /// Limits that present usage would pass, or pass by more than it does.
    fn excess(&self, after: &Quota, inventory: &Inventory, now: i64) -> Option<Consequence> {
        let over_by =
            |gauge: &Gauge| if let Fullness::Over { used, hard } = gauge.fullness() { Some(used - hard) } else { None };
        let is_worse = |gauge: &Gauge| {
            let before =
                self.before.as_ref().and_then(|before| before.gauges().find(|old| old.resource == gauge.resource));
            over_by(gauge) > before.as_ref().and_then(over_by)
        };
        let over = after
            .recounted(&self.members, inventory, now)
            .filter(is_worse)
            .map(|gauge| format!("{} would be at {}", gauge.resource, gauge.figures()));
        let detail = format!(
            "{}. Nothing is removed, but no member could get more.",
            over.reduce(|all, next| all + "; " + &next)?
        );
        Some(Consequence::new(Severity::Danger, "Present usage is over the limit", detail, Vec::new()))
    }
}
