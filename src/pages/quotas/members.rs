//! The table of usage by project.

use std::sync::Arc;

use leptos::prelude::*;
use model::amount::{Unit, percent};
use model::meta::Meta;
use model::object::Kind;
use model::order;
use model::quantity::Quantity;
use model::quota::{Member, Standing};
use model::text::Text;
use model::usage::{Need, Needs};

use super::detail::Subject;
use super::overlap;
use crate::features::availability;
use crate::features::console::Console;
use crate::features::list::{filter_box, sort_or};
use crate::platform::reactive::derived;
use crate::route::Route;
use crate::store::Load;
use crate::widgets::message::{Tone, empty};
use crate::widgets::table::{Cell, Column, Key, Progress, Sheet, Table, sorted};

pub fn section(console: Console, subject: Subject) -> impl IntoView {
    let Console { store, navigation, .. } = console;
    let breakdown = subject.breakdown;
    // Columns keep the order that they were first seen in, or they would trade places as usage moves.
    let resources = Memo::new(move |before: Option<&Vec<(Text, Option<Quantity>)>>| {
        let breakdown = breakdown.read();
        let counted = breakdown.splits.iter().map(|split| &split.gauge).filter(|gauge| gauge.used.is_some());
        let mut resources: Vec<_> = counted.map(|gauge| (gauge.resource.clone(), gauge.limit.amount)).collect();
        order::sort_by_key(&mut resources, |(name, _)| {
            before.and_then(|before| before.iter().position(|(old, _)| old == name)).unwrap_or(usize::MAX)
        });
        resources
    });
    let has_remarks =
        Memo::new(move |_| breakdown.read().members.iter().any(|member| member.standing != Standing::Counted));
    let name = subject.quota.read_untracked().meta.name.clone();
    let members = move || {
        breakdown
            .read()
            .members
            .iter()
            .filter(|each| each.standing != Standing::Unseen)
            .map(|each| each.name.clone())
            .collect()
    };
    let needs = Memo::new(move |_| {
        Needs::from_iter((store.load(Kind::Project) != Load::Loading).then(|| (Need::LocalQuotas, members())))
    });
    let inventory = store.inventory(needs.into(), true.into()).current;
    let overlap = overlap::column(console, name.clone(), inventory);
    let columns = derived(move || {
        let usage = resources.get().into_iter().map(|(resource, hard)| usage_column(name.clone(), resource, hard));
        let remarks = has_remarks.get().then(remark_column);
        [project_column(subject)].into_iter().chain(remarks).chain(usage).chain([overlap.clone()]).collect::<Vec<_>>()
    });
    let sort =
        sort_or(console, move || resources.read().first().map_or("project".into(), |(name, _)| format!("-{name}")));
    let query = navigation.part(|route| route.filter.clone());
    let in_order = derived(move || sorted(&breakdown.read().members, &columns.read(), &sort.read()));
    let rows = derived(move || {
        let (filter, has_filter) = (navigation.filter.read(), !query.read().is_empty());
        let matches = |member: &&Arc<Member>| match store.projects.get(&member.name) {
            Some(project) => filter.matches(&project.meta, |_| false),
            None => filter.matches(&Meta { name: member.name.clone(), ..Meta::default() }, |_| false),
        };
        in_order.read().iter().filter(|member| !has_filter || matches(member)).cloned().collect()
    });
    let sheet = Sheet::new(rows, columns, |member| &member.name);
    // The quota itself is here, and may have come ahead of its list.
    let is_arriving = move || [Kind::Project, Kind::Quota].into_iter().any(|kind| store.load(kind).is_arriving());
    let progress = Memo::new(move |_| {
        if is_arriving() || inventory.read().is_loading() { Progress::ColumnsArriving } else { Progress::Done }
    });
    let when_empty = move || match breakdown.read().members.is_empty() {
        true => availability::absence(Kind::Project, &store.load(Kind::Project)).unwrap_or_else(|| {
            empty(
                format!("No project{} is under this quota", availability::among_seen(store)),
                "A project joins when it meets every condition above.",
            )
        }),
        false => empty("No project matches this filter", ()),
    };
    view! {
        <section aria-labelledby="members-title">
            <div class="section-head">
                <h2 id="members-title">"Usage by project"</h2>
                <div class="actions">
                    {filter_box(console, "Filter projects")} {sheet.export_button("Usage by project", "", progress.into())}
                </div>
            </div>
            <Table
                label="Usage by project"
                sheet
                progress
                sort
                on_sort=move |sort| navigation.adjust(|route| route.sort = sort)
                filter=query
                when_empty
            />
        </section>
    }
}

fn project_column(Subject { breakdown, .. }: Subject) -> Column<Member> {
    let cell = move |member: &Member| Cell::Link {
        text: member.name.to_string(),
        href: Route::object(Kind::Project, &member.name).href(),
        swatch: Some(breakdown.read().leaders.iter().position(|leader| *leader == member.name)),
    };
    Column::new("project", "Project", (200, 2), cell, |member| Key::Text(member.name.clone()))
}

fn usage_column(quota: Text, resource: Text, hard: Option<Quantity>) -> Column<Member> {
    let (unit, name, sorted_by) = (Unit::of(&resource), resource.clone(), resource.clone());
    let hard = hard.filter(|hard| *hard > Quantity::ZERO);
    let cell = move |member: &Member| {
        member.used.get(&name).map_or(Cell::Missing, |&used| Cell::Meter {
            text: unit.short(used),
            hint: unit.exact(used)
                + &hard.map(|hard| format!(", {} of the limit", percent(used, hard))).unwrap_or_default(),
            fraction: hard.map_or(0.0, |hard| used.fraction_of(hard)),
            tone: Tone::Plain,
            href: Route::pods_behind(&member.name, &quota, &name).map(|route| route.href()),
        })
    };
    let key = move |member: &Member| member.used.get(&sorted_by).map_or(Key::Missing, |&used| Key::Amount(used));
    let width = (resource.len() * 7 + 36).clamp(if unit == Unit::Bytes { 156 } else { 124 }, 260) as u16;
    Column::new(&resource, &resource, (width, 1), cell, key).amount(unit)
}

fn remark_column() -> Column<Member> {
    let cell = |member: &Member| match member.standing {
        Standing::Counted => Cell::Missing,
        Standing::Unseen => Cell::Status(Tone::Quiet, "Cannot be seen".into()),
        Standing::MissingFromStatus => Cell::Status(Tone::Warn, "Missing from the status".into()),
        Standing::NoLongerSelected => Cell::Status(Tone::Warn, "No longer selected".into()),
    };
    Column::new("remark", "Remark", (190, 0), cell, |member| Key::count(Some(member.standing as usize)))
}
