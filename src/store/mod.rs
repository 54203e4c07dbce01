//! What is known of the cluster now, with its indexes. Only `cluster` and `source` write to it.

mod collection;
mod journal;
mod opener;

use std::sync::Arc;
use std::time::Duration;

pub use collection::{Collection, Freshness, Load};
pub use journal::Journal;
use leptos::prelude::*;
use model::access::Permission;
use model::audit::Report;
use model::impact::Known;
use model::meta::{HasMeta, Meta};
use model::node::Node;
use model::object::{Kind, Object, Target};
use model::placement::{Placements, Scheduler};
use model::pod::Pod;
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage, QuotaIndex};
use model::text::Text;
pub use opener::{Offers, Opener};
use rustc_hash::FxHashMap;

use crate::platform::browser;
use crate::platform::reactive::derived;

pub const SCHEDULER_NAME: &str = "cluster";

/// Who is asking, and of which cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub user: Option<Text>,
    /// An object's name and uid, which is the same at any address, and another after the cluster is made again.
    pub cluster: Option<(&'static str, Text)>,
    /// The address that the API server gives for itself.
    pub server: Option<Text>,
    pub has_project_api: bool,
}

/// The server's word on a permission.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub is_allowed: Option<bool>,
    pub at: i64,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub nodes: Collection<Node>,
    pub projects: Collection<Project>,
    /// What the lists would hold if every object could be read.
    pub listed: RwSignal<(Coverage, QuotaCoverage)>,
    pub quotas: Collection<Quota>,
    /// Those of one project only, which is `pods_project`.
    pub pods: Collection<Pod>,
    pub pods_project: RwSignal<Text>,
    pub schedulers: Collection<Scheduler>,
    pub identity: RwSignal<Option<Identity>>,
    pub verdicts: RwSignal<FxHashMap<Permission, Verdict>>,
    /// Absent while the Scheduler cannot be read; empty when there is no default.
    pub default_node_selector: Memo<Option<Text>>,
    /// Absent until the nodes and the projects are all here.
    pub placements: Memo<Option<Placements>>,
    /// The latest audit of all quotas.
    pub audit: RwSignal<Option<Arc<Report>>>,
    pub quota_index: Memo<QuotaIndex>,
    /// Seconds since the epoch, ticking.
    pub now: RwSignal<i64>,
    stopped_at: Option<i64>,
}

/// Runs `$body` on the collection of a kind. `$wrap` makes an `Object` of one of its members.
macro_rules! on_collection {
    ($store:expr, $kind:expr, |$collection:ident, $wrap:pat_param| $body:expr) => {
        match $kind {
            Kind::Node => on_collection!(@ $collection = $store.nodes, $wrap = Object::Node, $body),
            Kind::Project => on_collection!(@ $collection = $store.projects, $wrap = Object::Project, $body),
            Kind::Quota => on_collection!(@ $collection = $store.quotas, $wrap = Object::Quota, $body),
            Kind::Pod => on_collection!(@ $collection = $store.pods, $wrap = Object::Pod, $body),
            Kind::Scheduler => on_collection!(@ $collection = $store.schedulers, $wrap = Object::Scheduler, $body),
        }
    };
    (@ $collection:ident = $source:expr, $wrap:pat_param = $variant:expr, $body:expr) => {{
        let ($collection, $wrap) = ($source, $variant);
        $body
    }};
}

