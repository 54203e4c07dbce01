//! Who is asking, and what they may do. The real API server decides both.

use std::collections::HashMap;

use anyhow::Result;
use axum::extract::{FromRequestParts, Query};
use http::request::Parts;
use http::{HeaderMap, Request, header};
use kube::Client;
use serde_json::{Value, json};

use super::answer::{Refusal, text};
use super::{Resource, Server};
use crate::api;

#[derive(Clone)]
pub struct Caller {
    pub name: String,
    pub accept: String,
    pub admin: Client,
    query: HashMap<String, String>,
    credentials: HeaderMap,
    anonymous: Client,
}

impl FromRequestParts<Server> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Refusal> {
        let credentials = parts
            .headers
            .iter()
            .filter(|(name, _)| *name == header::AUTHORIZATION || name.as_str().starts_with("impersonate-"));
        let mut caller = Self {
            name: String::new(),
            accept: parts.headers.get(header::ACCEPT).and_then(|value| value.to_str().ok()).unwrap_or_default().into(),
            admin: server.mirror.client.clone(),
            query: Query::try_from_uri(&parts.uri).map(|query| query.0).unwrap_or_default(),
            credentials: credentials.map(|(name, value)| (name.clone(), value.clone())).collect(),
            anonymous: server.anonymous.clone(),
        };
        let review = caller.review("/apis/authentication.k8s.io/v1/selfsubjectreviews", json!({})).await?;
        caller.name = text(&review["status"]["userInfo"]["username"]).into();
        Ok(caller)
    }
}

/// `users/~`.
pub async fn user(caller: Caller) -> axum::Json<Value> {
    axum::Json(json!({ "apiVersion": "user.openshift.io/v1", "kind": "User", "metadata": { "name": caller.name } }))
}

impl Caller {
    pub fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    async fn review(&self, path: &str, body: Value) -> Result<Value> {
        let mut request =
            Request::post(path).header(header::CONTENT_TYPE, "application/json").body(serde_json::to_vec(&body)?)?;
        request.headers_mut().extend(self.credentials.clone());
        Ok(self.anonymous.request(request).await?)
    }

    pub async fn may(&self, verb: &str, group: &str, plural: &str, project: &str) -> Result<bool> {
        let attributes = json!({ "verb": verb, "group": group, "resource": plural, "namespace": project });
        let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
        Ok(self.review(path, json!({ "spec": { "resourceAttributes": attributes } })).await?["status"]["allowed"]
            == true)
    }

    /// OpenShift takes a project to lie in its own namespace.
    pub async fn must(
        &self,
        verb: &str,
        Resource { group, plural, .. }: Resource,
        project: &str,
        name: &str,
    ) -> Result<(), Refusal> {
        if self.may(verb, group, plural, project).await? {
            return Ok(());
        }
        let object = if name.is_empty() { String::new() } else { format!(" {name:?}") };
        let place =
            if project.is_empty() { "at the cluster scope".into() } else { format!("in the namespace {project:?}") };
        let message = format!(
            "{plural}.{group}{object} is forbidden: User {:?} cannot {verb} resource {plural:?} in API group {group:?} {place}",
            self.name
        );
        Err(Refusal::new(403, "Forbidden", &message))
    }

    /// Read with the stand-in's own rights.
    pub async fn read(&self, path: &str) -> Result<Value> {
        api::get(&self.admin, path).await
    }

    pub async fn items(&self, path: &str) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.read(path).await?["items"].take())?)
    }
}
