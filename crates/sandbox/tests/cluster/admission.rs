//! The stand-in for OpenShift's admission must answer as the real plugins were recorded to.

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures::future::join_all;
use http::Method;
use kube::Client;
use sandbox::api::{self, NAMESPACES, QUOTAS, apply, text};
use sandbox::cluster::Cluster;
use sandbox::mirror::Mirror;
use sandbox::{FROZEN, admission, controller, crds};
use serde_json::{Value, json};

use crate::support::{client, eventually, list, recorded};

/// The code and the message, without the words that the API server puts before any webhook's.
async fn answer(client: &Client, path: &str, body: &Value) -> (u64, String) {
    match api::send(client, Method::POST, path, body).await.map_err(|error| error.downcast::<kube::Error>().unwrap()) {
        Ok(()) => (201, String::new()),
        Err(kube::Error::Api(status)) => {
            (status.code.into(), status.message.rsplit("denied the request: ").next().unwrap().into())
        }
        Err(other) => panic!("{other}"),
    }
}

fn namespace(name: &str, labels: Value, annotations: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": labels, "annotations": annotations } })
}

fn pod(name: &str, mut spec: Value) -> Value {
    spec["containers"] = json!([{ "name": "c", "image": "x" }]);
    json!({ "metadata": { "name": name }, "spec": spec })
}

fn quota(name: &str, spec: &Value) -> Value {
    json!({ "apiVersion": "quota.openshift.io/v1", "kind": "ClusterResourceQuota", "metadata": { "name": name }, "spec": spec })
}

async fn has_status(admin: &Client, name: &str) -> Result<()> {
    eventually(async || {
        ensure!(api::get(admin, &format!("{QUOTAS}/{name}")).await?["status"]["total"]["used"].is_object());
        Ok(())
    })
    .await
}

/// Each quota is frozen with the status that it had in the recording.
async fn check_dry_runs(cluster: &Cluster) -> Result<()> {
    let (admin, recording) = (&cluster.client, recorded("admission-cases"));
    assert!(list(&recording["cases"]).len() > 15);
    for case in list(&recording["cases"]) {
        let (request, name) = (&case["request"], text(case, "/quota/name"));
        let project = text(request, "/path").split('/').nth(4).unwrap();
        let mut labels = case["quota"]["spec"]["selector"]["labels"]["matchLabels"].clone();
        if project == "d-psa" {
            labels["pod-security.kubernetes.io/enforce"] = json!("restricted");
        }
        apply(admin, &namespace(project, labels, Value::Null)).await?;
        let metadata = json!({ "name": "own", "namespace": project });
        apply(admin, &json!({ "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": metadata,
            "roleRef": { "kind": "ClusterRole", "name": "cluster-admin", "apiGroup": "rbac.authorization.k8s.io" }, "subjects": [{ "kind": "User", "name": "dev" }] })).await?;
        if project == "d-lr" {
            apply(
                admin,
                &json!({ "apiVersion": "v1", "kind": "LimitRange", "metadata": metadata,
                "spec": { "limits": [{ "type": "Container", "max": { "cpu": "1" } }] } }),
            )
            .await?;
        }
        let mut frozen = quota(name, &case["quota"]["spec"]);
        frozen["metadata"]["annotations"] = json!({ FROZEN: "true" });
        if case["quota"]["status"].is_object() {
            frozen["status"] = case["quota"]["status"].clone();
        }
        apply(admin, &frozen).await?;

        // The server's caches of bindings and labels take a moment.
        let (user, wanted) = (client(cluster, text(request, "/user")).await?, &case["response"]);
        eventually(async || {
            let given = answer(&user, text(request, "/path"), &request["body"]).await;
            ensure!(
                given == (wanted["code"].as_u64().unwrap(), text(wanted, "/message").into()),
                "{}: {given:?}",
                case["case"]
            );
            Ok(())
        })
        .await?;
    }
    Ok(())
}