impl Store {
    /// `time` stops the clock, for a snapshot.
    pub fn new(time: Option<i64>) -> Self {
        let (nodes, projects, quotas) = (Collection::new(), Collection::<Project>::new(), Collection::new());
        let schedulers = Collection::<Scheduler>::new();
        let default_node_selector = Memo::new(move |_| {
            let is_known = matches!(*schedulers.load.read(), Load::Complete | Load::NotInstalled)
                && schedulers.unreadable.read().is_empty();
            is_known
                .then(|| schedulers.get(SCHEDULER_NAME).map(|it| it.default_node_selector.clone()).unwrap_or_default())
        });
        let place = move |nodes: &[_]| {
            projects
                .with_all(|all| Placements::new(all.iter().map(|each| &each.meta), nodes, default_node_selector.get()))
        };
        let now = RwSignal::new(time.unwrap_or_else(browser::now));
        if time.is_none()
            && let Ok(ticking) = set_interval_with_handle(move || now.set(browser::now()), Duration::from_secs(1))
        {
            on_cleanup(move || ticking.clear());
        }
        Self {
            nodes,
            projects,
            quotas,
            pods: Collection::new(),
            pods_project: RwSignal::default(),
            schedulers,
            identity: RwSignal::new(None),
            listed: RwSignal::default(),
            verdicts: RwSignal::default(),
            default_node_selector,
            placements: derived(move || nodes.with_whole(place).flatten()),
            audit: RwSignal::new(None),
            quota_index: Memo::new(move |_| QuotaIndex::new(&quotas.objects.read())),
            now,
            stopped_at: time,
        }
    }

    /// The lists of these kinds, for working out what a change would do.
    pub fn known(self, kinds: &[Kind]) -> Known {
        fn whole<T: HasMeta + Send + Sync>(is_wanted: bool, collection: Collection<T>) -> Option<Vec<Arc<T>>> {
            match collection.load.get() {
                _ if !is_wanted => None,
                Load::Complete | Load::NotInstalled => Some(collection.objects.get()),
                _ => None,
            }
        }
        Known {
            nodes: whole(kinds.contains(&Kind::Node) && self.nodes.unreadable.read().is_empty(), self.nodes),
            projects: whole(kinds.contains(&Kind::Project), self.projects),
            coverage: self.coverage(),
            quota_coverage: self.quota_coverage(),
            quotas: whole(kinds.contains(&Kind::Quota), self.quotas),
            default_node_selector: self.default_node_selector.get(),
            user: self.identity.read().as_ref().and_then(|identity| identity.user.clone()),
        }
    }

    /// The time that rules go by. Reading it subscribes to nothing.
    pub fn time(self) -> i64 {
        self.stopped_at.unwrap_or_else(browser::now)
    }

    pub fn coverage(self) -> Coverage {
        if self.projects.unreadable.read().is_empty() { self.listed.get().0 } else { Coverage::Partial }
    }

    pub fn quota_coverage(self) -> QuotaCoverage {
        if self.quotas.unreadable.read().is_empty() { self.listed.get().1 } else { QuotaCoverage::Partial }
    }

    /// Whether a project that no known quota selects is under none.
    pub fn sees_quotas_over_projects(self) -> bool {
        self.quota_coverage() != QuotaCoverage::Partial
    }

    /// Forgets what depends on who is asking.
    pub fn start_over(self) {
        self.projects.clear(Load::Loading);
        self.quotas.clear(Load::Loading);
        self.listed.set(Default::default());
        self.audit.set(None);
    }

    /// Whether every project that a quota selects or lists is here.
    pub fn sees_all_members(self) -> bool {
        self.coverage() != Coverage::Partial
    }

    pub fn sees_all_projects(self) -> bool {
        self.coverage() == Coverage::Whole
    }

    pub fn load(self, kind: Kind) -> Load {
        on_collection!(self, kind, |collection, _| collection.load.get())
    }

    /// Whether the list is on its way and worth waiting for, which one that keeps failing is not.
    pub fn is_loading(self, kind: Kind) -> bool {
        matches!(self.load(kind), Load::Loading | Load::NamesOnly) && self.freshness(kind) == Freshness::Live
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

    /// Takes an object from the answer to a request. Only one that `is_new` may be added to its list.
    pub fn learn(self, object: &Object, is_new: bool) {
        match object {
            Object::Node(node) => self.nodes.learn(node, is_new),
            Object::Project(project) => self.projects.learn(project, is_new),
            Object::Quota(quota) => self.quotas.learn(quota, is_new),
            Object::Pod(pod) => self.pods.learn(pod, is_new),
            Object::Scheduler(scheduler) => self.schedulers.learn(scheduler, is_new),
        }
    }

    pub fn forget(self, target: &Target) {
        on_collection!(self, target.kind, |collection, _| collection.remove(&target.name, &target.uid));
    }

    pub fn announce(self, kind: Kind) {
        on_collection!(self, kind, |collection, _| collection.announce());
    }
}
