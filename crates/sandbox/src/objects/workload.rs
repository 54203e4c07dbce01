//! Makes a workload together with its pods, already placed and running, so that its controller has nothing left to do.

use anyhow::Result;
use fastrand::Rng;
use futures::{StreamExt, TryStreamExt, stream};
use kube::Client;
use model::placement::Rule;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{extend, hex, pod};
use crate::api::{self, WRITES_AT_ONCE, apply_all, create_owner};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Kind {
    #[default]
    Deployment,
    StatefulSet,
    DaemonSet,
    /// Has no controller.
    Pod,
}

#[derive(Default)]
pub struct Workload {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    /// Of its template.
    pub spec: Value,
    /// The project's node selector, which admission would have merged into the pods.
    pub placement: Option<Rule>,
    /// One for each pod. A pod with an empty one is left to the scheduler.
    pub nodes: Vec<String>,
    pub phase: Option<String>,
    /// The spec that a Deployment is rolling out to.
    pub next_spec: Option<Value>,
    /// Members of a PodDisruptionBudget's spec.
    pub budget: Option<Value>,
    /// Whether each pod of a StatefulSet has a volume that only its node can reach.
    pub has_local_volumes: bool,
    pub seed: u64,
}

pub async fn create_all(client: &Client, workloads: impl IntoIterator<Item = Workload>) -> Result<()> {
    let made = stream::iter(workloads).map(|workload| async move { workload.create(client).await });
    made.buffer_unordered(WRITES_AT_ONCE / 2).try_collect().await
}

