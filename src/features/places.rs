//! What the palette can jump to, besides the objects in the three lists: Pending pods, label keys and pools.

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::capacity::role_of;
use model::object::{Kind, Target};
use model::suggest::keys_in_use;
use model::text::Text;

use crate::features::pods::scheduling_of;
use crate::platform::reactive::set_if_changed;
use crate::route::{LabelView, Page, Route, Section};
use crate::store::Store;

#[derive(Clone, PartialEq)]
pub struct Place {
    pub title: Text,
    pub what: &'static str,
    /// None for the list of keys.
    pub route: Option<Route>,
}

/// Keeps the signal filled, for as long as the calling view lives.
pub fn follow(store: Store, shown: RwSignal<Vec<Place>>) {
    let pending = store.unscheduled_pods(store.all_pods(true.into()));
    // Keys and pools seldom come or go, so they are gathered only when a list has loaded.
    let lasting = Memo::new(move |_| {
        _ = (store.load(Kind::Node), store.load(Kind::Project));
        untrack(|| [label_keys(store, Kind::Project), label_keys(store, Kind::Node), pools(store)].concat())
    });
    Effect::new(move || {
        let place = |pod: Target| Place {
            title: pod.full_name().into(),
            what: "Pending pod",
            route: Some(scheduling_of(&pod)),
        };
        let pods: Vec<Place> =
            pending.read().iter().flatten().map(|pod| place(Target::of(Kind::Pod, &pod.meta))).collect();
        set_if_changed(shown, [pods, lasting.get()].concat());
    });
}

fn label_keys(store: Store, subject: Kind) -> Vec<Place> {
    let of_nodes = subject == Kind::Node;
    let place = |(key, _): (Text, usize)| Place {
        what: if of_nodes { "node label" } else { "project label" },
        route: Some(Route {
            label: LabelView { of_nodes, key: key.to_string(), ..LabelView::default() },
            ..Route::to(Section::Labels)
        }),
        title: key,
    };
    store.with_metas(subject, |all| keys_in_use(all.map(|meta| &meta.labels))).into_iter().map(place).collect()
}

fn pools(store: Store) -> Vec<Place> {
    let place = |name: &Text| Place {
        title: name.clone(),
        what: "pool",
        route: Some(Route { page: Page::Pool(name.to_string()), ..Route::default() }),
    };
    store.nodes.objects.read().iter().map(|node| role_of(node)).collect::<BTreeSet<_>>().iter().map(place).collect()
}
