//! One audit of one quota, a few checks at a time so that the caller can pause.

use std::collections::BTreeMap;

use super::{Check, Evidence, Finding, QuotaReport, Unchecked};
use crate::quota::Status;
use crate::text::Text;

const CHECKS_IN_A_STEP: usize = 256;

pub struct Checking<'a> {
    evidence: Evidence<'a>,
    left: std::vec::IntoIter<Check>,
    findings: Vec<Finding>,
    /// By resource.
    unchecked: BTreeMap<Text, Unchecked>,
}

impl<'a> Checking<'a> {
    pub fn new(evidence: Evidence<'a>) -> Self {
        let left = evidence.checks(evidence.quota.status.as_ref().unwrap_or(&Status::default())).into_iter();
        Self { evidence, left, findings: Vec::new(), unchecked: BTreeMap::new() }
    }

    /// Tells whether any checks are left.
    pub fn step(&mut self) -> bool {
        for check in self.left.by_ref().take(CHECKS_IN_A_STEP) {
            match self.evidence.read(&check) {
                Ok(reading) => self.findings.extend(reading.and_then(|reading| Finding::if_different(check, reading))),
                Err(gap) => {
                    self.unchecked.entry(gap.resource.clone()).and_modify(|known| known.projects += 1).or_insert(gap);
                }
            }
        }
        self.left.len() > 0
    }

    pub fn finish(mut self) -> QuotaReport {
        while self.step() {}
        self.evidence.report(self.findings, self.unchecked)
    }
}
