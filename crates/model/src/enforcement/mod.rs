//! Whether a quota is enforced: the server is asked, by dry run, for the smallest thing that the quota should refuse.

mod pod;
mod probe;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use probe::{PROBE_NAME, PROBED_KINDS, Probe};
use serde::{Deserialize, Serialize};
pub use trial::{SAMPLE_LIMIT, Trial};

use crate::quota::Quota;
use crate::text::Text;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NotEnforced,
    Inconclusive,
    Enforced,
}

/// Of one probe. Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Accepted,
    Inconclusive,
    /// Accepted in a namespace where OpenShift never enforces.
    Exempt,
    Refused,
}

/// One quota's test. docs/reference.md describes its JSON form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Enforcement {
    pub verdict: Verdict,
    pub reason: String,
    /// RFC 3339.
    pub time: String,
    /// The spec that was tested, in words.
    pub spec: String,
    /// Which of its projects were tried.
    pub sample: String,
    pub probes: Vec<Attempt>,
    pub untested: Vec<Untested>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub project: Text,
    pub resource: Text,
    pub outcome: Outcome,
    /// What was asked for, and why the quota forbids it.
    pub asked: String,
    pub reason: String,
    pub request: Sent,
    pub answer: Reply,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub method: String,
    pub path: String,
    pub body: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// Absent if no answer came.
    pub code: Option<u16>,
    pub message: String,
}

/// A limit that no probe was made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Untested {
    pub resource: Text,
    pub reason: String,
}

/// A tab's results, as they are kept over a reload.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    format: u32,
    user: Text,
    /// By the quota's uid.
    tests: BTreeMap<Text, Arc<Enforcement>>,
}

impl Stored {
    const FORMAT: u32 = 1;

    /// Another user's results may name projects that this one cannot see.
    pub fn read(text: &str, user: &str) -> BTreeMap<Text, Arc<Enforcement>> {
        let stored = serde_json::from_slice::<Self>(text.as_bytes()).ok();
        stored.filter(|it| it.format == Self::FORMAT && *it.user == *user).map(|it| it.tests).unwrap_or_default()
    }

    pub fn write(user: &Text, tests: &BTreeMap<Text, Arc<Enforcement>>) -> String {
        serde_json::to_string(&Self { format: Self::FORMAT, user: user.clone(), tests: tests.clone() })
            .unwrap_or_default()
    }
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::NotEnforced, Self::Inconclusive, Self::Enforced];

    pub const fn in_words(self) -> &'static str {
        match self {
            Self::NotEnforced => "Not enforced",
            Self::Inconclusive => "Inconclusive",
            Self::Enforced => "Enforced",
        }
    }
}

impl Outcome {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::Inconclusive => "Inconclusive",
            Self::Exempt => "Accepted, as expected",
            Self::Refused => "Refused",
        }
    }
}

impl Reply {
    fn is_success(&self) -> bool {
        matches!(self.code, Some(200..300))
    }
}

impl Enforcement {
    /// A test says nothing of another spec.
    pub fn holds_for(&self, quota: &Quota) -> bool {
        self.spec == spec_in_words(quota)
    }

    /// Whether it leaves a question open: the whole quota's, or that of a limit which was probed.
    pub fn is_partial(&self) -> bool {
        self.verdict == Verdict::Inconclusive
            || self.verdict == Verdict::Enforced && !unsettled(&self.probes).is_empty()
    }
}

/// The limits that were probed, and never seen to refuse.
fn unsettled(probes: &[Attempt]) -> BTreeSet<&str> {
    let has_refused =
        |name: &str| probes.iter().any(|each| *each.resource == *name && each.outcome == Outcome::Refused);
    probes.iter().map(|each| &*each.resource).filter(|name| !has_refused(name)).collect()
}

fn spec_in_words(quota: &Quota) -> String {
    let conditions = quota.selector.conditions().iter().map(|each| format!("{} {each}", each.space.noun()));
    let scopes = quota.scopes.iter().map(|scope| format!("scope {scope}"));
    let limits = quota.hard.iter().map(|(resource, limit)| format!("limit {resource}={}", limit.typed));
    conditions.chain(scopes).chain(limits).collect::<Vec<_>>().join("; ")
}
