//! A difference that may only be lag, and is read again until it goes or time is up.

use super::{Evidence, Finding, Kind, Unchecked};
use crate::quantity::Quantity;
use crate::usage::{Counter, Needs};

#[derive(Clone, Debug)]
pub struct Suspect {
    latest: Result<Finding, Unchecked>,
    first: Finding,
    reported: Vec<Option<Quantity>>,
    expected: Vec<Option<Quantity>>,
}

impl Suspect {
    pub fn new(finding: Finding) -> Self {
        Self {
            reported: vec![finding.reported],
            expected: vec![finding.expected],
            latest: Ok(finding.clone()),
            first: finding,
        }
    }

    pub fn add_needs(&self, needs: &mut Needs) {
        let check = &self.first.check;
        if let Some(counter) =
            check.resource.as_deref().and_then(Counter::of).filter(|_| check.kind == Kind::WrongUsage)
        {
            needs.entry(counter.source()).or_default().extend(check.project.clone());
        }
    }

    pub fn is_about_membership(&self) -> bool {
        self.first.check.resource.is_none()
    }

    /// Whether it is still suspect.
    pub fn read_again(&mut self, evidence: &Evidence<'_>) -> bool {
        let check = &self.first.check;
        match evidence
            .read(check)
            .map(|reading| reading.and_then(|reading| Finding::if_different(check.clone(), reading)))
        {
            Ok(None) => return false,
            Ok(Some(finding)) => {
                self.reported.push(finding.reported);
                self.expected.push(finding.expected);
                self.latest = Ok(finding);
            }
            Err(unchecked) => self.latest = Err(unchecked),
        }
        // Under steady churn the two never agree at one instant. A status that moves to an earlier truth is following it.
        let follows = |(at, reported): (usize, &Option<Quantity>)| {
            self.reported.first() != Some(reported) && self.expected.iter().take(at).any(|earlier| earlier == reported)
        };
        !(check.kind == Kind::WrongUsage && self.reported.iter().enumerate().any(follows))
    }

    /// A finding, unless it could not be read again, or both sides moved too much to be compared.
    pub fn conclude(self) -> Result<Finding, Unchecked> {
        let finding = self.latest?;
        let span = |values: &[Option<Quantity>]| (values.iter().copied().min(), values.iter().copied().max());
        let ((least_reported, most_reported), (least, most)) = (span(&self.reported), span(&self.expected));
        let is_racing =
            least_reported < most_reported && least < most && least_reported <= most && least <= most_reported;
        match finding.check.resource.clone() {
            Some(resource) if is_racing && finding.check.kind == Kind::WrongUsage => {
                Err(Unchecked { resource, reason: "It changed too fast to be compared.".into(), projects: 1 })
            }
            _ => Ok(finding),
        }
    }
}
