//! Synthetic clusters in three sizes, the same for the same seed.

use anyhow::Result;
use fastrand::Rng;
use kube::Client;
use model::node::Node;
use model::placement::{OPENSHIFT_KEY, Origin, Rule};
use model::text::counted;
use serde_json::{Value, json};

use crate::api::{self, apply_all};
use crate::objects::workload::{self, Workload};
use crate::objects::{self, NodePlan, extend};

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

const DEFAULT_SELECTOR: &str = "region=primary";
/// Two thirds of the projects have no node selector of their own.
const SELECTORS: [&str; 3] = ["", "region=infra", "topology.kubernetes.io/zone=us-east-1a"];

/// A node, and the millicores that it has left.
struct Place {
    node: Node,
    room: usize,
}

pub async fn load(client: &Client, size: Size, seed: u64) -> Result<()> {
    let rng = &mut Rng::with_seed(seed);
    let (mut places, mut projects) = (Vec::new(), Vec::new());
    let announce = |count, noun| eprintln!("  {}", counted(count, noun));
    announce(size.nodes, "node");
    apply_all(client, (0..size.nodes).map(|index| node(rng, index, &mut places))).await?;
    announce(size.projects, "project");
    apply_all(client, (0..size.projects).map(|index| project(rng, index, size, &mut projects))).await?;
    apply_all(client, projects.iter().take(size.projects / 100).map(|(name, _)| objects::admin_binding(name, "dev")))
        .await?;
    announce(size.projects * 2, "NetworkPolicy object");
    apply_all(client, projects.iter().flat_map(|(name, _)| policies(rng, name, size))).await?;
    announce(size.pods, "pod");
    let everywhere = places.iter().map(|place| place.node.meta.name.to_string()).collect();
    workload::create_all(
        client,
        [workload::daemon_set(rng, "node-agent", json!({ "kubernetes.io/os": "linux" }), everywhere)],
    )
    .await?;
    // There are as many Deployments as projects, and they share the pods that the DaemonSet leaves.
    let up_to = |index: usize| index * (size.pods - size.nodes) / size.projects;
    let deployments =
        (0..size.projects).map(|index| deployment(rng, index, up_to(index + 1) - up_to(index), &projects, &mut places));
    workload::create_all(client, deployments).await?;
    announce(size.quotas, "quota");
    apply_all(client, (0..size.quotas).map(|index| quota(index, size)).chain([objects::scheduler(DEFAULT_SELECTOR)]))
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

fn node(rng: &mut Rng, index: usize, places: &mut Vec<Place>) -> Value {
    let role = match index {
        ..3 => "master",
        _ if index % 25 == 3 => "infra",
        _ => "worker",
    };
    let (zone, cores) = (*pick(rng, &ZONES), if role == "infra" { 64 } else { *pick(rng, &[8, 16, 32, 64]) });
    let name = format!("{role}-{index:05}.{zone}.compute.example");
    let (is_ready, is_cordoned) = (index % 97 != 11, index % 211 == 17);
    let object = objects::node(
        rng,
        &NodePlan { name: &name, index, role, zone, rack: index / 50, cores, is_ready, is_cordoned },
    );
    places.extend(api::decode(&object).ok().map(|node| Place { node, room: cores * 1000 - 600 }));
    object
}

fn project(rng: &mut Rng, index: usize, size: Size, made: &mut Vec<(String, &'static str)>) -> Value {
    let (tier, word) = (pick(rng, &TIERS), pick(rng, &WORDS));
    let mut annotations = json!({
        "openshift.io/requester": requester(rng.usize(..size.quotas)),
        "openshift.io/display-name": format!("{}{} ({tier})", word[..1].to_uppercase(), &word[1..]),
        "openshift.io/description": format!("The {tier} environment of the {word} service"),
    });
    let selector = SELECTORS.get(rng.usize(..9)).copied();
    if let Some(selector) = selector {
        annotations[OPENSHIFT_KEY] = json!(selector);
    }
    if selector == Some("region=infra") {
        extend(&mut annotations, "", objects::default_tolerations("node-role.kubernetes.io/infra"));
    }
    let labels = json!({ "tier": tier, "team": format!("team-{}", rng.usize(..size.quotas)) });
    let name = format!("{word}-{tier}-{index:05}");
    made.push((name.clone(), selector.unwrap_or(DEFAULT_SELECTOR)));
    objects::namespace(&name, index, labels, annotations)
}

fn policies(rng: &mut Rng, project: &str, size: Size) -> [Value; 2] {
    let team = json!({ "team": format!("team-{}", rng.usize(..size.quotas)) });
    [objects::network_policy(project, "from-itself", None), objects::network_policy(project, "from-a-team", Some(team))]
}

/// One in ten spreads over the zones, one in ten keeps its pods apart, and one in ten has a budget.
fn deployment(
    rng: &mut Rng,
    index: usize,
    replicas: usize,
    projects: &[(String, &str)],
    places: &mut [Place],
) -> Workload {
    let (word, millicores, memory) =
        (*pick(rng, &WORDS), *pick(rng, &[50, 100, 250, 1000]), pick(rng, &[128, 256, 512, 1024]));
    let resources = json!({
        "requests": { "cpu": format!("{millicores}m"), "memory": format!("{memory}Mi") },
        "limits": { "memory": format!("{}Mi", memory * 2) },
    });
    let (name, (namespace, selector)) = (format!("{word}-{index}"), pick(rng, projects));
    let (mut spec, own) = (objects::pod::spec(rng, word, &resources), json!({ "matchLabels": { "app": name } }));
    match index % 10 {
        0 => {
            spec["topologySpreadConstraints"] = json!([{ "maxSkew": 3, "topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": own }])
        }
        1 if *selector != "region=infra" => {
            let term = json!({ "topologyKey": "kubernetes.io/hostname", "labelSelector": own });
            spec["affinity"] =
                json!({ "podAntiAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } });
        }
        _ => {}
    }
    let (rule, mut nodes) = (Rule::parse(Origin::Own, Some(selector)), Vec::<String>::new());
    for _ in 0..replicas {
        let is_open = |node: &Node| match *selector {
            "region=infra" => node.is_schedulable() && node.roles().all(|role| role.name == "infra"),
            _ => node.is_usable_with(&[]) && !nodes.iter().any(|taken| **taken == *node.meta.name),
        };
        let (before, after) = places.split_at_mut(rng.usize(..places.len()));
        let place = after
            .iter_mut()
            .chain(before)
            .find(|it| it.room >= millicores && rule.admits(&it.node.meta) && is_open(&it.node));
        nodes.push(place.map_or(String::new(), |place| {
            place.room -= millicores;
            place.node.meta.name.to_string()
        }));
    }
    let budget = (index % 10 == 2).then(|| json!({ "maxUnavailable": 1 }));
    Workload {
        namespace: namespace.clone(),
        name,
        spec,
        placement: Some(rule),
        nodes,
        budget,
        seed: rng.u64(..),
        ..Workload::default()
    }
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
