//! The table of pools, which the overview and the capacity page share.

mod losses;

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
pub use losses::Losses;
use model::amount::Unit;
use model::capacity::{self, Pool, Taken};
use model::gap::Gap;
use model::node::Node;
use model::object::Kind;
use model::tally::{self, CPU, MEMORY, PODS, Tally};
use model::text::{Text, age, count};

use super::console::Console;
use super::requested::Requested;
use crate::features::requested::requested_column;
use crate::platform::reactive::derived;
use crate::route::{Page, Route};
use crate::store::{Pods, Store, Usage, in_own_task};
use crate::widgets::field::menu;
use crate::widgets::message::{Tone, status};
use crate::widgets::table::{Cell, Column, Key, LocalTable};
use crate::widgets::text::legible;

/// The pods, and what the nodes use. Use is read only where there are requests to show it beside.
#[derive(Clone, Copy)]
pub struct Figures {
    pub store: Store,
    pub pods: Pods,
    pub usage: Usage,
}

impl Figures {
    pub fn new(store: Store, is_wanted: Signal<bool>) -> Self {
        let pods = in_own_task(store.all_pods(is_wanted));
        Self { store, pods, usage: store.node_usage(Memo::new(move |_| pods.read().is_ok()).into()) }
    }

    /// The nodes, unless they are not all here, whole and current.
    pub fn with_nodes<R>(self, read: impl FnOnce(&[Arc<Node>]) -> R) -> Result<R, Gap> {
        let nodes = self.store.nodes;
        nodes.state.gap_or_hole(Kind::Node.resource()).map_or_else(|| Ok(read(&nodes.objects.read())), Err)
    }

    pub fn pool_of(self, name: &str, nodes: &[Arc<Node>]) -> Pool {
        Pool::new(name.into(), nodes.to_vec(), self.pods.read().as_deref().ok())
    }

    /// By a label, or with no key, by role.
    pub fn pools(self, key: Signal<String>) -> Memo<Vec<Arc<Pool>>> {
        derived(move || {
            self.with_nodes(|nodes| capacity::pools(nodes, &key.read(), self.pods.read().as_deref().ok()))
                .unwrap_or_default()
        })
    }

    /// Use is left out unless every node that is up reports it.
    pub fn of(self, pool: &Pool, resource: &str) -> Requested {
        let gap = || self.pods.read().as_ref().err().cloned().unwrap_or(Gap::Loading);
        let usage = self.usage.get().ok().filter(|_| [CPU, MEMORY].contains(&resource));
        Requested {
            resource: resource.into(),
            offered: pool.allocatable.get(resource),
            requested: pool.taken.as_ref().map(|taken| taken.requested.get(resource)).ok_or_else(gap),
            used: usage.and_then(|usage| pool.usage(&usage.by_name)).map(|usage| usage.get(resource)),
        }
    }

    /// What the ticks on the bars mean, or why there are none.
    pub fn legend(self) -> AnyView {
        let legend = move || {
            match self.usage.get() {
            Ok(usage) => Some(view! { <span class="faint legend">{format!("Ticks mark actual use, {} ago", age(self.store.now.get() - usage.at))}</span> }.into_any()),
            Err(Gap::Failed(reason)) => Some(status(Tone::Quiet, "Actual use could not be read").attr("title", reason).into_any()),
            Err(_) => None,
        }
        };
        legend.into_any()
    }
}

pub fn route_of(pool: &str, key: &str) -> Route {
    Route { page: Page::Pool(pool.into()), grouping: key.into(), ..Route::default() }
}

fn in_words(cpu: i64, memory: i64) -> String {
    format!("{} CPU, {}", tally::rough(CPU, cpu), tally::rough(MEMORY, memory))
}

