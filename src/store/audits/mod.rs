//! The one audit. Views say what they want of it, and it follows the cluster until a while after the last has gone.

mod runner;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use model::audit::{Depth, QuotaReport, Report};
use model::gap::Gap;
use model::text::Text;

use super::LINGER_SECONDS;
use crate::platform::clock::now;
use crate::store::Store;

pub(super) use runner::run;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    All(Depth),
    /// One quota, in full.
    One(Text),
}

#[derive(Clone, Copy, Default)]
struct Readers {
    count: usize,
    last_read: i64,
}

/// The latest round.
#[derive(Clone)]
pub struct Round {
    pub report: Arc<Report>,
    /// The depth that every quota was audited to, if all were.
    pub depth_of_all: Option<Depth>,
    /// When the oldest evidence that is not watched was read.
    pub oldest: Option<i64>,
}

impl Round {
    /// The reports that the demand asks for, if the round has them at that depth.
    pub fn meeting(&self, demand: &Demand) -> Option<&[Arc<QuotaReport>]> {
        match demand {
            Demand::All(depth) => (self.depth_of_all >= Some(*depth)).then_some(&self.report.quotas),
            Demand::One(name) => {
                self.report.of(name).filter(|report| report.depth == Depth::Full).map(std::slice::from_ref)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Audits {
    /// Absent while the quotas or the projects cannot be relied on.
    pub latest: RwSignal<Option<Round>>,
    /// How much of what must be read one by one has been, from 0 to 1.
    pub progress: RwSignal<f64>,
    demands: RwSignal<BTreeMap<Demand, Readers>>,
    restarts: RwSignal<usize>,
}

impl Audits {
    pub(super) fn new() -> Self {
        Self {
            latest: RwSignal::new(None),
            progress: RwSignal::new(0.0),
            demands: RwSignal::default(),
            restarts: RwSignal::new(0),
        }
    }

    /// Holds for as long as the calling view lives.
    pub fn want(self, demand: impl Fn() -> Option<Demand> + Send + Sync + 'static) {
        let demand = Memo::new(move |_| demand());
        Effect::new(move || {
            let Some(demand) = demand.get() else { return };
            self.demands.update(|demands| demands.entry(demand.clone()).or_default().count += 1);
            let leave = |readers: &mut Readers| *readers = Readers { count: readers.count - 1, last_read: now() };
            on_cleanup(move || _ = self.demands.try_update(|demands| demands.get_mut(&demand).map(leave)));
        });
    }

    /// Whether this was asked for, and has not been let go yet.
    pub fn has(self, demand: &Demand) -> bool {
        self.demands.read().contains_key(demand)
    }

    pub fn of(self, quota: &str) -> Option<Arc<QuotaReport>> {
        self.latest.read().as_ref()?.report.of(quota).cloned()
    }

    /// What to write beside a figure of the quota's status, if that status is known to be untrue.
    pub fn correction(self, quota: &str, resource: &str) -> Option<String> {
        self.of(quota)?.correction(resource)
    }

    fn drop_unread(self) {
        let is_over = |readers: &Readers| readers.count == 0 && now() - readers.last_read > LINGER_SECONDS;
        self.demands.maybe_update(|demands| demands.extract_if(.., |_, readers| is_over(readers)).count() > 0);
    }
}

impl Store {
    /// Forgets the audit, and all that it read and cannot watch.
    pub fn audit_again(self) {
        self.audits.latest.set(None);
        self.audits.restarts.update(|restarts| *restarts += 1);
        self.readings.forget(|_, _| true);
    }

    /// Why no audit can be made now. Without the projects, a status is still checked against itself.
    pub fn audit_gap(self) -> Option<Gap> {
        let of_projects = self.projects.state.gap().filter(Gap::is_temporary);
        let mut gaps = [self.quotas.state.gap(), of_projects].into_iter().flatten();
        gaps.clone().find(|gap| *gap != Gap::Loading).or_else(|| gaps.next())
    }
}
