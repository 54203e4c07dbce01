//! Kubernetes' own ResourceQuota controller counts by the same rules as OpenShift's, so it can check the model.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use http::Request;
use kube::Client;
use model::meta::AnyObject;
use model::pod::Pod;
use model::quota::LocalQuota;
use model::usage::ProjectInventory;
use sandbox::api::apply_all;
use sandbox::cluster::Cluster;
use serde_json::{Value, json};
use wire::{Decode, Encoding, ListReader};

use crate::support::pick;

const PROJECTS: usize = 6;

fn resources(rng: &mut Rng) -> Value {
    let mut stated = json!({ "requests": {}, "limits": {} });
    for (name, small, large) in [
        ("cpu", json!(["0", "50m", "0.3", "1"]), json!(["1", "1500m"])),
        ("memory", json!(["64Mi", "100M", "0.1Gi"]), json!(["1Gi", "1.1Gi"])),
        ("ephemeral-storage", json!(["1G"]), json!(["2Gi"])),
    ] {
        for (side, amounts) in [("requests", small), ("limits", large)] {
            if rng.u8(..3) == 0 {
                stated[side][name] = pick(rng, amounts);
            }
        }
    }
    if rng.u8(..6) == 0 {
        stated["limits"]["example.com/gpu"] = json!(rng.u8(1..4));
    }
    stated
}

