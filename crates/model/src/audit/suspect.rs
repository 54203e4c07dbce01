//! A difference that may only be lag, and is read again until it goes or time is up.

use super::{Check, Evidence, Finding, FindingKind, Reading, Unchecked};
use crate::quantity::Quantity;
use crate::usage::{Counter, Needs};

/// While the truth moves, a wrong status can meet it once by chance.
const AGREEMENTS_IN_A_ROW: usize = 3;

#[derive(Clone, Debug)]
pub struct Suspect {
    check: Check,
    readings: Vec<Reading>,
    /// Why the latest attempt to read it failed.
    gap: Option<Unchecked>,
}

impl Suspect {
    pub fn new(finding: Finding) -> Self {
        Self { readings: vec![(finding.reported, finding.expected)], check: finding.check, gap: None }
    }

    pub fn check(&self) -> &Check {
        &self.check
    }

    pub fn is_about_usage(&self) -> bool {
        self.check.kind == FindingKind::WrongUsage
    }

    pub fn add_needs(&self, needs: &mut Needs) {
        if let Some(counter) = self.check.resource.as_deref().and_then(Counter::of).filter(|_| self.is_about_usage()) {
            needs.entry(counter.need()).or_default().extend(self.check.project.clone());
        }
    }

    fn difference(&self, reading: &Reading) -> Option<Finding> {
        Finding::if_different(self.check.clone(), *reading)
    }

    /// The least and the most that one side has been.
    fn span(&self, side: fn(&Reading) -> Option<Quantity>) -> (Quantity, Quantity) {
        let values = self.readings.iter().map(|reading| side(reading).unwrap_or_default());
        (values.clone().min().unwrap_or_default(), values.max().unwrap_or_default())
    }

    /// Whether it is still suspect.
    pub fn read_again(&mut self, evidence: &Evidence<'_>) -> bool {
        self.gap = match evidence.read(&self.check) {
            Ok(None) => return false,
            Ok(Some(reading)) => {
                self.readings.push(reading);
                None
            }
            Err(gap) => Some(gap),
        };
        let (least, most) = self.span(|reading| reading.1);
        let needed = if self.is_about_usage() && least < most { AGREEMENTS_IN_A_ROW } else { 1 };
        self.readings.iter().rev().take_while(|reading| self.difference(reading).is_none()).count() < needed
    }

    /// Nothing for a status that kept up with churn. An error if it could not be read again, or compared.
    pub fn conclude(self) -> Result<Option<Finding>, Unchecked> {
        let differences: Vec<Finding> = self.readings.iter().filter_map(|reading| self.difference(reading)).collect();
        let ((least_reported, most_reported), (least, most)) = (self.span(|it| it.0), self.span(|it| it.1));
        let moves_with_truth =
            least_reported < most_reported && least < most && least_reported <= most && least <= most_reported;
        let agreements = self.readings.len() - differences.len();
        match (self.gap, self.check.resource) {
            (Some(gap), _) => Err(gap),
            (_, Some(resource)) if self.check.kind == FindingKind::WrongUsage && moves_with_truth => {
                match agreements * 3 >= self.readings.len() {
                    true => Ok(None),
                    false => Err(Unchecked {
                        resource,
                        reason: "It kept changing, and the status seldom matched.".into(),
                        projects: 1,
                    }),
                }
            }
            _ => Ok(differences.into_iter().next_back()),
        }
    }
}
