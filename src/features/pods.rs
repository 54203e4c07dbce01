//! What the views of pods share: their columns, and the words for pods that are not here.

use leptos::prelude::*;
use model::amount::Unit;
use model::gap::Gap;
use model::object::{Kind, Target};
use model::pod::{Pod, Side};
use model::usage::Inventory;

use super::tones::gap_tone;
use crate::route::{Route, TabId};
use crate::store::{Pods, Store};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice, skeleton};
use crate::widgets::table::{Cell, Column, Key};

pub fn phase(pod: &Pod) -> (Tone, &str) {
    match &*pod.phase {
        _ if pod.meta.deleted.is_some() => (Tone::Warn, "Terminating"),
        "Running" => (Tone::Good, &pod.phase),
        "Failed" | "Unknown" => (Tone::Bad, &pod.phase),
        "Pending" if pod.waiting.is_some() => (Tone::Warn, &pod.phase),
        _ => (Tone::Quiet, &pod.phase),
    }
}

/// Those after the name.
pub fn figure_columns() -> [Column<Pod>; 3] {
    let requested = |title, resource: &'static str, width| {
        let (unit, cost) = (Unit::of(resource), move |pod: &Pod| pod.size.cost(Side::Requests, resource));
        let cell = move |pod: &Pod| Cell::Hinted {
            text: unit.short(cost(pod)),
            hint: format!("Requests {}", unit.exact(cost(pod))),
        };
        Column::new(resource, title, (width, 0), cell, move |pod| Key::Amount(cost(pod))).amount(unit)
    };
    let phase_cell = |pod: &Pod| Cell::Status(phase(pod).0, phase(pod).1.into());
    [
        Column::new("phase", "Phase", (108, 0), phase_cell, |pod| Key::Text(phase(pod).1.into())),
        requested("CPU", "cpu", 64),
        requested("Memory", "memory", 92),
    ]
}

pub fn scheduling_of(pod: &Target) -> Route {
    Route { tab: Some(TabId::Scheduling), ..Route::target(pod) }
}

/// For a table of several projects' pods.
pub fn pod_cell(pod: &Pod) -> Cell {
    Cell::link(
        &format!("{}/{}", pod.meta.namespace, pod.meta.name),
        scheduling_of(&Target::of(Kind::Pod, &pod.meta)).href(),
    )
}

/// `what` is a plural that starts a sentence.
pub fn gap_notice(what: &str, gap: &Gap) -> AnyView {
    let state = match gap {
        Gap::Loading => return skeleton(3),
        Gap::Failed(_) => "could not be read",
        Gap::Forbidden(_) => "are not yours to see",
        Gap::NotCollected(_) | Gap::NotInstalled => "were not collected",
        Gap::Skipped(_) => "have not been read",
    };
    notice(gap_tone(gap), format!("{what} {state}"), gap.to_string())
}

/// The templates, volumes and budgets that a conclusion had to do without.
pub fn detail_gaps(inventory: &Inventory) -> AnyView {
    let gaps = inventory.gaps.iter().filter(|(_, gap)| **gap != Gap::NotInstalled);
    gaps.map(|(need, gap)| gap_notice(&format!("The {need}"), gap)).collect_view().into_any()
}

/// There only while the pods wait for a click.
pub fn read_all_button(store: Store, pods: Pods) -> AnyView {
    let reason =
        Memo::new(move |_| if let Err(Gap::Skipped(reason)) = &*pods.read() { Some(reason.clone()) } else { None });
    (move || {
        reason.get().map(|reason| button("small", "Read all pods", move || store.read_all_pods()).attr("title", reason))
    })
    .into_any()
}
