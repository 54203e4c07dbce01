//! Projects, which are views of the namespaces that the caller may get.

use std::collections::BTreeSet;

use anyhow::Result;
use axum::Json;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Path, WebSocketUpgrade};
use axum::response::IntoResponse;
use http::{Method, StatusCode};
use model::meta::Meta;
use model::project::{DESCRIPTION, DISPLAY_NAME, REQUESTER};
use serde_json::{Value, json};
use wire::Decode;

use super::answer::{self, Answer, Columns, text};
use super::caller::Caller;
use super::{PROJECTS, REQUESTS, watch};
use crate::api::NAMESPACES;
use crate::openshift_api::answer::Refusal;
use crate::{api, objects};

const COLUMNS: Columns = (["Display Name", "Status"], |project| {
    [&project["metadata"]["annotations"][DISPLAY_NAME], &project["status"]["phase"]].map(|cell| text(cell).into())
});

pub async fn discovery(_: Caller) -> Json<Value> {
    let verbs = ["create", "delete", "get", "list", "patch", "update", "watch"];
    Json(json!({
        "kind": "APIResourceList",
        "apiVersion": "v1",
        "groupVersion": PROJECTS.api_version(),
        "resources": [
            { "name": "projects", "singularName": "project", "namespaced": false, "kind": "Project", "verbs": verbs },
            { "name": "projectrequests", "singularName": "projectrequest", "namespaced": false, "kind": "ProjectRequest", "verbs": ["create", "list"] },
        ],
    }))
}

pub async fn visible(caller: &Caller) -> Result<Vec<Value>> {
    let mut projects = Vec::new();
    if caller.may("get", "", "namespaces", "").await? {
        projects = caller.items(NAMESPACES).await?;
    } else {
        // Only a binding in a namespace can open that one alone.
        let bindings = caller.items("/apis/rbac.authorization.k8s.io/v1/rolebindings").await?;
        for name in bindings.iter().map(|each| text(&each["metadata"]["namespace"])).collect::<BTreeSet<_>>() {
            if caller.may("get", "", "namespaces", name).await? {
                projects.push(caller.read(&format!("{NAMESPACES}/{name}")).await?);
            }
        }
    }
    let selector = model::selector::parse(caller.parameter("labelSelector"))?;
    projects.retain(|each| Meta::from_json(each.to_string().as_bytes()).is_ok_and(|meta| selector.matches(&meta)));
    Ok(projects)
}

pub async fn list(caller: Caller, upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>) -> Answer {
    if caller.parameter("watch") == "true" {
        caller.must("watch", PROJECTS, "", "").await?;
        return watch::serve(caller, upgrade.ok()).await;
    }
    caller.must("list", PROJECTS, "", "").await?;
    Ok(answer::list(&caller.accept, PROJECTS, COLUMNS, visible(&caller).await?))
}

pub async fn get(caller: Caller, Path(name): Path<String>) -> Answer {
    caller.must("get", PROJECTS, &name, &name).await?;
    Ok(answer::object(&caller.accept, PROJECTS, caller.read(&format!("{NAMESPACES}/{name}")).await?))
}

pub async fn delete(caller: Caller, Path(name): Path<String>, options: String) -> Answer {
    caller.must("delete", PROJECTS, &name, &name).await?;
    let options = serde_json::from_str(&options).unwrap_or_else(|_| json!({}));
    api::send(&caller.admin, Method::DELETE, &format!("{NAMESPACES}/{name}"), &options).await?;
    Ok(success())
}

/// `oc new-project` asks this first.
pub async fn may_request(caller: Caller) -> Answer {
    caller.must("create", REQUESTS, "", "").await?;
    Ok(success())
}

/// Does what OpenShift's default project template does.
pub async fn request(caller: Caller, Json(request): Json<Value>) -> Answer {
    caller.must("create", REQUESTS, "", "").await?;
    let name = text(&request["metadata"]["name"]);
    refuse_reserved(name)?;
    let annotations = json!({ DISPLAY_NAME: text(&request["displayName"]), DESCRIPTION: text(&request["description"]), REQUESTER: caller.name });
    api::send(
        &caller.admin,
        Method::POST,
        NAMESPACES,
        &json!({ "metadata": { "name": name, "annotations": annotations } }),
    )
    .await?;
    api::apply(&caller.admin, &objects::admin_binding(name, &caller.name)).await?;
    let project = caller.read(&format!("{NAMESPACES}/{name}")).await?;
    Ok((StatusCode::CREATED, answer::object(&caller.accept, PROJECTS, project)).into_response())
}

fn refuse_reserved(name: &str) -> Result<(), Refusal> {
    let reserved = ["openshift", "kubernetes", "kube"];
    let what = match reserved.iter().find(|word| name.starts_with(&format!("{word}-"))) {
        Some(word) => format!("starting with \"{word}-\""),
        None if reserved.contains(&name) => format!("with the name {name:?}"),
        None if name.len() < 2 => {
            let fault = format!("metadata.name: Invalid value: {name:?}: must be at least 2 characters long");
            return Err(Refusal::new(
                422,
                "Invalid",
                &format!("ProjectRequest.project.openshift.io {name:?} is invalid: {fault}"),
            ));
        }
        None => return Ok(()),
    };
    Err(Refusal::new(
        403,
        "Forbidden",
        &format!("project.project.openshift.io {name:?} is forbidden: cannot request a project {what}"),
    ))
}

fn success() -> axum::response::Response {
    Json(json!({ "kind": "Status", "apiVersion": "v1", "status": "Success" })).into_response()
}
