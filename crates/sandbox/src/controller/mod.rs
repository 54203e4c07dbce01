//! Stands in for OpenShift's ClusterResourceQuota controller. It counts by the rules in `model`, and enforces nothing.

mod feed;
mod status;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use feed::follow;
use futures::{StreamExt, stream};
use http::Method;
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind};
use kube::discovery::{Discovery, Scope, verbs};
use model::text::Text;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use world::World;

use crate::api;

/// While a quota has this annotation, its status is left alone.
pub const FROZEN: &str = "sandbox.shiftmeter.example/frozen";
const QUOTAS: &str = "/apis/quota.openshift.io/v1/clusterresourcequotas";
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Shared {
    world: Mutex<World>,
    changed: Notify,
}

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs until dropped. `settled` is told whenever no status is left to write.
pub async fn run(client: Client, settled: Arc<Notify>) {
    let shared = Arc::new(Shared::default());
    let core = |kind| ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", kind));
    let quotas = ApiResource::from_gvk(&GroupVersionKind::gvk("quota.openshift.io", "v1", "ClusterResourceQuota"));
    let mut feeds = JoinSet::new();
    feeds.spawn(follow(client.clone(), quotas, shared.clone(), |world| &mut world.quotas));
    feeds.spawn(follow(client.clone(), core("Namespace"), shared.clone(), |world| &mut world.projects));
    feeds.spawn(follow(client.clone(), core("Pod"), shared.clone(), |world| &mut world.pods));
    feeds.spawn(follow(client.clone(), core("Service"), shared.clone(), |world| &mut world.services));
    feeds.spawn(follow(client.clone(), core("PersistentVolumeClaim"), shared.clone(), |world| &mut world.claims));

    let mut last_discovery: Option<(Instant, Vec<Text>)> = None;
    loop {
        // The time-out catches what changes by the clock alone: a pod that outstays its grace period.
        _ = timeout(Duration::from_secs(1), shared.changed.notified()).await;
        sleep(Duration::from_millis(10)).await;

        let unknown = shared.world().kinds_not_followed();
        let is_due = |(at, sought): &(Instant, Vec<Text>)| at.elapsed() > DISCOVERY_INTERVAL || *sought != unknown;
        if !unknown.is_empty() && last_discovery.as_ref().is_none_or(is_due) {
            for (kind, resource) in discover(&client, &unknown).await.unwrap_or_default() {
                shared.world().counted.insert(kind.clone(), feed::Feed::default());
                let pick = feed::picker(move |world| world.counted.entry(kind.clone()).or_default());
                feeds.spawn(follow(client.clone(), resource, shared.clone(), pick));
            }
            last_discovery = Some((Instant::now(), unknown));
        }

        let Some(patches) = shared.world().due_patches(jiff::Timestamp::now().as_second()) else { continue };
        if patches.is_empty() {
            settled.notify_one();
        }
        stream::iter(patches).for_each_concurrent(8, |(name, patch)| write(&client, &shared, name, patch)).await;
    }
}

async fn write(client: &Client, shared: &Shared, name: Text, patch: Value) {
    let written = api::send(client, Method::PATCH, &format!("{QUOTAS}/{name}/status"), &patch).await;
    // A conflict or a deletion brings an event of its own.
    if let Err(error) = written
        && !matches!(api::status_code(&error), Some(404 | 409))
    {
        eprintln!("quota controller: {error:#}");
        shared.world().quotas.changed.insert(name);
    }
}

/// Those of the `resource.group` names that the server has as namespaced resources.
async fn discover(client: &Client, sought: &[Text]) -> Result<Vec<(Text, ApiResource)>> {
    let discovery = Discovery::new(client.clone()).run_aggregated().await?;
    let resources = discovery.groups().flat_map(|group| group.recommended_resources());
    let countable = resources.filter(|(_, can)| can.scope == Scope::Namespaced && can.supports_operation(verbs::WATCH));
    let named = countable.map(|(resource, _)| {
        (Text::from(format!("{}.{}", resource.plural, resource.group).trim_end_matches('.')), resource)
    });
    Ok(named.filter(|(name, _)| sought.contains(name)).collect())
}
