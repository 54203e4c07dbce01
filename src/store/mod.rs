//! What is known of the cluster now, with its indexes. It is fed by the client's events, or by a snapshot.

mod audits;
mod blocked;
mod collection;
mod comparisons;
mod enforcements;
mod file_job;
mod footprints;
mod imports;
mod inventory;
mod journal;
mod list_state;
mod lists;
mod metrics;
mod opener;
mod permissions;
mod pods;
mod readers;
mod readings;
mod source;
mod worker;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use audits::{Audits, Demand, Round};
pub use blocked::BlockedWorkloads;
use client::{Identity, Scope};
pub use collection::Collection;
pub use comparisons::Comparisons;
pub use file_job::{FileJob, Offers};
pub use imports::Imports;
pub use inventory::LiveInventory;
pub use journal::{Journal, Recording};
use leptos::prelude::*;
pub use list_state::{ListState, Load};
use lists::Lists;
pub use metrics::Usage;
use model::gap::Gap;
use model::impact::Cluster;
use model::meta::{DynObject, FromDyn, HasMeta, Meta};
use model::node::Node;
use model::object::{Kind, Object, Target};
use model::placement::{Placements, Scheduler};
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage, QuotaIndex};
use model::text::Text;
pub use opener::Opener;
use permissions::Permissions;
pub use pods::{Pods, in_own_task};
use readings::Readings;
use snapshot::Snapshot;
pub use source::{Api, Source};

use crate::platform::clock::{every, now};
use crate::platform::reactive::{derived, set_if_changed};

pub const SCHEDULER_NAME: &str = "cluster";
/// How long what was read is kept after its last reader, so that going back to a page costs nothing.
const LINGER_SECONDS: i64 = 180;

#[derive(Clone, Copy)]
pub struct Store {
    pub source: Source,
    pub nodes: Collection<Node>,
    pub projects: Collection<Project>,
    pub quotas: Collection<Quota>,
    pub schedulers: Collection<Scheduler>,
    pub lists: Lists,
    pub readings: Readings,
    pub permissions: Permissions,
    pub audits: Audits,
    pub enforcements: enforcements::Enforcements,
    pub identity: RwSignal<Option<Identity>>,
    /// Tells that the main lists are to be read anew.
    pub rereads: Trigger,
    /// Until a view sets it, only the nodes' names and labels are read.
    pub wants_whole_nodes: RwSignal<bool>,

    /// Absent while the Scheduler cannot be read; empty when there is no default.
    pub default_node_selector: Memo<Option<Text>>,
    /// Absent until the nodes and the projects are all here.
    pub placements: Memo<Option<Placements>>,
    pub quota_index: Memo<QuotaIndex>,
    /// Seconds since the epoch, ticking.
    pub now: RwSignal<i64>,
    /// A snapshot's own time.
    stopped_at: Option<i64>,
    pods: pods::AllPods,
    node_metrics: metrics::Metrics,
    project_metrics: metrics::Metrics,
    reader_lists: readers::ReaderLists,
}

/// Runs `$body` on the collection that holds a kind's objects in a namespace.
macro_rules! on_collection {
    ($store:expr, $kind:expr, $namespace:expr, |$collection:ident| $body:expr) => {
        match $kind {
            Kind::Node => on_collection!(@ $collection = $store.nodes, $body),
            Kind::Project => on_collection!(@ $collection = $store.projects, $body),
            Kind::Quota => on_collection!(@ $collection = $store.quotas, $body),
            Kind::Scheduler => on_collection!(@ $collection = $store.schedulers, $body),
            other => on_collection!(@ $collection = $store.lists.of_namespace(other.resource(), $namespace), $body),
        }
    };
    (@ $collection:ident = $source:expr, $body:expr) => {{
        let $collection = $source;
        $body
    }};
}

impl Store {
    pub fn new(source: Source) -> Self {
        let (nodes, projects, quotas) = (Collection::new(), Collection::<Project>::new(), Collection::new());
        let schedulers = Collection::<Scheduler>::new();
        let default_node_selector = Memo::new(move |_| {
            let is_known = matches!(*schedulers.state.load.read(), Load::Complete | Load::NotInstalled)
                && schedulers.state.unreadable.read().is_empty();
            is_known
                .then(|| schedulers.get(SCHEDULER_NAME).map(|it| it.default_node_selector.clone()).unwrap_or_default())
        });
        let place = move |nodes: &[_]| {
            projects
                .with_all(|all| Placements::new(all.iter().map(|each| &each.meta), nodes, default_node_selector.get()))
        };
        let stopped_at = source.snapshot().and_then(|snapshot| snapshot.time);
        let ticking = RwSignal::new(stopped_at.unwrap_or_else(now));
        every(Duration::from_secs(1), move || set_if_changed(ticking, stopped_at.unwrap_or_else(now)));
        Self {
            source,
            nodes,
            projects,
            quotas,
            schedulers,
            lists: Lists::new(source),
            readings: Readings::new(),
            permissions: Permissions::new(source),
            audits: Audits::new(),
            enforcements: enforcements::Enforcements::new(),
            identity: RwSignal::new(None),
            rereads: Trigger::new(),
            wants_whole_nodes: RwSignal::new(false),

            default_node_selector,
            placements: derived(move || nodes.with_whole(place).flatten()),
            quota_index: Memo::new(move |_| QuotaIndex::new(&quotas.objects.read())),
            now: ticking,
            stopped_at,
            pods: pods::AllPods::new(),
            node_metrics: metrics::Metrics::new(),
            project_metrics: metrics::Metrics::new(),
            reader_lists: readers::ReaderLists::new(),
        }
    }