fn pod(rng: &mut Rng) -> Value {
    let container = |rng: &mut Rng, name: String| json!({ "name": name, "image": "x", "resources": if rng.bool() { resources(rng) } else { json!({}) } });
    let containers: Vec<Value> = (0..rng.u8(1..3)).map(|at| container(rng, format!("c{at}"))).collect();
    let mut init: Vec<Value> = (0..rng.u8(..3)).map(|at| container(rng, format!("i{at}"))).collect();
    init.iter_mut().for_each(|each| each["restartPolicy"] = pick(rng, json!([null, "Always"])));
    let term = json!({ "topologyKey": "zone", "labelSelector": {}, "namespaceSelector": pick(rng, json!([null, {}])) });
    let resized = json!([{ "name": "c0", "image": "x", "imageID": "", "ready": true, "restartCount": 0,
        "resources": { "requests": { "cpu": "700m" }, "limits": { "cpu": "2" } }, "allocatedResources": { "cpu": "800m" } }]);
    json!({
        "kind": "Pod",
        "spec": {
            "containers": containers, "initContainers": init,
            "resources": pick(rng, json!([null, null, null, { "requests": { "cpu": "9" }, "limits": { "cpu": "10", "memory": "9Gi" } }])),
            "runtimeClassName": pick(rng, json!([null, null, "heavy"])),
            "activeDeadlineSeconds": pick(rng, json!([null, 60])),
            "priorityClassName": pick(rng, json!([null, "high", "low"])),
            "tolerations": [{ "key": "k", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 5 }],
            "affinity": pick(rng, json!([null, { "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } }])),
        },
        "status": {
            "phase": pick(rng, json!(["Pending", "Running", "Running", "Succeeded", "Failed"])),
            "containerStatuses": pick(rng, json!([null, null, resized])),
            "conditions": pick(rng, json!([null, null, [{ "type": "PodResizePending", "status": "True", "reason": "Infeasible" }]])),
        },
    })
}

fn service(rng: &mut Rng) -> Value {
    let kind = pick(rng, json!(["ClusterIP", "NodePort", "LoadBalancer"]));
    let ports: Vec<Value> =
        (1..rng.u16(2..5)).map(|port| json!({ "name": format!("p{port}"), "port": port })).collect();
    let allocates = (kind == "LoadBalancer").then(|| rng.bool());
    json!({ "kind": "Service", "spec": { "type": kind, "ports": ports, "allocateLoadBalancerNodePorts": allocates } })
}

fn claim(rng: &mut Rng) -> Value {
    json!({ "kind": "PersistentVolumeClaim", "spec": {
        "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": pick(rng, json!(["1Gi", "1.1Gi", "500M"])) } },
        "storageClassName": pick(rng, json!([null, "gold", "iron"])), "volumeAttributesClassName": pick(rng, json!([null, "fast", "slow"])),
    } })
}

fn quotas() -> Vec<Value> {
    let compute =
        ["pods", "count/pods", "cpu", "requests.memory", "limits.cpu", "limits.memory", "requests.example.com/gpu"];
    let storage = ["persistentvolumeclaims", "requests.storage", "gold.storageclass.storage.k8s.io/requests.storage"];
    let others =
        ["services", "services.nodeports", "services.loadbalancers", "ephemeral-storage", "limits.ephemeral-storage"];
    let quota = |names: &[&str], scope: Option<(&str, &str, &[&str])>| {
        let selector = scope.map(|(name, operator, values)| json!({ "matchExpressions": [{ "scopeName": name, "operator": operator, "values": values }] }));
        json!({ "kind": "ResourceQuota", "spec": { "hard": names.iter().map(|name| (*name, "1P")).collect::<Value>(), "scopeSelector": selector } })
    };
    let mut all = vec![
        quota(&[&compute[..], &storage, &others].concat(), None),
        quota(&["pods"], Some(("BestEffort", "Exists", &[]))),
    ];
    for name in ["Terminating", "NotTerminating", "NotBestEffort", "CrossNamespacePodAffinity"] {
        all.push(quota(&compute, Some((name, "Exists", &[]))));
    }
    for (operator, values) in
        [("In", &["high", "fast"][..]), ("NotIn", &["high", "fast"]), ("Exists", &[]), ("DoesNotExist", &[])]
    {
        all.extend([
            quota(&compute, Some(("PriorityClass", operator, values))),
            quota(&storage, Some(("VolumeAttributesClass", operator, values))),
        ]);
    }
    all
}

fn in_project(project: usize, objects: Vec<Value>) -> impl Iterator<Item = Value> {
    objects.into_iter().enumerate().map(move |(at, mut object)| {
        (object["apiVersion"], object["metadata"]) =
            (json!("v1"), json!({ "name": format!("o{at}"), "namespace": format!("p{project}") }));
        object
    })
}

async fn list<T: Decode + AnyObject>(
    client: &Client,
    project: usize,
    resource: &str,
    encoding: Encoding,
) -> Result<Vec<Arc<T>>> {
    let accept = if encoding == Encoding::Json { "application/json" } else { "application/vnd.kubernetes.protobuf" };
    let request =
        Request::get(format!("/api/v1/namespaces/p{project}/{resource}")).header("accept", accept).body(Vec::new())?;
    let mut bytes = Vec::new();
    futures::AsyncReadExt::read_to_end(&mut Box::pin(client.request_stream(request).await?), &mut bytes).await?;
    let mut reader = ListReader::new(encoding, T::decoder());
    reader.push(&bytes)?;
    Ok(reader.finish()?.typed().items)
}

#[tokio::test]
async fn the_model_counts_as_the_real_quota_controller_does() -> Result<()> {
    let mut cluster = Cluster::start(None).await?;
    let (client, rng) = (&cluster.client.clone(), &mut Rng::with_seed(1));
    let class = |name, value| json!({ "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": { "name": name }, "value": value });
    let runtime = json!({ "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": { "name": "heavy" }, "handler": "h",
        "overhead": { "podFixed": { "cpu": "25m", "memory": "12Mi" } } });
    let namespaces = (0..PROJECTS)
        .map(|at| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": format!("p{at}") } }));
    apply_all(client, [class("high", 9), class("low", 1), runtime].into_iter().chain(namespaces)).await?;
    for project in 0..PROJECTS {
        let objects = (0..50).map(|at| [pod, pod, pod, service, claim][at % 5](rng)).collect();
        apply_all(client, in_project(project, objects)).await?;
        apply_all(client, in_project(project, quotas())).await?;
    }
    cluster.start_controller_manager("resourcequota")?;

    let started = Instant::now();
    for project in 0..PROJECTS {
        let pods: Vec<Arc<Pod>> = list(client, project, "pods", Encoding::Protobuf).await?;
        assert_eq!(pods, list(client, project, "pods", Encoding::Json).await?);
        let services = Some(list(client, project, "services", Encoding::Json).await?);
        let claims = Some(list(client, project, "persistentvolumeclaims", Encoding::Json).await?);
        let inventory = ProjectInventory { pods: Some(pods), services, claims, ..ProjectInventory::default() };
        let counted = loop {
            let all: Vec<Arc<LocalQuota>> = list(client, project, "resourcequotas", Encoding::Json).await?;
            if all.iter().all(|quota| !quota.status.used.is_empty()) {
                break all;
            }
            ensure!(started.elapsed() < Duration::from_secs(90), "the controller wrote no status");
            tokio::time::sleep(Duration::from_millis(200)).await;
        };
        assert_eq!(counted.len(), quotas().len());
        for quota in counted {
            for (resource, _) in quota.status.hard.iter() {
                let [ours, theirs] =
                    [inventory.charge(resource, &quota.scopes, 0), quota.status.used.get(resource).copied()]
                        .map(|it| it.map(|it| it.decimal()));
                assert_eq!(ours, theirs, "{resource} in p{project} under {:?}", quota.scopes);
            }
        }
    }
    Ok(())
}
