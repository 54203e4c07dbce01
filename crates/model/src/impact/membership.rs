//! Which quotas a step alters: by editing them, by moving projects in or out, or both at once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Cluster, ProjectPair, of_kind};
use crate::change::{Change, ObjectChange, Verb};
use crate::meta::named;
use crate::object::Kind;
use crate::order;
use crate::project::Project;
use crate::quota::{Quota, QuotaIndex};
use crate::text::Text;
use crate::usage::{Need, Needs};

/// One quota before and after. A side is absent for a quota that is made or deleted.
pub struct Revision {
    pub before: Option<Arc<Quota>>,
    pub after: Option<Arc<Quota>>,
    /// Whether the step writes the quota's own spec.
    pub is_edited: bool,
    pub joining: Vec<Arc<Project>>,
    pub leaving: Vec<Arc<Project>>,
    /// Of an edited quota only.
    pub members_before: Vec<Arc<Project>>,
    /// After the step. Left empty for a quota that only loses projects.
    pub members: Vec<Arc<Project>>,
}

pub fn changes_spec(write: &ObjectChange) -> bool {
    write.verb != Verb::Update || write.edits.iter().any(|edit| edit.field.as_pair().is_none())
}

pub fn revisions(before: &Cluster, after: &Cluster, change: &Change, projects: &[ProjectPair]) -> Vec<Revision> {
    let (Some(quotas), Some(all_projects)) = (&after.quotas, &after.projects) else { return Vec::new() };
    let edited: Vec<&Text> =
        of_kind(change, Kind::Quota).filter(|it| changes_spec(it)).map(|it| &it.target.name).collect();
    let mut revisions = if projects.is_empty() { Vec::new() } else { by_moves(quotas, projects, all_projects) };
    revisions.retain(|each| each.after.as_ref().is_some_and(|quota| !edited.contains(&&quota.meta.name)));
    revisions.extend(edited.iter().filter_map(|name| by_edit(before, after, name)));
    revisions
}

fn by_edit(before: &Cluster, after: &Cluster, name: &str) -> Option<Revision> {
    let side = |cluster: &Cluster| {
        let quota = named(cluster.quotas.as_deref()?, name).cloned();
        let members = quota.as_ref().map(|quota| quota.members(cluster.projects.as_deref().map_or(&[], Vec::as_slice)));
        Some((quota, members.unwrap_or_default()))
    };
    let ((before, members_before), (after, members)) = (side(before)?, side(after)?);
    // A selector with no condition yet cannot be stored, so there is nothing to preview.
    if after.as_ref().is_some_and(|quota| quota.selector.conditions().is_empty()) {
        return None;
    }
    let without = |projects: &[Arc<Project>], others: &[Arc<Project>]| {
        projects.iter().filter(|project| named(others, &project.meta.name).is_none()).cloned().collect()
    };
    let (joining, leaving) = (without(&members, &members_before), without(&members_before, &members));
    Some(Revision { before, after, is_edited: true, joining, leaving, members_before, members })
}

fn by_moves(quotas: &[Arc<Quota>], moved: &[ProjectPair], all_projects: &[Arc<Project>]) -> Vec<Revision> {
    let index = QuotaIndex::new(quotas);
    let mut moves: BTreeMap<Text, [Vec<Arc<Project>>; 2]> = BTreeMap::new();
    for (before, after) in moved {
        let [old, new] =
            [before, after].map(|side| side.as_ref().map(|it| index.selecting(&it.meta)).unwrap_or_default());
        for name in new.iter().filter(|name| old.binary_search(name).is_err()) {
            let [joining, _] = moves.entry(name.clone()).or_default();
            joining.extend(after.clone());
        }
        for name in old.iter().filter(|name| new.binary_search(name).is_err()) {
            let [_, leaving] = moves.entry(name.clone()).or_default();
            leaving.extend(before.clone());
        }
    }
    let joined = moves.iter().filter(|(_, [joining, _])| !joining.is_empty());
    let joined: Vec<Arc<Quota>> = joined.filter_map(|(name, _)| named(quotas, name).cloned()).collect();
    let members = QuotaIndex::new(&joined).members(if joined.is_empty() { &[] } else { all_projects });
    let revision = |(name, [mut joining, leaving]): (Text, [Vec<Arc<Project>>; 2])| {
        let quota = named(quotas, &name).cloned();
        let members = members.get(&name).map(|members| members.to_vec()).unwrap_or_default();
        order::sort_by(&mut joining, |a, b| a.meta.name.cmp(&b.meta.name));
        Revision {
            before: quota.clone(),
            after: quota,
            is_edited: false,
            joining,
            leaving,
            members_before: Vec::new(),
            members,
        }
    };
    moves.into_iter().map(revision).collect()
}

impl Revision {
    /// The members whose usage cannot be taken from the status: all of them if the spec changes, and otherwise those
    /// that join and those that the status has missed.
    pub fn recounted(&self) -> impl Iterator<Item = &Arc<Project>> + Clone {
        let has_row = |name: &str| self.after.as_ref().is_some_and(|quota| quota.counted_row(name).is_some());
        let is_recounted = move |name: &str| self.is_edited || !has_row(name) || named(&self.joining, name).is_some();
        // A project that the plan makes holds nothing yet.
        self.members.iter().filter(move |project| !project.meta.is_manifest() && is_recounted(&project.meta.name))
    }

    pub fn add_needs(&self, needs: &mut Needs) {
        let Some(quota) = &self.after else { return };
        self.add_rollout_needs(needs);
        let limit_ranges = (!quota.demands().is_empty()).then_some(Need::LimitRanges);
        for need in quota.needs().chain(limit_ranges).collect::<BTreeSet<_>>() {
            needs.entry(need).or_default().extend(self.recounted().map(|project| project.meta.name.clone()));
        }
    }
}
