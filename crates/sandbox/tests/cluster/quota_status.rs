//! The stand-in, on a real API server, must arrive at the statuses that OpenShift's controller wrote.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures::{StreamExt, stream};
use http::Method;
use kube::Client;
use model::quantity::Quantity;
use sandbox::cluster::Cluster;
use sandbox::mirror::Mirror;
use sandbox::{api, controller, crds};
use serde_json::{Value, json};

use crate::support::{eventually, list};

/// A recount from the present objects rightly differs from what was recorded for these.
const DEPEND_ON_HISTORY: [&str; 2] = ["drift-total", "hard-key-removed"];

/// Rows as a set, and quantities by value.
fn comparable(status: &Value) -> Value {
    match status {
        Value::String(quantity) => json!(Quantity::parse_uncapped(quantity).unwrap().decimal()),
        Value::Array(rows) => {
            let rows = rows.iter().map(|row| (row["namespace"].as_str().unwrap(), comparable(&row["status"])));
            json!(rows.collect::<BTreeMap<_, _>>())
        }
        Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), comparable(value))).collect(),
        other => other.clone(),
    }
}

async fn delete(client: &Client, reference: &Value) -> Result<()> {
    let object = json!({ "apiVersion": reference["apiVersion"], "kind": reference["kind"],
        "metadata": { "name": reference["name"], "namespace": reference["namespace"] } });
    let path = api::object_path(&object);
    let options = json!({ "gracePeriodSeconds": reference["gracePeriodSeconds"] });
    api::send(client, Method::DELETE, &path, &options).await?;
    if reference["finalize"] == true {
        let mut namespace: Value = serde_json::from_str(&api::get_text(client, &path).await?)?;
        namespace["spec"]["finalizers"] = json!([]);
        api::send(client, Method::PUT, &format!("{path}/finalize"), &namespace).await?;
    }
    Ok(())
}

async fn play(client: &Client, case: &Value) -> Result<()> {
    for step in list(&case["steps"]) {
        for object in list(&step["apply"]) {
            if list(&step["rejected"]).iter().any(|rejected| rejected["name"] == object["metadata"]["name"]) {
                ensure!(api::apply(client, object).await.is_err(), "the server took {}", object["metadata"]["name"]);
            } else {
                // A new CRD or RuntimeClass takes a moment to be usable.
                eventually(async || api::apply(client, object).await).await?;
            }
        }
        for reference in list(&step["delete"]) {
            delete(client, reference).await?;
        }
        // "Nothing changes" can be seen only by waiting.
        tokio::time::sleep(Duration::from_millis(400)).await;
        for (name, expected) in step["expect"].as_object().unwrap() {
            let path = format!("/apis/quota.openshift.io/v1/clusterresourcequotas/{name}");
            eventually(async || {
                let quota: Value = serde_json::from_str(&api::get_text(client, &path).await?)?;
                if comparable(&quota["status"]) != comparable(expected) {
                    bail!("{name} has {}\n  expected {expected}", quota["status"]);
                }
                Ok(())
            })
            .await?;
        }
    }
    Ok(())
}

/// Removes what a case made, which leaves the cluster to the next.
async fn clear(client: &Client, case: &Value) -> Result<()> {
    for object in list(&case["steps"]).iter().flat_map(|step| list(&step["apply"])).rev() {
        let (kind, metadata) = (&object["kind"], &object["metadata"]);
        let reference = json!({ "apiVersion": object["apiVersion"], "kind": kind, "finalize": kind == "Namespace",
            "name": metadata["name"], "namespace": metadata["namespace"] });
        delete(client, &reference).await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_stand_in_arrives_at_the_recorded_statuses() -> Result<()> {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../../../tests/recorded/quota-cases.json"))?;
    let cases = cases.iter().filter(|case| !DEPEND_ON_HISTORY.iter().any(|name| case["name"] == *name));
    let (alone, together): (Vec<&Value>, Vec<&Value>) = cases.partition(|case| case.get("alone").is_some());
    assert!(alone.len() + together.len() > 100);

    let mut cluster = Cluster::start(None).await?;
    crds::install(&mut cluster).await?;
    let client = &cluster.client;
    tokio::spawn(controller::run(Mirror::start(client), Arc::default()));

    let failure =
        async |case: &Value| play(client, case).await.err().map(|error| format!("{}: {error:#}", case["name"]));
    let mut failures = Vec::new();
    for case in alone {
        failures.push(failure(case).await);
        clear(client, case).await?;
    }
    failures.extend(stream::iter(together).map(failure).buffer_unordered(16).collect::<Vec<_>>().await);
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
