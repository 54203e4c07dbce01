//! Tells a fault from lag. A status trails the truth, so a difference becomes a finding only once it has lasted.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{Check, Evidence, Finding, FindingKind, QuotaReport, Reading, Unchecked};
use crate::gap::Gap;
use crate::quantity::Quantity;

/// How long a status may lag.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// A difference that is younger than this does not disturb a verdict that has been given.
const GRACE: Duration = Duration::from_secs(1);
/// While the truth moves, a wrong status can meet it once by chance.
const AGREEMENTS_IN_A_ROW: usize = 3;

/// Follows one quota through repeated audits. Times are from any fixed start.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    /// When all the evidence was first there.
    started: Option<Duration>,
    has_verdict: bool,
    differences: BTreeMap<Check, Difference>,
}

#[derive(Clone, Debug)]
struct Difference {
    since: Duration,
    /// Those within `PATIENCE`, and the one before them.
    readings: VecDeque<(Duration, Reading)>,
}

enum Conclusion {
    /// The status keeps up with a truth that moves.
    Lag,
    Fault(Finding),
    /// The status moves with the truth, and seldom meets it.
    Unclear,
}

impl Tracker {
    /// Withholds the verdict again, as when more is to be checked than before.
    pub fn reopen(&mut self) {
        (self.started, self.has_verdict) = (None, false);
    }

    /// The differences that need more readings, even if nothing changes.
    pub fn unconfirmed(&self) -> impl Iterator<Item = &Check> {
        self.differences.iter().filter(|(_, difference)| !difference.is_steady()).map(|(check, _)| check)
    }

    /// `report` is the audit of this evidence.
    pub fn observe(&mut self, evidence: &Evidence<'_>, mut report: QuotaReport, at: Duration) -> QuotaReport {
        self.differences.retain(|check, difference| match evidence.read(check) {
            Ok(Some(reading)) => difference.add(check, reading, at),
            _ => false,
        });
        for Finding { check, reported, expected } in report.findings.drain(..) {
            let first = || Difference { since: at, readings: [(at, (reported, expected))].into() };
            self.differences.entry(check).or_insert_with(first);
        }
        if report.is_finished {
            self.started.get_or_insert(at);
        }
        // Rows that arrive during the first wait get a wait of their own. Later ones do not hold the verdict back.
        let is_early =
            |difference: &Difference| self.started.is_none_or(|started| difference.since < started + PATIENCE);
        let is_waiting = self.differences.values().any(|each| at < each.since + PATIENCE && is_early(each));
        self.has_verdict |= report.is_finished && !is_waiting;

        for (check, difference) in &self.differences {
            let age = at.saturating_sub(difference.since);
            let reason = match difference.conclude(check) {
                Conclusion::Lag => continue,
                _ if age < GRACE && self.has_verdict => continue,
                _ if age < PATIENCE => "A difference has just appeared, and is being confirmed.",
                Conclusion::Unclear => "It kept changing, and the status seldom matched.",
                Conclusion::Fault(finding) => {
                    report.findings.push(finding);
                    continue;
                }
            };
            report.add_unchecked(Unchecked::of(check, Gap::Skipped(reason.into())));
        }
        QuotaReport { is_finished: self.has_verdict, ..report }
    }
}

impl Difference {
    fn readings(&self) -> impl DoubleEndedIterator<Item = Reading> + Clone {
        self.readings.iter().map(|(_, reading)| *reading)
    }

    /// The least and the most that one side has been.
    fn span(&self, side: fn(Reading) -> Option<Quantity>) -> (Quantity, Quantity) {
        let values = self.readings().map(|reading| side(reading).unwrap_or_default());
        (values.clone().min().unwrap_or_default(), values.max().unwrap_or_default())
    }

    /// Tells whether it is still a difference.
    fn add(&mut self, check: &Check, reading: Reading, at: Duration) -> bool {
        self.readings.push_back((at, reading));
        while self.readings.get(1).is_some_and(|(second, _)| *second + PATIENCE <= at) {
            self.readings.pop_front();
        }
        let (least, most) = self.span(|reading| reading.1);
        let needed = if check.kind == FindingKind::WrongUsage && least < most { AGREEMENTS_IN_A_ROW } else { 1 };
        self.readings().rev().take_while(|reading| Finding::if_different(check.clone(), *reading).is_none()).count()
            < needed
    }

    /// Whether it has stood unchanged for the whole wait.
    fn is_steady(&self) -> bool {
        let ends = self.readings.front().zip(self.readings.back());
        ends.is_some_and(|(first, last)| first.0 + PATIENCE <= last.0 && self.readings().all(|each| each == last.1))
    }

    fn conclude(&self, check: &Check) -> Conclusion {
        let mut findings: Vec<Finding> =
            self.readings().filter_map(|each| Finding::if_different(check.clone(), each)).collect();
        let ((least_reported, most_reported), (least, most)) = (self.span(|it| it.0), self.span(|it| it.1));
        let both_move = least_reported < most_reported && least < most;
        let moves_with_truth =
            check.kind == FindingKind::WrongUsage && both_move && least_reported <= most && least <= most_reported;
        match moves_with_truth {
            true if (self.readings.len() - findings.len()) * 3 >= self.readings.len() => Conclusion::Lag,
            true => Conclusion::Unclear,
            false => findings.pop().map_or(Conclusion::Lag, Conclusion::Fault),
        }
    }
}