async fn check_creations(admin: &Client) -> Result<()> {
    // The stand-in controller would write that quota's status at once.
    for case in list(&recorded("admission")["cases"]).iter().filter(|case| case["name"] != "no-status-yet") {
        for object in list(&case["given"]) {
            apply(admin, object).await?;
            if object["kind"] == "ClusterResourceQuota" {
                has_status(admin, text(object, "/metadata/name")).await?;
            }
        }
        for attempt in list(&case["attempts"]) {
            let given = answer(admin, &api::collection_path(&attempt["create"]), &attempt["create"]).await;
            assert_eq!(
                given,
                (attempt["status"].as_u64().unwrap(), text(attempt, "/message").into()),
                "{}",
                case["name"]
            );
        }
    }
    Ok(())
}

async fn check_burst_and_exemption(admin: &Client) -> Result<()> {
    apply(admin, &namespace("burst", json!({ "burst": "" }), Value::Null)).await?;
    apply(admin, &namespace("exempt", json!({ "burst": "", "openshift.io/run-level": "1" }), Value::Null)).await?;
    apply(admin, &quota("burst", &json!({ "selector": { "labels": { "matchLabels": { "burst": "" } } }, "quota": { "hard": { "pods": 5 } } }))).await?;
    has_status(admin, "burst").await?;
    for (project, admitted) in [("burst", 5), ("exempt", 12)] {
        let path = format!("{NAMESPACES}/{project}/pods");
        let answers =
            join_all((0..12).map(async |at| answer(admin, &path, &pod(&format!("p{at}"), json!({}))).await)).await;
        assert_eq!(answers.iter().filter(|(code, _)| *code == 201).count(), admitted, "{project}");
    }
    Ok(())
}

async fn check_node_selectors(admin: &Client) -> Result<()> {
    apply(admin, &json!({ "apiVersion": "config.openshift.io/v1", "kind": "Scheduler", "metadata": { "name": "cluster" }, "spec": { "defaultNodeSelector": "a=default" } })).await?;
    apply(admin, &json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "bare" } })).await?;
    let (own, kubernetes) = ("openshift.io/node-selector", "scheduler.alpha.kubernetes.io/node-selector");
    let cases = [
        (json!({}), json!({ "nodeSelector": { "b": "1" } }), Some(json!({ "a": "default", "b": "1" }))),
        (json!({ own: "" }), json!({}), Some(Value::Null)),
        (json!({ own: "c=own" }), json!({}), Some(json!({ "c": "own" }))),
        (json!({ own: "c=own", kubernetes: "d=k" }), json!({}), Some(json!({ "d": "k" }))),
        (json!({ own: "c=own" }), json!({ "nodeSelector": { "c": "other" } }), None),
        (json!({ own: "c=own" }), json!({ "nodeName": "bare" }), None),
        (json!({ own: "c in (own)" }), json!({}), None),
    ];
    for (at, (annotations, spec, wanted)) in cases.into_iter().enumerate() {
        apply(admin, &namespace(&format!("s{at}"), Value::Null, annotations)).await?;
        let path = format!("{NAMESPACES}/s{at}/pods");
        let (code, message) = answer(admin, &path, &pod("p", spec)).await;
        let stored = api::find(admin, &format!("{path}/p")).await?.map(|pod| pod["spec"]["nodeSelector"].clone());
        assert_eq!((code == 403, stored), (wanted.is_none(), wanted), "{at}: {message}");
    }
    Ok(())
}

#[tokio::test]
async fn the_stand_in_admits_as_recorded() -> Result<()> {
    let mut cluster = Cluster::start(None).await?;
    crds::install(&mut cluster).await?;
    let mirror = Mirror::start(&cluster.client);
    tokio::spawn(controller::run(mirror.clone(), Arc::default()));
    admission::attach(&mut cluster, &mirror).await?;
    check_dry_runs(&cluster).await?;
    check_creations(&cluster.client).await?;
    check_burst_and_exemption(&cluster.client).await?;
    check_node_selectors(&cluster.client).await
}
