//! Waits until the controllers have had their first word on every workload.

use anyhow::Result;
use kube::Client;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::api;
use crate::cluster::Cluster;

const COLLECTIONS: [&str; 4] =
    ["apps/v1/daemonsets", "apps/v1/statefulsets", "policy/v1/poddisruptionbudgets", "apps/v1/deployments"];

#[derive(Deserialize)]
struct List {
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    status: Status,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    observed_generation: Option<IgnoredAny>,
    conditions: Option<Vec<Condition>>,
}

#[derive(Deserialize)]
struct Condition {
    r#type: String,
    status: String,
}

impl Status {
    fn is_settled(&self) -> bool {
        let is_unavailable = |each: &Condition| each.r#type == "Available" && each.status != "True";
        self.observed_generation.is_some() && !self.conditions.iter().flatten().any(is_unavailable)
    }
}

async fn is_settled(client: &Client, collection: &str) -> Result<bool> {
    let started = tokio::time::Instant::now();
    let list: List = serde_json::from_str(&api::get_text(client, &format!("/apis/{collection}")).await?)?;
    let is_settled = list.items.iter().all(|each| each.status.is_settled());
    // On a large cluster, asking without a pause would slow down what is being waited for.
    if !is_settled {
        tokio::time::sleep(started.elapsed() * 4).await;
    }
    Ok(is_settled)
}

pub async fn wait(cluster: &mut Cluster) -> Result<()> {
    for collection in COLLECTIONS {
        while !is_settled(&cluster.client, collection).await? {
            cluster.processes.check()?;
        }
    }
    Ok(())
}
