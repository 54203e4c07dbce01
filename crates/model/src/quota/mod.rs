//! ClusterResourceQuotas.

mod advice;
mod breakdown;
mod gauge;
mod index;
mod near_miss;
mod room;
pub mod rules;

use std::sync::Arc;

pub use advice::{Advice, SELECTS_NOTHING, advice, likely_meant};
pub use breakdown::{Breakdown, Member, Slice, Split, Standing};
pub use gauge::{Fullness, Gauge, NEAR_LIMIT};
pub use index::{Members, QuotaIndex};
pub use near_miss::{NearMisses, Slip, likeness, marked};
pub use room::{LocalQuota, Room, room};

use crate::gap::Gap;
use crate::meta::{Meta, SortedMap, is_known};
use crate::order;
use crate::pod::Side;
use crate::project::Project;
use crate::quantity::{Amounts, Quantity};
use crate::selector::Selector;
use crate::text::Text;
use crate::usage::{Counter, Inventory, Need, Scope};

/// How much of the cluster's quotas a list holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum QuotaCoverage {
    #[default]
    Whole,
    /// Every quota that now selects one of the known projects. An edit may bring a project under another.
    OverProjects,
    /// Nothing follows from a quota's absence.
    Partial,
}

impl QuotaCoverage {
    /// Why the quotas over a known project may not all be here, whole and current, given the gap of their list.
    pub fn gap(self, of_list: Option<Gap>) -> Option<Gap> {
        let only_some = || Gap::NotCollected("Only some of the cluster’s quotas can be seen.".into());
        of_list.or_else(|| (self == Self::Partial).then(only_some)).filter(|gap| *gap != Gap::NotInstalled)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub meta: Meta,
    pub selector: Arc<Selector>,
    /// Whether the selector has `labels` with nothing in it, which selects as if it had none.
    pub has_empty_labels: bool,
    pub scopes: Vec<Scope>,
    pub hard: SortedMap<Limit>,
    /// Absent until the quota has selected something.
    pub status: Option<Status>,
}

/// The CRD stores text that is not a valid quantity, such as `1e1.5`, so the text is kept too.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub typed: Text,
    pub amount: Option<Quantity>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// The limits that admission enforces.
    pub hard: Amounts,
    pub used: Amounts,
    /// What each project uses.
    pub rows: SortedMap<Arc<Amounts>>,
    /// Each row repeats the limits. These are the rows that have others.
    pub row_limits: SortedMap<Amounts>,
    /// The rows that have no limits. Admission adds such a row for a project that the controller has not seen.
    pub unseen: SortedMap<()>,
}

impl Limit {
    pub fn new(typed: Text) -> Self {
        Self { amount: typed.parse().ok(), typed }
    }
}

/// Each quota that has members with its tightest resource, fullest first.
pub fn by_fullness(quotas: &[Arc<Quota>]) -> Vec<(&Arc<Quota>, Gauge)> {
    let ranked = quotas.iter().filter(|quota| quota.has_rows()).filter_map(|quota| Some((quota, quota.tightest()?)));
    let mut ranked: Vec<_> =
        ranked.map(|(quota, gauge)| (gauge.fullness().pressure().unwrap_or_default(), quota, gauge)).collect();
    order::sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, quota, gauge)| (quota, gauge)).collect()
}

impl Quota {
    pub fn has_same_spec(&self, other: &Self) -> bool {
        (&self.meta.name, &self.selector, &self.scopes, &self.hard)
            == (&other.meta.name, &other.selector, &other.scopes, &other.hard)
    }

    pub fn has_rows(&self) -> bool {
        self.status.as_ref().is_some_and(|status| !status.rows.is_empty())
    }

    pub fn members(&self, projects: &[Arc<Project>]) -> Vec<Arc<Project>> {
        projects.iter().filter(|project| self.selector.matches(&project.meta)).cloned().collect()
    }

    /// How many projects the status lists that are not among these.
    pub fn rows_beyond(&self, projects: &[Arc<Project>]) -> usize {
        self.status.iter().flat_map(|status| status.rows.iter()).filter(|(name, _)| !is_known(projects, name)).count()
    }

    /// The gauges by our own count of these projects. A resource that was not read in all of them is not counted.
    pub fn recounted(&self, members: &[Arc<Project>], inventory: &Inventory, now: i64) -> impl Iterator<Item = Gauge> {
        self.gauges().map(move |gauge| {
            let charge = |each: &Arc<Project>| {
                inventory.projects.get(&each.meta.name)?.charge(&gauge.resource, &self.scopes, now)
            };
            Gauge { used: members.iter().map(charge).sum(), ..gauge }
        })
    }

    /// The cpu and memory figures that it makes every container state.
    pub fn demands(&self) -> Vec<(&Text, Side, &str)> {
        let demand =
            |(name, _)| Counter::of(Text::as_ref(name))?.demand().map(|(side, resource)| (name, side, resource));
        self.hard.iter().filter_map(demand).collect()
    }

    /// The tightest of its limits on what this counts, which may have several names: `cpu` is `requests.cpu`.
    pub fn gauge_of(&self, counter: Counter<'_>) -> Option<Gauge> {
        let gauges =
            self.gauges().filter(|gauge| gauge.limit.amount.is_some() && Counter::of(&gauge.resource) == Some(counter));
        gauges.min_by_key(|gauge| gauge.limit.amount)
    }

    pub fn gauges(&self) -> impl Iterator<Item = Gauge> {
        self.hard.iter().map(|(resource, limit)| Gauge {
            resource: resource.clone(),
            limit: limit.clone(),
            used: self.status.as_ref().and_then(|status| status.used.get(resource)).copied(),
        })
    }

    /// The resource with the least room, if any is counted.
    pub fn tightest(&self) -> Option<Gauge> {
        let counted = self.gauges().filter_map(|gauge| Some((gauge.fullness().pressure()?, gauge)));
        counted.reduce(|tightest, next| if next.0 > tightest.0 { next } else { tightest }).map(|(_, gauge)| gauge)
    }

    /// The objects that its usage is counted from. One may come more than once.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        self.hard.iter().filter_map(|(resource, _)| Counter::of(resource).map(Counter::need))
    }

    pub fn row(&self, project: &str) -> Option<&Arc<Amounts>> {
        self.status.as_ref()?.rows.get(project)
    }

    /// The project's row, if the controller has counted the project.
    pub fn counted_row(&self, project: &str) -> Option<&Arc<Amounts>> {
        self.row(project).filter(|_| self.status.iter().all(|status| status.unseen.get(project).is_none()))
    }

    /// What admission enforces for a resource, where that is not what the spec says.
    pub fn enforced_instead(&self, resource: &str) -> Option<Quantity> {
        // With no members the status does not follow the spec, and nothing is enforced.
        let status = self.status.as_ref().filter(|status| !status.rows.is_empty())?;
        status
            .hard
            .get(resource)
            .copied()
            .filter(|&enforced| self.hard.get(resource).is_some_and(|limit| limit.amount != Some(enforced)))
    }
}
