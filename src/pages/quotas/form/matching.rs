//! The projects that the draft's selector matches, with their present usage against its limits.

use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::object::{Kind, Object};
use model::project::Project;
use model::quota::Gauge;
use model::text::{Text, counted};

use crate::features::availability::among_seen;
use crate::features::editor::Editor;
use crate::features::links::object_column;
use crate::features::tones::fullness_tone;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::bar::meter;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::table::{Cell, Column, Key, LocalTable};
use crate::widgets::text::legible;

pub fn projects(editor: Editor) -> impl IntoView {
    let store = editor.console.store;
    let quota =
        derived(move || if let Some(Object::Quota(quota)) = editor.projected() { quota } else { Arc::default() });
    let selector = Memo::new(move |_| quota.read().selector.clone());
    let members = derived(move || {
        let selector = selector.read();
        let is_member = |project: &&Arc<Project>| !selector.conditions().is_empty() && selector.matches(&project.meta);
        store.projects.objects.read().iter().filter(is_member).cloned().collect::<Vec<_>>()
    });
    // Until the spec is edited nothing is recounted, and the status has the figures.
    let is_edited = Memo::new(move |_| editor.edits.read().iter().any(|each| each.edit.field.is_quota_spec()));
    let gauges = move || match is_edited.get() {
        true => editor
            .review
            .with_inventory(|inventory| quota.read().recounted(&members.read(), inventory, store.time()).collect()),
        false => quota.read().gauges().collect::<Vec<Gauge>>(),
    };
    let gauge = |gauge: Gauge| {
        let tone = fullness_tone(gauge.fullness());
        view! {
            <code class="clip">{legible(&gauge.resource)}</code>
            {meter(gauge.fullness().pressure().unwrap_or_default(), tone).view()}
            <span class="figures">{gauge.figures()}</span>
            {status(tone, gauge.verdict())}
        }
    };

    let resources = Memo::new(move |_| quota.read().hard.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
    let usage_column = move |resource: Text| {
        let (title, unit) = (resource.clone(), Unit::of(&resource));
        let used = move |project: &Project| match is_edited.get() {
            true => editor.review.with_inventory(|inventory| {
                inventory.projects.get(&project.meta.name)?.charge(&resource, &quota.read().scopes, store.time())
            }),
            false => quota.read().row(&project.meta.name)?.get(&resource).copied(),
        };
        let sorted_by = used.clone();
        let width = (title.len() * 7 + 30).clamp(70, 200) as u16;
        Column::new(
            &title,
            &title,
            (width, 0),
            move |each| Cell::text(used(each).map(|used| unit.short(used))),
            move |each| sorted_by(each).map_or(Key::Missing, Key::Amount),
        )
        .amount(unit)
    };
    let columns = derived(move || {
        let name = object_column(Kind::Project, "Project", 150, |project: &Project| &project.meta.name);
        [name].into_iter().chain(resources.get().into_iter().map(usage_column)).collect()
    });
    let excesses = move || {
        let placements = store.placements.read();
        let placements = placements.as_ref().filter(|_| store.nodes.state.gap().is_none() && store.sees_all_members());
        placements
            .map(|all| model::supply::excesses(&quota.read(), &members.read(), all, &store.nodes.objects.read()))
            .unwrap_or_default()
    };
    let listing = move |()| {
        let table = LocalTable {
            label: "Matching projects",
            rows: members,
            columns,
            name: |project| &project.meta.name,
            default_sort: "name",
            on_action: None,
        };
        view! {
            <div class="trial">{move || gauges().into_iter().map(gauge).collect_view()}</div>
            {move || excesses().into_iter().map(|remark| notice(Tone::Quiet, "The nodes could never supply this limit", remark)).collect_view()}
            {table.view()}
        }
        .into_any()
    };
    let title = move || match store.projects.state.load.read().has_all_rows() {
        true => format!("Matches {}{}", counted(members.read().len(), "project"), among_seen(store)),
        false => "The projects are not known".into(),
    };
    view! {
        <h3>{title}</h3>
        {keyed(move || (!members.read().is_empty()).then_some(()), listing)}
    }
}
