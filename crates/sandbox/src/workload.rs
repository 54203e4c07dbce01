//! Synthetic clusters in three sizes, the same for the same seed.

use anyhow::Result;
use fastrand::Rng;
use kube::Client;
use model::text::counted;
use serde_json::{Value, json};

use crate::api::apply_all;
use crate::objects::{self, NodePlan, PodPlan};

const ZONES: [&str; 3] = ["us-east-1a", "us-east-1b", "us-east-1c"];
const TIERS: [&str; 3] = ["dev", "stage", "prod"];
const WORDS: [&str; 12] = [
    "billing", "search", "ledger", "mobile", "portal", "vision", "ingest", "audit", "relay", "atlas", "forge", "beacon",
];

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub nodes: usize,
    pub projects: usize,
    pub quotas: usize,
    pub pods: usize,
}

pub const SMALL: Size = Size { nodes: 50, projects: 200, quotas: 20, pods: 600 };
pub const MEDIUM: Size = Size { nodes: 500, projects: 2_000, quotas: 200, pods: 6_000 };
pub const LARGE: Size = Size { nodes: 5_000, projects: 10_000, quotas: 1_000, pods: 30_000 };

pub async fn load(client: &Client, size: Size, seed: u64) -> Result<()> {
    let rng = &mut Rng::with_seed(seed);
    let (mut nodes, mut projects) = (Vec::new(), Vec::new());
    let announce = |count, noun| eprintln!("  {}", counted(count, noun));
    announce(size.nodes, "node");
    apply_all(client, (0..size.nodes).map(|index| node(rng, index, &mut nodes))).await?;
    announce(size.projects, "project");
    apply_all(client, (0..size.projects).map(|index| project(rng, index, size, &mut projects))).await?;
    apply_all(client, projects.iter().take(size.projects / 100).map(|name| objects::admin_binding(name, "dev")))
        .await?;
    announce(size.pods, "pod");
    apply_all(client, (0..size.pods).map(|index| pod(rng, index, &projects, &nodes))).await?;
    announce(size.quotas, "quota");
    apply_all(client, (0..size.quotas).map(|index| quota(index, size)).chain([objects::scheduler("region=primary")]))
        .await
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

fn requester(owner: usize) -> String {
    match owner % 4 {
        0 => format!("user{owner}@example.com"),
        1 => format!("CN=User {owner},OU=Staff,DC=example"),
        2 => format!("Zoë Team {owner}"),
        _ => format!("svc-{owner}"),
    }
}

fn node(rng: &mut Rng, index: usize, names: &mut Vec<String>) -> Value {
    let role = match index {
        ..3 => "master",
        _ if index % 25 == 3 => "infra",
        _ => "worker",
    };
    let (zone, cores) = (*pick(rng, &ZONES), *pick(rng, &[8, 16, 32, 64]));
    let name = format!("{role}-{index:05}.{zone}.compute.example");
    let (is_ready, is_cordoned) = (index % 97 != 11, index % 211 == 17);
    names.push(name.clone());
    objects::node(rng, &NodePlan { name: &name, index, role, zone, rack: index / 50, cores, is_ready, is_cordoned })
}

fn project(rng: &mut Rng, index: usize, size: Size, names: &mut Vec<String>) -> Value {
    let (tier, word) = (pick(rng, &TIERS), pick(rng, &WORDS));
    let mut annotations = json!({
        "openshift.io/requester": requester(rng.usize(..size.quotas)),
        "openshift.io/display-name": format!("{}{} ({tier})", word[..1].to_uppercase(), &word[1..]),
        "openshift.io/description": format!("The {tier} environment of the {word} service"),
    });
    // Two thirds have no node selector of their own.
    if let Some(selector) = ["", "region=infra", "topology.kubernetes.io/zone=us-east-1a"].get(rng.usize(..9)) {
        annotations["openshift.io/node-selector"] = json!(selector);
    }
    let labels = json!({ "tier": tier, "team": format!("team-{}", rng.usize(..size.quotas)) });
    let name = format!("{word}-{tier}-{index:05}");
    names.push(name.clone());
    objects::namespace(&name, index, labels, annotations)
}

fn pod(rng: &mut Rng, index: usize, projects: &[String], nodes: &[String]) -> Value {
    let (app, memory) = (*pick(rng, &WORDS), pick(rng, &[128, 256, 512, 1024]));
    let resources = json!({
        "requests": { "cpu": pick(rng, &["50m", "100m", "250m", "1"]), "memory": format!("{memory}Mi") },
        "limits": { "memory": format!("{}Mi", memory * 2) },
    });
    let (namespace, node) = (pick(rng, projects), pick(rng, nodes));
    objects::pod(rng, PodPlan { name: &format!("{app}-{index:06}"), namespace, app, node, resources })
}

/// The first quota selects a third of all projects; the others select a few each.
fn quota(index: usize, size: Size) -> Value {
    let (name, selector) = match index {
        0 => ("all-prod".to_owned(), json!({ "labels": { "matchLabels": { "tier": "prod" } } })),
        _ if index.is_multiple_of(3) => (
            format!("team-{index}"),
            json!({ "labels": { "matchLabels": { "team": format!("team-{index}") },
                "matchExpressions": [{ "key": "tier", "operator": "In", "values": ["dev", "stage"] }] } }),
        ),
        _ => (format!("owner-{index}"), json!({ "annotations": { "openshift.io/requester": requester(index) } })),
    };
    let pods = if index == 0 { size.projects * 2 } else { 40 };
    let hard = json!({ "pods": pods.to_string(), "requests.cpu": format!("{}m", pods * 300),
        "requests.memory": format!("{}Mi", pods * 512), "limits.memory": format!("{pods}Gi"), "secrets": "100" });
    objects::quota(&name, selector, json!({ "hard": hard }))
}
