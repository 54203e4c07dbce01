//! Where the objects come from: the API server, or files. Pages ask here, and need not know which.

mod audit;

use std::sync::Arc;

pub use audit::{AuditProgress, Extent};
use leptos::prelude::*;
use model::meta::HasMeta;
use model::object::{Kind, Target};
use model::text::Text;
use model::usage::{Gap, Inventory, Needs};
use snapshot::resource::{NAMESPACES, NODES, QUOTAS, SCHEDULERS};
use snapshot::{Resource, Snapshot};
use wire::Decode;

use crate::cluster::{Api, CORE, Failure, follow, namespaced_path};
use crate::store::{Collection, Identity, Load, Store};

#[derive(Clone, Copy)]
pub enum Source {
    Live(Api),
    Files(StoredValue<Arc<Snapshot>>),
}

impl Source {
    pub fn api(self) -> Option<Api> {
        if let Self::Live(api) = self { Some(api) } else { None }
    }

    pub fn snapshot(self) -> Option<Arc<Snapshot>> {
        if let Self::Files(snapshot) = self { snapshot.try_get_value() } else { None }
    }

    /// Keeps one project's objects of a core resource in the collection, until dropped.
    pub async fn follow_in_project<T: Decode + HasMeta + Send + Sync>(
        self,
        resource: Resource,
        project: &str,
        collection: Collection<T>,
    ) {
        match self {
            Self::Live(api) => follow(api, namespaced_path(CORE, project, resource.name), collection).await,
            Self::Files(snapshot) => fill(collection, &snapshot.read_value(), resource, project),
        }
    }

    /// `on_progress` hears of each source and project that is done.
    pub async fn inventory(self, needs: &Needs, inventory: &mut Inventory, on_progress: &dyn Fn(usize)) {
        match self {
            Self::Live(api) => api.inventory(needs, inventory, on_progress).await,
            Self::Files(snapshot) => snapshot.read_value().inventory(needs, inventory),
        }
    }

    pub async fn yaml(self, store: Store, target: &Target) -> Result<String, Failure> {
        let Self::Live(api) = self else {
            let json = self.snapshot().and_then(|snapshot| snapshot.json(target)).unwrap_or_default();
            return Ok(model::export::to_yaml(
                &serde_json::from_slice(json.as_bytes()).map_err(wire::DecodeError::from)?,
            ));
        };
        let quota = untrack(|| store.quotas.get(&target.name)).filter(|_| target.kind == Kind::Quota);
        let member = quota
            .and_then(|quota| Some(quota.members(&store.projects.objects.read_untracked()).first()?.meta.name.clone()));
        api.yaml(target, member).await
    }
}

pub fn fill_store(store: Store, snapshot: &Snapshot) {
    store.listed.set((snapshot.coverage, snapshot.quota_coverage));
    fill(store.nodes, snapshot, NODES, "");
    fill(store.projects, snapshot, NAMESPACES, "");
    fill(store.quotas, snapshot, QUOTAS, "");
    fill(store.schedulers, snapshot, SCHEDULERS, "");
    let user = Some(Text::from(snapshot.header.user.as_str())).filter(|user| !user.is_empty());
    store.identity.set(Some(Identity { user, cluster: None, server: None, has_project_api: true }));
}

fn fill<T: HasMeta + Send + Sync>(collection: Collection<T>, snapshot: &Snapshot, resource: Resource, namespace: &str) {
    match snapshot.list(resource, namespace) {
        Ok(list) => collection.replace(list, Load::Complete),
        Err(Gap::NoSuchResource) => collection.clear(Load::NotInstalled),
        Err(Gap::Failed(reason)) => collection.clear(Load::NotCollected(reason)),
    }
}
