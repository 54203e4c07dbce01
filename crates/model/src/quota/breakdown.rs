//! A quota's usage, project by project.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Gauge, Quota};
use crate::meta::is_known;
use crate::order;
use crate::project::{Coverage, Project};
use crate::quantity::{Amounts, Quantity};
use crate::text::Text;

/// How many projects get a slice of their own in each bar.
const LEADERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The selector matches the project, but the status has no row for it.
    MissingFromStatus,
    /// The status has a row for a project that the selector does not match.
    NoLongerSelected,
    /// The status has a row for a project that cannot be seen.
    Unseen,
    Counted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Text,
    pub standing: Standing,
    pub used: Arc<Amounts>,
}

/// One resource's bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub gauge: Gauge,
    /// What each leader uses, in the order of `Breakdown::leaders`.
    pub leaders: Vec<Quantity>,
    pub others: Quantity,
    /// The sum of the rows, where that is not the status's total.
    pub rows_differ: Option<Quantity>,
    /// The amount that fills the bar: the limit, or more when it is passed.
    pub length: Quantity,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    /// Of the whole bar.
    pub fraction: f64,
    /// The leader's position; none for the other projects together.
    pub series: Option<usize>,
    pub label: String,
}

impl Split {
    pub fn slices<'a>(&'a self, leaders: &'a [Text]) -> impl Iterator<Item = Slice> + 'a {
        let named =
            leaders.iter().zip(&self.leaders).enumerate().map(|(at, (name, amount))| (&**name, *amount, Some(at)));
        let parts =
            named.chain([("Other projects", self.others, None)]).filter(|(_, amount, _)| *amount > Quantity::ZERO);
        parts.map(|(name, amount, series)| Slice {
            fraction: amount.fraction_of(self.length),
            series,
            label: format!("{name}: {}", self.gauge.unit().long(amount)),
        })
    }

    /// Where the limit falls, on a bar that passes it.
    pub fn limit_mark(&self) -> Option<f64> {
        self.gauge.limit.amount.filter(|hard| *hard < self.length).map(|hard| hard.fraction_of(self.length))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakdown {
    pub members: Vec<Arc<Member>>,
    /// The projects that take the largest share of any resource.
    pub leaders: Vec<Text>,
    /// Fullest first.
    pub splits: Vec<Split>,
}

impl Breakdown {
    pub fn new(quota: &Quota, projects: Option<&[Arc<Project>]>, coverage: Coverage) -> Self {
        let members = members(quota, projects, coverage);
        let mut gauges: Vec<Gauge> = quota.gauges().collect();
        let pressure = |gauge: &Gauge| gauge.fullness().pressure().unwrap_or(f64::MIN);
        order::sort_by(&mut gauges, |a, b| pressure(b).total_cmp(&pressure(a)));
        let leaders = leaders(&members, &gauges);
        let splits = gauges.into_iter().map(|gauge| split(gauge, &members, &leaders)).collect();
        Self { leaders: leaders.iter().map(|leader| leader.name.clone()).collect(), members, splits }
    }
}

fn members(quota: &Quota, projects: Option<&[Arc<Project>]>, coverage: Coverage) -> Vec<Arc<Member>> {
    let selected: Option<FxHashSet<&Text>> = projects.map(|projects| {
        projects.iter().filter(|each| quota.selector.matches(&each.meta)).map(|each| &each.meta.name).collect()
    });
    let rows = quota.status.iter().flat_map(|status| status.rows.iter()).map(|(name, used)| {
        let standing = match projects {
            _ if selected.as_ref().is_none_or(|selected| selected.contains(name)) => Standing::Counted,
            Some(seen) if coverage == Coverage::Partial && !is_known(seen, name) => Standing::Unseen,
            _ => Standing::NoLongerSelected,
        };
        Member { name: name.clone(), standing, used: used.clone() }
    });
    let missing = selected.iter().flatten().filter(|name| quota.row(name).is_none()).map(|&name| Member {
        name: name.clone(),
        standing: Standing::MissingFromStatus,
        used: Arc::default(),
    });
    let mut members: Vec<Arc<Member>> = rows.chain(missing).map(Arc::new).collect();
    order::sort_by(&mut members, |a, b| a.name.cmp(&b.name));
    members
}

fn leaders(members: &[Arc<Member>], gauges: &[Gauge]) -> Vec<Arc<Member>> {
    let largest_share = |member: &Member| {
        let share =
            |gauge: &Gauge| Some(member.used.get(&gauge.resource)?.fraction_of(gauge.used.max(gauge.limit.amount)?));
        gauges.iter().filter_map(share).fold(0.0, f64::max)
    };
    let mut ranked: Vec<(f64, &Arc<Member>)> =
        members.iter().map(|member| (largest_share(member), member)).filter(|(share, _)| *share > 0.0).collect();
    order::sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(LEADERS).map(|(_, member)| member.clone()).collect()
}

fn split(gauge: Gauge, members: &[Arc<Member>], leaders: &[Arc<Member>]) -> Split {
    let used = |member: &Arc<Member>| member.used.get(&gauge.resource).copied().unwrap_or_default();
    let drawn = |member: &Arc<Member>| used(member).max(Quantity::ZERO);
    let (sum_of_rows, all_drawn): (Quantity, Quantity) =
        (members.iter().map(used).sum(), members.iter().map(drawn).sum());
    let leaders: Vec<Quantity> = leaders.iter().map(drawn).collect();
    Split {
        others: all_drawn - leaders.iter().copied().sum(),
        leaders,
        rows_differ: (gauge.used.unwrap_or_default() != sum_of_rows).then_some(sum_of_rows),
        length: all_drawn.max(gauge.used.max(gauge.limit.amount).unwrap_or_default()),
        gauge,
    }
}
