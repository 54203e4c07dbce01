//! Stands in for OpenShift's ClusterResourceQuota controller. It counts by the rules in `model`.

mod due;
mod status;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, stream};
use http::Method;
use kube::Client;
use kube::api::ApiResource;
use kube::discovery::{Discovery, Scope};
use model::text::Text;
use model::usage::COUNTED_VERBS;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::api::{self, QUOTAS};
use crate::mirror::Mirror;

const DISCOVERY_INTERVAL: Duration = Duration::from_secs(3);

/// Runs until dropped. `settled` is told whenever no status is left to write.
pub async fn run(mirror: Mirror, settled: Arc<Notify>) {
    let (mut changes, mut last_discovery) = (mirror.changes(), None::<(Instant, Vec<Text>)>);
    loop {
        changes.next().await;
        let unknown = due::kinds_not_followed(&mirror.world());
        let is_due = |(at, sought): &(Instant, Vec<Text>)| at.elapsed() > DISCOVERY_INTERVAL || *sought != unknown;
        if !unknown.is_empty() && last_discovery.as_ref().is_none_or(is_due) {
            for (kind, resource) in discover(&mirror.client, &unknown).await.unwrap_or_default() {
                mirror.count(kind, resource);
            }
            last_discovery = Some((Instant::now(), unknown));
        }

        let Some(patches) = due::patches(&mut mirror.world(), jiff::Timestamp::now().as_second()) else { continue };
        if patches.is_empty() {
            settled.notify_one();
        }
        stream::iter(patches).for_each_concurrent(8, |(name, patch)| write(&mirror, name, patch)).await;
    }
}

async fn write(mirror: &Mirror, name: Text, patch: Value) {
    let written = api::send(&mirror.client, Method::PATCH, &format!("{QUOTAS}/{name}/status"), &patch).await;
    // A conflict or a deletion brings an event of its own.
    if let Err(error) = written
        && !matches!(api::status_code(&error), Some(404 | 409))
    {
        eprintln!("quota controller: {error:#}");
        mirror.world().quotas.changed.insert(name);
    }
}

/// Those of the `resource.group` names that the server has as namespaced resources which can be counted.
async fn discover(client: &Client, sought: &[Text]) -> Result<Vec<(Text, ApiResource)>> {
    let discovery = Discovery::new(client.clone()).run_aggregated().await?;
    let resources = discovery.groups().flat_map(|group| group.recommended_resources());
    let countable = resources.filter(|(_, can)| {
        can.scope == Scope::Namespaced && COUNTED_VERBS.iter().all(|verb| can.supports_operation(verb))
    });
    let named = countable.map(|(resource, _)| {
        (Text::from(format!("{}.{}", resource.plural, resource.group).trim_end_matches('.')), resource)
    });
    Ok(named.filter(|(name, _)| sought.contains(name)).collect())
}
