//! The differences between two sides, and how usage has grown.

use std::sync::Arc;

use leptos::prelude::*;
use model::compare::{Comparison, Difference, Growth, Side, Topic};
use model::footprint::Grouping;
use model::suggest::keys_in_use;
use model::text::count;

use crate::features::diff::value_column;
use crate::features::files::long_list;
use crate::features::footprints::grouping_choices;
use crate::platform::download::download;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::button::button;
use crate::widgets::field::menu;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::legible;

pub fn result(sides: [Arc<Side>; 2]) -> AnyView {
    let teams = RwSignal::new(sides[1].usual_teams());
    let teams_menu = teams_menu(&sides[1], teams);
    let sides = StoredValue::new(sides);
    let comparison = derived(move || sides.with_value(|[before, after]| Comparison::new(before, after, &teams.read())));
    let csv = move || download("comparison.csv", "text/csv", &comparison.read().to_csv());
    let html = move || {
        download(
            "comparison.html",
            "text/html",
            &sides.with_value(|[before, after]| comparison.read().to_html(before, after)),
        )
    };
    let uncompared = Some(comparison.read_untracked().uncompared.clone())
        .filter(|all| !all.is_empty())
        .map(|all| notice(Tone::Warn, "Not compared", long_list(all, |text| legible(text).into_any())));
    let query = RwSignal::new(String::new());
    let differences = move |is_churned: bool| {
        derived(move || {
            let query = query.read().trim().to_lowercase();
            let is_shown = |each: &&Arc<Difference>| {
                (each.topic == Topic::Churned) == is_churned && (query.is_empty() || each.mentions(&query))
            };
            comparison.read().differences.iter().filter(is_shown).cloned().collect::<Vec<_>>()
        })
    };
    let (significant, churned) = (differences(false), differences(true));
    let folded = move |()| {
        view! {
            <details>
                <summary class="fold">{move || format!("{} set by the system", count(churned.read().len()))}</summary>
                {differences_table("Set by the system", churned)}
            </details>
        }
        .into_any()
    };
    view! {
        <section aria-label="Differences">
            <div class="section-head">
                <h2>{move || comparison.read().summary()}</h2>
                <div class="actions">
                    <input type="search" class="filter" aria-label="Filter differences" placeholder="Filter" bind:value=query />
                    {button("", "Download CSV", csv)} {button("", "Download HTML", html)}
                </div>
            </div>
            {uncompared}
            {keyed(move || (!significant.read().is_empty()).then_some(()), move |()| differences_table("Differences", significant))}
            {move || (significant.read().is_empty() && !query.read().trim().is_empty()).then(|| view! { <p class="faint">"No difference matches this filter."</p> })}
            {keyed(move || (!churned.read().is_empty()).then_some(()), folded)}
        </section>
        {growth("Usage by quota", "Quota", ().into_any(), derived(move || comparison.read().by_quota.clone()))}
        {growth("Usage by team", "Team", teams_menu, derived(move || comparison.read().by_team.clone()))}
    }
    .into_any()
}

fn differences_table(label: &'static str, rows: Memo<Vec<Arc<Difference>>>) -> AnyView {
    let tone = |topic| match topic {
        Topic::Appeared => Tone::Bad,
        Topic::Cured => Tone::Good,
        Topic::Went | Topic::Moved => Tone::Warn,
        Topic::Came | Topic::Changed => Tone::Plain,
        Topic::Churned => Tone::Quiet,
    };
    let change = move |each: &Difference| Cell::Status(tone(each.topic), each.topic.in_words().into());
    let object = |each: &Difference| Cell::Text(format!("{} {}", each.kind.noun(), each.name));
    let columns = vec![
        Column::new("change", "Change", (150, 0), change, |each| Key::Number(f64::from(each.topic as u8))),
        Column::new("name", "Object", (170, 2), object, |each: &Difference| Key::Text(each.name.clone())),
        Column::new(
            "what",
            "What",
            (170, 3),
            |each: &Difference| Cell::text(Some(&each.what).filter(|what| !what.is_empty()).map(String::as_str)),
            |each| Key::Text(each.what.as_str().into()),
        ),
        value_column("Before", |each: &Difference| &each.before),
        value_column("After", |each: &Difference| &each.after),
    ];
    local_table(label, rows, columns, |each| &each.name, "change")
}

fn growth(title: &'static str, noun: &'static str, control: AnyView, rows: Memo<Vec<Arc<Growth>>>) -> AnyView {
    let table = move |()| {
        let amount = |title, read: fn(&Growth) -> model::quantity::Quantity| {
            let cell = move |each: &Growth| Cell::Hinted {
                text: each.unit.short(read(each)),
                hint: each.unit.exact(read(each)),
            };
            Column::new(title, title, (110, 0), cell, move |each| Key::Amount(read(each))).figure()
        };
        let rate = Column::new(
            "growth",
            "Growth",
            (170, 0),
            |each: &Growth| Cell::Text(each.in_words()),
            |each| Key::Number(each.rate()),
        );
        let columns = vec![
            Column::text("name", noun, (150, 1), |each: &Growth| Some(&each.name)),
            Column::text("resource", "Resource", (150, 1), |each: &Growth| Some(&each.resource))
                .export_text("Resource", |each| Some(each.resource.to_string()))
                .export_text("Unit", |each| Some(each.unit.base().into())),
            amount("Before", |each| each.before),
            amount("After", |each| each.after),
            rate.figure().export_text("Growth", |each| Some((each.after - each.before).decimal())),
        ];
        local_table(title, rows, columns, |each| &each.name, "-growth")
    };
    view! {
        <section aria-label=title class="review">
            <div class="section-head"><h2>{title}</h2> {control}</div>
            {move || rows.read().is_empty().then(|| view! { <p class="faint">"Of the figures that could be compared, none has changed."</p> })}
            {keyed(move || (!rows.read().is_empty()).then_some(()), table)}
        </section>
    }
    .into_any()
}

fn teams_menu(side: &Side, teams: RwSignal<Grouping>) -> AnyView {
    let projects = side.cluster.known_projects().iter();
    let choices =
        grouping_choices(|space| keys_in_use(projects.clone().map(|it| it.meta.pairs(space))), &teams.get_untracked());
    let chosen = Signal::derive(move || teams.read().id());
    view! { <label class="grouping">"from the " {menu("Teams are told by".into(), Signal::stored(choices), chosen, move |id| teams.set(Grouping::from_id(&id)))}</label> }.into_any()
}
