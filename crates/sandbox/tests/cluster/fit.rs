//! The rule of fit against the real kube-scheduler, on seeded random clusters.
//!
//! The scheduler hands an extender the nodes that passed its filters. This one notes them and passes none on, so no
//! probe is ever bound, and none takes room from another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use axum::{Json, Router, routing};
use fastrand::Rng;
use model::fit::explain::Explanation;
use model::fit::{Stage, message};
use model::pod::Pod;
use sandbox::api::{self, apply_all, text};
use sandbox::cluster::Cluster;
use serde_json::{Value, json};

use crate::support::{eventually, list, pick, world};

const NODES: usize = 12;
const PROBES: usize = 250;
const PROJECTS: [&str; 3] = ["left", "right", "far"];
const ZONE: &str = "topology.kubernetes.io/zone";
const HOST: &str = "kubernetes.io/hostname";

fn sometimes(rng: &mut Rng, one_in: usize, make: impl FnOnce(&mut Rng) -> Value) -> Value {
    if rng.usize(..one_in) == 0 { make(rng) } else { Value::Null }
}

fn several(rng: &mut Rng, most: usize, make: fn(&mut Rng) -> Value) -> Value {
    (0..rng.usize(1..=most)).map(|_| make(rng)).collect()
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(members) => {
            members.into_iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key, without_nulls(it))).collect()
        }
        Value::Array(items) => items.into_iter().filter(|it| !it.is_null()).map(without_nulls).collect(),
        other => other,
    }
}

fn node(rng: &mut Rng, at: usize) -> Value {
    let room = json!({
        "cpu": pick(rng, json!(["2", "3500m", "8"])), "memory": pick(rng, json!(["4Gi", "16G"])), "pods": pick(rng, json!(["3", "110", "110"])),
        "ephemeral-storage": "10Gi", "example.com/gpu": pick(rng, json!([null, "1", "2"])),
    });
    let labels = json!({ HOST: format!("n{at}"), ZONE: pick(rng, json!(["a", "a", "b", "b", "c", null])), "disk": pick(rng, json!(["ssd", "hdd", "", null])), "rank": pick(rng, json!(["1", "5", "x"])) });
    let taint = |rng: &mut Rng| json!([{ "key": "pool", "value": pick(rng, json!(["a", "b", null])), "effect": pick(rng, json!(["NoSchedule", "NoExecute", "PreferNoSchedule"])) }]);
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": { "name": format!("n{at}"), "labels": labels },
        "spec": { "unschedulable": rng.usize(..8) == 0, "taints": sometimes(rng, 4, taint) },
        "status": { "capacity": room, "allocatable": room },
    })
}

fn node_term(rng: &mut Rng) -> Value {
    let expression = |rng: &mut Rng| {
        pick(
            rng,
            json!([
                { "key": ZONE, "operator": "In", "values": ["a", "c"] }, { "key": "disk", "operator": "NotIn", "values": ["ssd"] },
                { "key": "disk", "operator": "Exists" }, { "key": ZONE, "operator": "DoesNotExist" },
                { "key": "rank", "operator": "Gt", "values": ["2"] }, { "key": "rank", "operator": "Lt", "values": ["5"] },
            ]),
        )
    };
    json!({ "matchExpressions": several(rng, 2, expression) })
}

fn pod_selector(rng: &mut Rng) -> Value {
    pick(
        rng,
        json!([
            { "matchLabels": { "app": "p" } }, { "matchLabels": { "app": "q" } }, { "matchLabels": { "app": "new" } },
            { "matchExpressions": [{ "key": "app", "operator": "NotIn", "values": ["p"] }] }, {},
        ]),
    )
}

fn pod_term(rng: &mut Rng) -> Value {
    let mut term = pick(
        rng,
        json!([{}, {}, {}, { "namespaces": ["right"] }, { "namespaceSelector": {} }, { "namespaceSelector": { "matchLabels": { "side": "near" } }, "namespaces": ["far"] }, { "matchLabelKeys": ["rev"] }, { "mismatchLabelKeys": ["rev"] }]),
    );
    (term["labelSelector"], term["topologyKey"]) = (pod_selector(rng), pick(rng, json!([HOST, HOST, ZONE, "disk"])));
    term
}

fn spread(rng: &mut Rng, key: &str) -> Value {
    let policy = |rng: &mut Rng| pick(rng, json!([null, "Honor", "Ignore"]));
    json!({
        "topologyKey": key, "maxSkew": rng.usize(1..=2), "whenUnsatisfiable": "DoNotSchedule", "labelSelector": pod_selector(rng),
        "minDomains": pick(rng, json!([null, null, 3, 4])), "nodeAffinityPolicy": policy(rng), "nodeTaintsPolicy": policy(rng),
        "matchLabelKeys": sometimes(rng, 4, |_| json!(["rev"])),
    })
}

