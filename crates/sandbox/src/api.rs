//! Puts objects, given as JSON, into the cluster.

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Method, Request, header};
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

const WRITES_AT_ONCE: usize = 16;

fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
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

/// A PATCH is a JSON patch when its body is an array, and a merge patch otherwise.
pub async fn send(client: &Client, method: Method, path: &str, body: &Value) -> Result<()> {
    let content_type = match method {
        Method::PATCH if body.is_array() => "application/json-patch+json",
        Method::PATCH => "application/merge-patch+json",
        _ => "application/json",
    };
    let request = Request::builder().method(&method).uri(path).header(header::CONTENT_TYPE, content_type);
    let answer = client.request::<IgnoredAny>(request.body(serde_json::to_vec(body)?)?).await;
    answer.map(drop).with_context(|| format!("{method} {path}"))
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
        let stored: Value = serde_json::from_str(&get_text(client, path).await?)?;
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
