//! Amounts as the scheduler counts them: whole millicores, bytes and devices.

use crate::amount::Unit;
use crate::meta::SortedMap;
use crate::quantity::{Amounts, Quantity};
use crate::text::Text;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";

/// Nearly every pod asks for the first two, so they are found without a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub cpu: i64,
    pub memory: i64,
    pub others: SortedMap<i64>,
}

pub(crate) fn per_unit(resource: &str) -> i64 {
    if resource == CPU { 1000 } else { 1 }
}

impl Tally {
    pub fn of(amounts: &Amounts) -> Self {
        let count = |name: &str| amounts.get(name).map_or(0, |quantity| amount(name, *quantity));
        let others = amounts.iter().filter(|(name, _)| ![CPU, MEMORY].contains(&&***name));
        Self {
            cpu: count(CPU),
            memory: count(MEMORY),
            others: others.map(|(name, _)| (name.clone(), count(name))).collect(),
        }
    }

    pub fn get(&self, resource: &str) -> i64 {
        match resource {
            CPU => self.cpu,
            MEMORY => self.memory,
            other => self.others.get(other).copied().unwrap_or(0),
        }
    }

    /// Those above zero.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        let others = self.others.iter().map(|(name, amount)| (&**name, *amount));
        [(CPU, self.cpu), (MEMORY, self.memory)].into_iter().chain(others).filter(|(_, amount)| *amount > 0)
    }

    pub fn merge(&mut self, other: &Self, combine: fn(i64, i64) -> i64) {
        (self.cpu, self.memory) = (combine(self.cpu, other.cpu), combine(self.memory, other.memory));
        // Nodes mostly offer the same resources, and then nothing need be looked up.
        if self.others.iter().map(|(name, _)| name).eq(other.others.iter().map(|(name, _)| name)) {
            let pairs = self.others.iter_mut().zip(other.others.iter());
            return pairs.for_each(|((_, own), (_, amount))| *own = combine(*own, *amount));
        }
        for (name, amount) in other.others.iter() {
            self.others.set(name, Some(combine(self.get(name), *amount)));
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.merge(other, i64::saturating_add);
    }
}

pub fn quantity(resource: &str, amount: i64) -> Quantity {
    Quantity::from_parts(amount, per_unit(resource))
}

pub fn amount(resource: &str, quantity: Quantity) -> i64 {
    quantity.in_parts(per_unit(resource))
}

/// "3.5", "12 GiB".
pub fn short(resource: &str, amount: i64) -> String {
    Unit::of(resource).short(quantity(resource, amount))
}

/// "3.5 cores".
pub fn long(resource: &str, amount: i64) -> String {
    Unit::of(resource).long(quantity(resource, amount))
}

/// The unit that suits an amount, as its size and its name. Bytes go no higher than GiB, in which nodes are sized.
fn unit_for(resource: &str, amount: i64) -> (i64, &'static str) {
    match Unit::of(resource) {
        Unit::Bytes if amount >= 1 << 30 => (1 << 30, " GiB"),
        Unit::Bytes => (1 << 20, " MiB"),
        Unit::Cores | Unit::Count => (per_unit(resource), ""),
    }
}

/// To about three digits. Something is never shown as nothing.
fn in_units(amount: i64, unit: i64) -> String {
    let hundredths = (i128::from(amount) * 100 + i128::from(unit) / 2) / i128::from(unit);
    let step =
        [(10_000, 100), (1_000, 10)].into_iter().find(|(from, _)| hundredths >= *from).map_or(1, |(_, step)| step);
    let rounded = ((hundredths + step / 2) / step * step).try_into().unwrap_or(i64::MAX);
    if rounded == 0 && amount > 0 { "<0.01".into() } else { Unit::Count.short(Quantity::from_parts(rounded, 100)) }
}

/// "1.23", "61.4 GiB".
pub fn rough(resource: &str, amount: i64) -> String {
    let (unit, name) = unit_for(resource, amount);
    in_units(amount, unit) + if amount == 0 { "" } else { name }
}

/// "3.5 of 8", "0.5 of 64 GiB".
pub fn share(resource: &str, part: i64, whole: i64) -> String {
    format!("{} of {}", in_units(part, unit_for(resource, whole).0), rough(resource, whole))
}

/// "1.23 cores", for where no heading names the unit.
pub fn long_rough(resource: &str, amount: i64) -> String {
    with_cores(resource, rough(resource, amount))
}

/// "3.5 of 8 cores".
pub fn long_share(resource: &str, part: i64, whole: i64) -> String {
    with_cores(resource, share(resource, part, whole))
}

fn with_cores(resource: &str, figure: String) -> String {
    figure + if resource == CPU { " cores" } else { "" }
}

/// The resource in a sentence.
pub fn noun(resource: &str) -> Text {
    if resource == CPU { "CPU".into() } else { resource.into() }
}