pub fn table(figures: Figures, pools: Memo<Vec<Arc<Pool>>>, key: Signal<String>, losses: Losses) -> AnyView {
    let columns = derived(move || {
        let name = move |pool: &Pool| Cell::link(&pool.name, route_of(&pool.name, &key.read()).href());
        let number = |id, title, width, read: fn(&Pool) -> Option<usize>| {
            Column::new(
                id,
                title,
                (width, 0),
                move |pool| Cell::text(read(pool).map(count)),
                move |pool| Key::count(read(pool)),
            )
            .figure()
        };
        let requested =
            |resource, width| requested_column(resource, resource, width, move |pool| Some(figures.of(pool, resource)));
        let sized = |column: Column<Pool>, title: &str, read: fn(&Taken) -> Option<[i64; 2]>| {
            let part = |at: usize, resource| {
                move |pool: &Pool| Some(tally::quantity(resource, *read(pool.taken.as_ref()?)?.get(at)?))
            };
            column.figure().export(&format!("{title} CPU"), Unit::Cores, part(0, CPU)).export(
                &format!("{title} memory"),
                Unit::Bytes,
                part(1, MEMORY),
            )
        };
        let free_cell = |pool: &Pool| {
            let hinted = |free: &Tally| Cell::Hinted {
                text: in_words(free.cpu, free.memory),
                hint: "Not requested, on the nodes that are ready and uncordoned".into(),
            };
            pool.taken.as_ref().map_or(Cell::Missing, |taken| hinted(&taken.free))
        };
        let largest = |pool: &Pool| Some(pool.taken.as_ref()?.largest.clone());
        let largest_cell = move |pool: &Pool| match largest(pool) {
            Some(Some([by_cpu, by_memory])) => Cell::Hinted {
                text: in_words(by_cpu.cpu, by_cpu.memory),
                hint: format!(
                    "On {}. The most memory is on {}: {}",
                    by_cpu.node,
                    by_memory.node,
                    in_words(by_memory.cpu, by_memory.memory)
                ),
            },
            Some(None) => Cell::Status(Tone::Warn, "No node is open".into()),
            None => Cell::Missing,
        };
        let largest_key =
            move |pool: &Pool| largest(pool).flatten().map_or(Key::Missing, |[room, _]| Key::Number(room.cpu as f64));
        let free_key = |pool: &Pool| pool.taken.as_ref().map_or(Key::Missing, |it| Key::Number(it.free.cpu as f64));
        let mut columns = vec![
            Column::new("name", "Pool", (92, 1), name, |pool| Key::Text(pool.name.clone())),
            number("nodes", "Nodes", 72, |pool| Some(pool.nodes.len())),
            requested(CPU, 170),
            requested(MEMORY, 200),
            requested(PODS, 150).expendable(4),
            sized(Column::new("free", "Free", (150, 0), free_cell, free_key), "Free", |it| {
                Some([it.free.cpu, it.free.memory])
            })
            .expendable(3),
            sized(
                Column::new("largest", "Largest pod that fits", (170, 0), largest_cell, largest_key),
                "Largest pod’s",
                |it| it.largest.as_ref().map(|[room, _]| [room.cpu, room.memory]),
            )
            .expendable(1),
            number("projects", "Projects", 84, |pool| Some(pool.taken.as_ref()?.projects)).expendable(2),
        ];
        columns.extend(losses.is_wanted.get().then(|| losses.column(|pool: &Pool| &pool.nodes, "If one node fails")));
        columns
    });
    LocalTable {
        label: "Pools",
        rows: pools,
        columns,
        name: |pool| &pool.name,
        default_sort: "-nodes",
        on_action: None,
    }
    .view()
}

/// Chooses between roles and the nodes' labels. It sets the address's `by`.
pub fn grouping_menu(Console { store, navigation, .. }: Console, key: Signal<String>) -> AnyView {
    let keys = Memo::new(move |_| {
        store.nodes.state.load.track();
        let mut keys: BTreeSet<Text> = untrack(|| {
            store.with_metas(Kind::Node, |nodes| {
                nodes
                    .flat_map(|node| node.labels.iter().map(|(key, _)| key))
                    .collect::<rustc_hash::FxHashSet<_>>()
                    .into_iter()
                    .cloned()
                    .collect()
            })
        });
        keys.extend(Some(key.get()).filter(|key| !key.is_empty()).map(Text::from));
        keys
    });
    let choices = move || {
        [(String::new(), "role".into())]
            .into_iter()
            .chain(keys.get().iter().map(|key| (key.to_string(), legible(key))))
            .collect()
    };
    let choose = move |grouping| navigation.go(Route { grouping, ..navigation.route().closed() });
    view! { <label class="grouping">"by " {menu("Group nodes by".into(), Signal::derive(choices), key, choose)}</label> }.into_any()
}
