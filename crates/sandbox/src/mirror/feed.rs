//! The objects of one kind, kept in step with the server.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::StreamExt;
use kube::Client;
use kube::api::{Api, ApiResource, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use model::meta::HasMeta;
use model::text::Text;
use wire::Decode;

/// By namespace, which is empty for a cluster-scoped kind, and then by name.
type Objects<T> = BTreeMap<Text, BTreeMap<Text, Arc<T>>>;

pub struct Feed<T> {
    objects: Objects<T>,
    /// A list that is still arriving.
    incoming: Objects<T>,
    pub is_listed: bool,
    pub was_relisted: bool,
    /// The namespaces in which something changed; for a cluster-scoped kind, the names.
    pub changed: BTreeSet<Text>,
}

impl<T> Default for Feed<T> {
    fn default() -> Self {
        let (objects, incoming) = (Objects::new(), Objects::new());
        Self { objects, incoming, is_listed: false, was_relisted: false, changed: BTreeSet::new() }
    }
}

fn insert<T: Decode + HasMeta>(objects: &mut Objects<T>, object: &DynamicObject) {
    match T::from_json(&serde_json::to_vec(object).unwrap_or_default()) {
        Ok(object) => {
            let meta = object.meta();
            objects.entry(meta.namespace.clone()).or_default().insert(meta.name.clone(), Arc::new(object));
        }
        Err(error) => eprintln!("stand-ins: cannot read {:?}: {error}", object.metadata.name),
    }
}

impl<T: Decode + HasMeta> Feed<T> {
    pub fn within(&self, namespace: &str) -> impl Iterator<Item = &Arc<T>> {
        self.objects.get(namespace).into_iter().flat_map(BTreeMap::values)
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<&Arc<T>> {
        self.objects.get(namespace)?.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<T>> {
        self.objects.values().flat_map(BTreeMap::values)
    }

    pub(super) fn take(&mut self, event: Event<DynamicObject>) {
        if let Event::Apply(object) | Event::Delete(object) = &event {
            self.changed
                .extend(object.metadata.namespace.as_deref().or(object.metadata.name.as_deref()).map(Text::from));
        }
        match event {
            Event::Init => self.incoming.clear(),
            Event::InitApply(object) => insert(&mut self.incoming, &object),
            Event::InitDone => {
                self.objects = std::mem::take(&mut self.incoming);
                (self.is_listed, self.was_relisted) = (true, true);
            }
            Event::Apply(object) => insert(&mut self.objects, &object),
            Event::Delete(object) => {
                if let Some(objects) = self.objects.get_mut(object.metadata.namespace.as_deref().unwrap_or("")) {
                    objects.remove(object.metadata.name.as_deref().unwrap_or(""));
                }
            }
        }
    }
}

pub async fn watch(client: Client, resource: ApiResource, mut take: impl FnMut(Event<DynamicObject>)) {
    let api: Api<DynamicObject> = Api::all_with(client, &resource);
    let mut events = watcher::watcher(api, watcher::Config::default()).default_backoff().boxed();
    while let Some(event) = events.next().await {
        event.into_iter().for_each(&mut take);
    }
}
