//! One list of objects. Changes go in as they come, and readers hear of them in batches.

use std::sync::Arc;
use std::time::Duration;

use client::{Freshness, WatchEvent};
use futures::StreamExt;
use futures::stream::LocalBoxStream;
use leptos::prelude::*;
use model::meta::{AnyObject, DynObject, FromDyn, Meta, position};
use model::resource::Resource;
use snapshot::Snapshot;
use wire::List;

use crate::platform::clock::Stopwatch;
use crate::platform::reactive::set_if_changed;
use crate::store::{ListState, Load};

/// A lone event shows on the next frame. A stream of them would otherwise have every list worked out for each frame.
const BATCH_INTERVAL: Duration = Duration::from_millis(200);

pub struct Collection<T: ?Sized + 'static = dyn AnyObject> {
    /// Sorted by namespace and name.
    pub objects: RwSignal<Vec<Arc<T>>>,
    pub state: ListState,
    has_news: StoredValue<bool>,
    since_announced: StoredValue<Stopwatch>,
}

impl<T: ?Sized> Clone for Collection<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Collection<T> {}

fn is_same_version(a: &Meta, b: &Meta) -> bool {
    a.key() == b.key() && a.uid == b.uid && a.resource_version == b.resource_version
}

impl<T: FromDyn + ?Sized> Collection<T> {
    pub fn new() -> Self {
        Self {
            objects: RwSignal::default(),
            state: ListState::new(),
            has_news: StoredValue::new(false),
            since_announced: StoredValue::new(Stopwatch::start()),
        }
    }

    /// Of a cluster-scoped kind.
    pub fn get(self, name: &str) -> Option<Arc<T>> {
        self.find(("", name))
    }

    /// By namespace and name.
    pub fn find(self, key: (&str, &str)) -> Option<Arc<T>> {
        self.objects.with(|objects| objects.get(position(objects, key).ok()?).cloned())
    }

    /// Reads the objects, provided that they are all there: part of a list supports no conclusion.
    pub fn with_all<R>(self, read: impl FnOnce(&[Arc<T>]) -> R) -> Option<R> {
        self.state.load.read().has_all_rows().then(|| self.objects.with(|objects| read(objects)))
    }

    /// The same, and provided that none was left out as unreadable.
    pub fn with_whole<R>(self, read: impl FnOnce(&[Arc<T>]) -> R) -> Option<R> {
        self.state.unreadable.read().is_empty().then(|| self.with_all(read)).flatten()
    }

    /// Takes in a watch's events, for as long as they come.
    pub async fn take_events(self, mut events: LocalBoxStream<'_, WatchEvent>) {
        while let Some(event) = events.next().await {
            self.take(event);
        }
    }

    fn take(self, event: WatchEvent) {
        let state = self.state;
        match event {
            WatchEvent::Named(list) => self.replace(list, Load::NamesOnly),
            WatchEvent::Listed(list) => self.replace(list, Load::Complete),
            WatchEvent::Applied(object) => T::from_dyn(object).into_iter().for_each(|object| self.put(object)),
            WatchEvent::Deleted(meta) => self.remove(meta.key(), &meta.uid),
            // Its last readable version is no longer true.
            WatchEvent::Unreadable(unreadable) => {
                self.remove((&unreadable.namespace, &unreadable.name), "");
                state.unreadable.update(|all| all.push(unreadable));
            }
            WatchEvent::Holes(holes) => {
                let named = state.unreadable.get_untracked().into_iter().filter(|each| !each.name.is_empty());
                set_if_changed(state.unreadable, named.chain(holes).collect());
            }
            WatchEvent::Freshness(freshness) => state.set_freshness(freshness),
            WatchEvent::Unavailable(gap) => self.clear(gap.into()),
            WatchEvent::Narrowed(is_narrowed) => set_if_changed(state.is_narrowed, is_narrowed),
            WatchEvent::Awaiting(projects) => set_if_changed(state.awaiting, projects),
        }
    }

    pub fn fill(self, snapshot: &Snapshot, resource: Resource, namespace: &str) {
        let (list, gap) =
            if namespace.is_empty() { snapshot.everywhere(resource) } else { snapshot.objects(resource, namespace) };
        self.replace(list, gap.map_or(Load::Complete, Load::from));
    }

    fn replace(self, mut list: List, load: Load) {
        list.sort();
        let List { items, unreadable, .. } = list.typed::<T>();
        // A list that is read again mostly brings nothing new, and then no reader need hear of it.
        let is_same = |known: &Vec<Arc<T>>| {
            known.len() == items.len() && known.iter().zip(&items).all(|(a, b)| is_same_version(a.meta(), b.meta()))
        };
        if *self.state.load.read_untracked() != load || !self.objects.with_untracked(is_same) {
            self.objects.set(items);
        }
        set_if_changed(self.state.unreadable, unreadable);
        set_if_changed(self.state.load, load);
    }

    pub fn clear(self, load: Load) {
        self.replace(List::default(), load);
        self.state.set_freshness(Freshness::Live);
    }

    /// Never replaces a newer version, which the answer to a write may have brought.
    fn put(self, object: Arc<T>) {
        self.unflag(object.meta().key());
        self.change(|objects| match position(objects, object.meta().key()) {
            Ok(at) => {
                let is_news =
                    |known: &Meta| !object.meta().is_older_than(known) && !is_same_version(object.meta(), known);
                objects.get_mut(at).filter(|known| is_news(known.meta())).map(|known| *known = object.clone()).is_some()
            }
            Err(at) => {
                objects.insert(at, object);
                true
            }
        });
    }

    /// Takes a version that did not come from the watch. An old object is not added, since the watch may have seen it go.
    pub fn learn(self, object: DynObject, is_new: bool) {
        let is_newer =
            untrack(|| self.find(object.meta().key())).is_some_and(|known| known.meta().is_older_than(object.meta()));
        T::from_dyn(object).filter(|_| is_new || is_newer).into_iter().for_each(|object| self.put(object));
    }

    /// With no uid, whatever has the name goes. The Project API tells of a deletion so.
    pub fn remove(self, key: (&str, &str), uid: &str) {
        self.unflag(key);
        self.change(|objects| {
            let is_meant =
                |at: &usize| objects.get(*at).is_some_and(|known| uid.is_empty() || *known.meta().uid == *uid);
            position(objects, key).ok().filter(is_meant).map(|at| objects.remove(at)).is_some()
        });
    }

    fn unflag(self, key: (&str, &str)) {
        self.state
            .unreadable
            .maybe_update(|all| all.extract_if(.., |each| (&*each.namespace, &*each.name) == key).count() > 0);
    }

    /// `change` tells whether it changed anything. A hidden tab gets no frames, so it does no work beyond this.
    fn change(self, change: impl FnOnce(&mut Vec<Arc<T>>) -> bool) {
        if self.objects.update_untracked(change) && !self.has_news.get_value() {
            self.has_news.set_value(true);
            let pause = BATCH_INTERVAL.saturating_sub(self.since_announced.read_value().elapsed());
            set_timeout(move || request_animation_frame(move || self.announce()), pause);
        }
    }

    /// Tells readers now what would wait for the next batch.
    pub fn announce(self) {
        if self.has_news.try_get_value() == Some(true) {
            self.has_news.set_value(false);
            self.since_announced.set_value(Stopwatch::start());
            self.objects.notify();
        }
    }
}
