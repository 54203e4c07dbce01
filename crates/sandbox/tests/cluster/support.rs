use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use kube::Client;
use model::fit::{self, Occupancy, World};
use model::meta::FromDyn;
use model::pod::Pod;
use model::usage::Inventory;
use sandbox::api;
use sandbox::cluster::{Cluster, config_of};
use serde_json::{Value, json};
use wire::{Decode, Encoding, ListReader};

pub fn recorded(name: &str) -> Value {
    let path = format!("{}/../../tests/recorded/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn pick(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

pub async fn client(cluster: &Cluster, user: &str) -> Result<Client> {
    Ok(Client::try_from(config_of(&cluster.kubeconfig(user)).await?)?)
}

pub async fn eventually<T>(attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt().await {
            Err(_) if started.elapsed() < Duration::from_secs(60) => {
                tokio::time::sleep(Duration::from_millis(100)).await
            }
            other => return other,
        }
    }
}

/// A collection as the console reads it: in protobuf where the kind allows, and sorted.
pub async fn read<T: Decode + FromDyn>(client: &Client, path: &str) -> Result<Vec<Arc<T>>> {
    let (encoding, accept) = match T::READS_PROTOBUF {
        true => (Encoding::Protobuf, "application/vnd.kubernetes.protobuf"),
        false => (Encoding::Json, "application/json"),
    };
    let (request, mut bytes) = (http::Request::get(path).header("Accept", accept).body(Vec::new())?, Vec::new());
    futures::AsyncReadExt::read_to_end(&mut Box::pin(client.request_stream(request).await?), &mut bytes).await?;
    let mut reader = ListReader::new(encoding, T::decoder());
    reader.push(&bytes)?;
    let mut list = reader.finish()?;
    list.sort();
    assert_eq!(list.unreadable, []);
    Ok(list.typed().items)
}

/// The cluster, with all that is needed to judge and to replace its pods.
pub async fn world(client: &Client) -> Result<World> {
    let pods: Vec<Arc<Pod>> = read(client, "/api/v1/pods").await?;
    let mut inventory = Inventory::default();
    for (need, names) in fit::needs_to_replace(pods.iter()) {
        let resource = need.resource().unwrap();
        let root = if resource.group().is_empty() { "api" } else { "apis" };
        let mut reader = ListReader::new(Encoding::Json, wire::decoder_of(resource));
        reader.push(
            api::get_text(client, &format!("/{root}/{}/{}", resource.api_version, resource.plural())).await?.as_bytes(),
        )?;
        let mut list = reader.finish()?;
        list.sort();
        inventory.insert_all(&need, &names, &list.items);
    }
    Ok(World {
        nodes: read(client, "/api/v1/nodes").await?.into(),
        projects: read(client, api::NAMESPACES).await?.into(),
        default_node_selector: Some("".into()),
        occupancy: Occupancy::new(pods, true).into(),
        inventory: inventory.into(),
    })
}

/// What the server made, or its status code and message.
pub async fn create(client: &Client, path: &str, body: &Value) -> Result<Value, (u16, String)> {
    let request = http::Request::post(path).header("Content-Type", "application/json");
    client.request(request.body(body.to_string().into_bytes()).unwrap()).await.map_err(|error| match error {
        kube::Error::Api(status) => (status.code, status.message),
        other => panic!("{other}"),
    })
}

pub fn in_project(project: &str, name: &str, kind: &str, spec: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "namespace": project }, "spec": spec })
}

/// One of the shapes that LimitRanges take, or none.
pub fn limit_range(rng: &mut Rng, project: &str) -> Option<Value> {
    let container = pick(
        rng,
        json!([
            null,
            { "defaultRequest": { "cpu": "250m", "memory": "128Mi" }, "default": { "cpu": "500m", "memory": "256Mi" } },
            { "max": { "cpu": "1", "memory": "1Gi" }, "min": { "cpu": "50m", "memory": "32Mi" } },
            { "default": { "cpu": "400m" }, "defaultRequest": { "cpu": "200m" }, "maxLimitRequestRatio": { "cpu": "2.5" } },
            { "min": { "memory": "100Mi" }, "default": { "ephemeral-storage": "1Gi" } },
        ]),
    );
    let pod = pick(rng, json!([null, null, null, { "max": { "cpu": "6" } }, { "min": { "memory": "200Mi" } }]));
    let items =
        [("Container", container), ("Pod", pod), ("PersistentVolumeClaim", json!({ "min": { "storage": "1Mi" } }))];
    let typed = |(kind, mut item): (&str, Value)| {
        item.as_object_mut()?.insert("type".into(), json!(kind)).is_none().then_some(item)
    };
    let limits: Vec<Value> = items.into_iter().filter_map(typed).collect();
    (limits.len() > 1).then(|| in_project(project, "range", "LimitRange", json!({ "limits": limits })))
}
