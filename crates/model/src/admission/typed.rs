//! A pod and a number of replicas, as a person gives them.

use crate::change::tidy_quantity;
use crate::pod::{Container, Resources, Side, Size};
use crate::quantity::Quantity;
use crate::quota::likely_meant;
use crate::text::{count, quoted};

/// As many pods as Kubernetes supports in a cluster.
const REPLICAS_LIMIT: usize = 150_000;

/// None if nothing is typed.
pub fn amount(resource: &str, typed: &str) -> Result<Option<Quantity>, String> {
    let text = tidy_quantity(typed);
    match (text.parse::<Quantity>(), likely_meant(resource, &text)) {
        _ if text.is_empty() => Ok(None),
        (_, Some(meant)) => Err(format!("That is only a few bytes. Did you mean {meant}?")),
        (Ok(amount), _) if amount < Quantity::ZERO => Err("It may not be negative.".into()),
        (Ok(amount), _) if text.contains(|c: char| c.is_ascii_digit()) => Ok(Some(amount)),
        _ => Err(format!("{} is not a valid quantity. Write one such as 500m, 2 or 4Gi.", quoted(typed.trim()))),
    }
}

pub fn replicas(typed: &str) -> Result<usize, String> {
    let typed = typed.trim();
    let number =
        typed.replace(',', "").parse::<usize>().ok().filter(|number| !typed.contains(',') || count(*number) == typed);
    number
        .filter(|number| *number <= REPLICAS_LIMIT)
        .ok_or_else(|| format!("Give a whole number up to {}.", count(REPLICAS_LIMIT)))
}

/// Of a pod with one container.
pub fn size(figures: &[(Side, &str, Quantity)]) -> Size {
    let of = |wanted| {
        figures.iter().filter(|(side, ..)| *side == wanted).map(|(_, name, amount)| (*name, *amount)).collect()
    };
    let resources = Resources { requests: of(Side::Requests), limits: of(Side::Limits) };
    Size { containers: vec![Container { resources, ..Container::default() }], ..Size::default() }
}
