//! Other quotas over the same projects.

use std::sync::Arc;

use leptos::prelude::*;
use model::gap::Gap;
use model::object::Kind;
use model::project::Project;
use model::quota::{Fullness, Gauge, LocalQuota, Member, Quota, Standing, room};
use model::text::{Text, count};
use model::usage::{Inventory, Need};
use rustc_hash::FxHashMap;

use super::detail::Subject;
use crate::features::audit::marked_verdict;
use crate::features::availability;
use crate::features::console::Console;
use crate::features::links::object_column;
use crate::features::tones::fullness_tone;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Chip, Column, Key, local_table};

struct Neighbour {
    name: Text,
    shared: usize,
}

fn tightest(Console { store, .. }: Console, quota: &str) -> Option<Gauge> {
    store.quotas.get(quota)?.tightest()
}

/// For the table of usage by project. A quota that leaves the project no room is named with its resource.
pub fn column(Console { store, .. }: Console, own: Text, inventory: Memo<Arc<Inventory>>) -> Column<Member> {
    let besides = own.clone();
    let first_other = move |member: &Member| {
        store.quota_index.read().first_selecting(&store.projects.get(&member.name)?.meta, &besides)
    };
    let others = move |member: &Member| {
        let mut names = store
            .projects
            .get(&member.name)
            .map(|project| store.quota_index.read().selecting(&project.meta))
            .unwrap_or_default();
        names.retain(|name| *name != own);
        names
    };
    let spent = derived(move || {
        let spent = |quota: &Arc<Quota>| {
            let gauge = quota.tightest()?;
            matches!(gauge.fullness(), Fullness::Full | Fullness::Over { .. }).then(|| (quota.meta.name.clone(), gauge))
        };
        store.quotas.objects.read().iter().filter_map(spent).collect::<FxHashMap<Text, Gauge>>()
    });
    let cell = move |member: &Member| {
        if let Some(absent) =
            [Kind::Project, Kind::Quota].into_iter().find_map(|kind| availability::absent_cell(&store.load(kind)))
        {
            return absent;
        }
        if member.standing == Standing::Unseen {
            return Cell::Status(Tone::Quiet, "Not known".into());
        }
        let (names, spent, inventory) = (others(member), spent.read(), inventory.read());
        if let Some((name, gauge)) = names.iter().find_map(|name| Some((name, spent.get(name)?))) {
            return Cell::Status(fullness_tone(gauge.fullness()), format!("{name} has no room for {}", gauge.resource));
        }
        let local = inventory.projects.get(&member.name).and_then(|held| held.local_quotas.as_deref());
        match (local, inventory.gaps.get(&Need::LocalQuotas)) {
            (Some(local), _) => with_local_quotas(availability::quotas_cell(store, &names), local),
            (None, Some(Gap::Loading)) if names.is_empty() => Cell::Pending,
            (None, Some(gap)) if names.is_empty() && store.sees_quotas_over_projects() => Cell::Hinted {
                text: "No cluster quota".into(),
                hint: format!("Its own ResourceQuotas are not known. {gap}"),
            },
            _ => availability::quotas_cell(store, &names),
        }
    };
    Column::new("also", "Also limited by", (240, 4), cell, move |member| Key::text(first_other(member).as_ref()))
}

/// Adds a project's own ResourceQuotas to the cell of its cluster quotas.
fn with_local_quotas(cell: Cell, local: &[Arc<LocalQuota>]) -> Cell {
    let chips = local.iter().map(|quota| {
        Chip::new(&format!("{} (its own)", quota.meta.name), None, "The project’s own ResourceQuota".into())
    });
    match (room(&Project::default(), &[], local).into_iter().find(|room| room.left.is_zero()), cell) {
        (Some(room), _) => {
            Cell::Status(Tone::Warn, format!("{} (its own) has no room for {}", room.bound_by, room.resource))
        }
        (None, Cell::Chips(shared)) => Cell::Chips(shared.into_iter().chain(chips).collect()),
        (None, cell) => cell,
    }
}

pub fn section(console: Console, Subject { quota, .. }: Subject) -> AnyView {
    let store = console.store;
    let own = Memo::new(move |_| quota.with(|quota| (quota.meta.name.clone(), quota.selector.clone())));
    let neighbours = derived(move || {
        let ((name, selector), projects) = (own.get(), store.projects.objects.read());
        let mut members = projects.iter().map(|project| &project.meta).filter(|project| selector.matches(project));
        let others = store.quota_index.read().sharing(&mut members).into_iter().filter(|(other, _)| *other != name);
        others.map(|(name, shared)| Arc::new(Neighbour { name, shared })).collect::<Vec<_>>()
    });
    let table = move |()| {
        let state = move |each: &Neighbour| {
            let describe = |(quota, gauge): (Arc<Quota>, Gauge)| marked_verdict(store, &quota, &gauge, gauge.summary());
            store
                .quotas
                .get(&each.name)
                .zip(tightest(console, &each.name))
                .map(describe)
                .map_or(Cell::Missing, |(tone, text)| Cell::Status(tone, text))
        };
        let pressure = move |each: &Neighbour| {
            tightest(console, &each.name)
                .and_then(|gauge| gauge.fullness().pressure())
                .map_or(Key::Missing, Key::Number)
        };
        let columns = vec![
            object_column(Kind::Quota, "Quota", 170, |each: &Neighbour| &each.name),
            Column::new(
                "shared",
                "Shared projects",
                (130, 0),
                |each: &Neighbour| Cell::Text(count(each.shared)),
                |each| Key::count(Some(each.shared)),
            )
            .figure(),
            Column::new("state", "Its tightest resource", (280, 3), state, pressure).largest_first(),
        ];
        view! {
            <section>
                <h2>"Overlap"</h2>
                {local_table("Overlapping quotas", neighbours, columns, |each| &each.name, "-shared")}
            </section>
        }
        .into_any()
    };
    keyed(move || (!neighbours.read().is_empty()).then_some(()), table)
}
