//! Placement on the project list: a column, a filter, and a word on platform projects.

use std::sync::Arc;

use leptos::prelude::*;
use model::object::{Kind, Target};
use model::placement::{Origin, Placement, Rule, governing, is_flagged};
use model::project::Project;
use model::text::{counted, quoted};

use super::{reach, rule_of};
use crate::pages::review::object_links;
use crate::pages::{Console, availability};
use crate::store::Store;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, Column, Key};
use crate::widgets::text::legible;

/// The values of `runs` in the address.
const FILTERS: [(&str, &str); 7] = [
    ("", "Any placement"),
    ("default", "Inherits the default"),
    ("own", "Has its own selector"),
    ("any", "May run on any node"),
    ("none", "Matches no node"),
    ("invalid", "Invalid selector"),
    ("flagged", "Platform, inherits the default"),
];

fn with_placement<R>(store: Store, project: &Project, read: impl FnOnce(&Placement) -> R) -> Option<R> {
    store.placements.read().as_ref()?.of(&project.meta).map(|placement| read(placement))
}

pub fn column(Console { store, .. }: Console) -> Column<Project> {
    let cell = move |project: &Project| {
        let (origin, rule) = rule_of(store, &project.meta);
        let nodes = with_placement(store, project, |placement| (placement.matching, reach(placement).1));
        let selector = match origin {
            Origin::Default if rule != Rule::Any => format!("default {rule}"),
            _ => rule.to_string(),
        };
        match (&rule, nodes) {
            (Rule::Unknown, _) if store.schedulers.load.read().is_arriving() => Cell::Pending,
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
                let why = availability::absent_cell(&store.nodes.load.read()).filter(|cell| *cell != Cell::Pending);
                Cell::Hinted {
                    text: selector,
                    hint: if why.is_some() || !store.unreadable(Kind::Node).is_empty() {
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
    Column::new("runs", "Runs on", (210, 1), cell, key)
}

pub fn narrow(Console { store, navigation, .. }: Console) -> Callback<Vec<Arc<Project>>, Vec<Arc<Project>>> {
    let runs = navigation.part(|route| route.runs.clone());
    Callback::new(move |mut projects: Vec<Arc<Project>>| {
        let runs = runs.get();
        projects.retain(|project| runs.is_empty() || admits(store, &runs, project));
        projects
    })
}

fn admits(store: Store, runs: &str, project: &Project) -> bool {
    match runs {
        "default" => governing(&project.meta, None).0 == Origin::Default,
        "own" => governing(&project.meta, None).0 != Origin::Default,
        "any" => rule_of(store, &project.meta).1 == Rule::Any,
        "invalid" => matches!(rule_of(store, &project.meta).1, Rule::Invalid { .. }),
        "none" => {
            with_placement(store, project, |it| it.matching == 0 && matches!(it.rule, Rule::Any | Rule::Labels(_)))
                == Some(true)
        }
        "flagged" => is_flagged(&project.meta, store.default_node_selector.read().as_ref()),
        other => other.strip_prefix("node:").is_none_or(|name| {
            store.nodes.get(name).and_then(|node| with_placement(store, project, |it| it.rule.admits(&node.meta)))
                == Some(true)
        }),
    }
}

pub fn filter_menu(Console { navigation, .. }: Console) -> AnyView {
    let runs = navigation.part(|route| route.runs.clone());
    let choice = move |value: String, text: String| {
        let own = value.clone();
        view! {
            <option value=value prop:selected=move || *runs.read() == own>
                {text}
            </option>
        }
    };
    let on_node = move || {
        runs.read()
            .strip_prefix("node:")
            .map(|node| choice(format!("node:{node}"), format!("May run on {}", legible(node))))
    };
    view! {
        <select
            aria-label="Placement"
            on:change=move |event| navigation.adjust(|route| route.runs = event_target_value(&event))
        >
            {FILTERS.map(|(value, text)| choice(value.into(), text.into()))}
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
