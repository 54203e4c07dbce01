//! The colour and shape that each state is drawn in.

use model::audit::Verdict;
use model::gap::Gap;
use model::impact::Severity;
use model::node::Health;
use model::quota::Fullness;

use crate::widgets::message::Tone;

pub fn fullness_tone(fullness: Fullness) -> Tone {
    match fullness {
        Fullness::Over { .. } | Fullness::UnreadableLimit => Tone::Bad,
        Fullness::Full => Tone::Warn,
        Fullness::Room { .. } if fullness.is_near() => Tone::Warn,
        Fullness::Room { .. } => Tone::Plain,
        Fullness::NotAllowed | Fullness::NotCounted => Tone::Quiet,
    }
}

pub fn verdict_tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Differs => Tone::Bad,
        Verdict::Partial => Tone::Warn,
        Verdict::Agrees => Tone::Good,
    }
}

pub fn severity_tone(severity: Severity) -> Tone {
    match severity {
        Severity::Danger => Tone::Bad,
        Severity::Warning => Tone::Warn,
        Severity::Note => Tone::Plain,
    }
}

pub fn health_tone(health: Health) -> Tone {
    match health {
        Health::Down => Tone::Bad,
        Health::Impaired => Tone::Warn,
        Health::Ready => Tone::Good,
    }
}

/// A failure may hide something. What is forbidden or left out is only named.
pub fn gap_tone(gap: &Gap) -> Tone {
    if gap.is_failure() { Tone::Warn } else { Tone::Quiet }
}
