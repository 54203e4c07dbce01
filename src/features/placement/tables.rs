//! The nodes that a selector matches, and the projects that may run on a node.

use std::sync::Arc;

use leptos::prelude::*;
use model::meta::HasMeta;
use model::node::{Health, Node};
use model::object::Kind;
use model::placement::{Placement, PlacementFilter, Rule};
use model::project::Project;
use model::text::{Text, counted};
use rustc_hash::FxHashMap;

use crate::features::availability;
use crate::features::console::Console;
use crate::features::editor::{Editor, EditorTab};
use crate::features::links::object_column;
use crate::platform::reactive::{derived, keyed};
use crate::route::{Route, Section, TabId};
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::{legible, link};

pub const PROJECTS: EditorTab = EditorTab { id: TabId::Projects, view: projects };

/// With a rank that puts usable nodes first, and those that do not match last.
fn fit(Placement { rule, tolerations, .. }: &Placement, node: &Node) -> (u8, Tone, String) {
    let unmet = |(key, wanted): (&Text, &Text)| match node.meta.labels.get(key) {
        Some(actual) => format!("{key} is {}, not {}", legible(actual), legible(wanted)),
        None => format!("{key} is not set"),
    };
    match (rule.unmet(&node.meta).map(unmet).reduce(|all, next| all + "; " + &next), &node.state) {
        (Some(unmet), _) => (2, Tone::Quiet, unmet),
        (None, Some(state)) if !node.is_usable_with(tolerations.as_deref().unwrap_or_default()) => {
            let cause = if state.health() == Health::Ready { "tainted".into() } else { state.summary().to_lowercase() };
            (1, Tone::Warn, format!("Matches, but {cause}"))
        }
        (None, _) => (0, Tone::Good, "Matches".into()),
    }
}

pub fn nodes(Console { store, .. }: Console, placement: Memo<Option<Placement>>) -> AnyView {
    let is_open = RwSignal::new(false);
    let can_tell =
        Memo::new(move |_| matches!(*placement.read(), Some(Placement { rule: Rule::Any | Rule::Labels(_), .. })));
    let table = move |()| {
        let search = RwSignal::new(String::new());
        let rows = derived(move || {
            let search = search.read().trim().to_lowercase();
            store.nodes.objects.read().iter().filter(|node| node.meta.name.contains(&search)).cloned().collect()
        });
        let fit =
            move |node: &Node| placement.read().as_ref().map(|placement| fit(placement, node)).unwrap_or_default();
        let cell = move |node: &Node| {
            let (_, tone, text) = fit(node);
            Cell::Status(tone, text)
        };
        let columns = vec![
            object_column(Kind::Node, "Name", 170, |node: &Node| &node.meta.name),
            Column::new("fit", "Fit", (200, 1), cell, move |node| Key::count(Some(fit(node).0.into()))),
        ];
        view! {
            <input type="text" aria-label="Find a node" placeholder="Find a node" bind:value=search />
            {local_table("Nodes for this selector", rows, columns, |node| &node.meta.name, "fit")}
        }
        .into_any()
    };
    view! {
        <button
            type="button"
            class="fold"
            hidden=move || !can_tell.get()
            aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.set(!is_open.get())
        >
            "Which nodes, and why not the others"
        </button>
        {keyed(move || (is_open.get() && can_tell.get()).then_some(()), table)}
    }
    .into_any()
}

fn projects(editor: Editor) -> AnyView {
    let store = editor.console.store;
    let placement = move |project: &Project| store.placements.read().as_ref()?.of(&project.meta).cloned();
    let rows = derived(move || {
        let (nodes, mut verdicts) = (editor.objects.read(), FxHashMap::<*const Placement, bool>::default());
        let mut admits = |placement: Arc<Placement>| {
            *verdicts
                .entry(Arc::as_ptr(&placement))
                .or_insert_with(|| nodes.iter().any(|node| placement.rule.admits(node.meta())))
        };
        store
            .projects
            .objects
            .read()
            .iter()
            .filter(|project| placement(project).is_some_and(&mut admits))
            .cloned()
            .collect::<Vec<_>>()
    });
    let heading = move || {
        let place = editor.only().map_or("one or more of these".into(), |_| "this node".to_owned());
        let unknown = if store.default_node_selector.read().is_none() {
            " So may any that inherit the default, which cannot be read."
        } else {
            ""
        };
        let list = editor.only().map(|node| Route {
            runs: Some(PlacementFilter::RunsOn(node.meta().name.clone())),
            ..Route::to(Section::Projects)
        });
        availability::absence(Kind::Project, &store.projects.state.load.read()).unwrap_or_else(|| {
            let text = format!(
                "{}{} may run on {place}.{unknown} ",
                counted(rows.read().len(), "project"),
                availability::among_seen(store)
            );
            view! { <p>{text} {list.map(|list| link(list.href(), "Open as a list"))}</p> }.into_any()
        })
    };
    let selector = move |project: &Project| placement(project).map(|placement| Text::from(placement.rule.to_string()));
    let by_selector = Column::new(
        "selector",
        "Node selector",
        (190, 1),
        move |project| Cell::text(selector(project)),
        move |project| Key::text(selector(project).as_ref()),
    );
    let columns = vec![object_column(Kind::Project, "Name", 170, |project: &Project| &project.meta.name), by_selector];
    view! {
        {heading}
        {local_table("Projects that may run here", rows, columns, |project| &project.meta.name, "name")}
    }
    .into_any()
}
