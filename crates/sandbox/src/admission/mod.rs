//! Stands in for OpenShift's admission of project node selectors and cluster quotas, as two webhooks.

mod node_selector;
mod quota;

use std::fs;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use http::Method;
use k8s_openapi::ByteString;
use model::project::Project;
use serde_json::{Value, json};

use crate::api::{self, NAMESPACES, text};
use crate::cluster::Cluster;
use crate::mirror::Mirror;

/// A pod with this name is refused, which shows that a webhook is in place.
const PROBE: &str = "sandbox-probe";

/// An object with this label passes, as if it had been made before the rules that it breaks.
const UNCHECKED: &str = "sandbox.shiftmeter.example/unchecked";

/// A JSON patch, if the object is to change, or why it is refused.
type Verdict = Result<Option<Value>, String>;

#[derive(Clone)]
struct Server {
    mirror: Mirror,
    bookings: Arc<quota::Bookings>,
}

/// One object that is being made.
struct Creation<'a> {
    /// As `resource.group`.
    kind: String,
    object: &'a Value,
    project: Project,
    is_dry_run: bool,
}

pub async fn attach(cluster: &mut Cluster, mirror: &Mirror) -> Result<()> {
    let server = Server { mirror: mirror.clone(), bookings: Arc::default() };
    tokio::spawn(server.bookings.clone().follow(mirror.clone()));
    let routes = Router::new()
        .route(
            "/node-selector",
            post(async |State(it): State<Server>, Json(review): Json<Value>| {
                answer(&it, &review, async |creation| node_selector::admit(&it.mirror.client, creation).await).await
            }),
        )
        .route(
            "/quota",
            post(async |State(it): State<Server>, Json(review): Json<Value>| {
                answer(&it, &review, async |creation| quota::admit(&it.mirror, &it.bookings, creation).await).await
            }),
        );
    let port = cluster.serve("admission", routes.with_state(server), include_str!("Caddyfile")).await?;

    let authority = ByteString(fs::read(cluster.folder.path().join("server.crt"))?);
    for (kind, name, resource) in [("Validating", "quota", "*"), ("Mutating", "node-selector", "pods")] {
        let webhook = json!({
            "name": format!("{name}.sandbox.shiftmeter.example"),
            "clientConfig": { "url": format!("https://127.0.0.1:{port}/{name}"), "caBundle": authority },
            "rules": [{ "operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": [resource], "scope": "Namespaced" }],
            "objectSelector": { "matchExpressions": [{ "key": UNCHECKED, "operator": "DoesNotExist" }] },
            "matchConditions": [{ "name": "counted", "expression": "!(request.resource.resource in ['events', 'leases'])" }],
            "admissionReviewVersions": ["v1"], "sideEffects": "NoneOnDryRun", "timeoutSeconds": 30,
        });
        let configuration = json!({ "apiVersion": "admissionregistration.k8s.io/v1", "kind": format!("{kind}WebhookConfiguration"),
            "metadata": { "name": name }, "webhooks": [webhook] });
        api::apply(&cluster.client, &configuration).await?;
        let is_in_place = async || refuses_probe(&cluster.client, name).await;
        cluster.processes.wait_for("admission", is_in_place).await?;
    }
    Ok(())
}

async fn refuses_probe(client: &kube::Client, webhook: &str) -> bool {
    let pod = json!({ "metadata": { "name": PROBE }, "spec": { "containers": [{ "name": "c", "image": "x" }] } });
    let answer = api::send(client, Method::POST, &format!("{NAMESPACES}/default/pods?dryRun=All"), &pod).await;
    answer.is_err_and(|error| api::status_code(&error) == Some(403) && format!("{error:#}").contains(webhook))
}

async fn answer(
    server: &Server,
    review: &Value,
    admit: impl AsyncFnOnce(&Creation<'_>) -> Result<Verdict>,
) -> Json<Value> {
    let request = &review["request"];
    let kind = format!("{}.{}", text(request, "/resource/resource"), text(request, "/resource/group"));
    let (kind, name) = (kind.trim_end_matches('.'), text(request, "/object/metadata/name"));
    let verdict = async {
        if name == PROBE {
            return Ok(Err("the sandbox keeps this name for itself".into()));
        }
        let project = api::get(&server.mirror.client, &format!("{NAMESPACES}/{}", text(request, "/namespace"))).await?;
        let (object, is_dry_run) = (&request["object"], request["dryRun"] == true);
        admit(&Creation { kind: kind.into(), object, project: api::decode(&project)?, is_dry_run }).await
    };
    let mut response = match verdict.await {
        Ok(Ok(None)) => json!({ "allowed": true }),
        Ok(Ok(Some(patch))) => {
            json!({ "allowed": true, "patchType": "JSONPatch", "patch": ByteString(patch.to_string().into()) })
        }
        Ok(Err(reason)) => {
            json!({ "status": { "code": 403, "reason": "Forbidden", "message": format!("{kind} {name:?} is forbidden: {reason}") } })
        }
        Err(error) => json!({ "status": { "code": 500, "message": format!("{error:#}") } }),
    };
    response["uid"] = request["uid"].clone();
    Json(json!({ "apiVersion": review["apiVersion"], "kind": review["kind"], "response": response }))
}
