//! Objects as heavy as a real cluster's, for the demo and the generated workloads.

pub mod pod;
pub mod workload;

use fastrand::Rng;
use serde_json::{Value, json};

const STAMP: &str = "2026-11-02T08:00:00Z";

fn hex(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.digit(16)).collect()
}

/// Adds the members of `more` to the object at `pointer`.
pub fn extend(object: &mut Value, pointer: &str, more: Value) {
    if let (Some(Value::Object(members)), Value::Object(more)) = (object.pointer_mut(pointer), more) {
        members.extend(more);
    }
}

pub struct NodePlan<'a> {
    pub name: &'a str,
    pub index: usize,
    pub role: &'a str,
    pub zone: &'a str,
    pub rack: usize,
    pub cores: usize,
    pub is_ready: bool,
    pub is_cordoned: bool,
}

pub fn node(rng: &mut Rng, plan: &NodePlan<'_>) -> Value {
    let &NodePlan { name, index, role, zone, rack, cores, is_ready, is_cordoned } = plan;
    let role_key = format!("node-role.kubernetes.io/{role}");
    let config = format!("rendered-{role}-{}", hex(rng, 32));
    let instance = format!("i-{}", hex(rng, 17));
    let resources = |cpu: String| {
        json!({ "cpu": cpu, "memory": format!("{}Ki", cores * 4 * 1024 * 1024 - 8800), "pods": "250",
            "ephemeral-storage": "125238252Ki", "hugepages-1Gi": "0", "hugepages-2Mi": "0" })
    };
    let conditions = [("MemoryPressure", false), ("DiskPressure", false), ("PIDPressure", false), ("Ready", is_ready)];
    let conditions = conditions.map(|(kind, holds)| {
        let status = if holds { "True" } else { "False" };
        json!({ "type": kind, "status": status, "reason": format!("Kubelet{kind}"),
            "message": format!("kubelet reports {kind} as {status}"),
            "lastHeartbeatTime": STAMP, "lastTransitionTime": STAMP })
    });
    let image = |_| {
        json!({ "names": [format!("registry.example/platform/release@sha256:{}", hex(rng, 64))],
            "sizeBytes": rng.u32(100_000_000..1_000_000_000) })
    };
    let images: Vec<Value> = (0..50).map(image).collect();
    let taints = [(role != "worker", role_key.as_str()), (!is_ready, "node.kubernetes.io/not-ready")];
    let taints: Value =
        taints.iter().filter(|(has, _)| *has).map(|(_, key)| json!({ "key": key, "effect": "NoSchedule" })).collect();
    let labels = json!({
        "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/os": "linux", "beta.kubernetes.io/arch": "amd64", role_key: "",
        "node.kubernetes.io/instance-type": format!("m6i.{}xlarge", cores / 4), "node.openshift.io/os_id": "rhcos",
        "topology.kubernetes.io/region": "us-east-1", "topology.kubernetes.io/zone": zone,
        "rack": format!("r{rack:03}"), "region": if role == "worker" { "primary" } else { "infra" },
    });
    let annotations = json!({
        "machine.openshift.io/machine": format!("kube-system/{role}-{zone}-{index}"),
        "machineconfiguration.openshift.io/currentConfig": config,
        "machineconfiguration.openshift.io/desiredConfig": config,
        "machineconfiguration.openshift.io/state": "Done",
        "k8s.ovn.org/node-chassis-id": hex(rng, 32),
        "k8s.ovn.org/node-subnets": json!({ "default": [format!("198.18.{}.0/24", index % 256)] }).to_string(),
        "csi.volume.kubernetes.io/nodeid": json!({ "ebs": instance }).to_string(),
        "volumes.kubernetes.io/controller-managed-attach-detach": "true",
    });
    let info = json!({
        "architecture": "amd64", "operatingSystem": "linux", "kubeletVersion": "v1.34.3", "kubeProxyVersion": "",
        "containerRuntimeVersion": "cri-o://1.34.2", "kernelVersion": "5.14.0-570.el9.x86_64",
        "osImage": "Red Hat Enterprise Linux CoreOS 9.6",
        "bootID": hex(rng, 32), "machineID": hex(rng, 32), "systemUUID": hex(rng, 32),
    });
    json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": { "name": name, "labels": labels, "annotations": annotations },
        "spec": { "providerID": format!("aws:///{zone}/{instance}"), "taints": taints, "unschedulable": is_cordoned },
        "status": {
            "capacity": resources(cores.to_string()), "allocatable": resources(format!("{}m", cores * 1000 - 500)),
            "addresses": [{ "type": "Hostname", "address": name }],
            "conditions": conditions, "nodeInfo": info, "images": images,
        },
    })
}

/// A namespace with what OpenShift's controllers put on each.
pub fn namespace(name: &str, index: usize, labels: Value, annotations: Value) -> Value {
    let ids = format!("{}/10000", 1_000_000_000 + index * 10_000);
    let mut namespace = json!({
        "apiVersion": "v1", "kind": "Namespace",
        "metadata": {
            "name": name,
            "labels": { "pod-security.kubernetes.io/audit": "restricted", "pod-security.kubernetes.io/warn": "restricted" },
            "annotations": {
                "openshift.io/sa.scc.mcs": format!("s0:c{},c{}", index % 1000, index / 1000),
                "openshift.io/sa.scc.supplemental-groups": ids, "openshift.io/sa.scc.uid-range": ids,
            },
        },
    });
    extend(&mut namespace, "/metadata/labels", labels);
    extend(&mut namespace, "/metadata/annotations", annotations);
    namespace
}

/// Lets a project's pods onto the nodes that have this NoSchedule taint.
pub fn default_tolerations(taint: &str) -> Value {
    let tolerations = json!([{ "key": taint, "operator": "Exists", "effect": "NoSchedule" }]);
    json!({ "scheduler.alpha.kubernetes.io/defaultTolerations": tolerations.to_string() })
}

/// Lets in the traffic of the projects that the selector matches, or with none, of the project itself.
pub fn network_policy(namespace: &str, name: &str, from: Option<Value>) -> Value {
    let peer =
        from.map_or(json!({ "podSelector": {} }), |labels| json!({ "namespaceSelector": { "matchLabels": labels } }));
    json!({ "apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": { "name": name, "namespace": namespace },
        "spec": { "podSelector": {}, "policyTypes": ["Ingress"], "ingress": [{ "from": [peer] }] } })
}

pub fn quota(name: &str, selector: Value, limits: Value) -> Value {
    json!({ "apiVersion": "quota.openshift.io/v1", "kind": "ClusterResourceQuota",
        "metadata": { "name": name }, "spec": { "selector": selector, "quota": limits } })
}

pub fn scheduler(default_node_selector: &str) -> Value {
    json!({ "apiVersion": "config.openshift.io/v1", "kind": "Scheduler",
        "metadata": { "name": "cluster" }, "spec": { "defaultNodeSelector": default_node_selector } })
}

pub fn admin_binding(project: &str, user: &str) -> Value {
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "RoleBinding",
        "metadata": { "name": "admin", "namespace": project },
        "roleRef": { "kind": "ClusterRole", "name": "admin" },
        "subjects": [{ "kind": "User", "name": user }],
    })
}
