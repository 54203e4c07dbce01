//! Stands in for OpenShift's Project, ProjectRequest, AppliedClusterResourceQuota, User and metrics APIs.
//!
//! Applied quotas share their group with a CRD, which rules out an aggregated API. So a proxy in front of the API
//! server sends their paths here, and CRDs that never hold an object make `oc` discover them.

mod answer;
mod applied;
mod caller;
mod metrics;
mod projects;
mod update;
mod watch;

use anyhow::Result;
use axum::Router;
use axum::routing::get;
use kube::{Client, Config};
use serde_json::{Value, json};

use crate::cluster::{Cluster, config_of};
use crate::mirror::Mirror;
use crate::{api, crds};

const PROJECTS: Resource =
    Resource { group: "project.openshift.io", version: "v1", plural: "projects", kind: "Project" };
const REQUESTS: Resource = Resource { plural: "projectrequests", kind: "ProjectRequest", ..PROJECTS };
const APPLIED: Resource = Resource {
    group: "quota.openshift.io",
    version: "v1",
    plural: "appliedclusterresourcequotas",
    kind: "AppliedClusterResourceQuota",
};
const NODE_METRICS: Resource =
    Resource { group: "metrics.k8s.io", version: "v1beta1", plural: "nodes", kind: "NodeMetrics" };
const POD_METRICS: Resource = Resource { plural: "pods", kind: "PodMetrics", ..NODE_METRICS };

#[derive(Clone, Copy)]
struct Resource {
    group: &'static str,
    version: &'static str,
    plural: &'static str,
    kind: &'static str,
}

#[derive(Clone)]
struct Server {
    mirror: Mirror,
    /// Has no credentials, so each request brings its caller's.
    anonymous: Client,
}

impl Resource {
    fn api_version(self) -> String {
        format!("{}/{}", self.group, self.version)
    }

    fn definition(self, scope: &str) -> Value {
        let schema = json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            // A group under k8s.io needs the annotation.
            "metadata": { "name": format!("{}.{}", self.plural, self.group), "annotations": { "api-approved.kubernetes.io": "unapproved, a stand-in" } },
            "spec": {
                "group": self.group,
                "scope": scope,
                "names": { "plural": self.plural, "kind": self.kind },
                "versions": [{ "name": self.version, "served": true, "storage": true, "schema": schema }],
            },
        })
    }
}

/// From here on, the users' kubeconfigs reach the stand-ins.
pub async fn attach(cluster: &mut Cluster, mirror: &Mirror) -> Result<()> {
    let of_cluster = [PROJECTS, REQUESTS, NODE_METRICS].map(|resource| (resource, "Cluster"));
    for (resource, scope) in of_cluster.into_iter().chain([(APPLIED, "Namespaced"), (POD_METRICS, "Namespaced")]) {
        crds::define(cluster, &resource.definition(scope)).await?;
    }
    let mut config: Config = config_of(&cluster.kubeconfig("admin")).await?;
    config.auth_info = Default::default();
    let server = Server { mirror: mirror.clone(), anonymous: Client::try_from(config)? };
    let port = cluster.serve("door", routes().with_state(server), include_str!("Caddyfile")).await?;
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
        .route("/apis/user.openshift.io/v1/users/~", get(caller::user))
        .route("/apis/metrics.k8s.io/v1beta1/nodes", get(metrics::of_nodes))
        .route("/apis/metrics.k8s.io/v1beta1/pods", get(metrics::of_pods))
        .route("/apis/metrics.k8s.io/v1beta1/namespaces/{project}/pods", get(metrics::of_pods))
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
