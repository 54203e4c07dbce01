use leptos::prelude::*;
use model::object::Kind;
use model::project::Project;

use crate::features::console::Console;
use crate::features::list::{age_column, labels_column};
use crate::features::{availability, placement};
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key};

pub fn columns(console: Console) -> Vec<Column<Project>> {
    let phase = |project: &Project| {
        if project.phase.is_empty() {
            Cell::Missing
        } else {
            Cell::Status(phase_tone(project), project.phase.to_string())
        }
    };
    vec![
        Column::text("display-name", "Display name", (130, 1), Project::display_name),
        Column::text("requester", "Requester", (170, 2), Project::requester),
        Column::new("phase", "Phase", (112, 0), phase, |project| Key::Text(project.phase.clone())).searched(),
        quotas(console),
        placement::column(console),
        age_column(console),
        labels_column(console, Kind::Project),
    ]
}

pub fn phase_tone(project: &Project) -> Tone {
    if &*project.phase == "Active" { Tone::Good } else { Tone::Warn }
}

/// Worked out from the selectors, not copied from the statuses.
fn quotas(Console { store, .. }: Console) -> Column<Project> {
    let selecting = move |project: &Project| store.quota_index.read().selecting(&project.meta);
    let cell = move |project: &Project| {
        availability::absent_cell(&store.quotas.load.read())
            .unwrap_or_else(|| availability::quotas_cell(store, &selecting(project)))
    };
    let key = move |project: &Project| Key::text(store.quota_index.read().first_selecting(&project.meta, "").as_ref());
    Column::new("quotas", "Quotas", (190, 2), cell, key)
}
