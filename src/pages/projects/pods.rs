//! A project's pods, and a pod's panel.

use std::sync::Arc;

use client::Scope;
use leptos::prelude::*;
use model::amount::Unit;
use model::fit::message;
use model::meta::{HasMeta, downcast_all};
use model::object::{Kind, Object, Target};
use model::pod::{Pod, Side};
use model::text::{Text, counted};
use model::usage::Counter;

use crate::features::availability;
use crate::features::console::Console;
use crate::features::editor::{ANNOTATIONS, Editor, EditorTab, LABELS};
use crate::features::object_panel::{ObjectPanel, created, no_actions, object_panel};
use crate::features::pods::{figure_columns, phase, scheduling_of};
use crate::features::yaml::YAML;
use crate::platform::reactive::{derived, keyed};
use crate::route::{Page, Route, TabId, Usage};
use crate::store::Load;
use crate::widgets::message::{Tone, empty, notice, status};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::{facts, legible, link};

/// How many of a project's Pending pods its panel names.
const PENDING_SHOWN: usize = 3;

fn columns(Console { navigation, .. }: Console) -> Vec<Column<Pod>> {
    let name = move |pod: &Pod| {
        let (page, tab) =
            (Page::of(&Target::of(Kind::Pod, &pod.meta)), pod.is_unscheduled().then_some(TabId::Scheduling));
        Cell::link(&pod.meta.name, Route { page, tab, ..navigation.route() }.href())
    };
    [Column::new("name", "Name", (130, 1), name, |pod| Key::Text(pod.meta.name.clone()))]
        .into_iter()
        .chain(figure_columns())
        .collect()
}

/// For a project's summary.
pub fn pending_notice(Console { store, .. }: Console, project: Text) -> AnyView {
    let list = store.lists.watch(Kind::Pod.resource(), Scope::Namespace(project));
    let pending = Memo::new(move |_| {
        let pods = if list.state.gap().is_none() { downcast_all::<Pod>(&list.objects.read()) } else { Vec::new() };
        let waiting = pods.iter().filter(|pod| pod.is_unscheduled() && pod.waiting.is_some());
        waiting.map(|pod| (Target::of(Kind::Pod, &pod.meta), message::in_brief(pod))).collect::<Vec<_>>()
    });
    let line = |(pod, why): &(Target, String)| view! { <p class="clip" title=why.clone()>{link(scheduling_of(pod).href(), &pod.name)} ": " {legible(why)}</p> };
    let view = move || {
        let pending = pending.read();
        (!pending.is_empty()).then(|| {
            notice(
                Tone::Warn,
                counted(pending.len(), "Pending pod"),
                pending.iter().take(PENDING_SHOWN).map(line).collect_view(),
            )
        })
    };
    view.into_any()
}

pub const PODS: EditorTab = EditorTab { id: TabId::Pods, view: tab };

fn tab(editor @ Editor { console, .. }: Editor) -> AnyView {
    let Console { store, navigation, .. } = console;
    let project = untrack(|| editor.only()).map(|project| project.meta().name.clone()).unwrap_or_default();
    let list = store.lists.watch(Kind::Pod.resource(), Scope::Namespace(project));
    let pods = derived(move || downcast_all::<Pod>(&list.objects.read()));
    let usage = navigation.part(|route| route.usage.clone());
    let table = move |usage: Option<Usage>| match usage {
        Some(Usage { quota, resource }) => charged(console, pods, quota, resource),
        None => local_table("Pods", pods, columns(console), |pod| &pod.meta.name, "name"),
    };
    let has_pods = Memo::new(move |_| !pods.read().is_empty());
    let maybe_more = move || match list.state.load.get() {
        Load::NotCollected(reason) if has_pods.get() => Some(notice(Tone::Quiet, "There may be other pods", reason)),
        _ => None,
    };
    let none = move || {
        availability::absence(Kind::Pod, &list.state.load.read())
            .unwrap_or_else(|| empty("This project has no pods", ()))
    };
    view! {
        {availability::unreadable_notice(Kind::Pod, list.state)}
        {maybe_more}
        {move || (!has_pods.get()).then(none)}
        {keyed(move || has_pods.get().then(|| usage.get()), table)}
    }
    .into_any()
}

