//! What is known of the cluster now, with its indexes. Only `cluster` writes to it.

mod collection;

use std::time::Duration;

use leptos::prelude::*;
use model::meta::{HasMeta, Meta};
use model::node::Node;
use model::object::{Kind, Object, Target};
use model::pod::Pod;
use model::project::Project;
use model::quota::{Quota, QuotaIndex};

pub use collection::{Collection, Freshness, Load};

use crate::browser;

#[derive(Clone, Copy)]
pub struct Store {
    pub nodes: Collection<Node>,
    pub projects: Collection<Project>,
    pub quotas: Collection<Quota>,
    /// Those of the open project only.
    pub pods: Collection<Pod>,
    pub quota_index: Memo<QuotaIndex>,
    /// Seconds since the epoch, ticking.
    pub now: RwSignal<i64>,
}

/// Runs `$body` on the collection of a kind. `$wrap` makes an `Object` of one of its members.
macro_rules! on_collection {
    ($store:expr, $kind:expr, |$collection:ident, $wrap:pat_param| $body:expr) => {
        match $kind {
            Kind::Node => on_collection!(@ $collection = $store.nodes, $wrap = Object::Node, $body),
            Kind::Project => on_collection!(@ $collection = $store.projects, $wrap = Object::Project, $body),
            Kind::Quota => on_collection!(@ $collection = $store.quotas, $wrap = Object::Quota, $body),
            Kind::Pod => on_collection!(@ $collection = $store.pods, $wrap = Object::Pod, $body),
        }
    };
    (@ $collection:ident = $source:expr, $wrap:pat_param = $variant:expr, $body:expr) => {{
        let ($collection, $wrap) = ($source, $variant);
        $body
    }};
}

impl Store {
    pub fn new() -> Self {
        let quotas = Collection::new();
        let now = RwSignal::new(browser::now());
        set_interval(move || now.set(browser::now()), Duration::from_secs(1));
        Self {
            nodes: Collection::new(),
            projects: Collection::new(),
            quotas,
            pods: Collection::new(),
            quota_index: Memo::new(move |_| QuotaIndex::new(&quotas.objects.read())),
            now,
        }
    }

    pub fn load(self, kind: Kind) -> Load {
        on_collection!(self, kind, |collection, _| collection.load.get())
    }

    pub fn freshness(self, kind: Kind) -> Freshness {
        on_collection!(self, kind, |collection, _| collection.freshness.get())
    }

    pub fn unreadable(self, kind: Kind) -> Vec<wire::Unreadable> {
        on_collection!(self, kind, |collection, _| collection.unreadable.get())
    }

    pub fn count(self, kind: Kind) -> Option<usize> {
        on_collection!(self, kind, |collection, _| collection.with_all(<[_]>::len))
    }

    pub fn get(self, kind: Kind, name: &str) -> Option<Object> {
        on_collection!(self, kind, |collection, wrap| collection.get(name).map(wrap))
    }

    pub fn with_metas<R>(self, kind: Kind, read: impl FnOnce(&mut dyn Iterator<Item = &Meta>) -> R) -> R {
        on_collection!(self, kind, |collection, _| read(&mut collection.objects.read().iter().map(|each| each.meta())))
    }

    pub fn learn(self, object: &Object) {
        match object {
            Object::Node(node) => self.nodes.refresh(node),
            Object::Project(project) => self.projects.refresh(project),
            Object::Quota(quota) => self.quotas.refresh(quota),
            Object::Pod(pod) => self.pods.refresh(pod),
        }
    }

    pub fn forget(self, target: &Target) {
        on_collection!(self, target.kind, |collection, _| collection.remove(&target.name, &target.uid));
    }

    pub fn announce(self, kind: Kind) {
        on_collection!(self, kind, |collection, _| collection.announce());
    }
}
