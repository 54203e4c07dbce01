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
        Column::text("display-name", "Display name", (120, 1), Project::display_name).expendable(3),
        Column::text("requester", "Requester", (150, 2), Project::requester).expendable(3),
        Column::new("phase", "Phase", (108, 0), phase, |project| Key::Text(project.phase.clone()))
            .searched()
            .expendable(5),
        quotas(console).expendable(2),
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
        availability::absent_cell(&store.quotas.state.load.read())
            .or_else(|| project.meta.is_placeholder.then(|| Cell::Status(Tone::Quiet, "Not known".into())))
            .or_else(|| {
                (store.awaits_quotas_of(&project.meta.name) && selecting(project).is_empty())
                    .then(|| Cell::Status(Tone::Quiet, "Waiting".into()))
            })
            .unwrap_or_else(|| availability::quotas_cell(store, &selecting(project)))
    };
    let key = move |project: &Project| Key::text(store.quota_index.read().first_selecting(&project.meta, "").as_ref());
    Column::new("quotas", "Quotas", (160, 2), cell, key)
}
