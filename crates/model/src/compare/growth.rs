//! How usage has grown, by quota and by team.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Comparison, Side};
use crate::amount::{Unit, percent};
use crate::footprint::{Footprint, Grouping, Measure, Origin};
use crate::meta::named;
use crate::object::Kind;
use crate::quantity::Quantity;
use crate::quota::{Gauge, QuotaIndex};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Growth {
    /// The quota or the team.
    pub name: Text,
    pub resource: Text,
    pub unit: Unit,
    pub before: Quantity,
    pub after: Quantity,
}

impl Growth {
    /// Of what it was. Infinite if that was nothing.
    pub fn rate(&self) -> f64 {
        if self.before.is_zero() { f64::INFINITY } else { (self.after - self.before).fraction_of(self.before) }
    }

    /// "+2 GiB (50%)".
    pub fn in_words(&self) -> String {
        let (sign, size) = (
            if self.after > self.before { '+' } else { '−' },
            self.after.max(self.before) - self.after.min(self.before),
        );
        let share =
            if self.before > Quantity::ZERO { format!(" ({})", percent(size, self.before)) } else { String::new() };
        format!("{sign}{}{share}", self.unit.short(size))
    }
}

impl Comparison {
    pub(super) fn compare_usage(&mut self, sides @ [old, new]: [&Side; 2], teams: &Grouping) {
        for before in old.cluster.known_quotas().iter() {
            let after = new.cluster.quotas.as_ref().and_then(|all| named(all, &before.meta.name)?.status.as_ref());
            for (resource, &was) in before.status.iter().flat_map(|status| status.used.iter()) {
                let is = after.and_then(|status| status.used.get(resource)).filter(|is| **is != was);
                let growth = |&after| Growth {
                    name: before.meta.name.clone(),
                    resource: resource.clone(),
                    unit: Unit::of(resource),
                    before: was,
                    after,
                };
                self.by_quota.extend(is.map(growth).map(Arc::new));
            }
        }

        // A project that one side cannot see would pass for growth.
        let mut is_known = |origin, what| {
            self.requires(sides, what, |side| {
                side.cluster.has_all(Kind::Project) && side.footprints.gap(origin).is_none()
            })
        };
        let origins = [(Origin::Pods, "Pods and requests by team"), (Origin::Claims, "Storage by team")]
            .map(|(origin, what)| is_known(origin, what).then_some(origin));
        let mut groups: BTreeMap<Option<Text>, [Footprint; 2]> = BTreeMap::new();
        for (is_after, side) in [(false, old), (true, new)] {
            let index = QuotaIndex::new(side.cluster.known_quotas());
            for group in teams.apply(side.cluster.known_projects(), &index, &side.footprints).0 {
                let [before, after] = groups.entry(group.value.clone()).or_default();
                *(if is_after { after } else { before }) = group.footprint;
            }
        }
        for (team, [before, after]) in groups {
            let name = team.unwrap_or_else(|| "(not set)".into());
            let grown = Measure::ALL
                .into_iter()
                .filter(|each| origins.contains(&Some(each.origin())) && before.get(*each) != after.get(*each));
            let growth = |measure: Measure| Growth {
                name: name.clone(),
                resource: measure.title().into(),
                unit: measure.unit(),
                before: before.quantity(measure),
                after: after.quantity(measure),
            };
            self.by_team.extend(grown.map(growth).map(Arc::new));
        }
    }
}

/// A quota's gauges in each side that has it, oldest first.
pub fn history<'a>(sides: impl Iterator<Item = &'a Side>, quota: &str) -> Vec<(i64, Vec<Gauge>)> {
    let mut points: Vec<(i64, Vec<Gauge>)> = sides
        .filter_map(|side| Some((side.time?, named(side.cluster.quotas.as_ref()?, quota)?.gauges().collect())))
        .collect();
    crate::order::sort_by_key(&mut points, |(time, _)| *time);
    points
}

/// The sides of the cluster that has the most, leaving out those whose time or cluster is not known.
pub fn longest_series(sides: &[Arc<Side>]) -> Vec<Arc<Side>> {
    let dated = sides.iter().filter(|side| side.time.is_some() && side.mark.is_some());
    let series = |first: &Arc<Side>| dated.clone().filter(|side| side.mark == first.mark).cloned().collect::<Vec<_>>();
    dated.clone().map(series).max_by_key(Vec::len).unwrap_or_default()
}
