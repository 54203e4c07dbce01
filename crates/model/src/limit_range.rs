//! LimitRanges: what they give to a container that states nothing, and which sizes they refuse.

use std::sync::Arc;

use crate::amount::Unit;
use crate::meta::Meta;
use crate::pod::{Resources, Side, Size};
use crate::quantity::{Amounts, Quantity};
use crate::text::Text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimitRange {
    pub meta: Meta,
    /// What containers that state nothing are given.
    pub defaults: Resources,
    pub container: Bounds,
    pub pod: Bounds,
    pub claim: Bounds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds {
    pub min: Amounts,
    pub max: Amounts,
    /// Of the limit to the request.
    pub max_ratio: Amounts,
}

impl Bounds {
    /// One may come more than once.
    pub fn resources(&self) -> impl Iterator<Item = &Text> {
        [&self.min, &self.max, &self.max_ratio].into_iter().flat_map(Amounts::iter).map(|(name, _)| name)
    }

    /// The first bound that is broken, as what the pod or the container must do.
    fn broken_by(&self, stated: impl Fn(Side, &str) -> Option<Quantity>) -> Option<String> {
        self.resources().find_map(|name| {
            let (request, limit, unit) = (stated(Side::Requests, name), stated(Side::Limits, name), Unit::of(name));
            let is_under = |min: &&Quantity| request.is_none_or(|it| it < **min) || limit.is_some_and(|it| it < **min);
            let is_over = |max: &&Quantity| limit.is_none_or(|it| it > **max) || request.is_some_and(|it| it > **max);
            let is_too_wide = |ratio: &&Quantity| {
                let both = request.zip(limit).filter(|(request, limit)| !request.is_zero() && !limit.is_zero());
                let thousandths = usize::try_from(ratio.in_parts(1000)).unwrap_or(usize::MAX);
                both.is_none_or(|(request, limit)| limit.times(1000) > request.times(thousandths))
            };
            let broken = [
                self.min
                    .get(name)
                    .filter(is_under)
                    .map(|min| format!("request at least {} of {name}", unit.long(*min))),
                self.max
                    .get(name)
                    .filter(is_over)
                    .map(|max| format!("have a {name} limit of at most {}", unit.long(*max))),
                self.max_ratio
                    .get(name)
                    .filter(is_too_wide)
                    .map(|ratio| format!("have a {name} limit of at most {} times its request", ratio.decimal())),
            ];
            broken.into_iter().flatten().next()
        })
    }
}

pub fn fill_in<'a>(amounts: &mut Amounts, defaults: impl Iterator<Item = (&'a Text, &'a Quantity)>) {
    for (name, amount) in defaults {
        if amounts.get(name).is_none() {
            amounts.set(name, Some(*amount));
        }
    }
}

/// A request that is not stated follows the container's own limit, and only then the LimitRange.
pub fn with_defaults(size: &Size, ranges: &[Arc<LimitRange>]) -> Size {
    let mut size = size.clone();
    for Resources { requests, limits } in size.containers.iter_mut().map(|container| &mut container.resources) {
        fill_in(requests, limits.iter());
    }
    // A pod's own request follows its containers' requests, or else its own limit.
    let of_pod: Amounts = (size.resources.limits.iter())
        .map(|(name, limit)| (name.clone(), size.stated(Side::Requests, name).unwrap_or(*limit)))
        .collect();
    fill_in(&mut size.resources.requests, of_pod.iter());
    for Resources { requests, limits } in size.containers.iter_mut().map(|container| &mut container.resources) {
        fill_in(requests, ranges.iter().flat_map(|range| range.defaults.requests.iter()));
        fill_in(limits, ranges.iter().flat_map(|range| range.defaults.limits.iter()));
    }
    size
}

/// Admission takes LimitRanges in no fixed order, so where two give different defaults, a pod may get either.
pub fn defaults_are_ambiguous(size: &Size, ranges: &[Arc<LimitRange>]) -> bool {
    let reversed: Vec<Arc<LimitRange>> = ranges.iter().rev().cloned().collect();
    ranges.len() > 1 && with_defaults(size, ranges) != with_defaults(size, &reversed)
}

/// Why the server would refuse a pod of this size, which has its defaults, before any quota is asked.
pub fn refusal(size: &Size, ranges: &[Arc<LimitRange>]) -> Option<String> {
    let containers = || size.containers.iter().map(|container| &container.resources);
    let invalid = containers().find_map(|Resources { requests, limits }| {
        let (name, request) =
            requests.iter().find(|(name, request)| limits.get(name).is_some_and(|limit| limit < request))?;
        let [request, limit] = [request, limits.get(name)?].map(|amount| Unit::of(name).long(*amount));
        Some(format!("A container requests {request} of {name}, which is more than its limit of {limit}."))
    });
    invalid.or_else(|| {
        ranges.iter().find_map(|range| {
            let of_container =
                containers().find_map(|each| range.container.broken_by(|side, name| each.get(side, name)));
            let of_pod = || range.pod.broken_by(|side, name| size.stated(side, name)).map(|duty| ("pod", duty));
            let (subject, duty) = of_container.map(|duty| ("container", duty)).or_else(of_pod)?;
            Some(format!("By the LimitRange {}, each {subject} must {duty}.", range.meta.name))
        })
    })
}
