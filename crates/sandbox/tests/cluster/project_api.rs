//! The stand-ins for the Project and applied quota APIs must answer as OpenShift's were recorded to.

use std::time::Duration;

use anyhow::Result;
use futures::{AsyncBufReadExt, StreamExt, TryStreamExt};
use http::{Method, Request};
use kube::Client;
use sandbox::api::NAMESPACES;
use sandbox::cluster::Cluster;
use sandbox::mirror::Mirror;
use sandbox::{api, crds, openshift_api};
use serde_json::{Value, json};

use crate::support::{client, list, recorded};

/// The stand-ins speak JSON only, and discovery of applied quotas comes from a CRD, which lists every verb.
const NOT_STOOD_IN: [&str; 2] = ["protobuf", "discovery (a real cluster lists clusterresourcequotas here too)"];

/// Without what differs from one cluster to the next, and what the recording left out.
fn comparable(value: &Value) -> Value {
    let varies = ["uid", "resourceVersion", "creationTimestamp", "managedFields"];
    match value {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| !varies.contains(&key.as_str()));
            kept.map(|(key, value)| (key.clone(), comparable(value))).collect()
        }
        Value::Array(items) => items.iter().filter(|item| item["name"] != "projectrequests").map(comparable).collect(),
        other => other.clone(),
    }
}

async fn make_project(admin: &Client, name: &str, labels: Value, annotations: Value) -> Result<()> {
    let namespace = json!({ "metadata": { "name": name, "labels": labels, "annotations": annotations } });
    api::send(admin, Method::POST, NAMESPACES, &namespace).await
}

/// The cluster of the recordings.
async fn start() -> Result<Cluster> {
    let mut cluster = Cluster::start(None).await?;
    crds::install(&mut cluster).await?;
    cluster.start_controller_manager("clusterrole-aggregation,namespace")?;
    let admin = &cluster.client;
    let owned = json!({ "openshift.io/requester": "usertest" });
    let titled = json!({ "openshift.io/requester": "usertest", "openshift.io/display-name": "DMA" });
    make_project(admin, "dma", json!({ "team": "a" }), titled).await?;
    make_project(admin, "other", json!({ "team": "a" }), owned).await?;
    make_project(admin, "plain", Value::Null, Value::Null).await?;
    for (role, user) in [("admin", "dev"), ("edit", "editor"), ("view", "viewer")] {
        let binding = json!({ "metadata": { "name": role }, "roleRef": { "kind": "ClusterRole", "name": role },
            "subjects": [{ "kind": "User", "name": user }] });
        api::send(admin, Method::POST, "/apis/rbac.authorization.k8s.io/v1/namespaces/dma/rolebindings", &binding)
            .await?;
    }
    let quota = &recorded("applied-quotas")["exchanges"][2]["body"];
    let quota = json!({ "apiVersion": "quota.openshift.io/v1", "kind": "ClusterResourceQuota",
        "metadata": { "name": "limit-bob" }, "spec": quota["spec"], "status": quota["status"] });
    api::apply(admin, &quota).await?;
    let mirror = Mirror::start(&cluster.client);
    openshift_api::attach(&mut cluster, &mirror).await?;
    Ok(cluster)
}

async fn replay(cluster: &Cluster, exchange: &Value) -> Result<()> {
    let (asked, name) = (&exchange["request"], exchange["name"].as_str().unwrap());
    let text = |key: &str| asked[key].as_str().unwrap_or("application/json");
    if name.contains("node selector is unparsable") {
        let broken = json!({ "metadata": { "annotations": { "openshift.io/node-selector": "not a selector" } } });
        api::send(&cluster.client, Method::PATCH, &format!("{NAMESPACES}/plain"), &broken).await?;
    }
    let request = Request::builder().method(text("method")).uri(text("path"));
    let request = request.header("accept", text("accept")).header("content-type", text("contentType"));
    let body = asked.get("body").map(|body| body.to_string().into_bytes()).unwrap_or_default();
    let wanted = &exchange["body"];
    match client(cluster, text("user")).await?.request::<Value>(request.body(body)?).await {
        Ok(answer) => assert_eq!(comparable(&answer), comparable(wanted), "{name}"),
        Err(kube::Error::Api(status)) => assert_eq!(
            json!([status.code, status.reason, status.message]),
            json!([wanted["code"], wanted["reason"], wanted["message"]]),
            "{name}"
        ),
        Err(other) => return Err(other.into()),
    }
    Ok(())
}

