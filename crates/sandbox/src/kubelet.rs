//! Stands in for the kubelets: a bound pod becomes Running and Ready, and a deleted one goes. Nothing really runs.

use std::sync::Arc;

use anyhow::Result;
use futures::{StreamExt, stream};
use http::Method;
use kube::Client;
use model::pod::Pod;
use serde_json::{Value, json};

use crate::FROZEN;
use crate::api::{self, NAMESPACES, WRITES_AT_ONCE};
use crate::mirror::Mirror;
use crate::objects::pod::status;

pub async fn run(mirror: Mirror) {
    let mut changes = mirror.changes();
    loop {
        changes.next().await;
        let due: Vec<Arc<Pod>> = mirror.world().pods.all().filter(|pod| is_due(pod)).cloned().collect();
        // Whatever fails is tried again in the next round.
        let client = &mirror.client;
        stream::iter(due).for_each_concurrent(WRITES_AT_ONCE, |pod| async move { _ = act(client, &pod).await }).await;
    }
}

fn is_due(pod: &Pod) -> bool {
    let has_work =
        if pod.meta.deleted.is_some() { pod.deletion_grace_seconds != Some(0) } else { &*pod.phase == "Pending" };
    has_work && !pod.node.is_empty() && pod.meta.annotations.get(FROZEN).is_none()
}

/// Each write names the pod as it was seen, so that it lands on no later one.
async fn act(client: &Client, pod: &Pod) -> Result<()> {
    let path = format!("{NAMESPACES}/{}/pods/{}", pod.meta.namespace, pod.meta.name);
    if pod.meta.deleted.is_some() {
        let options = json!({ "gracePeriodSeconds": 0, "preconditions": { "uid": pod.meta.uid } });
        return api::send(client, Method::DELETE, &path, &options).await;
    }
    let whole: Value = api::get(client, &path).await?;
    let patch = json!({ "metadata": { "resourceVersion": pod.meta.resource_version }, "status": status(&whole["spec"], "Running") });
    api::send(client, Method::PATCH, &format!("{path}/status"), &patch).await
}
