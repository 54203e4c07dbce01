//! Lists that are watched on demand. Each is read once, shared, and let go a while after its last reader.

use client::Scope;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::gap::Gap;
use model::order;
use model::resource::Resource;
use rustc_hash::FxHashMap;

use super::LINGER_SECONDS;
use crate::platform::clock::now;
use crate::platform::reactive::spawn_scoped;
use crate::store::{Collection, Load, Source};

/// Each holds a socket, and a browser allows about 250.
const UNREAD_LIMIT: usize = 80;

struct Shared {
    collection: Collection,
    /// Owns the collection and its watch.
    owner: Owner,
    readers: usize,
    last_read: i64,
}

#[derive(Clone, Copy)]
pub struct Lists {
    source: Source,
    owner: StoredValue<Owner>,
    open: StoredValue<FxHashMap<(Resource, Scope), Shared>>,
    /// Tells of a list that has been opened or closed.
    changed: Trigger,
    restarted: Trigger,
    /// Stands in for a list that is not open. It never loads.
    unopened: Collection,
}

impl Lists {
    pub(super) fn new(source: Source) -> Self {
        let (owner, open) = (StoredValue::new(Owner::new()), StoredValue::default());
        Self { source, owner, open, changed: Trigger::new(), restarted: Trigger::new(), unopened: Collection::new() }
    }

    /// The list stays open for as long as the calling view, memo or effect has not run again.
    pub fn watch(self, resource: Resource, scope: Scope) -> Collection {
        let key = (resource, scope);
        if !self.open.read_value().contains_key(&key) {
            let shared = self.start(resource, key.1.clone());
            self.open.write_value().insert(key.clone(), shared);
            // Not at once, since the caller may be a memo that is half way through.
            spawn_local(async move { self.changed.notify() });
        }
        let collection = self.open.write_value().get_mut(&key).map(|shared| {
            shared.readers += 1;
            shared.collection
        });
        on_cleanup(move || {
            if let Some(shared) = self.open.try_write_value().as_mut().and_then(|open| open.get_mut(&key)) {
                (shared.readers, shared.last_read) = (shared.readers.saturating_sub(1), now());
            }
        });
        collection.unwrap_or(self.unopened)
    }

    fn start(self, resource: Resource, scope: Scope) -> Shared {
        let owner = self.owner.read_value().child();
        let collection = owner.with(|| {
            let collection = Collection::new();
            match (self.source, &scope) {
                (Source::Live(api), _) => drop(Effect::new(move || {
                    self.restarted.track();
                    collection.clear(Load::Loading);
                    spawn_scoped(collection.take_events(api.client().watch(
                        resource,
                        scope.clone(),
                        // A pod's panel opens from its project's list, so only that needs annotations.
                        if matches!(scope, Scope::Namespace(_)) {
                            wire::decoder_of(resource)
                        } else {
                            wire::decoder_of_many(resource)
                        },
                    )));
                })),
                (Source::Files(snapshot), Scope::Namespace(name)) => {
                    collection.fill(&snapshot.read_value(), resource, name)
                }
                (Source::Files(snapshot), _) => collection.fill(&snapshot.read_value(), resource, ""),
            }
            collection
        });
        Shared { collection, owner, readers: 0, last_read: now() }
    }

    /// The list, if it is open. It is not kept open.
    pub fn peek(self, resource: Resource, scope: Scope) -> Option<Collection> {
        self.changed.track();
        Some(self.open.read_value().get(&(resource, scope))?.collection)
    }

    /// A project's own list, which stays loading unless something watches it.
    pub(super) fn of_namespace(self, resource: Resource, namespace: &str) -> Collection {
        self.peek(resource, Scope::Namespace(namespace.into())).unwrap_or(self.unopened)
    }

    pub fn all(self) -> Vec<Collection> {
        self.changed.track();
        self.open.read_value().values().map(|shared| shared.collection).collect()
    }

    /// For when someone else has signed in.
    pub(super) fn restart(self) {
        self.restarted.notify();
    }

    pub(super) fn close_unread(self) {
        let mut times: Vec<i64> =
            self.open.read_value().values().filter(|it| it.readers == 0).map(|it| it.last_read).collect();
        order::sort_by(&mut times, |a, b| b.cmp(a));
        let limit = times.get(UNREAD_LIMIT).copied().unwrap_or(0).max(now() - LINGER_SECONDS);
        // A list that fails, or is refused, is not worth trying again for nobody.
        let is_useless =
            |shared: &Shared| untrack(|| shared.collection.state.gap()).is_some_and(|gap| gap != Gap::Loading);
        let is_over = |shared: &Shared| shared.readers == 0 && (shared.last_read <= limit || is_useless(shared));
        let closed: Vec<_> = self.open.write_value().extract_if(|_, shared| is_over(shared)).collect();
        if !closed.is_empty() {
            self.changed.notify();
            closed.iter().for_each(|(_, shared)| shared.owner.cleanup());
        }
    }
}
