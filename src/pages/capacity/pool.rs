//! One pool: each resource, each node, and the projects that run there.

use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::capacity::Pool;
use model::fit::Load;
use model::node::Node;
use model::object::Kind;
use model::pod::Pod;
use model::tally::{self, CPU, MEMORY, PODS};
use model::text::{Text, counted};

use crate::features::links::{object_cell, object_column};
use crate::features::list::resource_column;
use crate::features::pods::pod_cell;
use crate::features::pools::{Figures, Losses};
use crate::features::requested::{Requested, requested_column};
use crate::features::tones::health_tone;
use crate::platform::reactive::{derived, keyed};
use crate::route::Navigation;
use crate::widgets::button::{Icon, icon_button};
use crate::widgets::message::empty;
use crate::widgets::table::{Cell, Column, Key, fixed_table, local_table};
use crate::widgets::text::legible;

const POOLS_ABOVE_THE_FOLD: usize = 10;

pub fn section(
    navigation: Navigation,
    figures: Figures,
    pools: Memo<Vec<Arc<Pool>>>,
    losses: Losses,
    name: String,
) -> AnyView {
    let title = format!("Pool {}", legible(&name));
    let found = derived(move || pools.read().iter().find(|pool| *pool.name == *name).cloned());
    let pool = derived(move || found.get().unwrap_or_default());
    let body = move |is_there: bool| {
        match is_there {
        true => view! { {resources(figures, pool)} <h3>"Nodes"</h3> {nodes(figures, pool, losses)} {unplaced(pool, losses)} {projects(figures, pool)} }.into_any(),
        false => empty("No node is in this pool", ()),
    }
    };
    let section = NodeRef::<leptos::html::Section>::new();
    if pools.read_untracked().len() > POOLS_ABOVE_THE_FOLD {
        section.on_load(|section| request_animation_frame(move || section.scroll_into_view()));
    }
    view! {
        <section node_ref=section aria-label=title.clone() class="pool">
            <div class="section-head">
                <h2>{title.clone()}</h2>
                {icon_button(Icon::Close, "Close the pool".into(), move || navigation.go(navigation.route().closed()))}
            </div>
            {keyed(move || Some(found.read().is_some()), body)}
        </section>
    }
    .into_any()
}

fn resources(figures: Figures, pool: Memo<Arc<Pool>>) -> AnyView {
    type Line = (Text, Requested, Option<i64>);
    let rows = derived(move || {
        let pool = pool.read();
        let row = |(resource, _): (&str, i64)| {
            Arc::new((
                Text::from(resource),
                figures.of(&pool, resource),
                pool.taken.as_ref().map(|taken| taken.free.get(resource)),
            ))
        };
        pool.allocatable.iter().map(row).collect()
    });
    let amount = |pick: fn(&Line) -> Option<i64>| move |line: &Line| Some(tally::quantity(&line.0, pick(line)?));
    let figure = |title, width, pick: fn(&Line) -> Option<i64>| {
        let cell = move |line: &Line| Cell::text(pick(line).map(|amount| tally::rough(&line.0, amount)));
        Column::new(title, title, (width, 1), cell, move |line| amount(pick)(line).map_or(Key::Missing, Key::Amount))
            .figure()
    };
    let columns = vec![
        resource_column("Resource", 170, |line: &Line| Some(line.0.clone())),
        Column::new("requested", "Requested", (220, 1), |line: &Line| line.1.cell(), |line| line.1.key())
            .export("Requested", Unit::Count, amount(|line| line.1.requested.clone().ok()))
            .export("Allocatable", Unit::Count, amount(|line| Some(line.1.offered))),
        figure("In use", 100, |line| line.1.used),
        figure("Free on open nodes", 160, |line| line.2),
    ];
    local_table("Resources", rows, columns, |line| &line.0, "")
}

fn nodes(figures: Figures, pool: Memo<Arc<Pool>>, losses: Losses) -> AnyView {
    let of = move |node: &Arc<Node>, resource| figures.of(&figures.pool_of("", std::slice::from_ref(node)), resource);
    let requested = |resource, width| requested_column(resource, resource, width, move |node| Some(of(node, resource)));
    let health = |node: &Arc<Node>| {
        node.state.as_ref().map_or(Cell::Missing, |state| Cell::Status(health_tone(state.health()), state.summary()))
    };
    let columns = vec![
        object_column(Kind::Node, "Node", 170, |node: &Arc<Node>| &node.meta.name),
        Column::new("status", "Status", (112, 0), health, |node| {
            Key::count(node.state.as_ref().map(|state| state.health() as usize))
        })
        .expendable(1),
        requested(CPU, 170),
        requested(MEMORY, 200),
        requested(PODS, 150).expendable(2),
        losses.column(std::slice::from_ref, "If it fails"),
    ];
    let rows = derived(move || pool.read().nodes.iter().cloned().map(Arc::new).collect());
    local_table("Nodes of the pool", rows, columns, |node| &node.meta.name, "loss")
}

fn unplaced(pool: Memo<Arc<Pool>>, losses: Losses) -> AnyView {
    let rows = Memo::new(move |_| {
        let (pool, all) = (pool.read(), losses.by_node.read());
        let pods =
            pool.nodes.iter().filter_map(|node| all.as_ref()?.get(&node.meta.name)).flat_map(|loss| &loss.unplaced);
        pods.map(|pod: &Arc<Pod>| vec![pod_cell(pod), object_cell(Kind::Node, &pod.node)]).collect::<Vec<_>>()
    });
    let table = move |()| {
        view! {
            <h3>{move || format!("No placement found for {}, if their node fails", counted(rows.read().len(), "pod"))}</h3>
            {fixed_table("Pods with no placement", rows.into(), &[("Pod", 260, 1), ("Node", 200, 1)], "")}
        }
        .into_any()
    };
    keyed(move || (!rows.read().is_empty()).then_some(()), table)
}

fn projects(figures: Figures, pool: Memo<Arc<Pool>>) -> AnyView {
    let rows = derived(move || {
        figures.pods.read().iter().flat_map(|pods| pool.read().projects(pods)).map(Arc::new).collect::<Vec<_>>()
    });
    let table = move |()| {
        let taken = |title, resource: &'static str| {
            let cell = move |(_, load): &(Text, Load)| Cell::Text(tally::short(resource, load.taken(resource)));
            Column::new(resource, title, (150, 0), cell, move |(_, load)| {
                Key::Amount(tally::quantity(resource, load.taken(resource)))
            })
            .amount(Unit::of(resource))
        };
        let name = object_column(Kind::Project, "Project", 200, |(name, _): &(Text, Load)| name);
        let columns = vec![name, taken("Pods", PODS), taken("CPU requested", CPU), taken("Memory requested", MEMORY)];
        view! { <h3>"Projects that run here"</h3> {local_table("Projects of the pool", rows, columns, |(name, _)| name, "-cpu")} }.into_any()
    };
    keyed(move || (!rows.read().is_empty()).then_some(()), table)
}
