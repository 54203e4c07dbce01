//! What OpenShift's validation refuses in a quota. A server with only the CRD stores it all.

use super::{Limit, Quota};
use crate::meta::Space;
use crate::quantity::{Quantity, QuantityError};
use crate::selector::{Selector, Test};
use crate::text::quoted;
use crate::usage::{Counter, Scope};
use crate::validate::{self, Invalid};

const POD_COMPUTE: [&str; 6] = ["cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];
const OPPOSITES: [(&str, &str); 2] = [("Terminating", "NotTerminating"), ("BestEffort", "NotBestEffort")];

pub const SCOPES: [&str; 7] = [
    "Terminating",
    "NotTerminating",
    "BestEffort",
    "NotBestEffort",
    "CrossNamespacePodAffinity",
    "PriorityClass",
    "VolumeAttributesClass",
];
pub const COMMON_RESOURCES: [&str; 15] = [
    "pods",
    "requests.cpu",
    "requests.memory",
    "limits.cpu",
    "limits.memory",
    "requests.storage",
    "persistentvolumeclaims",
    "requests.ephemeral-storage",
    "secrets",
    "configmaps",
    "services",
    "services.loadbalancers",
    "services.nodeports",
    "count/deployments.apps",
    "requests.nvidia.com/gpu",
];

fn refuse(reason: String) -> Result<(), Invalid> {
    Err(Invalid(reason))
}

pub fn check_selector(selector: &Selector) -> Result<(), Invalid> {
    if selector.conditions().is_empty() {
        return refuse("A quota needs at least one condition, or it would select every project.".into());
    }
    let annotations = selector.conditions().iter().filter(|each| each.space == Space::Annotation);
    if let Some((repeated, _)) = annotations.clone().zip(annotations.skip(1)).find(|(a, b)| a.key == b.key) {
        return refuse(format!("The annotation {} can be asked for only once.", quoted(&repeated.key)));
    }
    selector.conditions().iter().try_for_each(|condition| condition.validate())
}

pub fn check_resource_name(resource: &str) -> Result<(), Invalid> {
    validate::key(Space::Label, resource)?;
    if !resource.contains('/') && Counter::of(resource).is_none() {
        return refuse(format!(
            "{} is no resource that a quota can limit. Other kinds are written like count/deployments.apps.",
            quoted(resource)
        ));
    }
    Ok(())
}

pub fn check_limit(resource: &str, limit: &Limit) -> Result<(), Invalid> {
    check_resource_name(resource)?;
    let has_digit = limit.typed.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit());
    let Some(amount) = limit.amount.filter(|_| has_digit) else {
        let cause = limit.typed.parse::<Quantity>().err().unwrap_or(QuantityError::Malformed);
        let hint = if limit.typed.ends_with(['B', 'b']) { " For bytes, 1G is 1000³ and 1Gi is 1024³." } else { "" };
        return refuse(format!("{} is {cause}.{hint}", quoted(&limit.typed)));
    };
    let is_whole_only = match resource.contains('/') {
        true => !resource.contains("kubernetes.io/") && !resource.starts_with("requests."),
        false => !matches!(Counter::of(resource), Some(Counter::PodCost(..) | Counter::Storage(_))),
    };
    match amount {
        _ if amount < Quantity::ZERO => refuse("A limit may not be negative.".into()),
        _ if is_whole_only && amount.rounded_up() != amount => refuse(format!("{resource} takes a whole number.")),
        _ => Ok(()),
    }
}

pub fn check_scope(scope: &Scope) -> Result<(), Invalid> {
    match (&*scope.name, &scope.test) {
        (name, _) if !SCOPES.contains(&name) => refuse(format!("{} is no scope.", quoted(name))),
        (name, Test::Malformed { operator, .. }) => {
            refuse(format!("{name} has values that do not fit the operator {}.", quoted(operator)))
        }
        ("PriorityClass" | "VolumeAttributesClass", _) | (_, Test::Exists) => Ok(()),
        (name, _) => refuse(format!("{name} takes only the operator Exists.")),
    }
}

fn check_scopes(quota: &Quota) -> Result<(), Invalid> {
    quota.scopes.iter().try_for_each(check_scope)?;
    let has = |name: &str| quota.scopes.iter().any(|scope| *scope.name == *name);
    if let Some((a, b)) = OPPOSITES.into_iter().find(|(a, b)| has(a) && has(b)) {
        return refuse(format!("The scopes {a} and {b} exclude each other."));
    }
    // Names with a prefix are not checked against scopes.
    for (resource, _) in quota.hard.iter().filter(|(resource, _)| !resource.contains('/')) {
        let fits = |scope: &&Scope| match &*scope.name {
            "BestEffort" => &**resource == "pods",
            "VolumeAttributesClass" => matches!(&**resource, "persistentvolumeclaims" | "requests.storage"),
            _ => &**resource == "pods" || POD_COMPUTE.contains(&&**resource),
        };
        if let Some(scope) = quota.scopes.iter().find(|scope| !fits(scope)) {
            return refuse(format!("The scope {} cannot be used with a limit on {resource}.", scope.name));
        }
    }
    Ok(())
}

impl Quota {
    /// The first reason why OpenShift would refuse this spec.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_selector(&self.selector)?;
        if self.has_empty_labels {
            return refuse("The selector has an empty “labels”, which must be left out instead.".into());
        }
        self.hard.iter().try_for_each(|(resource, limit)| check_limit(resource, limit))?;
        check_scopes(self)
    }
}
