//! ClusterResourceQuotas.

mod breakdown;
mod gauge;
mod index;

use std::sync::Arc;

use crate::meta::{Meta, SortedMap};
use crate::quantity::{Amounts, Quantity};
use crate::selector::Selector;
use crate::text::Text;
use crate::usage::{Counter, Scope, Source};

pub use breakdown::{Breakdown, Member, Split, Standing};
pub use gauge::{Fullness, Gauge};
pub use index::QuotaIndex;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub meta: Meta,
    pub selector: Arc<Selector>,
    pub scopes: Vec<Scope>,
    pub hard: SortedMap<Limit>,
    /// Absent until the quota has selected something.
    pub status: Option<Status>,
}

/// The CRD stores text that is no quantity, such as `1e1.5`, so the text is kept too.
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
}

impl Quota {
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
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.hard.iter().filter_map(|(resource, _)| Counter::of(resource).map(Counter::source))
    }

    pub fn row(&self, project: &str) -> Option<&Arc<Amounts>> {
        self.status.as_ref()?.rows.get(project)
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
