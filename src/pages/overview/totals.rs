//! The whole cluster in four figures.

use leptos::prelude::*;
use model::amount::Unit;
use model::capacity::Pool;
use model::gap::Gap;
use model::node::{Health, Node, NodeState};
use model::quantity::Quantity;
use model::tally::{self, CPU, MEMORY, PODS};
use model::text::count;

use crate::features::pools::Figures;
use crate::platform::reactive::{after_this_task, derived};
use crate::widgets::bar::ticked_meter;
use crate::widgets::message::Tone;

#[derive(Clone, PartialEq)]
struct Tile {
    title: &'static str,
    /// "12 of 14".
    share: String,
    fraction: f64,
    tick: Option<f64>,
    tone: Tone,
    remark: String,
}

pub fn section(figures: Figures) -> AnyView {
    let (supplies, is_drawn) = (figures.store.supplies(), after_this_task());
    let all = Memo::new(move |_| is_drawn.get().then(|| supplies.read().as_ref().ok()?.first().cloned())?);
    let cluster = derived(move || figures.with_nodes(|nodes| figures.pool_of("", nodes)).ok());
    let tiles = Memo::new(move |_| {
        let allowed = |resource| Some(all.read().as_ref()?.allowed_of(resource)).filter(|amount| !amount.is_zero());
        let cluster = cluster.read();
        let cluster = cluster.as_ref().filter(|cluster| !cluster.nodes.is_empty())?;
        let titles = [("CPU requested", CPU), ("Memory requested", MEMORY), ("Pods", PODS)];
        Some(
            [nodes(cluster)]
                .into_iter()
                .chain(titles.map(|(title, resource)| requested(figures, cluster, title, resource, allowed(resource))))
                .collect::<Vec<_>>(),
        )
    });
    (move || tiles.get().map(|tiles| view! { <section class="totals" aria-label="Totals">{tiles.into_iter().map(tile).collect_view()}</section> })).into_any()
}

fn nodes(cluster: &Pool) -> Tile {
    let with =
        |has: fn(&NodeState) -> bool| cluster.nodes.iter().filter(|node| node.state.as_ref().is_some_and(has)).count();
    let (open, total) = (
        cluster.nodes.iter().map(|node| &**node).filter(|node| Node::is_schedulable(node)).count(),
        cluster.nodes.len(),
    );
    let troubles =
        [(with(|state| state.health() == Health::Down), "not ready"), (with(|state| state.cordoned), "cordoned")];
    let troubles =
        troubles.into_iter().filter(|(nodes, _)| *nodes > 0).map(|(nodes, what)| format!("{} {what}", count(nodes)));
    Tile {
        title: "Nodes ready and uncordoned",
        share: format!("{} of {}", count(open), count(total)),
        fraction: open as f64 / total as f64,
        tick: None,
        tone: Tone::Plain,
        remark: troubles.collect::<Vec<_>>().join(", "),
    }
}

fn requested(figures: Figures, cluster: &Pool, title: &'static str, resource: &str, allowed: Option<Quantity>) -> Tile {
    let it = figures.of(cluster, resource);
    let unread = |mark| format!("{mark} of {}", tally::long_rough(resource, it.offered));
    let (share, remark) = match (&it.requested, &*figures.pods.read()) {
        (Ok(taken), Ok(pods)) => (
            tally::long_share(resource, *taken, it.offered),
            match it.used {
                _ if resource == PODS => format!("{} waiting for a node", count(pods.unscheduled.len())),
                used => used.map(|used| format!("{} in use", tally::rough(resource, used))).unwrap_or_default(),
            },
        ),
        (Err(Gap::Loading), _) => (unread('…'), String::new()),
        _ => (unread('?'), "The pods have not been read".into()),
    };
    let allowed = allowed.map(|amount| format!("quotas allow {}", Unit::of(resource).short(amount)));
    let remark = [remark].into_iter().filter(|remark| !remark.is_empty()).chain(allowed).collect::<Vec<_>>().join("; ");
    Tile { title, share, fraction: it.fraction(), tick: it.tick(), tone: it.tone(), remark }
}

fn tile(Tile { title, share, fraction, tick, tone, remark }: Tile) -> impl IntoView {
    let (part, rest) = share.split_at(share.find(' ').unwrap_or(0));
    view! {
        <div class="card" role="group" aria-label=title>
            <span>{title}</span>
            <p><strong>{part.to_owned()}</strong> {rest.to_owned()}</p>
            {ticked_meter(fraction, tick, tone).view()}
            <span class="clip" title=remark.clone()>{remark.clone()}</span>
        </div>
    }
}
