//! An audit's result, and its JSON form. docs/reference.md describes the format.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::Finding;
use crate::audit::{Check, Depth};
use crate::enforcement::Enforcement;
use crate::gap::Gap;
use crate::order;
use crate::quantity::Quantity;
use crate::quota::{Advice, Gauge, Quota};
use crate::text::{Text, counted};

const FORMAT: u32 = 1;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Differs,
    /// Nothing differs, but something could not be checked.
    Partial,
    Agrees,
}

impl Verdict {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Differs => "Status differs",
            Self::Partial => "Partly checked",
            Self::Agrees => "Status agrees",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unchecked {
    pub resource: Text,
    #[serde(rename = "reason")]
    pub gap: Gap,
    /// In how many projects.
    pub projects: usize,
}

impl Unchecked {
    /// Membership has no resource of its own, and goes under `namespaces`.
    pub fn of(check: &Check, gap: Gap) -> Self {
        let resource = check.resource.clone().unwrap_or_else(|| "namespaces".into());
        Self { resource, gap, projects: usize::from(check.project.is_some()) }
    }

    pub fn title(&self) -> String {
        match self.projects {
            0 => format!("Not checked: {}", self.resource),
            projects => format!("Not checked: {}, in {}", self.resource, counted(projects, "project")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct QuotaReport {
    pub quota: Arc<Quota>,
    pub depth: Depth,
    /// False while evidence is loading, or the first differences are being confirmed.
    pub is_finished: bool,
    pub selected: usize,
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub advice: Vec<Advice>,
    /// The totals by our own count, where they are not the status's.
    pub recounted: Vec<Gauge>,
}

impl QuotaReport {
    pub fn verdict(&self) -> Verdict {
        match (self.findings.is_empty(), self.unchecked.is_empty()) {
            (false, _) => Verdict::Differs,
            (true, false) => Verdict::Partial,
            (true, true) => Verdict::Agrees,
        }
    }

    /// What the findings add up to.
    pub fn true_usage(&self) -> Option<String> {
        let gauges = self.recounted.iter().filter(|_| !self.findings.is_empty()).map(Gauge::summary);
        gauges.reduce(|all, next| all + ". " + &next).map(|all| all + ".")
    }

    /// What to write beside a figure of the status, if the status is known to be untrue.
    pub fn correction(&self, resource: &str) -> Option<String> {
        let recounted = self.recounted.iter().find(|gauge| *gauge.resource == *resource);
        let words = recounted.map_or("status untrue".into(), |gauge| format!("truly {}", gauge.figures()));
        (!self.findings.is_empty()).then_some(words)
    }

    pub fn add_unchecked(&mut self, more: Unchecked) {
        match self.unchecked.iter_mut().find(|known| known.resource == more.resource && known.gap == more.gap) {
            Some(known) => known.projects += more.projects,
            None => self.unchecked.push(more),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub cluster: String,
    pub user: String,
    /// Seconds since the epoch.
    pub at: i64,
    /// Sorted by name.
    pub quotas: Vec<Arc<QuotaReport>>,
    /// Quotas that could not be read at all, each with the reason.
    pub unreadable: Vec<(Text, String)>,
    /// Why there may be quotas that are not here even by name.
    pub unlisted: Vec<String>,
    /// By quota, for those that have been tested.
    pub enforcement: std::collections::BTreeMap<Text, Arc<Enforcement>>,
}

impl Report {
    /// An unreadable quota with no name stands for some that could not even be listed.
    pub fn new(quotas: Vec<Arc<QuotaReport>>, unreadable: impl Iterator<Item = (Text, String)>) -> Self {
        let (unlisted, unreadable): (Vec<_>, _) = unreadable.partition(|(name, _)| name.is_empty());
        Self {
            quotas,
            unreadable,
            unlisted: unlisted.into_iter().map(|(_, reason)| reason).collect(),
            ..Self::default()
        }
    }
    pub fn of(&self, quota: &str) -> Option<&Arc<QuotaReport>> {
        self.quotas.get(self.quotas.binary_search_by(|each| (*each.quota.meta.name).cmp(quota)).ok()?)
    }

    /// The resources that were not checked, in groups: those that failed, those that are not open to the user, and
    /// those that were left out. Each group has one of its causes.
    pub fn gaps(&self) -> Vec<(Gap, Vec<Text>)> {
        let mut groups: Vec<(Gap, BTreeSet<&Text>)> = Vec::new();
        for Unchecked { resource, gap, .. } in self.quotas.iter().flat_map(|quota| &quota.unchecked) {
            match groups.iter_mut().find(|(known, _)| std::mem::discriminant(known) == std::mem::discriminant(gap)) {
                Some((_, resources)) => _ = resources.insert(resource),
                None => groups.push((gap.clone(), [resource].into())),
            }
        }
        order::sort_by(&mut groups, |a, b| b.0.cmp(&a.0));
        groups.into_iter().map(|(gap, resources)| (gap, resources.into_iter().cloned().collect())).collect()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.quotas.iter().filter(|each| each.verdict() == verdict).count()
            + if verdict == Verdict::Partial { self.unreadable.len() } else { 0 }
    }

    pub fn time(&self) -> String {
        crate::clock::format(self.at).unwrap_or_default()
    }

    pub fn to_json(&self) -> String {
        let finding = |finding: &Finding| {
            let (check, (reported, expected)) = (&finding.check, finding.figures());
            json!({
                "kind": check.kind, "project": check.project, "resource": check.resource,
                "reported": reported.map(Quantity::lossless), "expected": expected.map(Quantity::lossless),
                "meaning": check.kind.meaning(), "remedy": check.kind.remedy(),
            })
        };
        let quota = |report: &Arc<QuotaReport>| {
            json!({
                "name": report.quota.meta.name, "verdict": report.verdict(), "selector": report.quota.selector.to_string(),
                "selectedProjects": report.selected, "findings": report.findings.iter().map(finding).collect::<Value>(),
                "trueUsage": report.true_usage(),
                "unchecked": report.unchecked, "advice": report.advice,
                "enforcement": self.enforcement.get(&report.quota.meta.name),
            })
        };
        let unreadable = |(name, reason): &(Text, String)| json!({ "name": name, "verdict": Verdict::Partial, "findings": [], "unchecked": [{ "reason": reason }], "advice": [], "enforcement": null });
        let quotas: Value = self.quotas.iter().map(quota).chain(self.unreadable.iter().map(unreadable)).collect();
        format!(
            "{:#}\n",
            json!({ "format": FORMAT, "cluster": self.cluster, "user": self.user, "time": self.time(), "quotas": quotas, "unlisted": self.unlisted })
        )
    }
}
