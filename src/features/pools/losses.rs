//! What the loss of each node would do. It is worked out in the background, and again as the cluster changes.

use std::sync::Arc;
use std::time::Duration;

use client::Pacer;
use futures::channel::mpsc;
use futures::{FutureExt, StreamExt};
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::admission::Readmission;
use model::capacity::Loss;
use model::fit::{Scene, World};
use model::gap::Gap;
use model::node::Node;
use model::quota::Quota;
use model::text::{Text, counted};
use rustc_hash::FxHashMap;

use super::Figures;
use crate::features::pods::{detail_gaps, gap_notice};
use crate::platform::clock::{BrowserClock, Stopwatch};
use crate::platform::reactive::{derived, spawn_scoped};
use crate::store::in_own_task;
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key};

#[derive(Clone, Copy)]
pub struct Losses {
    pub is_wanted: Signal<bool>,
    world: Memo<Result<World, Gap>>,
    /// Why there are none, or why they had to do without some templates, volumes or quotas.
    gap: Memo<Option<Gap>>,
    of_quotas: Memo<Option<Gap>>,
    pub by_node: RwSignal<Option<FxHashMap<Text, Loss>>>,
    /// Whether `by_node` was worked out while there was a gap. It outlasts the gap until it is worked out again.
    had_gap: RwSignal<bool>,
}

impl Losses {
    pub fn new(Figures { store, pods, .. }: Figures, is_wanted: Signal<bool>) -> Self {
        let pods = derived(move || if is_wanted.get() { pods.get() } else { Err(Gap::Loading) });
        let world = store.world(in_own_task(pods), Loss::needs);
        let of_quotas = Memo::new(move |_| store.quotas_gap());
        let gap = Memo::new(move |_| match &*world.read() {
            Ok(world) => world
                .inventory
                .gaps
                .values()
                .filter(|gap| **gap != Gap::NotInstalled)
                .max()
                .cloned()
                .max(of_quotas.get()),
            Err(gap) => Some(gap.clone()),
        });
        let (by_node, (changed, mut changes)) = (RwSignal::new(None), mpsc::unbounded());
        let had_gap = RwSignal::new(false);
        Effect::new(move || {
            store.quotas.objects.track();
            _ = gap.read();
            if world.read().is_ok() { _ = changed.unbounded_send(()) } else { by_node.set(None) }
        });
        spawn_scoped(async move {
            while changes.next().await.is_some() {
                while let Some(Some(())) = changes.next().now_or_never() {}
                let (Ok(now), stopwatch) = (world.get_untracked(), Stopwatch::start()) else { continue };
                let has_gap = gap.read_untracked().is_some();
                let losses = work_out(&now, &store.quotas.objects.get_untracked()).await;
                had_gap.set(has_gap);
                by_node.set(world.read_untracked().is_ok().then_some(losses));
                // On a busy cluster this leaves most of the time to the rest.
                sleep(Duration::from_millis(300).max(stopwatch.elapsed() * 3)).await;
            }
        });
        Self { is_wanted, world, gap, of_quotas, by_node, had_gap }
    }

    pub fn gaps(self) -> AnyView {
        let of_world = move || {
            self.gap.read().as_ref().and_then(|_| {
                self.world.with_untracked(|world| world.as_ref().ok().map(|world| detail_gaps(&world.inventory)))
            })
        };
        let of_quotas =
            move || self.of_quotas.get().filter(|gap| *gap != Gap::Loading).map(|gap| gap_notice("The quotas", &gap));
        (of_world, of_quotas).into_any()
    }

    /// The worst that the loss of one of a row's nodes would do.
    pub fn column<T: 'static>(self, nodes: fn(&T) -> &[Arc<Node>], title: &str) -> Column<T> {
        let worst = move |row: &T| {
            let all = self.by_node.read();
            let losses =
                nodes(row).iter().map(|node| all.as_ref()?.get(&node.meta.name)).collect::<Option<Vec<&Loss>>>()?;
            let worst = losses.into_iter().max_by_key(|loss| {
                (loss.unplaced.len(), loss.over_quota, loss.already_stuck, loss.unowned, loss.in_doubt, loss.movable)
            })?;
            Some(verdict(worst, self.had_gap.get() || self.gap.read().is_some()))
        };
        let cell = move |row: &T| match (worst(row), self.gap.get()) {
            (Some((tone, text)), _) => Cell::Status(tone, text),
            (None, None | Some(Gap::Loading)) => Cell::Pending,
            (None, Some(_)) => Cell::Status(Tone::Quiet, "Not checked".into()),
        };
        Column::new("loss", title, (240, 1), cell, move |row| {
            worst(row).map_or(Key::Missing, |(tone, text)| Key::Ranked(tone as u8, text.into()))
        })
    }
}

async fn work_out(world: &World, quotas: &[Arc<Quota>]) -> FxHashMap<Text, Loss> {
    let mut readmission = Readmission::new(quotas);
    let (mut scene, mut pacer, mut losses) = (Scene::new(world), Pacer::start(&BrowserClock), FxHashMap::default());
    for (at, node) in world.nodes.iter().enumerate() {
        losses.insert(node.meta.name.clone(), Loss::of(&mut scene, &mut readmission, at));
        pacer.pace().await;
    }
    losses
}

fn verdict(loss: &Loss, has_gaps: bool) -> (Tone, String) {
    match *loss {
        _ if !loss.unplaced.is_empty() => {
            (Tone::Bad, format!("No placement found for {}", counted(loss.unplaced.len(), "pod")))
        }
        Loss { over_quota: refused @ 1.., .. } => {
            (Tone::Bad, format!("A quota may refuse {}", counted(refused, "pod")))
        }
        Loss { already_stuck: stuck @ 1.., .. } => (
            Tone::Warn,
            format!(
                "{} no other node even now",
                if stuck == 1 { "1 pod has".into() } else { counted(stuck, "pod") + " have" }
            ),
        ),
        Loss { unowned: unowned @ 1.., .. } => {
            (Tone::Warn, format!("Nothing would replace {}", counted(unowned, "pod")))
        }
        Loss { movable: 0, .. } => (Tone::Good, "No pod would have to move".into()),
        _ if has_gaps || loss.in_doubt > 0 => (Tone::Quiet, "They fit, as far as was checked".into()),
        _ => (Tone::Good, "All pods fit".into()),
    }
}
