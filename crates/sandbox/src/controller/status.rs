//! A quota's status, as OpenShift's controller writes it.

use std::sync::Arc;

use model::quantity::{Amounts, Quantity};
use model::quota::{Quota, Status};
use model::text::Text;
use serde_json::{Map, Value, json};

/// A JSON patch that brings the status up to date with the members' usage, unless it already is.
pub fn patch(quota: &Quota, rows: impl Iterator<Item = (Text, Amounts)>) -> Option<Value> {
    // A selector that does not compile freezes whatever status there was.
    if !quota.selector.compiles() {
        return None;
    }
    let mut status = Status { rows: rows.map(|(name, used)| (name, Arc::new(used))).collect(), ..Status::default() };
    match status.rows.iter().next() {
        Some((_, first)) => {
            let total = |name: &Text| status.rows.iter().filter_map(|(_, used)| used.get(name).copied()).sum();
            status.used = first.iter().map(|(name, _)| (name.clone(), total(name))).collect();
            status.hard = quota.hard.iter().filter_map(|(name, limit)| Some((name.clone(), limit.amount?))).collect();
        }
        // A quota that never matched has no status; one whose last member left keeps its old limits, with zeros.
        None => {
            let old = quota.status.as_ref()?;
            status.used = old.used.iter().map(|(name, _)| (name.clone(), Quantity::ZERO)).collect();
            status.hard = old.hard.clone();
        }
    }
    (quota.status.as_ref() != Some(&status)).then(|| {
        let usage = |used: &Amounts| {
            let parts = [("hard", &status.hard), ("used", used)].into_iter().filter(|(_, amounts)| !amounts.is_empty());
            parts.map(|(part, amounts)| (part.to_owned(), to_json(amounts))).collect::<Map<_, _>>()
        };
        let rows: Vec<Value> =
            status.rows.iter().map(|(name, used)| json!({ "namespace": name, "status": usage(used) })).collect();
        json!([
            // The version keeps this from landing on a quota that has just been frozen.
            { "op": "replace", "path": "/metadata/resourceVersion", "value": quota.meta.resource_version },
            { "op": "add", "path": "/status", "value": { "total": usage(&status.used), "namespaces": rows } },
        ])
    })
}

fn to_json(amounts: &Amounts) -> Value {
    amounts.iter().map(|(name, amount)| (name.to_string(), amount.canonical())).collect()
}
