//! Quantities in the units that people read: cores, GiB and whole counts.

use ethnum::I256;

use crate::quantity::{Format, NANOS_PER_UNIT, Quantity};
use crate::text::group_digits;

const BYTE_UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Cores,
    Bytes,
    Count,
}

impl Unit {
    pub fn of(resource: &str) -> Self {
        let name = resource.rsplit_once(".storageclass.storage.k8s.io/").map_or(resource, |(_, name)| name);
        match name.strip_prefix("requests.").or(name.strip_prefix("limits.")).unwrap_or(name) {
            "cpu" => Self::Cores,
            "memory" | "storage" | "ephemeral-storage" => Self::Bytes,
            name if name.starts_with("hugepages-") || name.ends_with("/memory") => Self::Bytes,
            _ => Self::Count,
        }
    }

    /// What a plain number of it counts.
    pub fn base(self) -> &'static str {
        match self {
            Self::Cores => "cores",
            Self::Bytes => "bytes",
            Self::Count => "count",
        }
    }

    /// The amount where a heading names the resource: "9.25", "1.2 GiB", "15,000".
    pub fn short(self, amount: Quantity) -> String {
        // An extended resource has no known unit, so one that was given as 400Gi keeps that form.
        if self == Self::Count && amount.format() == Format::BinarySI && amount >= Quantity::whole(1 << 20) {
            return amount.lossless();
        }
        if self != Self::Bytes || amount.is_zero() {
            return with_commas(&amount.decimal());
        }
        let step = (0..BYTE_UNITS.len()).rev().find(|&step| amount.nanos.abs() >= bytes_in(step)).unwrap_or(0);
        let number = if step == 0 { amount.decimal() } else { two_decimals(amount.nanos, bytes_in(step)) };
        format!("{} {}", with_commas(&number), BYTE_UNITS.get(step).unwrap_or(&""))
    }

    /// The amount on its own: "9.25 cores".
    pub fn long(self, amount: Quantity) -> String {
        match self {
            Self::Cores if amount == Quantity::whole(1) => "1 core".into(),
            Self::Cores => format!("{} cores", self.short(amount)),
            Self::Bytes | Self::Count => self.short(amount),
        }
    }

    /// The amount with nothing rounded away: "1288490188800m = 1,288,490,188.8 bytes".
    pub fn exact(self, amount: Quantity) -> String {
        let (raw, value) = (amount.lossless(), with_commas(&amount.decimal()));
        let meaning = if self == Self::Bytes { format!("{value} bytes") } else { self.long(amount) };
        if raw == amount.decimal() { meaning } else { format!("{raw} = {meaning}") }
    }
}

fn bytes_in(step: usize) -> I256 {
    NANOS_PER_UNIT << (10 * step as u32)
}

fn two_decimals(nanos: I256, unit: I256) -> String {
    let hundredths = (nanos.abs().saturating_mul(I256::new(100)) / (unit / 2) + 1) / 2;
    let sign = if nanos < 0 { "-" } else { "" };
    let text = format!("{sign}{}.{:02}", hundredths / 100, (hundredths % 100).as_u8());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn with_commas(number: &str) -> String {
    let (sign, unsigned) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    format!("{sign}{}{fraction}", group_digits(whole))
}

/// `part` of `whole`, which must be above zero. Rounding never reaches 0% or 100%.
pub fn percent(part: Quantity, whole: Quantity) -> String {
    let percent = part.fraction_of(whole) * 100.0;
    let (scaled, decimals) = match percent {
        _ if part.is_zero() => return "0%".into(),
        0.0..0.01 => return "<0.01%".into(),
        0.01..1.0 => ((percent * 100.0).round(), 2),
        _ if part < whole => ((percent * 10.0).round().min(999.0), 1),
        _ if part > whole => ((percent * 10.0).round().max(1001.0), 1),
        _ => return "100%".into(),
    };
    let nanos = I256::new(scaled as i128).saturating_mul(I256::new(10).pow(9 - decimals));
    let mut number = Quantity::ZERO;
    number.nanos = nanos;
    format!("{}%", with_commas(&number.decimal()))
}
