//! What is known of one kind. Changes go in as they come, and readers hear of them in batches.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use model::meta::{HasMeta, named, position};
use model::order;
use wire::{List, Unreadable};

use crate::platform::browser::Stopwatch;
use crate::platform::reactive::set_if_changed;

/// A lone event shows on the next frame. A stream of them would otherwise have every list worked out for each frame.
const BATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    Loading,
    /// Every object's metadata is here, and the rest is on its way.
    NamesOnly,
    Complete,
    Forbidden(String),
    NotInstalled,
    /// The snapshot lacks it.
    NotCollected(String),
    /// The first list failed, and is being tried again.
    Failed(String),
}

impl Load {
    /// Whether the collection has all the objects that there are.
    pub fn has_all_rows(&self) -> bool {
        matches!(self, Self::NamesOnly | Self::Complete)
    }

    pub fn is_arriving(&self) -> bool {
        matches!(self, Self::Loading | Self::NamesOnly | Self::Failed(_))
    }
}

/// Times are seconds since the epoch.
#[derive(Clone, Debug, PartialEq)]
pub enum Freshness {
    Live,
    Polled { at: i64 },
    Stale { since: i64, reason: String },
}

pub struct Collection<T: 'static> {
    /// Sorted by name.
    pub objects: RwSignal<Vec<Arc<T>>>,
    pub unreadable: RwSignal<Vec<Unreadable>>,
    pub load: RwSignal<Load>,
    pub freshness: RwSignal<Freshness>,
    has_news: StoredValue<bool>,
    since_announced: StoredValue<Stopwatch>,
}

impl<T> Clone for Collection<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Collection<T> {}

impl<T: HasMeta + Send + Sync> Collection<T> {
    pub fn new() -> Self {
        Self {
            objects: RwSignal::default(),
            unreadable: RwSignal::default(),
            load: RwSignal::new(Load::Loading),
            freshness: RwSignal::new(Freshness::Live),
            has_news: StoredValue::new(false),
            since_announced: StoredValue::new(Stopwatch::start()),
        }
    }

    pub fn get(self, name: &str) -> Option<Arc<T>> {
        self.objects.with(|objects| named(objects, name).cloned())
    }

    /// Reads the objects, provided that they are all there: part of a list supports no conclusion.
    pub fn with_all<R>(self, read: impl FnOnce(&[Arc<T>]) -> R) -> Option<R> {
        self.load.read().has_all_rows().then(|| self.objects.with(|objects| read(objects)))
    }

    /// The same, and provided that none was left out as unreadable.
    pub fn with_whole<R>(self, read: impl FnOnce(&[Arc<T>]) -> R) -> Option<R> {
        self.unreadable.read().is_empty().then(|| self.with_all(read)).flatten()
    }

    pub fn replace(self, mut list: List<T>, load: Load) {
        order::sort_by(&mut list.items, |a, b| a.meta().name.cmp(&b.meta().name));
        // A list that is polled mostly brings nothing new, and then no reader need hear of it.
        let is_same = |(a, b): (&Arc<T>, &Arc<T>)| {
            a.meta().name == b.meta().name && a.meta().resource_version == b.meta().resource_version
        };
        let is_known = *self.load.read_untracked() == load
            && self
                .objects
                .with_untracked(|known| known.len() == list.items.len() && known.iter().zip(&list.items).all(is_same));
        if !is_known {
            self.objects.set(list.items);
        }
        set_if_changed(self.unreadable, list.unreadable);
        set_if_changed(self.load, load);
    }

    pub fn clear(self, load: Load) {
        self.replace(List::default(), load);
        self.set_freshness(Freshness::Live);
    }

    pub fn set_freshness(self, freshness: Freshness) {
        set_if_changed(self.freshness, freshness);
    }

    pub fn fall_behind(self, since: i64, reason: String) {
        if self.load.read_untracked().has_all_rows() {
            self.set_freshness(Freshness::Stale { since, reason });
        } else {
            set_if_changed(self.load, Load::Failed(reason));
        }
    }

    /// Never replaces a newer version, which the answer to a write may have brought.
    pub fn put(self, object: Arc<T>) {
        self.unflag(&object.meta().name);
        self.change(|objects| match position(objects, &object.meta().name) {
            Ok(at) => {
                if let Some(known) = objects.get_mut(at).filter(|known| !object.meta().is_older_than(known.meta())) {
                    *known = object;
                }
            }
            Err(at) => objects.insert(at, object),
        });
    }

    /// Takes a version that did not come from the watch. An old object is not added, since the watch may have seen it go.
    pub fn learn(self, object: &Arc<T>, is_new: bool) {
        let meta = object.meta();
        if is_new
            || untrack(|| self.get(&meta.name))
                .is_some_and(|known| known.meta().namespace == meta.namespace && known.meta().is_older_than(meta))
        {
            self.put(object.clone());
        }
    }

    /// The Project API tells of a deletion with no uid.
    pub fn remove(self, name: &str, uid: &str) {
        self.unflag(name);
        self.remove_if(name, |known| uid.is_empty() || *known.meta().uid == *uid);
    }

    /// An object that cannot be read leaves the list, since its last readable version is no longer true.
    pub fn flag(self, unreadable: Unreadable) {
        self.unflag(&unreadable.name);
        self.remove_if(&unreadable.name, |_| true);
        self.unreadable.update(|all| all.push(unreadable));
    }

    fn unflag(self, name: &str) {
        self.unreadable.maybe_update(|all| all.extract_if(.., |each| *each.name == *name).count() > 0);
    }

    fn remove_if(self, name: &str, is_meant: impl Fn(&Arc<T>) -> bool) {
        self.change(|objects| {
            if let Some(at) = position(objects, name).ok().filter(|&at| objects.get(at).is_some_and(&is_meant)) {
                objects.remove(at);
            }
        });
    }

    /// A hidden tab gets no frames, so it does no work beyond this.
    fn change(self, change: impl FnOnce(&mut Vec<Arc<T>>)) {
        self.objects.update_untracked(change);
        if !self.has_news.get_value() {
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
