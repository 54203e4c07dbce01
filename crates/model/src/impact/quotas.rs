//! What a step does to each quota that it alters, and to the projects under it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::membership::Revision;
use super::{Consequence, Severity, Transition, subject};
use crate::amount::Unit;
use crate::change::Change;
use crate::gap::Gap;
use crate::meta::named;
use crate::object::{Kind, Target};
use crate::order;
use crate::project::{Coverage, Project};
use crate::quantity::Quantity;
use crate::quota::{Fullness, Gauge, Quota, QuotaCoverage, QuotaIndex, SELECTS_NOTHING, advice};
use crate::text::{Text, counted};
use crate::usage::{Counter, Inventory, Need, ProjectInventory};

pub fn assess(transition: &Transition, change: &Change, inventory: &Inventory, now: i64) -> Vec<Consequence> {
    let mut all: Vec<Consequence> = unlimited(transition).into_iter().collect();
    for revision in &transition.revisions {
        match &revision.after {
            Some(quota) if !revision.is_edited => {
                let refusals = refusals(quota, &revision.joining, inventory, now);
                all.extend(
                    [revision.joined(quota, inventory, now), refusals, revision.left(quota)].into_iter().flatten(),
                );
            }
            // Among several objects, "this quota" would not say which.
            after => {
                let name = after
                    .as_ref()
                    .or(revision.before.as_ref())
                    .filter(|_| change.objects.len() > 1)
                    .map(|quota| &quota.meta.name);
                let named = |each: Consequence| Consequence {
                    title: name.map_or(each.title.clone(), |name| format!("{name}: {}", each.title)),
                    ..each
                };
                all.extend(revision.edited(transition.after.coverage, inventory, now).into_iter().map(named));
            }
        }
        all.extend(revision.stalled_rollouts(inventory, now));
    }
    all
}

fn targets<'a>(projects: impl IntoIterator<Item = &'a Arc<Project>>) -> Vec<Target> {
    projects.into_iter().map(|project| Target::named(Kind::Project, &project.meta.name)).collect()
}

/// Projects that leave their last cluster quota.
fn unlimited(Transition { after, revisions, .. }: &Transition) -> Option<Consequence> {
    let leaving: BTreeSet<&Text> = revisions.iter().flat_map(|each| &each.leaving).map(|it| &it.meta.name).collect();
    leaving.first()?;
    let (index, projects) = (QuotaIndex::new(after.quotas.as_deref()?), after.projects.as_deref()?);
    let remaining = leaving.into_iter().filter_map(|name| named(projects, name));
    let freed = targets(remaining.filter(|project| project.is_quota_enforced() && !index.selects(&project.meta)));
    let title = subject(freed.len(), "project", "leaves its last quota", "leave their last quota");
    let seen = if after.quota_coverage == QuotaCoverage::Whole { "" } else { " that can be seen" };
    let detail = format!("No cluster quota{seen} will select them, so they become unlimited.");
    (!freed.is_empty()).then(|| Consequence::new(Severity::Danger, title, detail, freed))
}

fn amounts_in_words<'a>(amounts: impl Iterator<Item = (&'a Text, Quantity)>) -> Option<String> {
    let amounts = amounts.filter(|(_, amount)| !amount.is_zero());
    amounts
        .map(|(name, amount)| format!("{name} {}", Unit::of(name).long(amount)))
        .reduce(|all, next| all + ", " + &next)
}

fn with_quota(quota: &Quota, projects: &[Arc<Project>]) -> Vec<Target> {
    [vec![Target::named(Kind::Quota, &quota.meta.name)], targets(projects)].concat()
}

/// What the status charges these projects now.
fn charged(quota: &Quota, projects: &[Arc<Project>], resource: &str) -> Quantity {
    projects.iter().filter_map(|project| quota.row(&project.meta.name)?.get(resource).copied()).sum()
}

