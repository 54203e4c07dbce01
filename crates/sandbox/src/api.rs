//! Puts objects, given as JSON, into the cluster.

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Method, Request, header};
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind};
use model::meta::Meta;
use serde_json::{Value, json};
use wire::{Decode, Encoding, ListReader};

pub const NAMESPACES: &str = "/api/v1/namespaces";
pub const QUOTAS: &str = "/apis/quota.openshift.io/v1/clusterresourcequotas";
pub const WRITES_AT_ONCE: usize = 16;

/// Empty where the object has none.
pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub fn collection_path(object: &Value) -> String {
    let api_version = text(object, "/apiVersion");
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let plural = ApiResource::from_gvk(&GroupVersionKind::gvk("", "", text(object, "/kind"))).plural;
    match text(object, "/metadata/namespace") {
        "" => format!("/{root}/{api_version}/{plural}"),
        namespace => format!("/{root}/{api_version}/namespaces/{namespace}/{plural}"),
    }
}

pub fn object_path(object: &Value) -> String {
    format!("{}/{}", collection_path(object), text(object, "/metadata/name"))
}

pub async fn get_text(client: &Client, path: &str) -> Result<String> {
    Ok(client.request_text(Request::get(path).body(Vec::new())?).await?)
}

pub async fn get(client: &Client, path: &str) -> Result<Value> {
    Ok(serde_json::from_str(&get_text(client, path).await?)?)
}

/// None if the object, or its kind, does not exist.
pub async fn find(client: &Client, path: &str) -> Result<Option<Value>> {
    match get(client, path).await {
        Err(error) if status_code(&error) == Some(404) => Ok(None),
        found => found.map(Some),
    }
}

pub fn decode<T: Decode>(object: &Value) -> Result<T> {
    Ok(T::from_json(&serde_json::to_vec(object)?)?)
}

/// The metadata of each object in a collection, which is far less to read than the objects.
pub async fn list_metadata(client: &Client, path: &str) -> Result<Vec<Meta>> {
    let accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
    let text = client.request_text(Request::get(path).header(header::ACCEPT, accept).body(Vec::new())?).await?;
    let mut reader = ListReader::new(Encoding::Json, Meta::decoder());
    reader.push(text.as_bytes())?;
    Ok(reader.finish()?.items.iter().map(|each| each.meta().clone()).collect())
}

/// A PATCH is a JSON patch when its body is an array, and a merge patch otherwise.
pub async fn send(client: &Client, method: Method, path: &str, body: &Value) -> Result<()> {
    exchange(client, method, path, body).await.map(drop)
}

/// Makes the object, and gives the reference by which others name it as their controller.
pub async fn create_owner(client: &Client, object: &Value) -> Result<Value> {
    let made = Meta::from_json(exchange(client, Method::POST, &collection_path(object), object).await?.as_bytes())?;
    Ok(json!({ "apiVersion": object["apiVersion"], "kind": object["kind"], "name": made.name, "uid": made.uid,
        "controller": true, "blockOwnerDeletion": true }))
}

async fn exchange(client: &Client, method: Method, path: &str, body: &Value) -> Result<String> {
    let content_type = match method {
        Method::PATCH if body.is_array() => "application/json-patch+json",
        Method::PATCH => "application/merge-patch+json",
        _ => "application/json",
    };
    let request = Request::builder().method(&method).uri(path).header(header::CONTENT_TYPE, content_type);
    let answer = client.request_text(request.body(serde_json::to_vec(body)?)?).await;
    answer.with_context(|| format!("{method} {path}"))
}

pub fn status_code(error: &anyhow::Error) -> Option<u16> {
    match error.downcast_ref()? {
        kube::Error::Api(status) => Some(status.code),
        _ => None,
    }
}

/// Creates or replaces the object, then writes its status if it has one.
pub async fn apply(client: &Client, object: &Value) -> Result<()> {
    let path = object_path(object);
    match send(client, Method::POST, &collection_path(object), object).await {
        // A node is the one kind that is created with its status.
        Ok(()) if object["kind"] == "Node" => return Ok(()),
        Err(error) if status_code(&error) == Some(409) => replace(client, &path, object).await?,
        other => other?,
    }
    match object.get("status") {
        Some(status) => send(client, Method::PATCH, &format!("{path}/status"), &json!({ "status": status })).await,
        None => Ok(()),
    }
}

async fn replace(client: &Client, path: &str, object: &Value) -> Result<()> {
    let mut object = object.clone();
    loop {
        let stored = get(client, path).await?;
        object["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
        match send(client, Method::PUT, path, &object).await {
            Err(error) if status_code(&error) == Some(409) => {}
            other => return other,
        }
    }
}

pub async fn apply_all(client: &Client, objects: impl IntoIterator<Item = Value>) -> Result<()> {
    let writes = stream::iter(objects).map(|object| async move { apply(client, &object).await });
    writes.buffer_unordered(WRITES_AT_ONCE).try_collect().await
}
