//! Placement on the project list: a column, a filter, and a word on platform projects.

use std::sync::Arc;

use leptos::prelude::*;
use model::object::{Kind, Target};
use model::placement::{Origin, Placement, PlacementFilter, Rule, is_flagged};
use model::project::Project;
use model::text::{counted, quoted};

use super::{reach, rule_of};
use crate::features::availability;
use crate::features::console::Console;
use crate::features::review::object_links;
use crate::store::Store;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, Column, Key};
use crate::widgets::text::legible;

fn title(filter: &PlacementFilter) -> String {
    match filter {
        PlacementFilter::InheritsDefault => "Inherits the default".into(),
        PlacementFilter::HasOwnSelector => "Has its own selector".into(),
        PlacementFilter::AnyNode => "May run on any node".into(),
        PlacementFilter::NoNode => "Matches no node".into(),
        PlacementFilter::Invalid => "Invalid selector".into(),
        PlacementFilter::Flagged => "Platform, inherits the default".into(),
        PlacementFilter::RunsOn(node) => format!("May run on {}", legible(node)),
    }
}

fn with_placement<R>(store: Store, project: &Project, read: impl FnOnce(&Placement) -> R) -> Option<R> {
    store.placements.read().as_ref()?.of(&project.meta).map(|placement| read(placement))
}

pub fn column(Console { store, .. }: Console) -> Column<Project> {
    let cell = move |project: &Project| {
        let (origin, rule) = rule_of(store, &project.meta);
        let nodes = with_placement(store, project, |placement| (placement.matching, reach(store, placement).1));
        let selector = match origin {
            Origin::Default if rule != Rule::Any => format!("default {rule}"),
            _ => rule.to_string(),
        };
        match (&rule, nodes) {
            _ if project.meta.is_placeholder => Cell::Status(Tone::Quiet, "Not known".into()),
            (Rule::Unknown, _) if store.schedulers.state.load.read().is_arriving() => Cell::Pending,
            (Rule::Unknown, _) => Cell::Status(Tone::Quiet, "Unknown default".into()),
            (Rule::Invalid { .. }, _) => Cell::Status(Tone::Bad, "Invalid: pods are refused".into()),
            (_, Some((0, _))) => Cell::Status(Tone::Bad, format!("No node: {}", legible(&selector))),
            _ if is_flagged(&project.meta, store.default_node_selector.read().as_ref()) => {
                Cell::Status(Tone::Warn, format!("Inherits {rule}"))
            }
            (_, Some((matching, reach))) => Cell::Hinted {
                text: format!("{} · {selector}", counted(matching, "node")),
                hint: format!("{rule}, by {}\n{reach}", origin.in_words()),
            },
            (_, None) => {
                let why =
                    availability::absent_cell(&store.nodes.state.load.read()).filter(|cell| *cell != Cell::Pending);
                Cell::Hinted {
                    text: selector,
                    hint: if why.is_some() || !store.state(Kind::Node).unreadable.read().is_empty() {
                        "The nodes cannot all be read"
                    } else {
                        "Counting nodes"
                    }
                    .into(),
                }
            }
        }
    };
    let key = move |project: &Project| {
        Key::count(
            with_placement(store, project, |placement| (placement.rule != Rule::Unknown).then_some(placement.matching))
                .flatten(),
        )
    };
    Column::new("runs", "Runs on", (190, 2), cell, key).expendable(1)
}

pub fn narrow(Console { store, navigation, .. }: Console) -> Callback<Vec<Arc<Project>>, Vec<Arc<Project>>> {
    let runs = navigation.part(|route| route.runs.clone());
    Callback::new(move |mut projects: Vec<Arc<Project>>| {
        if let Some(filter) = runs.get() {
            let (default, placements, nodes) =
                (store.default_node_selector.read(), store.placements.read(), store.nodes.objects.read());
            projects.retain(|project| {
                let placement = placements.as_ref().and_then(|all| all.of(&project.meta));
                filter.matches(&project.meta, default.as_ref(), placement.map(|it| &**it), &nodes)
            });
        }
        projects
    })
}

pub fn filter_menu(Console { navigation, .. }: Console) -> AnyView {
    let runs = navigation.part(|route| route.runs.clone());
    let choice = move |filter: Option<PlacementFilter>| {
        let (value, text) = filter.as_ref().map_or((String::new(), "Any placement".into()), |it| (it.id(), title(it)));
        view! {
            <option value=value prop:selected=move || *runs.read() == filter>
                {text}
            </option>
        }
    };
    let on_node = move || matches!(*runs.read(), Some(PlacementFilter::RunsOn(_))).then(|| choice(runs.get()));
    let choose =
        move |event| navigation.adjust(|route| route.runs = PlacementFilter::from_id(&event_target_value(&event)));
    view! {
        <select aria-label="Placement" on:change=choose>
            {choice(None)}
            {PlacementFilter::GENERAL.map(Some).map(choice)}
            {on_node}
        </select>
    }
    .into_any()
}

pub fn flagged_banner(Console { store, .. }: Console) -> AnyView {
    let flagged = Memo::new(move |_| {
        let default = store.default_node_selector.get()?;
        let projects = store.projects.objects.read();
        let flagged = projects.iter().filter(|project| is_flagged(&project.meta, Some(&default)));
        let targets: Vec<Target> = flagged.map(|project| Target::named(Kind::Project, &project.meta.name)).collect();
        (!targets.is_empty()).then_some((default, targets))
    });
    let banner = move || {
        let (default, projects) = flagged.get()?;
        let verb = if projects.len() == 1 { "inherits" } else { "inherit" };
        let title = format!("{} {verb} the default {}", counted(projects.len(), "platform project"), quoted(&default));
        Some(view! { <div class="inline-notice">{notice(Tone::Warn, title, object_links(projects))}</div> })
    };
    banner.into_any()
}
