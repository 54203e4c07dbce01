//! Projects grouped by a label, an annotation or their quotas, with what each group holds and uses.

use leptos::prelude::*;
use model::footprint::{Group, Grouping, Measure, Origin};
use model::gap::Gap;
use model::meta::Space;
use model::object::Kind;
use model::suggest::keys_in_use;
use model::tally;
use model::text::counted;

use crate::features::availability::coverage_note;
use crate::features::console::Console;
use crate::features::footprints::{gap_remarks, grouping_choices, measure_column};
use crate::features::links::object_cell;
use crate::features::pods::gap_notice;
use crate::platform::reactive::{derived, keyed};
use crate::route::{Route, Section};
use crate::widgets::field::menu;
use crate::widgets::table::{Cell, Column, Key, LocalTable};

pub fn section(console @ Console { store, navigation, .. }: Console) -> AnyView {
    let grouping = navigation.part(|route| route.project_grouping.clone());
    let (footprints, _) = store.footprints(Memo::new(|_| vec![Origin::Pods, Origin::Claims, Origin::Metrics]));
    let gap = Memo::new(move |_| {
        let of_quotas = (*grouping.read() == Grouping::Quota).then(|| store.quotas_gap()).flatten();
        store.projects.state.gap().map(|gap| ("The projects", gap)).or(of_quotas.map(|gap| ("The quotas", gap)))
    });
    let grouped = derived(move || {
        grouping.read().apply(&store.projects.objects.read(), &store.quota_index.read(), &footprints.read())
    });
    let has_metrics = Memo::new(move |_| footprints.read().gap(Origin::Metrics) != Some(&Gap::NotInstalled));
    let measures =
        move || Measure::ALL.into_iter().filter(move |each| each.origin() != Origin::Metrics || has_metrics.get());
    let columns = derived(move || {
        let projects = Column::new(
            "projects",
            "Projects",
            (84, 0),
            |group: &Group| Cell::Count(group.projects),
            |group| Key::count(Some(group.projects)),
        );
        let figures = measures().map(|measure| {
            measure_column(measure, footprints.into(), |group: &Group, _| group.footprint)
                .expendable(expendability(measure))
        });
        [name_column(grouping.get()), projects.figure()].into_iter().chain(figures).collect()
    });
    let total = move || {
        let (total, footprints) = (grouped.read().1.clone(), footprints.read());
        let figure = |measure: Measure| {
            let amount = footprints
                .gap(measure.origin())
                .map_or_else(|| tally::rough(measure.resource(), total.footprint.get(measure)), |_| "?".into());
            view! { <div><dt>{measure.title()}</dt> <dd>{amount}</dd></div> }
        };
        view! {
            <div><dt>"Total, each project once"</dt> <dd>{counted(total.projects, "project")}</dd></div>
            {measures().map(figure).collect_view()}
        }
    };
    let body = move |()| {
        let rows = derived(move || grouped.read().0.clone());
        let table = LocalTable {
            label: "Project groups",
            rows,
            columns,
            name: |group| &group.id,
            default_sort: "-cpu-requested",
            on_action: None,
        };
        view! { <div class="card" role="group" aria-label="Total"><dl class="sums">{total}</dl></div> {table.view()} }
            .into_any()
    };
    view! {
        <section aria-label="Projects" class="review">
            <div class="section-head">
                <h2>"Projects"</h2>
                {grouping_menu(console, grouping)}
                <div class="actions verdicts">{gap_remarks(footprints)}</div>
            </div>
            {coverage_note(store, Kind::Project)}
            {move || gap.get().map(|(what, gap)| gap_notice(what, &gap))}
            {keyed(move || gap.read().is_none().then_some(()), body)}
        </section>
    }
    .into_any()
}

/// A narrow window keeps what is requested and what is in use.
fn expendability(measure: Measure) -> u8 {
    match measure {
        Measure::CpuLimits | Measure::MemoryLimits => 3,
        Measure::Storage => 2,
        Measure::Pods => 1,
        _ => 0,
    }
}

fn name_column(grouping: Grouping) -> Column<Group> {
    let title = if let Grouping::Key(_, key) = &grouping { key.clone() } else { "Quota".into() };
    let cell = move |group: &Group| match (&grouping, &group.value) {
        (Grouping::Quota, None) => Cell::Text("(no quota)".into()),
        (Grouping::Quota, Some(quota)) => object_cell(Kind::Quota, quota),
        (_, None) => Cell::Text("(not set)".into()),
        (_, Some(value)) if value.is_empty() => Cell::Text("(empty)".into()),
        (Grouping::Key(Space::Annotation, _), Some(value)) => Cell::Text(value.to_string()),
        (Grouping::Key(Space::Label, key), Some(value)) => {
            let measures = vec![Measure::CpuRequested, Measure::MemoryRequested, Measure::Pods];
            Cell::link(
                value,
                Route { filter: format!("{key}={value}"), measures, ..Route::to(Section::Projects) }.href(),
            )
        }
    };
    Column::new("name", &title, (150, 1), cell, |group| Key::text(group.value.as_ref()))
}

fn grouping_menu(Console { store, navigation, .. }: Console, grouping: Memo<Grouping>) -> AnyView {
    let choices = Memo::new(move |_| {
        store.projects.state.load.track();
        let keys =
            |space| untrack(|| store.with_metas(Kind::Project, |all| keys_in_use(all.map(|meta| meta.pairs(space)))));
        grouping_choices(keys, &grouping.read())
    });
    let choose =
        move |id: String| navigation.go(Route { project_grouping: Grouping::from_id(&id), ..navigation.route() });
    let chosen = Signal::derive(move || grouping.read().id());
    view! { <label class="grouping">"by " {menu("Group projects by".into(), choices.into(), chosen, choose)}</label> }
        .into_any()
}
