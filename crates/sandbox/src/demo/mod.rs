//! Builds the cluster that `cluster.yaml` describes.

use std::collections::BTreeMap;

use anyhow::Result;
use fastrand::Rng;
use http::Method;
use kube::Client;
use model::placement::OPENSHIFT_KEY;
use model::project::{DISPLAY_NAME, REQUESTER};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{self, apply_all};
use crate::controller::FROZEN;
use crate::objects::{self, NodePlan, PodPlan, extend};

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
    secrets: usize,
    pods: Vec<Pods>,
    terminating: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pods {
    app: String,
    count: usize,
    cpu: Option<String>,
    memory: Option<String>,
    gpus: Option<usize>,
    node: Option<String>,
    phase: Option<String>,
}

#[derive(Deserialize)]
struct Frozen {
    why: String,
    status: Value,
}

pub async fn load(client: &Client, with_openshift: bool) -> Result<()> {
    let demo: Demo = serde_saphyr::from_str(include_str!("cluster.yaml"))?;
    let rng = &mut Rng::with_seed(1);
    apply_all(client, demo.nodes.iter().enumerate().map(|(index, each)| node(rng, index, each))).await?;
    apply_all(client, demo.projects.iter().enumerate().map(|(index, each)| namespace(index, each))).await?;
    apply_all(client, demo.projects.iter().flat_map(|project| contents(rng, project))).await?;
    apply_all(client, demo.projects_of_dev.iter().map(|project| objects::admin_binding(project, "dev"))).await?;
    for project in demo.projects.iter().filter(|project| project.terminating) {
        api::send(client, Method::DELETE, &format!("/api/v1/namespaces/{}", project.name), &json!({})).await?;
    }
    if with_openshift {
        let quotas = demo.quotas.iter().map(|(name, spec)| quota(name, spec, demo.frozen.get(name)));
        apply_all(client, quotas.chain([objects::scheduler(&demo.default_node_selector)])).await?;
    }
    Ok(())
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
    if project.terminating {
        object["metadata"]["finalizers"] = json!(["example.com/archive"]);
    }
    object
}

fn contents(rng: &mut Rng, project: &Project) -> Vec<Value> {
    let secret = |number| {
        let metadata = json!({ "name": format!("credentials-{number}"), "namespace": project.name });
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata })
    };
    let replicas = project.pods.iter().flat_map(|pods| (0..pods.count).map(move |number| (pods, number)));
    replicas
        .map(|(pods, number)| pod(rng, &project.name, pods, number))
        .chain((0..project.secrets).map(secret))
        .collect()
}

fn pod(rng: &mut Rng, namespace: &str, pods: &Pods, number: usize) -> Value {
    let mut resources = match &pods.memory {
        Some(memory) => json!({ "requests": { "cpu": pods.cpu, "memory": memory }, "limits": { "memory": memory } }),
        None => json!({}),
    };
    if let Some(gpus) = pods.gpus {
        resources["limits"]["nvidia.com/gpu"] = json!(gpus);
    }
    let name = if pods.count == 1 { pods.app.clone() } else { format!("{}-{number}", pods.app) };
    let node = pods.node.as_deref().unwrap_or(WORKERS[number % WORKERS.len()]);
    let mut object = objects::pod(rng, PodPlan { name: &name, namespace, app: &pods.app, node, resources });
    object["status"] = json!({ "phase": pods.phase.as_deref().unwrap_or("Running") });
    object
}

fn quota(name: &str, spec: &Value, frozen: Option<&Frozen>) -> Value {
    let mut object = objects::quota(name, spec["selector"].clone(), spec["quota"].clone());
    if let Some(frozen) = frozen {
        object["metadata"]["annotations"] = json!({ FROZEN: "true", "kubernetes.io/description": frozen.why });
        object["status"] = frozen.status.clone();
    }
    object
}
