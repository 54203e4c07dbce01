//! An audit's result, and its JSON form. docs/reference.md describes the format.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::Finding;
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
    pub reason: String,
    /// In how many projects.
    pub projects: usize,
}

impl Unchecked {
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

    pub fn add_unchecked(&mut self, more: Unchecked) {
        match self.unchecked.iter_mut().find(|known| known.resource == more.resource && known.reason == more.reason) {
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
    /// False if only membership, totals and limits were checked.
    pub has_usage: bool,
    pub quotas: Vec<Arc<QuotaReport>>,
    /// Quotas that could not be read at all, each with the reason.
    pub unreadable: Vec<(Text, String)>,
    /// Why there may be quotas that are not here even by name.
    pub unlisted: Vec<String>,
}

impl Report {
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
            })
        };
        let unreadable = |(name, reason): &(Text, String)| json!({ "name": name, "verdict": Verdict::Partial, "findings": [], "unchecked": [{ "reason": reason }], "advice": [] });
        let quotas: Value = self.quotas.iter().map(quota).chain(self.unreadable.iter().map(unreadable)).collect();
        format!(
            "{:#}\n",
            json!({ "format": FORMAT, "cluster": self.cluster, "user": self.user, "time": self.time(), "quotas": quotas, "unlisted": self.unlisted })
        )
    }
}
