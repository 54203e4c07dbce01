//! All the cluster's pods, for the views that weigh nodes. On a big cluster they wait for a click.

use std::collections::BTreeSet;
use std::sync::Arc;

use client::Scope;
use futures::FutureExt;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::access::Permission;
use model::fit::{Occupancy, World};
use model::gap::Gap;
use model::meta::{DynObject, downcast_all, names_of};
use model::object::Kind;
use model::pod::Pod;
use model::resource::PODS;
use model::text::{Text, counted};
use model::usage::{Need, Needs, SEPARATE_LISTS_LIMIT};

use super::{Collection, LINGER_SECONDS, Load, Store};
use crate::platform::clock::{now, yield_to_browser};
use crate::platform::reactive::derived;

/// Past this many, the pods are read only when the user asks.
const UNASKED_LIMIT: usize = 20_000;

/// The pods, or why they are not here. `Gap::Skipped` means that they wait for a click.
pub type Pods = Memo<Result<Arc<Occupancy>, Gap>>;

#[derive(Clone, Copy)]
pub(super) struct AllPods {
    count: RwSignal<Result<Option<usize>, Gap>>,
    counted_at: StoredValue<i64>,
    /// Views share it, and the next is made from it.
    latest: StoredValue<Option<Arc<Occupancy>>>,
}

impl AllPods {
    pub fn new() -> Self {
        Self {
            count: RwSignal::new(Err(Gap::Loading)),
            counted_at: StoredValue::new(0),
            latest: StoredValue::default(),
        }
    }

    fn occupancy(self, objects: &[DynObject]) -> Arc<Occupancy> {
        let is_current = |known: &Occupancy| {
            let is_same = |(a, b)| std::ptr::addr_eq(Arc::as_ptr(a), Arc::as_ptr(b));
            known.pods.len() == objects.len() && known.pods.iter().zip(objects).all(is_same)
        };
        let occupancy = match self.latest.get_value() {
            Some(known) if is_current(&known) => known,
            Some(known) => Arc::new(known.updated(downcast_all(objects))),
            None => Arc::new(Occupancy::new(downcast_all(objects), true)),
        };
        self.latest.set_value(Some(occupancy.clone()));
        occupancy
    }
}

/// One pod that cannot be read may be on any node.
fn whole<R>(list: Collection, read: impl FnOnce(&[DynObject]) -> R) -> Result<R, Gap> {
    list.state.gap_or_hole(PODS).map_or_else(|| Ok(read(&list.objects.read())), Err)
}

/// The same pods, with each change passed on in a task of its own. A page has several figures that each go through
/// all the pods, and together they would be one long task. A gap, and the end of one, is passed on at once.
pub fn in_own_task(pods: Pods) -> Pods {
    let (turn, gap) = (Trigger::new(), Memo::new(move |_| pods.read().as_ref().err().cloned()));
    Effect::new(move || {
        if pods.read().is_ok() {
            spawn_local(yield_to_browser().map(move |()| turn.notify()));
        }
    });
    Memo::new_with_compare(
        move |_| {
            turn.track();
            gap.get().map_or_else(|| pods.get_untracked(), Err)
        },
        |old, new| !matches!((old, new), (Some(Ok(old)), Some(Ok(new))) if Arc::ptr_eq(old, new)),
    )
}

impl Store {
    /// They are watched while the calling view lives and `is_wanted`.
    pub fn all_pods(self, is_wanted: Signal<bool>) -> Pods {
        if let Some(snapshot) = self.source.snapshot() {
            return derived(move || {
                (!is_wanted.get()).then_some(Gap::Loading).or(snapshot.fit_gap()).map_or(Ok(()), Err)?;
                Ok(self.pods.occupancy(&snapshot.all_pods()?))
            });
        }
        // Whoever may not list nodes has no use for all pods, and will hardly be allowed them.
        let obstacle = Memo::new(move |_| match self.load(Kind::Node) {
            _ if !is_wanted.get() => Some(Gap::Loading),
            Load::Complete => None,
            _ => self.nodes.state.gap(),
        });
        Effect::new(move || {
            if is_wanted.get() {
                self.want_whole_nodes();
            }
            if obstacle.read().is_none() {
                self.keep_counting();
            }
        });
        let gate = Memo::new(move |_| {
            obstacle.get().map_or(Ok(()), Err)?;
            let watching =
                Permission { verb: "watch", resource: PODS, namespace: Text::default(), name: Text::default() };
            match self.pods.count.get() {
                Ok(_) if self.permissions.may(&watching) == Some(false) => {
                    Err(Gap::Forbidden("You may not watch all the cluster’s pods.".into()))
                }
                _ if self.lists.peek(PODS, Scope::Cluster).is_some() => Ok(()),
                Ok(Some(..=UNASKED_LIMIT)) => Ok(()),
                Ok(pods) => Err(Gap::Skipped(format!(
                    "The cluster has {}, which are read only when you ask.",
                    pods.map_or("many pods".into(), |pods| counted(pods, "pod"))
                ))),
                Err(gap) => Err(gap),
            }
        });
        derived(move || {
            gate.get()?;
            whole(self.lists.watch(PODS, Scope::Cluster), |objects| self.pods.occupancy(objects))
        })
    }

