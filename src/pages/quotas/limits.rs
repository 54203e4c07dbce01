//! The quota list's second export, which has a row for each quota and resource.

use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::quantity::Quantity;
use model::quota::{Gauge, Quota};

use super::idleness;
use crate::features::audit::status_mark;
use crate::features::console::Console;
use crate::platform::reactive::derived;
use crate::store::Store;
use crate::widgets::table::{Cell, Column, Key, Progress, Sheet};

type Limit = (Arc<Quota>, Gauge);

/// Why the status's figure is absent, or should not be believed.
pub fn remark(store: Store, quota: &Quota, resource: &str, selected: Option<usize>) -> Option<String> {
    idleness(quota, selected)
        .map(|(_, reason)| reason.into())
        .or_else(|| Some(status_mark(store, quota, resource)?.words))
}

pub fn export_button(Console { store, .. }: Console, quotas: Sheet, progress: Signal<Progress>) -> AnyView {
    let rows = derived(move || {
        let limits =
            |quota: Arc<Quota>| quota.gauges().map(|gauge| Arc::new((quota.clone(), gauge))).collect::<Vec<_>>();
        quotas.names.read().iter().filter_map(|name| store.quotas.get(name)).flat_map(limits).collect()
    });
    let columns = derived(move || {
        let only = Column::new("", "", (0, 0), |_: &Limit| Cell::Missing, |_| Key::Missing)
            .export_text("Quota", |(quota, _)| Some(quota.meta.name.to_string()))
            .export_text("Resource", |(_, gauge)| Some(gauge.resource.to_string()))
            .export_text("Unit", |(_, gauge)| Some(gauge.unit().base().into()))
            .export("Limit", Unit::Count, |(_, gauge)| gauge.limit.amount)
            .export("Used", Unit::Count, |(_, gauge)| gauge.used)
            .export("Unused", Unit::Count, |(_, gauge)| Some((gauge.limit.amount? - gauge.used?).max(Quantity::ZERO)))
            .export_text("Scopes", |(quota, _)| {
                Some(quota.scopes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            })
            .export_text("Remark", move |(quota, gauge)| remark(store, quota, &gauge.resource, None));
        vec![only]
    });
    Sheet::new(rows, columns, |(quota, _)| &quota.meta.name).export_button_saying(
        "Export limits",
        "limits by resource",
        "",
        progress,
    )
}