fn container(rng: &mut Rng, name: &str, restart_policy: Value) -> Value {
    let gpus = sometimes(rng, 12, |rng| pick(rng, json!(["1", "2"])));
    let requests = json!({ "cpu": pick(rng, json!([null, "100m", "500m", "1"])), "memory": pick(rng, json!([null, "512Mi", "2Gi"])), "ephemeral-storage": sometimes(rng, 10, |_| json!("6Gi")) });
    let port = |rng: &mut Rng| json!([{ "containerPort": 80, "hostPort": 8080, "protocol": pick(rng, json!(["TCP", "TCP", "UDP"])), "hostIP": pick(rng, json!([null, "10.0.0.1", "10.0.0.2"])) }]);
    json!({ "name": name, "image": "x", "restartPolicy": restart_policy, "ports": sometimes(rng, 7, port), "resources": { "requests": requests, "limits": { "example.com/gpu": gpus } } })
}

fn pod(rng: &mut Rng, name: String, node: Option<usize>) -> Value {
    const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
    let toleration = |rng: &mut Rng| {
        pick(
            rng,
            json!([
                { "operator": "Exists" }, { "key": "pool", "operator": "Exists" }, { "key": "pool", "value": "a" }, { "key": "pool", "effect": "NoSchedule" },
                { "key": "pool", "value": "b", "effect": "NoExecute" }, { "key": "node.kubernetes.io/unschedulable", "operator": "Exists" },
            ]),
        )
    };
    let named = |rng: &mut Rng| json!({ "matchFields": [{ "key": "metadata.name", "operator": pick(rng, json!(["In", "NotIn"])), "values": ["n3"] }] });
    let init = |rng: &mut Rng, name| {
        let policy = pick(rng, json!([null, "Always"]));
        container(rng, name, policy)
    };
    let claim = |rng: &mut Rng| json!([{ "name": "data", "persistentVolumeClaim": { "claimName": format!("c{}", rng.usize(..3)) } }, { "name": "scratch", "emptyDir": {} }]);
    let spec = json!({
        "nodeName": node.map(|at| format!("n{at}")),
        "containers": [container(rng, "main", Value::Null)],
        "initContainers": sometimes(rng, 4, |rng| json!([init(rng, "first"), init(rng, "second")])),
        "nodeSelector": sometimes(rng, 6, |rng| json!({ "disk": pick(rng, json!(["ssd", ""])) })),
        "tolerations": sometimes(rng, 2, |rng| several(rng, 2, toleration)),
        "volumes": sometimes(rng, 6, claim),
        "topologySpreadConstraints": sometimes(rng, 3, |rng| json!([spread(rng, ZONE), sometimes(rng, 3, |rng| spread(rng, HOST))])),
        "affinity": {
            "nodeAffinity": sometimes(rng, 4, |rng| json!({ REQUIRED: { "nodeSelectorTerms": [node_term(rng), sometimes(rng, 3, named), sometimes(rng, 3, |_| json!({}))] } })),
            "podAffinity": sometimes(rng, 5, |rng| json!({ REQUIRED: several(rng, 2, pod_term) })),
            "podAntiAffinity": sometimes(rng, if node.is_some() { 9 } else { 5 }, |rng| json!({ REQUIRED: several(rng, 2, pod_term) })),
        },
    });
    let app = if node.is_some() { json!(["p", "q", "r"]) } else { json!(["p", "q", "r", "new"]) };
    let labels = json!({ "app": pick(rng, app), "rev": pick(rng, json!(["1", "2", null])) });
    let status =
        node.map(|_| json!({ "phase": pick(rng, json!(["Running", "Running", "Running", "Pending", "Succeeded"])) }));
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": pick(rng, json!(PROJECTS)), "labels": labels }, "spec": spec, "status": status })
}

/// A claim and the volume that it is bound to. The third names its zones by label, as older volumes do.
fn storage(rng: &mut Rng, project: &str, at: usize) -> [Value; 2] {
    let (claim, volume, modes, size) =
        (format!("c{at}"), format!("{project}-{at}"), ["ReadWriteMany"], json!({ "storage": "1Gi" }));
    let (labels, affinity) = if at == 2 {
        (json!({ ZONE: "b" }), Value::Null)
    } else {
        (Value::Null, json!({ "required": { "nodeSelectorTerms": [node_term(rng)] } }))
    };
    [
        json!({
            "apiVersion": "v1", "kind": "PersistentVolume", "metadata": { "name": volume, "labels": labels },
            "spec": { "accessModes": modes, "capacity": size, "hostPath": { "path": "/data" }, "nodeAffinity": affinity, "claimRef": { "namespace": project, "name": claim } },
        }),
        json!({
            "apiVersion": "v1", "kind": "PersistentVolumeClaim",
            "metadata": { "name": claim, "namespace": project, "annotations": { "pv.kubernetes.io/bind-completed": "yes" } },
            "spec": { "accessModes": modes, "resources": { "requests": size }, "volumeName": volume }, "status": { "phase": "Bound" },
        }),
    ]
}