impl Revision {
    /// The usage after the step. A resource that was not read in all the recounted members is not counted.
    pub(super) fn gauges_after(&self, quota: &Quota, inventory: &Inventory, now: i64) -> Vec<Gauge> {
        let recounted: Vec<Arc<Project>> = self.recounted().cloned().collect();
        let with_rest = |(fresh, stated): (Gauge, Gauge)| {
            let moved = charged(quota, &self.leaving, &fresh.resource) + charged(quota, &self.joining, &fresh.resource);
            let rest = if self.is_edited { Quantity::ZERO } else { stated.used.unwrap_or_default() - moved };
            Gauge { used: fresh.used.map(|used| rest + used), ..fresh }
        };
        quota.recounted(&recounted, inventory, now).zip(quota.gauges()).map(with_rest).collect()
    }

    fn left(&self, quota: &Quota) -> Option<Consequence> {
        self.leaving.first()?;
        let freed = amounts_in_words(quota.hard.iter().map(|(name, _)| (name, charged(quota, &self.leaving, name))));
        let title =
            format!("{} the quota {}", subject(self.leaving.len(), "project", "leaves", "leave"), quota.meta.name);
        let detail = freed.map_or("No usage is freed.".into(), |freed| format!("Usage freed: {freed}."));
        Some(Consequence::new(Severity::Note, title, detail, with_quota(quota, &self.leaving)))
    }

