//! Quotas that projects join or leave, and what that does to each.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Consequence, Outlook, Severity, named, of_kind, subject};
use crate::amount::Unit;
use crate::object::{Kind, Target};
use crate::order;
use crate::project::Project;
use crate::quantity::Quantity;
use crate::quota::{Fullness, Gauge, Quota, QuotaIndex};
use crate::text::{Text, counted};
use crate::usage::{Counter, Gap, Inventory, Need, Needs, ProjectInventory};

pub struct Movement {
    pub quota: Arc<Quota>,
    /// Each with whether it exists already.
    pub joining: Vec<(Arc<Project>, bool)>,
    pub leaving: Vec<Text>,
}

fn movements(outlook: &Outlook<'_>) -> Vec<Movement> {
    let Some(quotas) = outlook.known.quotas.as_deref().filter(|_| !outlook.projects.is_empty()) else {
        return Vec::new();
    };
    let index = QuotaIndex::new(quotas);
    let mut movements: BTreeMap<Text, Movement> = BTreeMap::new();
    for (before, after) in &outlook.projects {
        let selecting = |project: &Option<Arc<Project>>| {
            project.as_ref().map(|each| index.selecting(&each.meta)).unwrap_or_default()
        };
        let (old, new) = (selecting(before), selecting(after));
        let left = old.iter().filter(|name| new.binary_search(name).is_err()).map(|name| (name, false));
        let joined = new.iter().filter(|name| old.binary_search(name).is_err()).map(|name| (name, true));
        for (name, joins) in left.chain(joined) {
            let Some(quota) = named(quotas, name).cloned() else { continue };
            let movement =
                movements.entry(name.clone()).or_insert(Movement { quota, joining: Vec::new(), leaving: Vec::new() });
            match joins {
                true => movement.joining.extend(after.clone().map(|project| (project, before.is_some()))),
                false => movement.leaving.extend(before.as_ref().map(|project| project.meta.name.clone())),
            }
        }
    }
    movements.into_values().collect()
}

pub fn needs(outlook: &Outlook<'_>) -> Needs {
    let mut needs = Needs::new();
    for Movement { quota, joining, .. } in movements(outlook) {
        let limit_ranges = (!quota.demands().is_empty()).then_some(Need::LimitRanges);
        for need in quota.needs().chain(limit_ranges) {
            let existing = joining.iter().filter(|(_, exists)| *exists);
            needs.entry(need).or_default().extend(existing.map(|(project, _)| project.meta.name.clone()));
        }
    }
    needs
}

pub fn assess(outlook: &Outlook<'_>, inventory: &Inventory, now: i64) -> Vec<Consequence> {
    if outlook.known.quotas.is_none() && of_kind(outlook.change, Kind::Project).next().is_some() {
        return vec![Consequence::unchecked("quotas", "The quotas could not be listed.")];
    }
    let each =
        |movement: Movement| [movement.joined(inventory, now), movement.refusals(inventory, now), movement.left()];
    movements(outlook).into_iter().flat_map(each).flatten().collect()
}

fn amounts_in_words<'a>(amounts: impl Iterator<Item = (&'a Text, Quantity)>) -> Option<String> {
    let amounts = amounts.filter(|(_, amount)| !amount.is_zero());
    amounts
        .map(|(name, amount)| format!("{name} {}", Unit::of(name).long(amount)))
        .reduce(|all, next| all + ", " + &next)
}

impl Movement {
    fn objects<'a>(&self, projects: impl Iterator<Item = &'a Text>) -> Vec<Target> {
        let projects = projects.map(|name| Target::named(Kind::Project, name));
        [Target::named(Kind::Quota, &self.quota.meta.name)].into_iter().chain(projects).collect()
    }

    /// What the status charges these projects now.
    fn charged<'a>(&self, projects: impl Iterator<Item = &'a Text>, resource: &str) -> Quantity {
        projects.filter_map(|name| self.quota.row(name)?.get(resource).copied()).sum()
    }

    fn joiners(&self) -> impl Iterator<Item = &Text> {
        self.joining.iter().map(|(project, _)| &project.meta.name)
    }

    fn left(&self) -> Option<Consequence> {
        self.leaving.first()?;
        let freed =
            amounts_in_words(self.quota.hard.iter().map(|(name, _)| (name, self.charged(self.leaving.iter(), name))));
        let title =
            format!("{} the quota {}", subject(self.leaving.len(), "project", "leaves", "leave"), self.quota.meta.name);
        let detail = freed.map_or("No usage is freed.".into(), |freed| format!("Usage freed: {freed}."));
        Some(Consequence::new(Severity::Note, title, detail, self.objects(self.leaving.iter())))
    }

    fn joined(&self, inventory: &Inventory, now: i64) -> Option<Consequence> {
        self.joining.first()?;
        let (mut brought, mut over, mut spent, mut unknown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for gauge in self.quota.gauges() {
            let Some(need) = Counter::of(&gauge.resource).map(Counter::need) else { continue };
            let existing = self.joining.iter().filter(|(_, exists)| *exists);
            let charge = |name| inventory.projects.get(name)?.charge(&gauge.resource, &self.quota.scopes, now);
            let Some(amount) = existing.map(|(project, _)| charge(&project.meta.name)).sum::<Option<Quantity>>() else {
                unknown.extend((inventory.gaps.get(&need) != Some(&Gap::NoSuchResource)).then_some(gauge.resource));
                continue;
            };
            let others = gauge.used.unwrap_or_default()
                - self.charged(self.leaving.iter().chain(self.joiners()), &gauge.resource);
            let after = Gauge { used: Some(others + amount), ..gauge };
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
        let is_exempt = self.joining.iter().any(|(project, _)| !project.is_quota_enforced());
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
            format!("{} the quota {}", subject(self.joining.len(), "project", "joins", "join"), self.quota.meta.name);
        let was_over = matches!(self.quota.tightest().map(|gauge| gauge.fullness()), Some(Fullness::Over { .. }));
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
            self.objects(self.joiners()),
        ))
    }

    /// Admission refuses a pod that does not state what the quota limits, however much room is left.
    pub fn refusals(&self, inventory: &Inventory, now: i64) -> Option<Consequence> {
        let (demands, unread) = (self.quota.demands(), ProjectInventory::default());
        let (mut unstated, mut pods) = (Vec::new(), Vec::new());
        for (project, _) in self.joining.iter().filter(|(project, _)| project.is_quota_enforced()) {
            let held = inventory.projects.get(&project.meta.name).unwrap_or(&unread);
            let open: Vec<_> =
                demands.iter().filter(|(_, side, resource)| !held.has_default(*side, resource)).collect();
            unstated.extend(open.iter().map(|(name, ..)| Text::clone(name)));
            let in_scope = held
                .pods
                .iter()
                .flatten()
                .filter(|pod| pod.is_charged(now) && self.quota.scopes.iter().all(|scope| scope.takes_pod(pod)));
            let refused = in_scope.filter(|pod| open.iter().any(|(_, side, resource)| !pod.states(*side, resource)));
            pods.extend(refused.map(|pod| Target::of(Kind::Pod, &pod.meta)));
        }
        order::sort_by(&mut unstated, Ord::cmp);
        unstated.dedup();
        unstated.first()?;
        let title = format!("{} will refuse pods that do not state {}", self.quota.meta.name, unstated.join(", "));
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
}
