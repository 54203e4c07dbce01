//! A probe pod: inside the quota's scopes and the project's LimitRanges, and fit for restricted pod security.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::probe::Setting;
use crate::limit_range::{Bounds, LimitRange};
use crate::pod::Side;
use crate::quantity::{Amounts, Quantity};
use crate::tally::{self, CPU, MEMORY};

/// An amount above a LimitRange's maximum for a container is spread over up to this many.
const CONTAINERS_LIMIT: i64 = 64;
/// Every cluster has it.
const BUILT_IN_CLASS: &str = "system-cluster-critical";

/// The figure that passes the limit, in the units of a `Tally`.
type Excess<'a> = (Side, &'a str, i64);

fn divided_up(amount: i64, parts: i64) -> i64 {
    amount / parts + i64::from(amount % parts > 0)
}

/// What each LimitRange has under `pick` for the resource, in so many parts of a unit.
fn bounds<'a>(
    setting: &'a Setting<'_>,
    name: &'a str,
    per_unit: i64,
    pick: fn(&LimitRange) -> &Amounts,
) -> impl Iterator<Item = i64> + 'a {
    setting.ranges.iter().filter_map(move |range| Some(pick(range).get(name)?.in_parts(per_unit)))
}

/// With no excess, it is the pod itself that is one too many.
pub(super) fn spec(excess: Option<Excess<'_>>, setting: &Setting<'_>) -> Result<Value, String> {
    let count = excess.map_or(1, |(_, name, amount)| {
        let most = bounds(setting, name, tally::per_unit(name), |range| &range.container.max).min();
        most.filter(|most| *most > 0)
            .map(|most| divided_up(amount, most))
            .filter(|count| *count <= CONTAINERS_LIMIT)
            .unwrap_or(1)
    });
    let container = |at: i64| {
        let share = excess.map(|(side, name, amount)| (side, name, amount / count + i64::from(at < amount % count)));
        json!({
            "name": format!("probe-{at}"),
            "image": "probe.invalid/never-pulled",
            "resources": resources(share, count, setting),
            "securityContext": { "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } },
        })
    };
    let class = setting.class("PriorityClass", setting.classes.iter().map(|class| &**class).chain([BUILT_IN_CLASS]))?;
    let term = json!({ "weight": 1, "podAffinityTerm": { "topologyKey": "kubernetes.io/hostname", "labelSelector": {}, "namespaceSelector": {} } });
    let members = [
        ("containers", Some((0..count).map(container).collect())),
        ("securityContext", Some(json!({ "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } }))),
        ("automountServiceAccountToken", Some(json!(false))),
        ("activeDeadlineSeconds", setting.has_scope("Terminating").then(|| json!(1))),
        ("priorityClassName", (!class.is_empty()).then(|| json!(class))),
        (
            "affinity",
            setting
                .has_scope("CrossNamespacePodAffinity")
                .then(|| json!({ "podAffinity": { "preferredDuringSchedulingIgnoredDuringExecution": [term] } })),
        ),
    ];
    Ok(members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
}

/// Of one of `count` containers. A figure that must be stated is as small as it may be, which is usually 0, so that no
/// other limit has a reason to refuse it.
fn resources(excess: Option<Excess<'_>>, count: i64, setting: &Setting<'_>) -> Value {
    let ranged: BTreeSet<&str> = (setting.ranges.iter())
        .flat_map(|range| {
            let defaults = range.defaults.requests.iter().chain(range.defaults.limits.iter()).map(|(name, _)| name);
            [&range.container, &range.pod].into_iter().flat_map(Bounds::resources).chain(defaults).map(|name| &**name)
        })
        .collect();
    let (mut requests, mut limits) = (Map::new(), Map::new());
    for name in ranged.iter().copied().chain([CPU, MEMORY]).chain(excess.map(|(_, name, _)| name)) {
        let (per_unit, own) = (tally::per_unit(name), excess.filter(|(_, own, _)| *own == name));
        let ratio = bounds(setting, name, 1000, |range| &range.container.max_ratio)
            .chain(bounds(setting, name, 1000, |range| &range.pod.max_ratio))
            .min();
        let is_claimed =
            name == CPU && setting.has_scope("NotBestEffort") && !matches!(excess, Some((_, CPU | MEMORY, _)));
        let of_pod = bounds(setting, name, per_unit, |range| &range.pod.min).map(|min| divided_up(min, count));
        let floor = bounds(setting, name, per_unit, |range| &range.container.min)
            .chain(of_pod)
            .fold(i64::from(is_claimed || ratio.is_some()), i64::max);
        let page = name
            .strip_prefix("hugepages-")
            .and_then(|size| size.parse::<Quantity>().ok())
            .map_or(1, |size| size.in_parts(1).max(1));
        let limit = divided_up(own.map_or(floor, |(.., amount)| amount.max(floor)), page).saturating_mul(page);
        let is_limit_only = matches!(own, Some((Side::Limits, ..)));
        let request = if is_limit_only {
            ratio.map_or(0, |ratio| divided_up(limit, ratio.max(1)).saturating_mul(1000)).clamp(floor, limit)
        } else {
            limit
        };
        let text = |amount| json!(tally::quantity(name, amount).lossless());
        requests.insert(name.into(), text(request));
        // Devices and huge pages must have a limit that equals the request.
        let is_exact = ![CPU, MEMORY, "ephemeral-storage"].contains(&name);
        if is_limit_only || is_exact || ranged.contains(name) || setting.demands.contains(&(Side::Limits, name)) {
            limits.insert(name.into(), text(limit));
        }
    }
    json!({ "requests": requests, "limits": limits })
}
