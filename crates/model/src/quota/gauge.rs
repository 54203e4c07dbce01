//! How full one resource of a quota is.

use super::Limit;
use crate::amount::{Unit, percent};
use crate::quantity::Quantity;
use crate::text::Text;

/// From this share of its limit, a resource deserves a look.
pub const NEAR_LIMIT: f64 = 0.9;

#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub resource: Text,
    pub limit: Limit,
    /// Absent when the status does not count this resource.
    pub used: Option<Quantity>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fullness {
    UnreadableLimit,
    NotCounted,
    /// A limit of zero that is kept.
    NotAllowed,
    Room {
        used: Quantity,
        hard: Quantity,
    },
    Full,
    Over {
        used: Quantity,
        hard: Quantity,
    },
}

impl Fullness {
    /// Orders resources and quotas by how full they are.
    pub fn pressure(self) -> Option<f64> {
        match self {
            Self::UnreadableLimit | Self::NotCounted => None,
            Self::NotAllowed => Some(-1.0),
            Self::Room { used, hard } => Some(used.fraction_of(hard).clamp(0.0, 1.0_f64.next_down())),
            Self::Full => Some(1.0),
            Self::Over { hard, .. } if hard <= Quantity::ZERO => Some(f64::MAX),
            Self::Over { used, hard } => Some(used.fraction_of(hard).max(1.0_f64.next_up())),
        }
    }

    pub fn is_near(self) -> bool {
        matches!(self, Self::Room { used, hard } if used.fraction_of(hard) >= NEAR_LIMIT)
    }
}

impl Gauge {
    pub fn unit(&self) -> Unit {
        Unit::of(&self.resource)
    }

    pub fn fullness(&self) -> Fullness {
        match (self.used, self.limit.amount) {
            (_, None) => Fullness::UnreadableLimit,
            (None, _) => Fullness::NotCounted,
            (Some(used), Some(hard)) if used > hard => Fullness::Over { used, hard },
            (_, Some(hard)) if hard <= Quantity::ZERO => Fullness::NotAllowed,
            (Some(used), Some(hard)) if used == hard => Fullness::Full,
            (Some(used), Some(hard)) => Fullness::Room { used, hard },
        }
    }

    /// "60%", "Full", "Over by 4 GiB".
    pub fn verdict(&self) -> String {
        match self.fullness() {
            Fullness::UnreadableLimit => "Invalid limit".into(),
            Fullness::NotCounted => "Not counted".into(),
            Fullness::NotAllowed => "Not allowed".into(),
            Fullness::Room { used, hard } => percent(used, hard),
            Fullness::Full => "Full".into(),
            Fullness::Over { used, hard } => format!("Over by {}", self.unit().long(used - hard)),
        }
    }

    pub fn limit_in_words(&self) -> String {
        self.limit.amount.map_or_else(|| self.limit.typed.to_string(), |hard| self.unit().long(hard))
    }

    /// "9.25 of 12 cores", or the limit alone when nothing is counted.
    pub fn figures(&self) -> String {
        match self.used {
            Some(used) => format!("{} of {}", self.unit().short(used), self.limit_in_words()),
            None => format!("Limit {}", self.limit_in_words()),
        }
    }

    /// "Full: pods is at 8 of 8".
    pub fn summary(&self) -> String {
        format!("{}: {} is at {}", self.verdict(), self.resource, self.figures())
    }

    pub fn exact_figures(&self) -> String {
        let unit = self.unit();
        let limit = self.limit.amount.map_or_else(|| self.limit.typed.to_string(), |hard| unit.exact(hard));
        match self.used {
            Some(used) => format!("Used: {}\nLimit: {limit}", unit.exact(used)),
            None => format!("Limit: {limit}"),
        }
    }
}
