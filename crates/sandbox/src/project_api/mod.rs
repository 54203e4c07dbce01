//! Stands in for OpenShift's Project, ProjectRequest and AppliedClusterResourceQuota APIs.
//!
//! Applied quotas share their group with a CRD, which rules out an aggregated API. So a proxy in front of the API
//! server sends their paths here, and CRDs that never hold an object make `oc` discover them.

mod answer;
mod applied;
mod caller;
mod projects;
mod update;
mod watch;

use std::fs;

use anyhow::Result;
use axum::Router;
use axum::routing::get;
use kube::{Client, Config};
use serde_json::{Value, json};
use tokio::net::UnixListener;

use crate::cluster::{Cluster, config_of};
use crate::{api, crds};

const PROJECTS: Resource = Resource { group: "project.openshift.io", plural: "projects", kind: "Project" };
const REQUESTS: Resource =
    Resource { group: "project.openshift.io", plural: "projectrequests", kind: "ProjectRequest" };
const APPLIED: Resource = Resource {
    group: "quota.openshift.io",
    plural: "appliedclusterresourcequotas",
    kind: "AppliedClusterResourceQuota",
};

#[derive(Clone, Copy)]
struct Resource {
    group: &'static str,
    plural: &'static str,
    kind: &'static str,
}

#[derive(Clone)]
struct Server {
    admin: Client,
    /// Has no credentials, so each request brings its caller's.
    anonymous: Client,
}

impl Resource {
    fn api_version(self) -> String {
        format!("{}/v1", self.group)
    }

    fn definition(self, scope: &str) -> Value {
        let schema = json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": { "name": format!("{}.{}", self.plural, self.group) },
            "spec": {
                "group": self.group,
                "scope": scope,
                "names": { "plural": self.plural, "kind": self.kind },
                "versions": [{ "name": "v1", "served": true, "storage": true, "schema": schema }],
            },
        })
    }
}

/// From here on, the users' kubeconfigs reach the stand-ins.
pub async fn attach(cluster: &mut Cluster) -> Result<()> {
    for (resource, scope) in [(PROJECTS, "Cluster"), (REQUESTS, "Cluster"), (APPLIED, "Namespaced")] {
        crds::define(cluster, &resource.definition(scope)).await?;
    }
    let mut config: Config = config_of(&cluster.kubeconfig("admin")).await?;
    config.auth_info = Default::default();
    let server = Server { admin: cluster.client.clone(), anonymous: Client::try_from(config)? };
    let folder = cluster.folder.path();
    tokio::spawn(
        axum::serve(UnixListener::bind(folder.join("project-api.sock"))?, routes().with_state(server)).into_future(),
    );

    let port = launcher::free_port(0)?;
    fs::write(folder.join("Caddyfile"), include_str!("Caddyfile"))?;
    let mut door = launcher::caddy_in(folder);
    cluster
        .processes
        .start("door", door.env("DOOR_PORT", port.to_string()).env("SERVER_PORT", cluster.port.to_string()))?;
    cluster.redirect_users(port)?;

    // The reader has its rights only once the roles are aggregated.
    let reader = Client::try_from(config_of(&cluster.kubeconfig("reader")).await?)?;
    let is_ready = async || api::get_text(&reader, "/apis/project.openshift.io/v1/projects/default").await.is_ok();
    cluster.processes.wait_for("the Project API", is_ready).await
}

fn routes() -> Router<Server> {
    let applied = "/apis/quota.openshift.io/v1/namespaces/{project}/appliedclusterresourcequotas";
    Router::new()
        .route("/apis/project.openshift.io/v1", get(projects::discovery))
        .route("/apis/project.openshift.io/v1/projects", get(projects::list))
        .route(
            "/apis/project.openshift.io/v1/projects/{name}",
            get(projects::get).patch(update::patch).delete(projects::delete),
        )
        .route("/apis/project.openshift.io/v1/projectrequests", get(projects::may_request).post(projects::request))
        .route("/apis/quota.openshift.io/v1/appliedclusterresourcequotas", get(applied::list_everywhere))
        .route(applied, get(applied::list))
        .route(&format!("{applied}/{{name}}"), get(applied::get))
        .method_not_allowed_fallback(async || {
            answer::Refusal::new(
                405,
                "MethodNotAllowed",
                "the server does not allow this method on the requested resource",
            )
        })
}
