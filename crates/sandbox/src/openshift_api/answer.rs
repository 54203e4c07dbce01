//! Objects, lists and refusals, in the form that the caller accepts.

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use serde_json::{Value, json};

use super::Resource;

pub type Answer = Result<Response, Refusal>;

/// A Status.
pub struct Refusal(Value);

impl Refusal {
    pub fn new(code: u16, reason: &str, message: &str) -> Self {
        Self(
            json!({ "kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "reason": reason, "message": message }),
        )
    }
}

/// The API server's own refusal is passed on.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(kube::Error::Api(status)) => Self::new(status.code, &status.reason, &status.message),
            _ => Self::new(503, "ServiceUnavailable", &format!("{error:#}")),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let code = self.0["code"].as_u64().and_then(|code| StatusCode::from_u16(code as u16).ok());
        (code.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), Json(self.0)).into_response()
    }
}

/// A table's titles after Name, and the cells under them.
pub type Columns = ([&'static str; 2], fn(&Value) -> [String; 2]);

pub fn typed(resource: Resource, mut object: Value) -> Value {
    (object["apiVersion"], object["kind"]) = (resource.api_version().into(), resource.kind.into());
    object
}

pub fn object(accept: &str, resource: Resource, object: Value) -> Response {
    let object = typed(resource, object);
    match accept.starts_with("application/yaml") {
        true => ([("content-type", "application/yaml")], serde_saphyr::to_string(&object).unwrap_or_default())
            .into_response(),
        false => Json(object).into_response(),
    }
}

/// Such a list has no version, and its items have no kind.
pub fn list(accept: &str, resource: Resource, (titles, cells): Columns, mut items: Vec<Value>) -> Response {
    let partial = |item: &Value| json!({ "kind": "PartialObjectMetadata", "apiVersion": "meta.k8s.io/v1", "metadata": item["metadata"] });
    let mut list = if accept.contains("as=Table") {
        let column = |name, format| json!({ "name": name, "type": "string", "format": format, "priority": 0 });
        let row = |item: &Value| {
            let [second, third] = cells(item);
            json!({ "cells": [item["metadata"]["name"], second, third], "object": partial(item) })
        };
        let columns = [column("Name", "name"), column(titles[0], ""), column(titles[1], "")];
        json!({ "kind": "Table", "apiVersion": "meta.k8s.io/v1", "columnDefinitions": columns, "rows": items.iter().map(row).collect::<Value>() })
    } else if accept.contains("as=PartialObjectMetadataList") {
        json!({ "kind": "PartialObjectMetadataList", "apiVersion": "meta.k8s.io/v1", "items": items.iter().map(partial).collect::<Value>() })
    } else {
        items
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|item| item.retain(|key, _| key != "kind" && key != "apiVersion"));
        json!({ "kind": format!("{}List", resource.kind), "apiVersion": resource.api_version(), "items": items })
    };
    list["metadata"] = json!({});
    Json(list).into_response()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
