//! Kubernetes quantities, held exactly.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use ethnum::I256;
use thiserror::Error;

use crate::meta::SortedMap;

pub(crate) const NANOS_PER_UNIT: I256 = I256::new(1_000_000_000);
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// Far past any real amount, and small enough that no sum or scaling of such numbers leaves 256 bits.
const DIGITS_LIMIT: i64 = 54;

/// Amounts by resource name.
pub type Amounts = SortedMap<Quantity>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    DecimalSI,
    BinarySI,
    DecimalExponent,
}

/// Compared by value: `1Gi` equals `1024Mi`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    pub(crate) nanos: I256,
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum QuantityError {
    #[error("not a quantity: write a number with an optional suffix, such as 500m, 2 or 4Gi")]
    Malformed,
    #[error("a quantity with too many digits to work with")]
    TooLarge,
}

impl Quantity {
    pub const ZERO: Self = Self { nanos: I256::ZERO, format: Format::DecimalSI };

    pub fn whole(number: usize) -> Self {
        Self { nanos: I256::from(number as u64) * NANOS_PER_UNIT, ..Self::ZERO }
    }

    /// In parts of which `per_unit` make a whole one, rounded up as the scheduler does.
    pub fn in_parts(self, per_unit: i64) -> i64 {
        let nanos = self.nanos.clamp(I256::ZERO, I256::from(i128::MAX / 2)).as_i128();
        let part = NANOS_PER_UNIT.as_i128() / i128::from(per_unit);
        ((nanos + part - 1) / part).try_into().unwrap_or(i64::MAX)
    }

    pub fn from_parts(parts: i64, per_unit: i64) -> Self {
        Self { nanos: I256::from(i128::from(parts) * (NANOS_PER_UNIT.as_i128() / i128::from(per_unit))), ..Self::ZERO }
    }

    pub fn format(self) -> Format {
        self.format
    }

    pub fn is_zero(self) -> bool {
        self.nanos == 0
    }

    /// Approximate: for the length of a bar or the order of rows, never for a verdict.
    pub fn fraction_of(self, whole: Self) -> f64 {
        if whole.is_zero() { 0.0 } else { self.nanos.as_f64() / whole.nanos.as_f64() }
    }

    pub fn times(self, count: usize) -> Self {
        Self { nanos: self.nanos.saturating_mul(I256::from(count as u64)), ..self }
    }

    /// How many whole times `part` goes into this amount. None if `part` is nothing.
    pub fn holds(self, part: Self) -> Option<usize> {
        (part.nanos > 0).then(|| (self.nanos / part.nanos).clamp(I256::ZERO, I256::from(u32::MAX)).as_usize())
    }

    pub fn rounded_up(self) -> Self {
        Self { nanos: (self.nanos + NANOS_PER_UNIT - 1).div_euclid(NANOS_PER_UNIT) * NANOS_PER_UNIT, ..self }
    }

    /// The exact value, with no suffix.
    pub fn decimal(self) -> String {
        let sign = if self.nanos < 0 { "-" } else { "" };
        let (whole, nanos) = (self.nanos.abs() / NANOS_PER_UNIT, (self.nanos.abs() % NANOS_PER_UNIT).as_u32());
        format!("{sign}{whole}.{nanos:09}").trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// The server's text, unless that would lose the value.
    pub fn lossless(self) -> String {
        Some(self.canonical()).filter(|text| Self::parse_uncapped(text) == Ok(self)).unwrap_or_else(|| self.decimal())
    }

    /// The text that the API server writes for this value.
    pub fn canonical(self) -> String {
        if self.is_zero() {
            return "0".into();
        }
        let is_whole = self.nanos % NANOS_PER_UNIT == 0;
        if self.format == Format::BinarySI && is_whole && self.nanos.abs() >= NANOS_PER_UNIT * 1024 {
            let (number, steps) = divide_out(self.nanos / NANOS_PER_UNIT, 1024, BINARY_SUFFIXES.len() - 1);
            return format!("{number}{}", BINARY_SUFFIXES.get(steps).unwrap_or(&""));
        }
        let (number, steps) = divide_out(self.nanos, 1000, usize::MAX);
        match (self.format, steps as i64 * 3 - 9) {
            (Format::DecimalExponent, exponent) if exponent != 0 => format!("{number}e{exponent}"),
            // Past E the server has no suffix and writes none, so its 1000E reads "1".
            _ => format!("{number}{}", DECIMAL_SUFFIXES.get(steps).unwrap_or(&"")),
        }
    }
}

fn divide_out(mut number: I256, base: i128, most: usize) -> (I256, usize) {
    let mut steps = 0;
    while steps < most && number % base == 0 {
        number /= base;
        steps += 1;
    }
    (number, steps)
}

/// A suffix's format, power of ten and power of two.
fn read_suffix(suffix: &str) -> Option<(Format, i64, u32)> {
    if let Some(step) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((Format::DecimalSI, step as i64 * 3 - 9, 0));
    }
    if let Some(step) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((Format::BinarySI, 0, step as u32 * 10));
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((Format::DecimalExponent, exponent.into(), 0))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// As the server reads what it is sent, which caps a binary amount at 2⁶³ − 1.
impl FromStr for Quantity {
    type Err = QuantityError;

    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let (exact, cap) = (Self::parse_uncapped(text)?, I256::from(i64::MAX) * NANOS_PER_UNIT);
        Ok(if exact.format == Format::BinarySI { Self { nanos: exact.nanos.clamp(-cap, cap), ..exact } } else { exact })
    }
}

impl Quantity {
    /// For a sum that the server wrote, which may pass its own cap.
    pub fn parse_uncapped(text: &str) -> Result<Self, QuantityError> {
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (mut format, power_of_ten, power_of_two) =
            read_suffix(suffix).filter(|_| !text.is_empty()).ok_or(QuantityError::Malformed)?;

        let fraction = fraction.trim_end_matches('0');
        let digits = whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0');
        let length = digits.clone().count() as i64;
        let scale = 9 + power_of_ten - fraction.len() as i64;
        if length == 0 {
            return Ok(Self { nanos: I256::ZERO, format });
        }
        if length + scale.max(0) > DIGITS_LIMIT {
            return Err(QuantityError::TooLarge);
        }
        let number = digits.fold(I256::ZERO, |number, digit| number * 10 + i128::from(digit - b'0')) << power_of_two;
        // 10^76 is the largest power that fits, and already dwarfs any number that gets here.
        let factor = I256::new(10).pow(scale.unsigned_abs().min(76) as u32);
        // The server rounds anything finer than a billionth away from zero.
        let nanos = if scale >= 0 { number * factor } else { (number - 1) / factor + 1 };
        if format == Format::BinarySI && nanos < NANOS_PER_UNIT {
            format = Format::DecimalSI;
        }
        Ok(Self { nanos: if text.starts_with('-') { -nanos } else { nanos }, format })
    }
}

/// A sum takes the format of its first operand that is not zero.
impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let format = if self.is_zero() { other.format } else { self.format };
        Self { nanos: self.nanos.saturating_add(other.nanos), format }
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { nanos: other.nanos.saturating_neg(), ..other })
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}