impl Workload {
    fn object(&self, api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
        let metadata = json!({ "name": name, "namespace": self.namespace, "labels": { "app": self.name } });
        json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec })
    }

    fn controller(&self, kind: &str, name: &str, labels: &Value, spec: &Value, more: Value) -> Value {
        let own = json!({ "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": spec } });
        let mut object = self.object("apps/v1", kind, name, own);
        extend(&mut object, "/spec", more);
        object
    }

    async fn create(&self, client: &Client) -> Result<()> {
        let (rng, replicas) = (&mut Rng::with_seed(self.seed), self.nodes.len());
        let mut labels = json!({ "app": self.name });
        let budget = self.budget.clone().map(|mut spec| {
            spec["selector"] = json!({ "matchLabels": labels });
            self.object("policy/v1", "PodDisruptionBudget", &self.name, spec)
        });
        // The pods lack the hash of the controller's own revision, so any other strategy would replace them.
        let on_delete = json!({ "type": "OnDelete" });
        let controller = match self.kind {
            Kind::Pod => None,
            Kind::DaemonSet => Some(self.controller(
                "DaemonSet",
                &self.name,
                &labels,
                &self.spec,
                json!({ "updateStrategy": on_delete }),
            )),
            Kind::StatefulSet => {
                let claims =
                    self.has_local_volumes.then(|| json!([{ "metadata": { "name": "data" }, "spec": claim_spec() }]));
                let more = json!({ "replicas": replicas, "podManagementPolicy": "Parallel", "updateStrategy": on_delete, "volumeClaimTemplates": claims });
                Some(self.controller("StatefulSet", &self.name, &labels, &self.spec, more))
            }
            Kind::Deployment => {
                let more = json!({ "replicas": replicas, "strategy": { "rollingUpdate": { "maxSurge": 1, "maxUnavailable": 0 } } });
                let mut deployment = self.controller(
                    "Deployment",
                    &self.name,
                    &labels,
                    self.next_spec.as_ref().unwrap_or(&self.spec),
                    more,
                );
                deployment["metadata"]["annotations"] = json!({ "deployment.kubernetes.io/revision": "1" });
                let hash = hex(rng, 9);
                labels["pod-template-hash"] = json!(hash);
                let name = format!("{}-{hash}", self.name);
                let mut set =
                    self.controller("ReplicaSet", &name, &labels, &self.spec, json!({ "replicas": replicas }));
                let annotations = json!({ "deployment.kubernetes.io/revision": "1",
                    "deployment.kubernetes.io/desired-replicas": replicas.to_string(), "deployment.kubernetes.io/max-replicas": (replicas + 1).to_string() });
                let owner = create_owner(client, &deployment).await?;
                extend(
                    &mut set,
                    "/metadata",
                    json!({ "labels": labels, "annotations": annotations, "ownerReferences": [owner] }),
                );
                Some(set)
            }
        };
        let owner = match &controller {
            Some(controller) => Some(create_owner(client, controller).await?),
            None => None,
        };
        let pods = (0..replicas).flat_map(|at| self.replica(rng, at, &labels, owner.as_ref()));
        apply_all(client, pods.chain(budget)).await
    }

    /// A pod, with its volume if it has one.
    fn replica(&self, rng: &mut Rng, at: usize, labels: &Value, owner: Option<&Value>) -> Vec<Value> {
        let (node, stem) = (&self.nodes[at], owner.map_or(&*self.name, |owner| api::text(owner, "/name")));
        let name = match self.kind {
            Kind::Pod => stem.into(),
            Kind::StatefulSet => format!("{stem}-{at}"),
            Kind::Deployment | Kind::DaemonSet => format!("{stem}-{}{:02x}", hex(rng, 3), at),
        };
        let mut pod = self.object("v1", "Pod", &name, self.spec.clone());
        extend(
            &mut pod,
            "/metadata",
            json!({ "labels": labels, "annotations": pod::annotations(rng), "ownerReferences": Vec::from_iter(owner) }),
        );
        for (key, value) in self.placement.iter().flat_map(Rule::labels) {
            pod["spec"]["nodeSelector"][&**key] = json!(value);
        }
        if self.kind == Kind::StatefulSet {
            pod["metadata"]["labels"]["statefulset.kubernetes.io/pod-name"] = json!(name);
        }
        if !node.is_empty() {
            pod["spec"]["nodeName"] = json!(node);
            pod["status"] = pod::status(&self.spec, self.phase.as_deref().unwrap_or("Running"));
        }
        if !self.has_local_volumes {
            return vec![pod];
        }
        let claim = format!("data-{name}");
        pod["spec"]["volumes"] = json!([{ "name": "data", "persistentVolumeClaim": { "claimName": claim } }]);
        [pod].into_iter().chain(self.local_volume(&claim, node)).collect()
    }

    fn local_volume(&self, claim: &str, node: &str) -> [Value; 2] {
        let name = format!("{}-{claim}", self.namespace);
        let only_here =
            json!({ "matchExpressions": [{ "key": "kubernetes.io/hostname", "operator": "In", "values": [node] }] });
        let spec = json!({
            "accessModes": ["ReadWriteOnce"], "capacity": { "storage": "100Gi" }, "local": { "path": format!("/mnt/{name}") },
            "claimRef": { "namespace": self.namespace, "name": claim }, "nodeAffinity": { "required": { "nodeSelectorTerms": [only_here] } },
        });
        let volume = json!({ "apiVersion": "v1", "kind": "PersistentVolume", "metadata": { "name": name }, "spec": spec, "status": { "phase": "Bound" } });
        let mut claim = self.object("v1", "PersistentVolumeClaim", claim, claim_spec());
        claim["metadata"]["annotations"] = json!({ "pv.kubernetes.io/bind-completed": "yes" });
        (claim["spec"]["volumeName"], claim["status"]) = (json!(name), json!({ "phase": "Bound" }));
        [volume, claim]
    }
}

fn claim_spec() -> Value {
    json!({ "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": "100Gi" } } })
}

/// A DaemonSet's pod on each of these nodes, whatever their taints.
pub fn daemon_set(rng: &mut Rng, name: &str, selector: Value, nodes: Vec<String>) -> Workload {
    let mut spec = pod::spec(rng, name, &json!({ "requests": { "cpu": "50m", "memory": "128Mi" } }));
    (spec["nodeSelector"], spec["tolerations"]) = (selector, json!([{ "operator": "Exists" }]));
    Workload {
        kind: Kind::DaemonSet,
        namespace: "kube-system".into(),
        name: name.into(),
        spec,
        nodes,
        seed: rng.u64(..),
        ..Workload::default()
    }
}
