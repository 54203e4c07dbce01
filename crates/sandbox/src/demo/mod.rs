//! Builds the cluster that `cluster.yaml` describes.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use fastrand::Rng;
use http::Method;
use kube::Client;
use model::placement::{OPENSHIFT_KEY, Origin, Rule};
use model::project::{DISPLAY_NAME, REQUESTER};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::FROZEN;
use crate::api::{self, apply_all};
use crate::objects::workload::{self, Kind, Workload};
use crate::objects::{self, NodePlan, extend};

const ZONES: [&str; 3] = ["us-east-1a", "us-east-1b", "us-east-1c"];
const WORKERS: [&str; 4] = ["openshift-minion-1", "worker-1", "worker-4", "worker-5"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Demo {
    default_node_selector: String,
    nodes: Vec<Node>,
    projects: Vec<Project>,
    quotas: BTreeMap<String, Value>,
    frozen: BTreeMap<String, Frozen>,
    projects_of_dev: Vec<String>,
    /// Each with its node selector.
    daemon_sets: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Node {
    name: String,
    role: Option<String>,
    cores: usize,
    not_ready: bool,
    cordoned: bool,
    labels: Value,
    taints: Option<Value>,
    gpus: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Project {
    name: String,
    title: Option<String>,
    requester: Option<String>,
    node_selector: Option<String>,
    labels: Value,
    annotations: Value,
    /// The key of a taint that its pods tolerate by default.
    tolerates: Option<String>,
    secrets: usize,
    pods: Vec<Pods>,
    terminating: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Pods {
    kind: Kind,
    app: String,
    count: usize,
    cpu: Option<String>,
    memory: Option<String>,
    gpus: Option<usize>,
    node: Option<String>,
    phase: Option<String>,
    budget: Option<Value>,
    /// The memory of the version that it is rolling out to.
    next_memory: Option<String>,
    empty_dir: bool,
    local_volumes: bool,
}

#[derive(Deserialize)]
struct Frozen {
    why: String,
    status: Value,
}

pub async fn load(client: &Client, with_openshift: bool) -> Result<()> {
    let demo: Demo = serde_saphyr::from_str(include_str!("cluster.yaml"))?;
    let rng = &mut Rng::with_seed(1);
    let nodes: Vec<Value> = demo.nodes.iter().enumerate().map(|(index, each)| node(rng, index, each)).collect();
    apply_all(client, nodes.clone()).await?;
    apply_all(client, demo.projects.iter().enumerate().map(|(index, each)| namespace(index, each))).await?;
    apply_all(client, demo.projects.iter().flat_map(secrets)).await?;
    let all = demo.projects.iter().flat_map(|project| project.pods.iter().map(move |pods| (project, pods)));
    workload::create_all(client, all.map(|(project, pods)| workload(rng, &demo, project, pods))).await?;
    workload::create_all(
        client,
        demo.daemon_sets.iter().map(|(name, selector)| daemon_set(rng, name, selector, &nodes)),
    )
    .await?;
    apply_all(client, demo.projects_of_dev.iter().map(|project| objects::admin_binding(project, "dev"))).await?;
    for project in demo.projects.iter().filter(|project| project.terminating) {
        api::send(client, Method::DELETE, &format!("/api/v1/namespaces/{}", project.name), &json!({})).await?;
    }
    if with_openshift {
        let quotas = demo.quotas.iter().map(|(name, spec)| quota(name, spec, demo.frozen.get(name)));
        apply_all(client, quotas.chain([objects::scheduler(&demo.default_node_selector)])).await?;
        apply_all(client, serde_saphyr::from_multiple(include_str!("readers.yaml"))?).await?;
        add_machine(client, &nodes).await?;
    }
    Ok(())
}

/// One node has a Machine that holds its storage label, in a set whose template does not.
async fn add_machine(client: &Client, nodes: &[Value]) -> Result<()> {
    let node = nodes.iter().find(|node| node["metadata"]["name"] == "worker-1").context("the demo has no worker-1")?;
    let reference = api::text(node, "/metadata/annotations/machine.openshift.io~1machine");
    let (namespace, name) = reference.split_once('/').context("worker-1 names no Machine")?;
    let object = |kind, name, spec| json!({ "apiVersion": "machine.openshift.io/v1beta1", "kind": kind, "metadata": { "name": name, "namespace": namespace }, "spec": spec });
    let set =
        api::create_owner(client, &object("MachineSet", "workers", json!({ "template": { "spec": {} } }))).await?;
    let mut machine = object("Machine", name, json!({ "metadata": { "labels": { "example.com/storage": "ssd" } } }));
    machine["metadata"]["ownerReferences"] = json!([set]);
    api::apply(client, &machine).await
}

fn node(rng: &mut Rng, index: usize, node: &Node) -> Value {
    let plan = NodePlan {
        name: &node.name,
        index,
        role: node.role.as_deref().unwrap_or("worker"),
        zone: ZONES[index % ZONES.len()],
        rack: 1 + index / 5,
        cores: node.cores,
        is_ready: !node.not_ready,
        is_cordoned: node.cordoned,
    };
    let mut object = objects::node(rng, &plan);
    extend(&mut object, "/metadata/labels", node.labels.clone());
    if let Some(taints) = &node.taints {
        object["spec"]["taints"] = taints.clone();
    }
    if let Some(gpus) = node.gpus {
        ["capacity", "allocatable"].into_iter().for_each(|part| object["status"][part]["nvidia.com/gpu"] = json!(gpus));
    }
    object
}

fn namespace(index: usize, project: &Project) -> Value {
    let mut object = objects::namespace(&project.name, index, project.labels.clone(), project.annotations.clone());
    let selector = (OPENSHIFT_KEY, &project.node_selector);
    for (key, value) in [(DISPLAY_NAME, &project.title), (REQUESTER, &project.requester), selector] {
        if let Some(value) = value {
            object["metadata"]["annotations"][key] = json!(value);
        }
    }
    extend(&mut object, "/metadata/annotations", json!(project.tolerates.as_deref().map(objects::default_tolerations)));
    if project.terminating {
        object["metadata"]["finalizers"] = json!(["example.com/archive"]);
    }
    object
}

fn secrets(project: &Project) -> impl Iterator<Item = Value> {
    (0..project.secrets).map(|number| {
        let metadata = json!({ "name": format!("credentials-{number}"), "namespace": project.name });
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata })
    })
}

fn pod_spec(rng: &mut Rng, pods: &Pods, memory: Option<&String>) -> Value {
    let mut resources = memory.map_or(
        json!({}),
        |memory| json!({ "requests": { "cpu": pods.cpu, "memory": memory }, "limits": { "memory": memory } }),
    );
    if let Some(gpus) = pods.gpus {
        resources["limits"]["nvidia.com/gpu"] = json!(gpus);
    }
    let mut spec = objects::pod::spec(rng, &pods.app, &resources);
    if pods.empty_dir {
        spec["volumes"] = json!([{ "name": "cache", "emptyDir": {} }]);
    }
    spec
}

fn workload(rng: &mut Rng, demo: &Demo, project: &Project, pods: &Pods) -> Workload {
    let selector = project.node_selector.as_ref().unwrap_or(&demo.default_node_selector);
    Workload {
        kind: pods.kind,
        namespace: project.name.clone(),
        name: pods.app.clone(),
        spec: pod_spec(rng, pods, pods.memory.as_ref()),
        placement: Some(Rule::parse(Origin::Own, Some(selector))),
        nodes: (0..pods.count).map(|at| pods.node.as_deref().unwrap_or(WORKERS[at % WORKERS.len()]).into()).collect(),
        phase: pods.phase.clone(),
        next_spec: pods.next_memory.as_ref().map(|memory| pod_spec(rng, pods, Some(memory))),
        budget: pods.budget.clone(),
        has_local_volumes: pods.local_volumes,
        seed: rng.u64(..),
    }
}

fn daemon_set(rng: &mut Rng, name: &str, selector: &BTreeMap<String, String>, nodes: &[Value]) -> Workload {
    let matching =
        nodes.iter().filter(|node| selector.iter().all(|(key, value)| node["metadata"]["labels"][key] == *value));
    workload::daemon_set(
        rng,
        name,
        json!(selector),
        matching.map(|node| api::text(node, "/metadata/name").into()).collect(),
    )
}

fn quota(name: &str, spec: &Value, frozen: Option<&Frozen>) -> Value {
    let mut object = objects::quota(name, spec["selector"].clone(), spec["quota"].clone());
    if let Some(frozen) = frozen {
        object["metadata"]["annotations"] = json!({ FROZEN: "true", "kubernetes.io/description": frozen.why });
        object["status"] = frozen.status.clone();
    }
    object
}