async fn check_roles(admin: &Client) -> Result<()> {
    let users = [
        ("cluster-reader", "reader", "system:cluster-readers"),
        ("admin of the project", "dev", ""),
        ("edit in the project", "editor", ""),
        ("view in the project", "viewer", ""),
        ("any signed-in user", "guest", ""),
    ];
    let roles = recorded("rbac");
    for (role, user, group) in users {
        for (subject, wanted) in roles[role].as_object().unwrap() {
            let (resource, name) = subject
                .trim_end_matches(" in the project")
                .split_once('/')
                .unwrap_or((subject.trim_end_matches(" in the project"), ""));
            let api_group = match resource {
                "projects" => "project.openshift.io",
                "users" => "user.openshift.io",
                "selfsubjectreviews" => "authentication.k8s.io",
                "selfsubjectaccessreviews" => "authorization.k8s.io",
                _ if resource.ends_with("clusterresourcequotas") => "quota.openshift.io",
                _ => "",
            };
            let namespace = if subject.ends_with("the project") || name == "dma" { "dma" } else { "" };
            let verbs: &[&str] = if name.is_empty() {
                &["get", "list", "watch", "create", "patch", "delete"]
            } else {
                &["get", "patch", "delete"]
            };
            let mut allowed: Vec<&&str> = Vec::new();
            for verb in verbs {
                let attributes = json!({ "verb": verb, "group": api_group, "resource": resource, "namespace": namespace, "name": name });
                let review = json!({ "spec": { "user": user, "groups": ["system:authenticated", group], "resourceAttributes": attributes } });
                let request = Request::post("/apis/authorization.k8s.io/v1/subjectaccessreviews")
                    .header("content-type", "application/json");
                let answer: Value = admin.request(request.body(review.to_string().into_bytes())?).await?;
                allowed.extend((answer["status"]["allowed"] == true).then_some(verb));
            }
            assert_eq!(json!(allowed), *wanted, "{role}: {subject}");
        }
    }
    Ok(())
}

async fn check_reserved_names(cluster: &Cluster) -> Result<()> {
    let admin = client(cluster, "admin").await?;
    for (name, code) in [
        ("a", Some(422)),
        ("openshift-x", Some(403)),
        ("kube", Some(403)),
        ("kubernetes-x", Some(403)),
        ("kubex", None),
    ] {
        let request = json!({ "metadata": { "name": name } });
        let answer = api::send(&admin, Method::POST, "/apis/project.openshift.io/v1/projectrequests", &request).await;
        assert_eq!(answer.err().and_then(|error| api::status_code(&error)), code, "{name}");
        assert_eq!(model::validate::project_request(name).is_err(), code.is_some(), "{name}");
    }
    Ok(())
}

async fn check_watches(cluster: &Cluster) -> Result<()> {
    let (admin, reader) = (&cluster.client, client(cluster, "reader").await?);
    make_project(admin, "w1", json!({ "w": "x", "step": "before-watch" }), Value::Null).await?;
    let (recording, mut streams) = (recorded("project-watch"), Vec::new());
    for watch in list(&recording["watches"]) {
        let path = watch["path"].as_str().unwrap().replace("timeoutSeconds=13", "timeoutSeconds=5");
        streams.push(reader.request_stream(Request::get(path).body(Vec::new())?).await?);
    }
    let pause = || tokio::time::sleep(Duration::from_secs(1));
    pause().await;
    make_project(admin, "w2", json!({ "w": "x" }), Value::Null).await?;
    pause().await;
    api::send(admin, Method::PATCH, &format!("{NAMESPACES}/w1"), &json!({ "metadata": { "labels": { "w": null } } }))
        .await?;
    pause().await;
    api::send(admin, Method::DELETE, &format!("{NAMESPACES}/w2"), &json!({})).await?;
    let finished = json!({ "metadata": { "name": "w2" }, "spec": { "finalizers": [] } });
    api::send(admin, Method::PUT, &format!("{NAMESPACES}/w2/finalize"), &finished).await?;

    for (watch, stream) in list(&recording["watches"]).iter().zip(streams) {
        let events: Vec<Value> =
            stream.lines().map(|line| anyhow::Ok(serde_json::from_str(&line?)?)).try_collect().await?;
        let is_kept = |event: &&Value| {
            event["object"]["metadata"]["name"].as_str().unwrap().starts_with('w')
                && event["object"]["status"]["phase"] != "Terminating"
        };
        let wanted = list(&watch["events"]).iter().map(|each| comparable(&each["event"]));
        assert_eq!(
            events.iter().filter(is_kept).map(comparable).collect::<Value>(),
            wanted.collect::<Value>(),
            "{}",
            watch["path"]
        );
    }
    Ok(())
}

#[tokio::test]
async fn the_stand_ins_and_the_roles_answer_as_recorded() -> Result<()> {
    let cluster = start().await?;
    for recording in ["applied-quotas", "projects"].map(recorded) {
        for exchange in
            list(&recording["exchanges"]).iter().filter(|each| !NOT_STOOD_IN.iter().any(|name| each["name"] == *name))
        {
            replay(&cluster, exchange).await?;
        }
    }
    check_roles(&cluster.client).await?;
    check_reserved_names(&cluster).await?;
    check_watches(&cluster).await
}