    pub fn fill(self, snapshot: &Snapshot) {
        Kind::CLUSTER
            .into_iter()
            .for_each(|kind| on_collection!(self, kind, "", |all| all.fill(snapshot, kind.resource(), "")));
        let user = Some(Text::from(snapshot.header.user.as_str())).filter(|user| !user.is_empty());
        self.identity.set(Some(Identity { user, cluster: None, server: None, has_project_api: true }));
    }

    /// Runs the audit, and lets go of what nobody reads. The three lists need neither, so this can start later.
    pub fn start_services(self) {
        audits::run(self);
        self.keep_enforcements();
        every(Duration::from_secs(1), move || {
            self.lists.close_unread();
            self.readings.drop_unread();
            self.drop_closed_readers();
            self.drop_closed_pods();
        });
        let user = Memo::new(move |_| self.identity.get().and_then(|identity| identity.user));
        Effect::new(move |had_user: Option<bool>| {
            if had_user == Some(true) {
                self.lists.restart();
                self.audit_again();
            }
            user.read().is_some()
        });
    }

    /// Lists everything anew. A watch that has died unnoticed can leave a list behind for half a minute.
    pub fn read_again(self) {
        Kind::CLUSTER.into_iter().for_each(|kind| on_collection!(self, kind, "", |all| all.clear(Load::Loading)));
        self.rereads.notify();
        self.lists.restart();
        self.audit_again();
    }

    /// Forgets what depends on who is asking.
    pub fn start_over(self) {
        for kind in [Kind::Project, Kind::Quota] {
            on_collection!(self, kind, "", |all| all.clear(Load::Loading));
            self.state(kind).is_narrowed.set(false);
        }
        self.permissions.forget();
    }

    /// The lists of these kinds, for working out what a change would do.
    pub fn cluster(self, kinds: &BTreeSet<Kind>) -> Cluster {
        fn whole<T: FromDyn>(is_wanted: bool, collection: Collection<T>) -> Option<Arc<Vec<Arc<T>>>> {
            let is_here = is_wanted && matches!(*collection.state.load.read(), Load::Complete | Load::NotInstalled);
            is_here.then(|| collection.objects.get().into())
        }
        let gap = |&kind: &Kind| Some((kind, self.state(kind).gap_or_hole(kind.resource())?));
        Cluster {
            nodes: whole(kinds.contains(&Kind::Node) && self.nodes.state.unreadable.read().is_empty(), self.nodes),
            projects: whole(kinds.contains(&Kind::Project), self.projects),
            quotas: whole(kinds.contains(&Kind::Quota), self.quotas),
            default_node_selector: self.default_node_selector.get(),
            gaps: kinds.iter().filter_map(gap).collect(),
            coverage: self.coverage(),
            quota_coverage: self.quota_coverage(),
            unreadable_quotas: Vec::new(),
            user: self.identity.read().as_ref().and_then(|identity| identity.user.clone()),
        }
    }

    /// The time that rules go by. Reading it subscribes to nothing.
    pub fn time(self) -> i64 {
        self.stopped_at.unwrap_or_else(now)
    }

    pub fn coverage(self) -> Coverage {
        let state = self.projects.state;
        match self.source.snapshot() {
            _ if state.is_narrowed.get() || !state.unreadable.read().is_empty() => Coverage::Partial,
            _ if matches!(*state.load.read(), Load::Forbidden(_)) => Coverage::Partial,
            snapshot => snapshot.map_or(Coverage::Whole, |snapshot| snapshot.coverage),
        }
    }

    pub fn quota_coverage(self) -> QuotaCoverage {
        match self.source.snapshot() {
            _ if !self.quotas.state.unreadable.read().is_empty() => QuotaCoverage::Partial,
            _ if self.quotas.state.is_narrowed.get() => QuotaCoverage::OverProjects,
            snapshot => snapshot.map_or(QuotaCoverage::Whole, |snapshot| snapshot.quota_coverage),
        }
    }

    /// Worked out from the selectors.
    pub fn quotas_over(self, project: &Meta) -> Vec<Arc<Quota>> {
        self.quota_index.read().selecting(project).iter().filter_map(|name| self.quotas.get(name)).collect()
    }

