//! Remarks on a quota's design. They are not findings: the status may be perfectly true.

use std::sync::Arc;

use serde::Serialize;

use super::Quota;
use crate::amount::Unit;
use crate::gap::Gap;
use crate::project::{Project, is_platform};
use crate::quantity::Quantity;
use crate::text::{counted, listed};
use crate::usage::{Counter, Inventory, is_counted_elsewhere};

pub const SELECTS_NOTHING: &str = "selects-nothing";
/// Creations in all of a quota's projects contend for its status.
const PROJECTS_ADVISED: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    pub kind: &'static str,
    pub title: String,
    pub detail: String,
}

/// For a limit of a few bytes, such as `512m` or `4` of memory, what was probably meant.
pub fn likely_meant(resource: &str, typed: &str) -> Option<String> {
    let is_tiny = |amount: Quantity| amount > Quantity::ZERO && amount < Quantity::whole(1024);
    let is_doubtful = Unit::of(resource) == Unit::Bytes && typed.parse().is_ok_and(is_tiny);
    match typed.strip_suffix('m').filter(|_| is_doubtful) {
        Some(number) => Some(format!("{number}Mi")),
        None => (is_doubtful && typed.parse::<u16>().is_ok()).then(|| format!("{typed}Gi")),
    }
}

pub fn advice(quota: &Quota, members: &[Arc<Project>], inventory: &Inventory) -> Vec<Advice> {
    let mut all = Vec::new();
    let mut advise = |kind, title: String, detail: String| all.push(Advice { kind, title, detail });
    let names = |is_meant: fn(&Project) -> bool| {
        members.iter().filter(|each| is_meant(each)).map(|each| &*each.meta.name).collect::<Vec<_>>()
    };

    if let Err(reason) = quota.validate() {
        advise("invalid", "OpenShift would refuse this quota".into(), reason.0);
    }
    if members.is_empty() {
        advise(
            SELECTS_NOTHING,
            "It selects no project".into(),
            "So it limits nothing. Values are compared exactly: look for near misses.".into(),
        );
    }
    if quota.hard.is_empty() {
        advise("no-limits", "It sets no limit".into(), "So it holds no project back.".into());
    }
    if let system @ [_, ..] = names(|each| is_platform(&each.meta.name)).as_slice() {
        let detail = format!("{}. Add a condition that only tenants meet.", listed(system));
        advise("system-namespaces", format!("It takes in {}", counted(system.len(), "system namespace")), detail);
    }
    if let exempt @ [_, ..] = names(|each| !each.is_quota_enforced()).as_slice() {
        let detail =
            format!("{}. Usage there takes up the others’ allowance, and has no limit itself.", listed(exempt));
        advise(
            "not-enforced",
            format!("It counts {} where OpenShift never enforces", counted(exempt.len(), "namespace")),
            detail,
        );
    }
    for (resource, limit) in quota.hard.iter() {
        let is_unknown =
            Counter::of(resource).is_none_or(|counter| inventory.gaps.get(&counter.need()) == Some(&Gap::NotInstalled));
        if is_unknown && !is_counted_elsewhere(resource) {
            let detail = "Nothing is counted under that name. Write a kind with its group, as count/deployments.apps, and a device as requests.nvidia.com/gpu.";
            advise("limits-nothing", format!("{resource} limits nothing"), detail.into());
        }
        if let Some(meant) = likely_meant(resource, &limit.typed) {
            let detail =
                format!("That is only {}. Did you mean {meant}?", Unit::Bytes.short(limit.amount.unwrap_or_default()));
            advise("too-few-bytes", format!("{resource} is limited to {}", limit.typed), detail);
        }
    }
    if members.len() > PROJECTS_ADVISED {
        let detail = format!(
            "Creations in all of them contend for one status, so OpenShift advises at most {PROJECTS_ADVISED} active ones."
        );
        advise("too-many-projects", format!("It selects {}", counted(members.len(), "project")), detail);
    }
    all
}
