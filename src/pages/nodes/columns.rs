use leptos::prelude::*;
use model::amount::Unit;
use model::node::{Node, NodeState};
use model::object::Kind;
use model::tally::{self, CPU, MEMORY, PODS};

use crate::features::console::Console;
use crate::features::list::{age_column, label_chip, labels_column};
use crate::features::requested::{NodeFigures, requested_column};
use crate::features::tones::health_tone;
use crate::widgets::table::{Cell, Chip, Column, Key};

pub fn columns(console: Console, figures: RwSignal<NodeFigures>) -> Vec<Column<Node>> {
    let status_cell = |state: &NodeState| Cell::Status(health_tone(state.health()), state.summary());
    let status_key = |state: &NodeState| Key::Ranked(state.health() as u8, state.summary().into());
    let version_key = |state: &NodeState| Key::text(Some(&state.kubelet_version).filter(|version| !version.is_empty()));
    let requested = |id, resource, width| {
        requested_column(id, resource, width, move |node: &Node| {
            node.state.as_ref().map(|_| figures.read().of(node, resource))
        })
    };
    vec![
        of_state("status", "Status", (112, 1), status_cell, status_key).searched(),
        roles(console).expendable(1),
        of_state("version", "Version", (88, 0), |state| Cell::text(Some(&state.kubelet_version)), version_key)
            .searched()
            .expendable(4),
        allocatable(CPU, "CPU", 68).expendable(6),
        allocatable(MEMORY, "Memory", 96).expendable(6),
        requested("cpu-requested", CPU, 132).expendable(3),
        requested("memory-requested", MEMORY, 160).expendable(3),
        pods(figures).expendable(3),
        of_state("taints", "Taints", (156, 2), taints_cell, taints_key).searched().expendable(2),
        age_column(console).expendable(5),
        labels_column(console, Kind::Node),
    ]
}

/// A column that waits for the whole node to arrive.
fn of_state(
    id: &str,
    title: &str,
    width: (u16, u8),
    cell: impl Fn(&NodeState) -> Cell + Send + Sync + 'static,
    key: impl Fn(&NodeState) -> Key + Send + Sync + 'static,
) -> Column<Node> {
    let cell = move |node: &Node| node.state.as_ref().map_or(Cell::Pending, &cell);
    Column::new(id, title, width, cell, move |node| node.state.as_ref().map_or(Key::Missing, &key))
}

fn roles(console: Console) -> Column<Node> {
    let cell = move |node: &Node| {
        Cell::Chips(node.roles().map(|role| label_chip(console, Kind::Node, role.name, role.key, role.value)).collect())
    };
    let key = |node: &Node| joined(node.roles().map(|role| role.name.to_owned()));
    Column::new("roles", "Roles", (90, 1), cell, key).searched()
}

fn allocatable(resource: &'static str, title: &str, width: u16) -> Column<Node> {
    let unit = Unit::of(resource);
    let read = move |state: &NodeState| {
        Some(state.allocatable.get(resource))
            .filter(|amount| *amount > 0)
            .map(|amount| tally::quantity(resource, amount))
    };
    let hinted =
        move |amount| Cell::Hinted { text: unit.short(amount), hint: format!("Allocatable: {}", unit.exact(amount)) };
    let cell = move |state: &NodeState| read(state).map_or(Cell::Missing, hinted);
    of_state(resource, title, (width, 0), cell, move |state| read(state).map_or(Key::Missing, Key::Amount)).amount(unit)
}

fn pods(figures: RwSignal<NodeFigures>) -> Column<Node> {
    let cell = move |node: &Node| {
        let it = figures.read().of(node, PODS);
        it.requested.map_or(Cell::Missing, |pods| Cell::Hinted {
            text: tally::short(PODS, pods),
            hint: format!("{} pods", tally::share(PODS, pods, it.offered)),
        })
    };
    let key = move |node: &Node| {
        figures.read().of(node, PODS).requested.map_or(Key::Missing, |pods| Key::Number(pods as f64))
    };
    Column::new("pods", "Pods", (60, 0), cell, key).figure()
}

fn taints_cell(state: &NodeState) -> Cell {
    // A key's prefix is long and says least.
    let chip = |taint: String| Chip {
        text: taint.rsplit('/').next().unwrap_or_default().into(),
        href: None,
        hint: taint,
        is_abridged: true,
    };
    Cell::Chips(state.taints.iter().map(ToString::to_string).map(chip).collect())
}

fn taints_key(state: &NodeState) -> Key {
    joined(state.taints.iter().map(ToString::to_string))
}

fn joined(texts: impl Iterator<Item = String>) -> Key {
    texts.reduce(|all, next| all + "," + &next).map_or(Key::Missing, |text| Key::Text(text.into()))
}
