//! A project's real room, across its cluster quotas and its own ResourceQuotas.

use std::collections::BTreeSet;
use std::sync::Arc;

use client::Scope;
use leptos::prelude::*;
use model::amount::Unit;
use model::gap::Gap;
use model::meta::{HasMeta, downcast_all};
use model::object::{Kind, Object};
use model::quota::{Room, room};
use model::resource::LOCAL_QUOTAS;
use model::text::{Text, listed};

use crate::features::audit::{status_mark, survey};
use crate::features::editor::{Editor, EditorTab};
use crate::features::links::object_cell;
use crate::platform::reactive::{derived, keyed};
use crate::route::{Route, TabId};
use crate::store::Load;
use crate::widgets::message::{Tone, empty, notice, skeleton};
use crate::widgets::table::{Cell, Column, Key, local_table};

pub const ROOM: EditorTab = EditorTab { id: TabId::Room, view: tab };

fn tab(editor: Editor) -> AnyView {
    let store = editor.console.store;
    let name = untrack(|| editor.only()).map(|project| project.meta().name.clone()).unwrap_or_default();
    let local = store.lists.watch(LOCAL_QUOTAS, Scope::Namespace(name.clone()));
    let rooms = derived(move || {
        let Some(Object::Project(project)) = editor.only() else { return Vec::new() };
        room(&project, &store.quotas_over(&project.meta), &downcast_all(&local.objects.read()))
            .into_iter()
            .map(Arc::new)
            .collect()
    });
    let awaited = name.clone();
    let is_awaited = Memo::new(move |_| store.awaits_quotas_of(&awaited));
    let is_loading = Memo::new(move |_| {
        [store.quotas.state, local.state].iter().any(|list| *list.load.read() == Load::Loading)
            || is_awaited.get() && rooms.read().is_empty()
    });
    let own_name = name.clone();
    let gaps = Memo::new(move |_| {
        let gaps = [
            ("cluster quotas", store.gap_of_quotas_over(&own_name)),
            ("project’s own ResourceQuotas", local.state.gap_or_hole(LOCAL_QUOTAS)),
        ];
        let reason = |(what, gap)| match gap? {
            Gap::Forbidden(reason) | Gap::Failed(reason) | Gap::NotCollected(reason) => Some((what, reason)),
            _ => None,
        };
        gaps.into_iter().filter_map(reason).collect::<Vec<_>>()
    });
    let warning =
        |(what, reason)| notice(Tone::Warn, format!("There may be less room: not all the {what} are known"), reason);
    let is_exempt = move || matches!(editor.only(), Some(Object::Project(project)) if !project.is_quota_enforced());
    let own_name = name.clone();
    let uncounted = move || {
        let selecting =
            editor.only().map(|project| store.quota_index.read().selecting(project.meta())).unwrap_or_default();
        let is_uncounted =
            |name: &&Text| store.quotas.get(name).is_some_and(|quota| quota.counted_row(&own_name).is_none());
        let names: Vec<&str> = selecting.iter().filter(is_uncounted).map(|name| &**name).collect();
        let why = "It selects this project, but its status does not count it. Its page has the audit.";
        (!names.is_empty() && !is_awaited.get())
            .then(|| notice(Tone::Warn, format!("Left out here: {}", listed(&names)), why))
    };
    survey(editor.console);
    let question = super::admission::section(editor.console, name.clone());
    let untrue = move || {
        let is_marked = |room: &&Arc<Room>| {
            room.is_cluster_quota
                && store
                    .quotas
                    .get(&room.bound_by)
                    .is_some_and(|quota| status_mark(store, &quota, &room.resource).is_some())
        };
        let rooms = rooms.read();
        let names =
            Vec::from_iter(rooms.iter().filter(is_marked).map(|room| &*room.bound_by).collect::<BTreeSet<&str>>());
        let why = "The room below is what the status allows now, and may change when the status is put right.";
        (!names.is_empty())
            .then(|| notice(Tone::Warn, format!("The status of {} cannot be trusted", listed(&names)), why))
    };
    let content = move |(is_loading, has_rooms)| match (is_loading, has_rooms) {
        (true, _) => skeleton(3),
        (_, false) => (move || {
            empty(
                if gaps.read().is_empty() {
                    "No quota limits this project"
                } else {
                    "No known quota limits this project"
                },
                (),
            )
        })
        .into_any(),
        (_, true) => local_table("Room", rooms, columns(name.to_string()), |room| &room.title, ""),
    };
    view! {
        {move || gaps.get().into_iter().map(warning).collect_view()}
        {uncounted}
        {untrue}
        {move || is_exempt().then(|| view! { <p class="faint">"OpenShift never enforces cluster quotas here."</p> })}
        {keyed(move || Some((is_loading.get(), !rooms.read().is_empty())), content)}
        {question}
    }
    .into_any()
}

fn columns(project: String) -> Vec<Column<Room>> {
    let left = |room: &Room| match Unit::of(&room.resource) {
        _ if room.left.is_zero() => Cell::Status(Tone::Warn, "No room".into()),
        unit => Cell::Hinted { text: unit.short(room.left), hint: unit.exact(room.left) },
    };
    let used = move |room: &Room| {
        let Some(used) = room.used_here.map(|used| Unit::of(&room.resource).short(used)) else { return Cell::Missing };
        match Route::pods_behind(&project, &room.bound_by, &room.resource).filter(|_| room.is_cluster_quota) {
            Some(pods) => Cell::link(&used, pods.href()),
            None => Cell::Text(used),
        }
    };
    let binder = |room: &Room| match room.is_cluster_quota {
        true => object_cell(Kind::Quota, &room.bound_by),
        false => Cell::Text(format!("{} (its own)", room.bound_by)),
    };
    vec![
        Column::text("resource", "Resource", (130, 4), |room: &Room| Some(&room.title))
            .export_text("Resource", |room| Some(room.title.to_string()))
            .export_text("Unit", |room| Some(Unit::of(&room.resource).base().into())),
        Column::new("used", "Used", (66, 0), used, |room| room.used_here.map_or(Key::Missing, Key::Amount)).figure(),
        Column::new("left", "Room", (88, 0), left, |room| Key::Amount(room.left)).figure(),
        Column::new("binder", "Bound by", (100, 1), binder, |room| Key::Text(room.bound_by.clone())),
    ]
}