/// The pods that make up one figure of a quota.
fn charged(console: Console, pods: Memo<Vec<Arc<Pod>>>, quota: String, resource: String) -> AnyView {
    let Console { store, navigation, .. } = console;
    let (unit, title) = (Unit::of(&resource), resource.clone());
    let (name, resource) = (quota.clone(), StoredValue::new(resource));
    let scopes = Memo::new(move |_| store.quotas.get(&quota).map(|quota| quota.scopes.clone()));
    let charge =
        move |pod: &Pod| Counter::of(&resource.read_value())?.of_pod(pod, scopes.read().as_ref()?, store.time());
    let rows = derived(move || {
        pods.read().iter().filter(|pod| charge(pod).is_some_and(|it| !it.is_zero())).cloned().collect::<Vec<_>>()
    });
    let total = move || {
        let (rows, resource) = (rows.read(), legible(&resource.read_value()));
        let total = unit.long(rows.iter().filter_map(|pod| charge(pod)).sum());
        scopes.read().is_some().then(|| {
            format!("{} charged to {} for {resource}: {total} in all. ", counted(rows.len(), "pod"), legible(&name))
        })
    };
    let mut columns = columns(console);
    columns.truncate(2);
    let cell = move |pod: &Pod| Cell::text(charge(pod).map(|amount| unit.short(amount)));
    columns.push(
        Column::new("charge", &title, (140, 0), cell, move |pod| charge(pod).map_or(Key::Missing, Key::Amount))
            .amount(unit),
    );
    view! {
        <p>
            {total}
            {move || link(
                Route {
                    usage: None,
                    ..navigation.route()
                }
                    .href(),
                "Show all pods",
            )}
        </p>
        {local_table("Pods", rows, columns, |pod| &pod.meta.name, "-charge")}
    }
    .into_any()
}

fn among_pods(route: &Route) -> Route {
    Route { page: Page::Project(route.name().into()), tab: Some(TabId::Pods), ..route.clone() }
}

pub fn panel(console: Console, target: Target) -> AnyView {
    let project = move || {
        let route = console.navigation.route();
        link(among_pods(&route).href(), route.name())
    };
    let kicker = view! {
        "Pod in "
        {project}
    }
    .into_any();
    object_panel(
        console,
        ObjectPanel {
            target,
            kicker,
            summary,
            actions: no_actions,
            tabs: &[LABELS, ANNOTATIONS, super::scheduling::SCHEDULING, YAML],
            closed: among_pods,
        },
    )
}

fn summary(Editor { console, .. }: Editor, object: &Object) -> AnyView {
    let Object::Pod(pod) = object else { return ().into_any() };
    let is_saved = console.source.snapshot().is_some_and(|snapshot| snapshot.header.format > 0);
    let cost = |side| {
        let stated = ["cpu", "memory"]
            .map(|name| (Unit::of(name), pod.size.cost(side, name)))
            .into_iter()
            .filter(|(_, cost)| !cost.is_zero());
        stated.map(|(unit, cost)| unit.long(cost)).reduce(|all, next| all + ", " + &next).map(IntoAny::into_any)
    };
    facts(vec![
        ("Phase", Some(status(phase(pod).0, phase(pod).1))),
        ("Node", (!pod.node.is_empty()).then(|| link(Route::object(Kind::Node, &pod.node).href(), &pod.node))),
        ("Requests", cost(Side::Requests)),
        ("Limits", cost(Side::Limits)),
        ("Annotations", is_saved.then(|| "Left out of saved snapshots".into_any())),
        created(console, object),
    ])
}