async fn populate(cluster: &Cluster, rng: &mut Rng) -> Result<()> {
    let project = |name| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": { "side": if name == "far" { "far" } else { "near" } } } });
    apply_all(&cluster.client, PROJECTS.map(project)).await?;
    let mut objects: Vec<Value> = (0..NODES).map(|at| node(rng, at)).collect();
    for (project, at) in PROJECTS.into_iter().flat_map(|project| (0..3).map(move |at| (project, at))) {
        objects.extend(storage(rng, project, at));
    }
    for at in 0..26 {
        let node = rng.usize(..NODES);
        objects.push(pod(rng, format!("run-{at}"), Some(node)));
    }
    let terminating: Vec<String> = objects.iter().rev().take(3).map(api::object_path).collect();
    objects.extend((0..PROBES).map(|at| pod(rng, format!("probe-{at}"), None)));
    apply_all(&cluster.client, objects.into_iter().map(without_nulls)).await?;
    // With no kubelet, a deleted pod terminates for good.
    for path in terminating {
        api::send(&cluster.client, http::Method::DELETE, &path, &json!({})).await?;
    }
    Ok(())
}

/// Gives the filters that turned some node away.
async fn compare(seed: u64) -> Result<BTreeSet<Stage>> {
    let mut cluster = Cluster::start(None).await?;
    populate(&cluster, &mut Rng::with_seed(seed)).await?;
    let passed = Arc::<Mutex<BTreeMap<String, BTreeSet<String>>>>::default();
    let noted = passed.clone();
    let filter = async move |Json(asked): Json<Value>| {
        let nodes = list(&asked["NodeNames"]).iter().map(|name| name.as_str().unwrap().to_owned());
        noted.lock().unwrap().insert(text(&asked, "/Pod/metadata/name").into(), nodes.collect());
        Json(json!({ "NodeNames": [] }))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let extender = json!({ "urlPrefix": format!("http://{}", listener.local_addr()?), "filterVerb": "filter", "nodeCacheCapable": true, "httpTimeout": "60s" });
    tokio::spawn(axum::serve(listener, Router::new().route("/filter", routing::post(filter))).into_future());
    cluster.start_scheduler(json!({ "percentageOfNodesToScore": 100, "extenders": [extender] }))?;
    let world = eventually(async || {
        let world = world(&cluster.client).await?;
        ensure!(world.occupancy.unscheduled.iter().all(|probe| probe.waiting.is_some()), "some probes are untried");
        Ok(world)
    })
    .await?;

    let as_json = api::get(&cluster.client, "/api/v1/pods").await?;
    let (passed, mut stages, mut fitting) = (passed.lock().unwrap(), BTreeSet::new(), 0);
    assert_eq!(world.occupancy.unscheduled.len(), PROBES);
    for probe in &world.occupancy.unscheduled {
        let json =
            list(&as_json["items"]).iter().find(|each| text(each, "/metadata/name") == &*probe.meta.name).unwrap();
        // The world was read in protobuf.
        let from_json: Pod = api::decode(json)?;
        assert_eq!(Pod { meta: probe.meta.clone(), waiting: probe.waiting.clone(), ..from_json }, **probe);

        let explanation = Explanation::new(&world, probe);
        let ours: BTreeSet<String> = explanation
            .nodes
            .iter()
            .filter(|fit| fit.reasons.is_empty())
            .map(|fit| fit.node.meta.name.to_string())
            .collect();
        assert_eq!(ours, passed.get(&*probe.meta.name).cloned().unwrap_or_default(), "seed {seed}: {}", json["spec"]);
        let said = &probe.waiting.as_ref().unwrap().message;
        assert!(!ours.is_empty() || explanation.agrees_with(&message::causes(said)), "seed {seed}: {said}");
        stages.extend(explanation.nodes.iter().filter_map(|fit| fit.failed_at()));
        fitting += usize::from(!ours.is_empty());
    }
    assert!((PROBES / 10..PROBES * 9 / 10).contains(&fitting), "seed {seed}: {fitting} probes fit, which tells little");
    Ok(stages)
}

#[tokio::test]
async fn the_same_nodes_pass_as_for_the_real_scheduler() -> Result<()> {
    let mut stages = BTreeSet::new();
    for seed in 1..=std::env::var("FIT_SEEDS").map_or(Ok(2), |seeds| seeds.parse())? {
        stages.extend(compare(seed).await?);
    }
    assert_eq!(stages, Stage::ALL.into());
    Ok(())
}
