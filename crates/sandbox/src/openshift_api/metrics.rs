//! metrics.k8s.io, with made-up figures: each running pod uses a fixed share of what it requests.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::Json;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use model::node::{Node, Readiness};
use model::pod::{Pod, Side};
use model::quantity::Quantity;
use serde_json::{Value, json};

use super::answer::Answer;
use super::caller::Caller;
use super::{NODE_METRICS, POD_METRICS, Resource, Server};
use crate::api;

/// What a node's own programs use, in cores and bytes.
const IDLE: [f64; 2] = [0.25, 1.5e9];

fn usage(pod: &Pod) -> [f64; 2] {
    let share = 0.35 + (BuildHasherDefault::<DefaultHasher>::new().hash_one(&pod.meta.name) % 50) as f64 / 100.0;
    ["cpu", "memory"].map(|resource| pod.size.cost(Side::Requests, resource).fraction_of(Quantity::whole(1)) * share)
}

fn figures([cores, bytes]: [f64; 2]) -> Value {
    json!({ "cpu": format!("{:.0}n", cores * 1e9), "memory": format!("{:.0}Ki", bytes / 1024.0) })
}

fn list(resource: Resource, mut items: Vec<Value>) -> Answer {
    for item in &mut items {
        (item["timestamp"], item["window"]) =
            (json!(model::clock::format(jiff::Timestamp::now().as_second())), json!("15s"));
    }
    let kind = format!("{}List", resource.kind);
    Ok(Json(json!({ "kind": kind, "apiVersion": resource.api_version(), "metadata": {}, "items": items }))
        .into_response())
}

pub async fn of_nodes(caller: Caller, State(server): State<Server>) -> Answer {
    caller.must("list", NODE_METRICS, "", "").await?;
    let nodes = caller.items("/api/v1/nodes").await?;
    let nodes = nodes.iter().filter_map(|node| api::decode::<Node>(node).ok());
    let ready = nodes.filter(|node| node.state.iter().any(|state| state.readiness == Readiness::Ready));
    let mut used: HashMap<_, _> = ready.map(|node| (node.meta.name, IDLE)).collect();
    for pod in server.mirror.world().pods.all().filter(|pod| &*pod.phase == "Running") {
        let [cores, bytes] = usage(pod);
        used.entry(pod.node.clone()).and_modify(|sum| *sum = [sum[0] + cores, sum[1] + bytes]);
    }
    list(
        NODE_METRICS,
        used.into_iter().map(|(name, used)| json!({ "metadata": { "name": name }, "usage": figures(used) })).collect(),
    )
}

pub async fn of_pods(caller: Caller, State(server): State<Server>, project: Option<Path<String>>) -> Answer {
    let project = project.map(|Path(name)| name).unwrap_or_default();
    caller.must("list", POD_METRICS, &project, "").await?;
    let world = server.mirror.world();
    let running = world
        .pods
        .all()
        .filter(|pod| &*pod.phase == "Running" && (project.is_empty() || *pod.meta.namespace == *project));
    let item = |pod: &Pod| json!({ "metadata": { "name": pod.meta.name, "namespace": pod.meta.namespace }, "containers": [{ "name": "main", "usage": figures(usage(pod)) }] });
    list(POD_METRICS, running.map(|pod| item(pod)).collect())
}
