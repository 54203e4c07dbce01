//! What is added to a template, against what the real API server's admission adds to a pod made from it.

use anyhow::Result;
use fastrand::Rng;
use model::pod::{Pod, Toleration};
use sandbox::api::{self, apply_all};
use sandbox::cluster::Cluster;
use serde_json::{Value, json};

use crate::support::{eventually, pick, world};

const CASES: usize = 80;

fn project(rng: &mut Rng, name: &str) -> Value {
    let any = |key| json!({ "key": format!("node.kubernetes.io/{key}"), "operator": "Exists" });
    let (outages, pool) = ([any("not-ready"), any("unreachable")], json!({ "key": "pool", "operator": "Exists" }));
    let annotations = json!({
        "scheduler.alpha.kubernetes.io/node-selector": pick(rng, json!(["", "pool=gpu", "disk=ssd", "disk=hdd"])),
        "scheduler.alpha.kubernetes.io/defaultTolerations": pick(rng, json!(["", "[]", json!([pool]).to_string(), r#"[{"Key":"pool","value":"gpu","effect":"NoSchedule"}]"#, "pool"])),
        "scheduler.alpha.kubernetes.io/tolerationsWhitelist": pick(rng, json!(["", "", "[]", json!(outages).to_string(), json!([outages[0], outages[1], any("memory-pressure"), pool]).to_string()])),
    });
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "annotations": annotations } })
}

fn template(rng: &mut Rng) -> Value {
    let mut container = |name| json!({ "name": name, "image": "x", "resources": pick(rng, json!([{}, {}, { "limits": { "cpu": "2" } }, { "requests": { "memory": "64Mi" } }])) });
    json!({
        "containers": [container("main")], "initContainers": [container("first")],
        "runtimeClassName": pick(rng, json!([null, null, "boxed"])),
        "nodeSelector": pick(rng, json!([null, null, { "disk": "ssd" }, { "box": "other" }])),
        "tolerations": pick(rng, json!([null, null, [{ "key": "own", "operator": "Exists" }], [{ "key": "node.kubernetes.io/not-ready", "operator": "Exists" }]])),
    })
}

fn covers(all: &[Toleration], others: &[Toleration]) -> bool {
    others.iter().all(|other| all.iter().any(|each| each.covers(other)))
}

#[tokio::test]
async fn a_replacement_is_the_pod_that_the_server_would_make() -> Result<()> {
    let (cluster, mut rng) = (Cluster::start(None).await?, Rng::with_seed(1));
    let (client, names) = (&cluster.client, Vec::from_iter((0..CASES).map(|at| format!("p{at:02}"))));
    apply_all(
        client,
        names.iter().map(|name| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } })),
    )
    .await?;
    let (mut owned, mut later, mut templates) = (Vec::new(), Vec::new(), Vec::new());
    for name in &names {
        let (spec, labels, metadata) =
            (template(&mut rng), json!({ "app": "a" }), json!({ "name": "a", "namespace": name }));
        let owner =
            json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "a", "uid": "1", "controller": true });
        owned.push(json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata, "spec": { "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": spec } } }));
        // The running pod has none of what its template and its project say now.
        owned.push(json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "a", "namespace": name, "ownerReferences": [owner] }, "spec": { "containers": [{ "name": "main", "image": "x" }] } }));
        let limits =
            json!([{ "type": "Container", "defaultRequest": { "cpu": "250m" }, "default": { "memory": "1Gi" } }]);
        later.extend(rng.bool().then(
            || json!({ "apiVersion": "v1", "kind": "LimitRange", "metadata": metadata, "spec": { "limits": limits } }),
        ));
        later.push(project(&mut rng, name));
        templates.push(json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "new" }, "spec": spec }));
    }
    later.push(json!({
        "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": { "name": "boxed" }, "handler": "boxed",
        "overhead": { "podFixed": { "cpu": "100m" } }, "scheduling": { "nodeSelector": { "box": "yes" }, "tolerations": [{ "key": "pool", "value": "box" }] },
    }));
    apply_all(client, owned).await?;
    apply_all(client, later).await?;

    let (world, mut refused) = (world(client).await?, 0);
    for ((name, template), pod) in names.iter().zip(templates).zip(&world.occupancy.pods) {
        let ours = world.replacement(pod);
        refused += usize::from(ours.is_err());
        // Admission reads namespaces and limit ranges from caches, which lag a moment.
        eventually(async || {
            let request = http::Request::post(format!("/api/v1/namespaces/{name}/pods?dryRun=All"))
                .header("Content-Type", "application/json");
            let theirs = client
                .request::<Value>(request.body(serde_json::to_vec(&template)?)?)
                .await
                .map(|pod| api::decode::<Pod>(&pod).unwrap());
            let is_same = match (&ours, &theirs) {
                (Ok(a), Ok(b)) => {
                    a.selection == b.selection
                        && a.size.requests == b.size.requests
                        && covers(&a.tolerations, &b.tolerations)
                        && covers(&b.tolerations, &a.tolerations)
                }
                (a, b) => a.is_err() && b.is_err(),
            };
            anyhow::ensure!(is_same, "{template}\nours: {ours:?}\ntheirs: {theirs:?}");
            Ok(())
        })
        .await?;
    }
    assert!((CASES / 10..CASES * 8 / 10).contains(&refused), "{refused} were refused, which tells little");
    Ok(())
}