    fn joined(&self, quota: &Quota, inventory: &Inventory, now: i64) -> Option<Consequence> {
        self.joining.first()?;
        let (mut brought, mut over, mut spent, mut unknown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for after in self.gauges_after(quota, inventory, now) {
            let Some(need) = Counter::of(&after.resource).map(Counter::need) else { continue };
            if after.used.is_none() {
                unknown.extend((inventory.gaps.get(&need) != Some(&Gap::NotInstalled)).then_some(after.resource));
                continue;
            }
            let charge = |project: &Arc<Project>| {
                inventory.projects.get(&project.meta.name)?.charge(&after.resource, &quota.scopes, now)
            };
            let amount: Quantity = self.joining.iter().filter_map(charge).sum();
            match after.fullness() {
                Fullness::Over { .. } if !amount.is_zero() => {
                    over.push(format!("{} would be at {}", after.resource, after.figures()))
                }
                Fullness::Over { .. } | Fullness::Full => {
                    spent.push(format!("{} ({})", after.resource, after.figures()))
                }
                _ => {}
            }
            brought.push((after.resource, amount));
        }
        let brought = amounts_in_words(brought.iter().map(|(name, amount)| (name, *amount)));
        let is_exempt = self.joining.iter().any(|project| !project.is_quota_enforced());
        let sentences = [
            brought
                .map(|brought| format!("Usage brought: {brought}."))
                .or_else(|| unknown.is_empty().then(|| "No usage is brought.".into())),
            (!over.is_empty()).then(|| format!("Then {}, and no member could get more.", over.join("; "))),
            (!spent.is_empty()).then(|| format!("There would be no room for more of {}.", spent.join(", "))),
            (!unknown.is_empty()).then(|| format!("Not counted here: {}.", unknown.join(", "))),
            is_exempt.then(|| "OpenShift counts a platform namespace’s usage, but never limits it.".into()),
        ];
        let title =
            format!("{} the quota {}", subject(self.joining.len(), "project", "joins", "join"), quota.meta.name);
        let was_over = matches!(quota.tightest().map(|gauge| gauge.fullness()), Some(Fullness::Over { .. }));
        let (severity, title) = match (over.is_empty(), spent.is_empty()) {
            (false, _) if was_over => (Severity::Danger, title + ", which is over its limit already"),
            (false, _) => (Severity::Danger, title + ", which goes over its limit"),
            (true, false) => (Severity::Warning, title + ", which has no room"),
            (true, true) => (Severity::Note, title),
        };
        Some(Consequence::new(
            severity,
            title,
            sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            with_quota(quota, &self.joining),
        ))
    }

    fn edited(&self, coverage: Coverage, inventory: &Inventory, now: i64) -> Vec<Consequence> {
        let moved = |projects: &[Arc<Project>], severity, (singular, plural): (&str, &str), detail: &str| {
            let title = subject(projects.len(), "project", singular, plural);
            (!projects.is_empty()).then(|| Consequence::new(severity, title, detail, targets(projects)))
        };
        let leaving = moved(
            &self.leaving,
            Severity::Warning,
            ("leaves this quota", "leave this quota"),
            "It will no longer count or limit them.",
        );
        let joining = moved(
            &self.joining,
            Severity::Note,
            ("comes under this quota", "come under this quota"),
            "They share its limits.",
        );
        let mut all: Vec<Consequence> = leaving.into_iter().chain(joining).collect();
        let Some(after) = &self.after else { return all };
        all.extend(self.excess(after, inventory, now));

        let has_new_demands = self.before.as_ref().is_none_or(|before| {
            before.scopes != after.scopes || after.demands().iter().any(|demand| !before.demands().contains(demand))
        });
        all.extend(refusals(after, if has_new_demands { &self.members } else { &self.joining }, inventory, now));

        let known =
            self.before.as_ref().map(|before| advice(before, &self.members_before, inventory)).unwrap_or_default();
        // The form names what is invalid at its field.
        let new = advice(after, &self.members, inventory)
            .into_iter()
            .filter(|each| each.kind != "invalid" && !known.contains(each))
            .filter(|each| each.kind != SELECTS_NOTHING || coverage == Coverage::Whole);
        all.extend(new.map(|each| {
            let severity = if each.kind == "too-few-bytes" { Severity::Danger } else { Severity::Warning };
            Consequence::new(severity, each.title, each.detail, Vec::new())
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
        let over = self.gauges_after(after, inventory, now).into_iter().filter(is_worse);
        let over = over.map(|gauge| format!("{} would be at {}", gauge.resource, gauge.figures()));
        let detail = format!(
            "{}. Nothing is removed, but no member could get more.",
            over.reduce(|all, next| all + "; " + &next)?
        );
        Some(Consequence::new(Severity::Danger, "Present usage is over the limit", detail, Vec::new()))
    }
}

/// Admission refuses a pod that does not state what the quota limits, however much room is left.
fn refusals(quota: &Quota, projects: &[Arc<Project>], inventory: &Inventory, now: i64) -> Option<Consequence> {
    let (demands, unread) = (quota.demands(), ProjectInventory::default());
    let (mut unstated, mut pods) = (Vec::new(), Vec::new());
    for project in projects.iter().filter(|project| project.is_quota_enforced()) {
        let held = inventory.projects.get(&project.meta.name).unwrap_or(&unread);
        let open: Vec<_> = demands.iter().filter(|(_, side, resource)| !held.has_default(*side, resource)).collect();
        unstated.extend(open.iter().map(|(name, ..)| Text::clone(name)));
        let in_scope = held
            .pods
            .iter()
            .flatten()
            .filter(|pod| pod.is_charged(now) && quota.scopes.iter().all(|scope| scope.takes_pod(pod)));
        let refused = in_scope.filter(|pod| open.iter().any(|(_, side, resource)| !pod.size.states(*side, resource)));
        pods.extend(refused.map(|pod| Target::of(Kind::Pod, &pod.meta)));
    }
    order::sort_by(&mut unstated, Ord::cmp);
    unstated.dedup();
    unstated.first()?;
    let title = format!("{} will refuse pods that do not state {}", quota.meta.name, unstated.join(", "));
    let defaults = if inventory.gaps.contains_key(&Need::LimitRanges) {
        "LimitRanges could not be read."
    } else {
        "No LimitRange gives a default."
    };
    let (severity, present) = match pods.len() {
        0 if inventory.gaps.contains_key(&Need::Pods) => {
            (Severity::Warning, "The present pods could not be read.".into())
        }
        0 => (Severity::Note, "No present pod would be refused.".into()),
        count => (
            Severity::Danger,
            format!("{} would keep running, but could not be made again.", counted(count, "present pod")),
        ),
    };
    Some(Consequence::new(severity, title, format!("{defaults} {present}"), pods))
}
