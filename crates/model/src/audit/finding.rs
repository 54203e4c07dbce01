//! One difference between a status and the truth, with what it means and what to do.

use serde::Serialize;

use super::Reading;
use crate::amount::Unit;
use crate::quantity::Quantity;
use crate::text::Text;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    MissingProject,
    WrongTotal,
    WrongLimit,
    StaleProject,
    WrongUsage,
}

impl FindingKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::MissingProject => "Missing project",
            Self::WrongTotal => "Wrong total",
            Self::WrongLimit => "Wrong limit",
            Self::StaleProject => "Stale project",
            Self::WrongUsage => "Wrong usage",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::MissingProject => {
                "The selector matches the project, but the status has no row for it, or only one without limits that admission has added. So the controller does not count its usage against the quota."
            }
            Self::WrongTotal => {
                "The total is not the sum of the rows. Admission goes by the total, so it allows too much or too little."
            }
            Self::WrongLimit => {
                "The status has another limit than the spec, and admission enforces the one in the status."
            }
            Self::StaleProject => {
                "The status has a row for a project that the selector does not match. Its usage still takes up the others’ allowance."
            }
            Self::WrongUsage => "The project’s row differs from what its objects add up to.",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::MissingProject | Self::StaleProject | Self::WrongLimit => {
                "The controller should have caught up within a second. Check that the selector is valid and that cluster-policy-controller is running, and attach this report to a bug."
            }
            Self::WrongTotal => {
                "This never heals, since the controller only adds differences to a total. Copy the quota’s YAML, delete it and create it again."
            }
            Self::WrongUsage => {
                "Admission books even a creation that then fails. A wrong row heals at the next resync, within 5 minutes. Audit again then, and report it if it remains."
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    pub kind: FindingKind,
    pub project: Option<Text>,
    pub resource: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub check: Check,
    pub reported: Option<Quantity>,
    pub expected: Option<Quantity>,
}

impl Finding {
    pub(super) fn if_different(check: Check, (reported, expected): Reading) -> Option<Self> {
        // A "0" that lingers, or is not written yet, misleads nobody. A limit of 0 does differ from none.
        let differs = if check.kind == FindingKind::WrongLimit {
            reported != expected
        } else {
            reported.unwrap_or_default() != expected.unwrap_or_default()
        };
        differs.then_some(Self { check, reported, expected })
    }

    /// "Wrong usage: web, pods".
    pub fn title(&self) -> String {
        let about = [&self.check.project, &self.check.resource].into_iter().flatten().map(|text| &**text);
        format!("{}: {}", self.check.kind.title(), about.collect::<Vec<_>>().join(", "))
    }

    pub fn comparison(&self) -> String {
        let [reported, expected] = self.in_words();
        format!("Says {reported}, should be {expected}")
    }

    /// Membership has no figures.
    pub fn figures(&self) -> Reading {
        if self.check.resource.is_some() { (self.reported, self.expected) } else { (None, None) }
    }

    /// The reported and the expected side. Exact, where rounding would make them look the same.
    pub fn in_words(&self) -> [String; 2] {
        let sides = [self.reported, self.expected];
        let Some(unit) = self.check.resource.as_deref().map(Unit::of) else {
            return sides.map(|side| if side.is_some() { "a member" } else { "not a member" }.into());
        };
        let written = |write: fn(Unit, Quantity) -> String| {
            sides.map(|side| side.map_or("none".into(), |amount| write(unit, amount)))
        };
        Some(written(Unit::long)).filter(|[a, b]| a != b).unwrap_or_else(|| written(Unit::exact))
    }
}
