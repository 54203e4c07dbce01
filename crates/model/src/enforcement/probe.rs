//! The smallest object that would take one resource past its limit.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::amount::Unit;
use crate::limit_range::LimitRange;
use crate::pod::Side;
use crate::quantity::Quantity;
use crate::tally;
use crate::text::Text;
use crate::usage::{Counter, Scope};

pub const PROBE_NAME: &str = "shiftmeter-enforcement-probe";
/// What a probe can be. The proxies pass the creation of these only as a dry run.
pub const PROBED_KINDS: [&str; 5] = ["pods", "persistentvolumeclaims", "services", "configmaps", "secrets"];
const PORTS_LIMIT: i64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub project: Text,
    /// The limit that it passes.
    pub resource: Text,
    /// One of `PROBED_KINDS`.
    pub plural: &'static str,
    pub body: Value,
}

/// What a probe must fit in with, so that nothing but the quota has a reason to refuse it.
pub(super) struct Setting<'a> {
    pub scopes: &'a [Scope],
    pub ranges: &'a [Arc<LimitRange>],
    /// The figures that the quotas over the project make every container state.
    pub demands: BTreeSet<(Side, &'a str)>,
    /// Priority classes that are known to exist.
    pub classes: &'a BTreeSet<Text>,
}

impl Setting<'_> {
    pub fn has_scope(&self, name: &str) -> bool {
        self.scopes.iter().any(|scope| *scope.name == *name)
    }

    /// A class that all the scopes of this name take. It is empty if they take an object with none.
    pub fn class<'a>(&'a self, scope: &str, known: impl Iterator<Item = &'a str>) -> Result<&'a str, String> {
        let scopes = self.scopes.iter().filter(|each| *each.name == *scope);
        let named = scopes.clone().flat_map(|each| each.test.values()).map(|value| &**value);
        let is_taken =
            |class: &&str| scopes.clone().all(|each| each.test.passes(Some(*class).filter(|class| !class.is_empty())));
        [""].into_iter()
            .chain(named)
            .chain(known)
            .find(is_taken)
            .ok_or_else(|| format!("No class is known that its {scope} scope takes."))
    }
}

/// Why a probe cannot pass this limit, whatever project it is made in. `left` is what the true usage leaves.
pub(super) fn obstacle(counter: Counter<'_>, resource: &str, left: Quantity) -> Option<String> {
    match counter {
        Counter::Objects(kind) if !PROBED_KINDS.contains(&kind) => {
            Some("Only pods, claims, services, ConfigMaps and Secrets are tried.".into())
        }
        Counter::PodCost(..) | Counter::Storage(_) => {
            (least_over(resource, left) == i64::MAX).then(|| "The limit is more than one object can ask for.".into())
        }
        Counter::NodePorts if least_over(resource, left) <= PORTS_LIMIT => None,
        _ => (left >= Quantity::whole(1))
            .then(|| format!("It still has room for {}, and a dry run makes only one.", Unit::Count.short(left))),
    }
}

/// In millicores, bytes or whole things.
fn least_over(resource: &str, left: Quantity) -> i64 {
    let name = if Unit::of(resource) == Unit::Cores { tally::CPU } else { resource };
    tally::amount(name, left + Quantity::from_parts(1, 1_000_000_000)).max(1)
}

impl Probe {
    pub(super) fn new(project: &Text, resource: &Text, left: Quantity, setting: &Setting<'_>) -> Result<Self, String> {
        let (amount, counter) = (least_over(resource, left), Counter::of(resource).ok_or("It limits nothing.")?);
        let (plural, kind, spec) = match counter {
            Counter::AllPods | Counter::ChargedPods => ("pods", "Pod", super::pod::spec(None, setting)?),
            Counter::PodCost(side, name) => ("pods", "Pod", super::pod::spec(Some((side, name, amount)), setting)?),
            Counter::Claims(class) => ("persistentvolumeclaims", "PersistentVolumeClaim", claim(class, 1, setting)?),
            Counter::Storage(class) => {
                ("persistentvolumeclaims", "PersistentVolumeClaim", claim(class, amount, setting)?)
            }
            _ if !setting.scopes.is_empty() => return Err("Under a scope it counts nothing.".into()),
            Counter::Services => ("services", "Service", json!({ "clusterIP": "None" })),
            Counter::NodePorts => ("services", "Service", json!({ "type": "NodePort", "ports": ports(amount) })),
            Counter::LoadBalancers => (
                "services",
                "Service",
                json!({ "type": "LoadBalancer", "allocateLoadBalancerNodePorts": false, "ports": ports(1) }),
            ),
            Counter::Objects("secrets") => ("secrets", "Secret", Value::Null),
            Counter::Objects(_) => ("configmaps", "ConfigMap", Value::Null),
        };
        let members = [
            ("apiVersion", json!("v1")),
            ("kind", json!(kind)),
            ("metadata", json!({ "name": PROBE_NAME })),
            ("spec", spec),
        ];
        let body = members.into_iter().filter(|(_, value)| !value.is_null()).collect();
        Ok(Self { project: project.clone(), resource: resource.clone(), plural, body })
    }
}

fn ports(count: i64) -> Value {
    (1..=count).map(|port| json!({ "name": format!("p{port}"), "port": port })).collect()
}

fn claim(class: Option<&str>, bytes: i64, setting: &Setting<'_>) -> Result<Value, String> {
    let floors = setting.ranges.iter().filter_map(|range| range.claim.min.get("storage"));
    let bytes = floors.map(|min| min.in_parts(1)).fold(bytes, i64::max);
    let attributes =
        Some(setting.class("VolumeAttributesClass", ["any"].into_iter())?).filter(|class| !class.is_empty());
    let mut spec = json!({ "accessModes": ["ReadWriteOnce"], "storageClassName": class.unwrap_or(""), "resources": { "requests": { "storage": bytes.to_string() } } });
    spec.as_object_mut()
        .zip(attributes)
        .into_iter()
        .for_each(|(spec, class)| _ = spec.insert("volumeAttributesClassName".into(), json!(class)));
    Ok(spec)
}
