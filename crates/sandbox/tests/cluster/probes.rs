//! Probes, against the real pod security, LimitRanger and ResourceQuota plugins, whose rules a cluster quota shares.

use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
use model::admission::{Cause, QuotaRefusal};
use model::audit::{Depth, Evidence};
use model::enforcement::Trial;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::Quota;
use model::usage::{Inventory, ProjectInventory};
use sandbox::api::{self, NAMESPACES, apply};
use sandbox::cluster::Cluster;
use serde_json::{Value, json};

use crate::support::{create, eventually, in_project, limit_range, pick, read};

/// A resource, its limit, the smallest step past that, and whether a scope may narrow it.
const LIMITS: [(&str, &str, &str, bool); 16] = [
    ("pods", "0", "1", true),
    ("count/pods", "0", "1", true),
    ("requests.cpu", "2500m", "1m", true),
    ("memory", "1.5Gi", "1", true),
    ("limits.cpu", "3", "1m", true),
    ("limits.memory", "2.1Gi", "600m", true),
    ("requests.ephemeral-storage", "5G", "1", false),
    ("requests.example.com/gpu", "3", "1", false),
    ("requests.storage", "10Gi", "1", false),
    ("gold.storageclass.storage.k8s.io/requests.storage", "1Gi", "1", false),
    ("persistentvolumeclaims", "0", "1", false),
    ("services", "0", "1", false),
    ("services.nodeports", "2", "1", false),
    ("services.loadbalancers", "0", "1", false),
    ("secrets", "0", "1", false),
    ("count/configmaps", "0", "1", false),
];

#[tokio::test]
async fn only_the_quota_refuses_a_probe_and_the_least_more_room_admits_it() -> Result<()> {
    let (cluster, rng) = (Cluster::start(None).await?, &mut Rng::with_seed(1));
    let client = &cluster.client;
    for (at, (resource, hard, step, may_be_scoped)) in LIMITS.into_iter().cycle().take(LIMITS.len() * 5).enumerate() {
        let name = format!("p{at}");
        let namespace = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": { "pod-security.kubernetes.io/enforce": "restricted" } } });
        apply(client, &namespace).await?;
        if let Some(range) = limit_range(rng, &name) {
            apply(client, &range).await?;
        }
        let names = ["Terminating", "NotTerminating", "NotBestEffort", "CrossNamespacePodAffinity", "PriorityClass"];
        let selector = json!({ "matchExpressions": [{ "scopeName": pick(rng, json!(names)), "operator": "Exists" }] });
        let scope = (may_be_scoped && rng.bool()).then_some(selector);
        let spec = |hard: &str| json!({ "hard": { resource: hard }, "scopeSelector": scope });
        let quota: Arc<Quota> =
            api::decode::<Quota>(&json!({ "metadata": { "name": "q" }, "spec": { "quota": spec(hard) } }))?.into();

        let members = [Arc::new(api::decode::<Project>(&namespace)?)];
        let mut inventory = Inventory::default();
        *inventory.project_mut(&name.as_str().into()) = ProjectInventory {
            pods: Some(Vec::new()),
            services: Some(Vec::new()),
            claims: Some(Vec::new()),
            limit_ranges: Some(read(client, &format!("{NAMESPACES}/{name}/limitranges")).await?),
            local_quotas: None,
            counts: ["secrets", "configmaps"].map(|kind| (kind.into(), 0)).into_iter().collect(),
        };
        let evidence = Evidence {
            quota: &quota,
            members: &members,
            only_seen: None,
            inventory: &inventory,
            depth: Depth::Full,
            now: 0,
        };
        let [probe] = &Trial::new(evidence, 1).probes(&members[0].meta.name, &[])[..] else {
            panic!("no probe of {resource}")
        };

        let raised = (hard.parse::<Quantity>()? + step.parse()?).canonical();
        for (hard, is_refused) in [(hard, true), (&raised, false)] {
            let mut local = in_project(&name, "q", "ResourceQuota", spec(hard));
            local["status"] = json!({ "hard": { resource: hard }, "used": { resource: 0 } });
            apply(client, &local).await?;
            eventually(async || {
                let answer =
                    create(client, &format!("{NAMESPACES}/{name}/{}?dryRun=All", probe.plural), &probe.body).await;
                let refusal = answer.as_ref().err().and_then(|(_, message)| QuotaRefusal::parse(message));
                let is_exceeded = refusal
                    .is_some_and(|it| matches!(it.cause, Cause::Exceeded(asked) if asked.get(resource).is_some()));
                ensure!(
                    if is_refused { is_exceeded } else { answer.is_ok() },
                    "{resource}={hard} in {name}: {}\n{:?}",
                    probe.body,
                    answer.as_ref().map(|_| Value::Null)
                );
                Ok(())
            })
            .await?;
        }
    }
    Ok(())
}