    /// Why the quotas over a project may not all be here, whole and current.
    pub fn quotas_gap(self) -> Option<Gap> {
        self.quota_coverage().gap(self.quotas.state.gap_or_hole(Kind::Quota.resource()))
    }

    /// The same for one project, whose labels must be known too.
    pub fn gap_of_quotas_over(self, project: &Text) -> Option<Gap> {
        let is_known = self.projects.get(project).is_some_and(|project| !project.meta.is_placeholder);
        let gaps = [
            self.quotas_gap(),
            self.projects.state.gap().filter(Gap::is_temporary),
            self.awaits_quotas_of(project).then_some(Gap::Loading),
            (!is_known).then(|| Gap::NotCollected("The project’s labels are not known.".into())),
        ];
        gaps.into_iter().flatten().max()
    }

    /// Whether a project that no known quota selects is under none.
    pub fn sees_quotas_over_projects(self) -> bool {
        self.quota_coverage() != QuotaCoverage::Partial
    }

    /// Whether the quotas over the project may not have been read since it last changed.
    pub fn awaits_quotas_of(self, project: &Text) -> bool {
        self.quotas.state.awaiting.read().contains(project)
    }

    /// Whether every project that a quota selects or lists is here.
    pub fn sees_all_members(self) -> bool {
        self.coverage() != Coverage::Partial
    }

    pub fn sees_all_projects(self) -> bool {
        self.coverage() == Coverage::Whole
    }

    /// Of a cluster-scoped kind.
    pub fn state(self, kind: Kind) -> ListState {
        self.state_in(kind, "")
    }

    pub fn state_in(self, kind: Kind, namespace: &str) -> ListState {
        on_collection!(self, kind, namespace, |collection| collection.state)
    }

    pub fn load(self, kind: Kind) -> Load {
        self.state(kind).load.get()
    }

    /// Whether the list is on its way and worth waiting for, which one that keeps failing is not.
    pub fn is_loading(self, kind: Kind) -> bool {
        self.state(kind).gap() == Some(Gap::Loading) && !self.has_all_that_is_wanted(kind)
    }

    /// The same, but also while it fails and is tried again.
    pub fn is_arriving(self, kind: Kind) -> bool {
        self.load(kind).is_arriving() && !self.has_all_that_is_wanted(kind)
    }

    fn has_all_that_is_wanted(self, kind: Kind) -> bool {
        self.load(kind) == Load::NamesOnly && !self.wants_whole_nodes.get()
    }

    pub fn want_whole_nodes(self) {
        set_if_changed(self.wants_whole_nodes, true);
    }

    pub fn is_any_arriving(self) -> bool {
        Kind::CLUSTER.into_iter().any(|kind| self.is_arriving(kind))
    }

    pub fn is_loading_any(self) -> bool {
        Kind::CLUSTER.into_iter().any(|kind| self.is_loading(kind))
    }

    /// Turns true once none of the main lists is loading, and stays so.
    pub fn has_settled(self) -> Memo<bool> {
        Memo::new(move |had_settled| had_settled == Some(&true) || !self.is_loading_any())
    }

    pub fn count(self, kind: Kind) -> Option<usize> {
        on_collection!(self, kind, "", |collection| collection.with_all(<[_]>::len))
    }

    /// Keeps the list that holds the target watched, for as long as the calling view lives.
    pub fn watch_list_of(self, target: &Target) {
        if !target.namespace.is_empty() {
            self.lists.watch(target.kind.resource(), Scope::Namespace(target.namespace.clone()));
        }
    }

    /// Whatever now has the target's namespace and name.
    pub fn get(self, Target { kind, namespace, name, .. }: &Target) -> Option<Object> {
        Object::from_dyn(&on_collection!(self, *kind, namespace, |all| all.find((namespace, name))? as DynObject))
    }

    pub fn with_metas<R>(self, kind: Kind, read: impl FnOnce(&mut dyn Iterator<Item = &Meta>) -> R) -> R {
        on_collection!(self, kind, "", |collection| read(&mut collection.objects.read().iter().map(|each| each.meta())))
    }

    /// Takes an object from the answer to a request. Only one that `is_new` may be added to its list.
    pub fn learn(self, object: Object, is_new: bool) {
        let target = object.target();
        on_collection!(self, target.kind, &target.namespace, |collection| collection.learn(object.into_dyn(), is_new));
    }

    pub fn forget(self, Target { kind, namespace, name, uid }: &Target) {
        on_collection!(self, *kind, namespace, |collection| collection.remove((namespace, name), uid));
    }

    /// Tells readers now of every change that would wait for its batch.
    pub fn announce(self) {
        Kind::CLUSTER.into_iter().for_each(|kind| on_collection!(self, kind, "", |collection| collection.announce()));
        untrack(|| self.lists.all()).into_iter().for_each(Collection::announce);
    }
}