    pub(super) fn drop_closed_pods(self) {
        if self.source.is_live() && untrack(|| self.lists.peek(PODS, Scope::Cluster)).is_none() {
            self.pods.latest.set_value(None);
        }
    }

    fn keep_counting(self) {
        let AllPods { count, counted_at, .. } = self.pods;
        let life = match &*count.read() {
            Ok(_) | Err(Gap::Loading) => LINGER_SECONDS,
            Err(gap) => {
                self.now.track();
                if gap.is_failure() { 5 } else { 30 }
            }
        };
        let is_due = now() - counted_at.get_value() >= life && !(document().hidden() && counted_at.get_value() > 0);
        if let Some(client) = self.source.client().filter(|_| is_due) {
            counted_at.set_value(now());
            spawn_local(async move { _ = count.try_set(client.count_pods().await.map_err(|failure| failure.gap())) });
        }
    }

    /// Opens their list. Every view that waits for them then takes it up.
    pub fn read_all_pods(self) {
        let reader = Owner::new();
        reader.with(|| self.lists.watch(PODS, Scope::Cluster));
        reader.cleanup();
    }

    /// The needs to meet instead, while `all` waits for a click or is forbidden.
    pub fn instead_of(all: Pods, needs: impl Fn() -> Needs + Send + Sync + 'static) -> Signal<Needs> {
        Memo::new(
            move |_| {
                if matches!(*all.read(), Err(Gap::Skipped(_) | Gap::Forbidden(_))) { needs() } else { Needs::new() }
            },
        )
        .into()
    }

    /// All the pods, or failing that, those of a few nodes or projects.
    pub fn all_or_some_pods(self, all: Pods, needs: impl Fn() -> Needs + Send + Sync + 'static) -> Pods {
        let some = self.inventory(Self::instead_of(all, needs), true.into()).current;
        derived(move || match all.get() {
            Err(Gap::Skipped(_) | Gap::Forbidden(_)) => {
                let some = some.read();
                some.gap().map_or_else(|| Ok(Arc::new(Occupancy::of_some(&some).unwrap_or_default())), Err)
            }
            all => all,
        })
    }

    /// All that fit depends on. A gap in what `needs` asks for stays in the world's inventory, unless it is loading.
    pub fn world(
        self,
        pods: Pods,
        needs: impl Fn(&Occupancy) -> Needs + Send + Sync + 'static,
    ) -> Memo<Result<World, Gap>> {
        let needs = Memo::new(move |_| pods.read().as_ref().map(|pods| needs(pods)).unwrap_or_default());
        let details = self.inventory(needs.into(), true.into()).current;
        let cluster = derived(move || self.cluster(&BTreeSet::from([Kind::Node, Kind::Project, Kind::Scheduler])));
        derived(move || {
            let (pods, cluster, inventory) = (pods.get(), cluster.read(), details.get());
            // Without the Scheduler, each pod's own selector stands for the default.
            let matters = |(kind, gap): &(&Kind, &Gap)| **kind != Kind::Scheduler || gap.is_temporary();
            let gap = cluster.gaps.iter().filter(matters).map(|(_, gap)| gap.clone()).max();
            gap.or(inventory.is_loading().then_some(Gap::Loading)).map_or(Ok(()), Err)?;
            Ok(World { inventory, ..cluster.world(&pods?).ok_or(Gap::Loading)? })
        })
    }

    /// The pods that wait for a node. They are few, so they need no click.
    pub fn unscheduled_pods(self, all: Pods) -> Memo<Result<Vec<Arc<Pod>>, Gap>> {
        let of_own_projects = Memo::new(move |_| {
            let is_tenant = matches!(*all.read(), Err(Gap::Forbidden(_))) || self.projects.state.is_narrowed.get();
            is_tenant.then(|| self.projects.with_all(names_of)).flatten()
        });
        let needs = Memo::new(move |_| {
            let few = of_own_projects.get().filter(|names| names.len() <= SEPARATE_LISTS_LIMIT);
            few.map(|names| (Need::Pods, names.into_iter().collect())).into_iter().collect::<Needs>()
        });
        let own = self.inventory(needs.into(), true.into()).current;
        let is_skipped = Memo::new(move |_| matches!(*all.read(), Err(Gap::Skipped(_))));
        let unbound = derived(move || is_skipped.get().then(|| self.lists.watch(PODS, Scope::Node(Text::default()))));
        derived(move || match (all.get(), of_own_projects.get(), unbound.get()) {
            (Ok(all), ..) => Ok(all.unscheduled.clone()),
            (_, _, Some(list)) => whole(list, |pods| Occupancy::new(downcast_all(pods), false).unscheduled),
            (_, Some(_), _) if needs.read().is_empty() => {
                Err(Gap::Skipped("With so many projects, each shows its own.".into()))
            }
            (_, Some(_), _) => own
                .with(|own| own.gap().map_or_else(|| Ok(Occupancy::of_some(own).unwrap_or_default().unscheduled), Err)),
            (Err(gap), ..) => Err(gap),
        })
    }
}
