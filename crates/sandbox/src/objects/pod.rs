//! A pod's spec, annotations and status, as heavy as a real cluster's.

use fastrand::Rng;
use model::quantity::Quantity;
use serde_json::{Value, json};

use super::{STAMP, hex};

/// What the second container takes out of the pod's figures.
const PROXY: [(&str, &str); 2] = [("cpu", "10m"), ("memory", "32Mi")];

/// `resources` are those of the whole pod, which has two containers.
pub fn spec(rng: &mut Rng, app: &str, resources: &Value) -> Value {
    let (mut own, mut proxy) = (resources.clone(), json!({}));
    for side in ["requests", "limits"] {
        for (name, share) in PROXY {
            let amount = |text: &str| text.parse::<Quantity>().unwrap_or_default();
            if let Some(whole) = resources[side][name].as_str() {
                (own[side][name], proxy[side][name]) =
                    (json!((amount(whole) - amount(share)).canonical()), json!(share));
            }
        }
    }
    let mut container = |name: &str, port: u16, settings: usize, resources: Value| {
        let settings: Value =
            (0..settings).map(|at| json!({ "name": format!("SETTING_{at}"), "value": hex(rng, 12) })).collect();
        json!({
            "name": name, "image": format!("registry.example/apps/{name}@sha256:{}", hex(rng, 64)),
            "env": settings, "ports": [{ "containerPort": port }], "resources": resources,
            "readinessProbe": { "httpGet": { "path": "/healthz", "port": port } },
            "securityContext": { "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } },
        })
    };
    json!({
        "containers": [container(app, 8080, 6, own), container("proxy", 8443, 1, proxy)],
        "securityContext": { "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } },
        "volumes": [],
    })
}

pub fn annotations(rng: &mut Rng) -> Value {
    let (address, mac) =
        (format!("198.18.{}.{}", rng.u8(..), rng.u8(2..)), format!("0a:58:c6:12:{}:{}", hex(rng, 2), hex(rng, 2)));
    let network = json!({ "default": { "ip_addresses": [format!("{address}/23")], "mac_address": mac, "gateway_ips": ["198.18.0.1"] } });
    let attached =
        json!([{ "name": "ovn-kubernetes", "interface": "eth0", "ips": [address], "mac": mac, "default": true }]);
    json!({ "openshift.io/scc": "restricted-v2", "k8s.ovn.org/pod-networks": network.to_string(),
        "k8s.v1.cni.cncf.io/network-status": attached.to_string() })
}

/// What a kubelet reports of a pod that is Running, or has finished.
pub fn status(spec: &Value, phase: &str) -> Value {
    let is_running = phase == "Running";
    let condition = |kind: &str| {
        let holds = if is_running || !kind.ends_with("Ready") { "True" } else { "False" };
        json!({ "type": kind, "status": holds, "lastTransitionTime": STAMP })
    };
    let container = |container: &Value| {
        let state = if is_running {
            json!({ "running": { "startedAt": STAMP } })
        } else {
            json!({ "terminated": { "exitCode": 0 } })
        };
        json!({
            "name": container["name"], "image": container["image"], "imageID": container["image"], "state": state,
            "ready": is_running, "started": is_running, "restartCount": 0,
            "resources": container["resources"], "allocatedResources": container["resources"]["requests"],
        })
    };
    json!({
        "phase": phase, "startTime": STAMP,
        "conditions": (["Initialized", "Ready", "ContainersReady", "PodScheduled"].map(condition)),
        "containerStatuses": spec["containers"].as_array().into_iter().flatten().map(container).collect::<Value>(),
    })
}
