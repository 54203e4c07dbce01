//! "Would it be admitted?", against the real LimitRanger, ResourceQuota plugin and Deployment controller.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use http::Method;
use kube::Client;
use model::admission::{Answer, Rollout, Verdict, allowances};
use model::project::Project;
use model::quantity::Quantity;
use model::resource::DEPLOYMENTS;
use model::workload::Workload;
use sandbox::api::{self, NAMESPACES, apply, apply_all};
use sandbox::cluster::Cluster;
use sandbox::kubelet;
use sandbox::mirror::Mirror;
use serde_json::{Value, json};

use crate::support::{create, eventually, in_project, limit_range, pick, read};

const CASES: usize = 150;
const MOST_PODS: usize = 6;
const ROLLOUTS: usize = 12;

fn namespace(name: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } })
}

fn local_quota(rng: &mut Rng, project: &str, name: &str) -> Value {
    let (mut hard, mut used) = (json!({ "pods": rng.u8(2..9) }), json!({ "pods": rng.u8(..3) }));
    for (resource, limit, amounts) in [
        ("requests.cpu", "2", json!(["0", "1200m", "2", "3"])),
        ("memory", "2Gi", json!(["0", "1Gi", "1.9Gi"])),
        ("limits.cpu", "4", json!(["0", "2500m"])),
        ("limits.memory", "4Gi", json!(["0", "3Gi"])),
    ] {
        if rng.u8(..4) == 0 {
            (hard[resource], used[resource]) = (json!(limit), pick(rng, amounts));
        }
    }
    let scope = pick(rng, json!([null, null, ["NotBestEffort"], ["Terminating"], ["NotTerminating"]]));
    let mut quota = in_project(project, name, "ResourceQuota", json!({ "hard": hard, "scopes": scope }));
    quota["status"] = json!({ "hard": hard, "used": used });
    quota
}

fn pod_spec(rng: &mut Rng) -> Value {
    let mut container = |name: &str| {
        let resources = pick(
            rng,
            json!([
                {},
                { "requests": { "cpu": "100m", "memory": "128Mi" } },
                { "limits": { "cpu": "300m", "memory": "256Mi" } },
                { "requests": { "cpu": "200m", "memory": "200Mi" }, "limits": { "cpu": "500m", "memory": "1Gi" } },
                { "requests": { "cpu": "200m", "memory": "200Mi" }, "limits": { "cpu": "400m", "memory": "300Mi" } },
                { "requests": { "cpu": "600m", "memory": "0" }, "limits": { "memory": "2Gi" } },
            ]),
        );
        json!({ "name": name, "image": "x", "resources": resources })
    };
    let (main, other, init) = (container("main"), container("other"), container("init"));
    json!({
        "containers": pick(rng, json!([[main], [main], [main, other]])),
        "initContainers": pick(rng, json!([null, null, [init]])),
        "activeDeadlineSeconds": pick(rng, json!([null, 60])),
    })
}

async fn answer(client: &Client, project: &str, rollout: &Rollout) -> Result<Answer> {
    let ranges = read(client, &format!("{NAMESPACES}/{project}/limitranges")).await?;
    let local = read(client, &format!("{NAMESPACES}/{project}/resourcequotas")).await?;
    Ok(Answer::new(rollout, &ranges, &allowances(&Project::default(), &[], &local), 0))
}

#[tokio::test]
async fn as_many_pods_fit_as_the_real_plugins_admit() -> Result<()> {
    let (cluster, rng) = (Cluster::start(None).await?, &mut Rng::with_seed(1));
    let (client, names) = (&cluster.client, Vec::from_iter((0..CASES).map(|at| format!("p{at}"))));
    apply_all(client, names.iter().map(|name| namespace(name))).await?;
    let rules = names.iter().flat_map(|name| {
        [limit_range(rng, name), Some(local_quota(rng, name, "a")), rng.bool().then(|| local_quota(rng, name, "b"))]
    });
    apply_all(client, rules.flatten().collect::<Vec<_>>()).await?;
    // Admission reads quotas from a cache, which has all the others once it has this one.
    let mut last = in_project("default", "last", "ResourceQuota", json!({ "hard": { "secrets": 0 } }));
    last["status"] = json!({ "hard": { "secrets": 0 }, "used": { "secrets": 0 } });
    apply(client, &last).await?;
    let secret = json!({ "metadata": { "name": "s" } });
    eventually(async || {
        create(client, &format!("{NAMESPACES}/default/secrets?dryRun=All"), &secret)
            .await
            .err()
            .ok_or(anyhow::anyhow!("admitted"))
    })
    .await?;

    let mut tally = [0; 3];
    for name in &names {
        let pod = |at: usize, spec: &Value| in_project(name, &format!("p{at}"), "Pod", spec.clone());
        let spec = pod_spec(rng);
        let ours = answer(client, name, &Rollout::adding(api::decode(&pod(0, &spec))?, MOST_PODS)).await?;
        let fits =
            if ours.refusal.is_some() { 0 } else { ours.tightest().map_or(MOST_PODS, |it| it.fits().min(MOST_PODS)) };
        let (mut admitted, mut refusal) = (0, String::new());
        while admitted < MOST_PODS && refusal.is_empty() {
            match create(client, &format!("{NAMESPACES}/{name}/pods"), &pod(admitted, &spec)).await {
                Ok(_) => admitted += 1,
                Err((_, message)) => refusal = message,
            }
        }
        assert_eq!(
            (fits, ours.verdict() == Verdict::Admitted),
            (admitted, refusal.is_empty()),
            "{name} {spec}\n{ours:?}\n{refusal}"
        );
        tally[usize::from(ours.refusal.is_none()) + usize::from(refusal.is_empty())] += 1;
    }
    assert!(tally.iter().all(|cases| *cases > CASES / 20), "{tally:?} tells little");
    Ok(())
}

async fn deployment(client: &Client, project: &str) -> Result<Workload> {
    api::decode(&api::get(client, &format!("/apis/apps/v1/namespaces/{project}/deployments/web")).await?)
}

async fn until_rolled(client: &Client, project: &str, generation: u64) -> Result<()> {
    eventually(async || {
        let now = api::get(client, &format!("/apis/apps/v1/namespaces/{project}/deployments/web")).await?;
        let (status, wanted) = (&now["status"], &now["spec"]["replicas"]);
        let is_done = ["replicas", "updatedReplicas", "availableReplicas"].iter().all(|count| status[count] == *wanted);
        ensure!(is_done && status["observedGeneration"] == generation, "{project}: {now}");
        Ok(())
    })
    .await
}

/// With no room to spare, a rollout can wait minutes for a quota that has missed a deletion, or for a ReplicaSet that
/// has backed off. This makes both controllers look again, and leaves the limit on CPU as it is.
async fn until_rolled_with_nudges(client: &Client, project: &str) -> Result<()> {
    for nudge in 1..=20 {
        if let Ok(rolled) = tokio::time::timeout(Duration::from_secs(2), until_rolled(client, project, 2)).await {
            return rolled;
        }
        let (quota, nudge) = (format!("{NAMESPACES}/{project}/resourcequotas/q"), nudge.to_string());
        api::send(client, Method::PATCH, &quota, &json!({ "spec": { "hard": { "services": nudge } } })).await?;
        let sets = format!("/apis/apps/v1/namespaces/{project}/replicasets");
        for set in crate::support::list(&api::get(client, &sets).await?["items"]) {
            let path = format!("{sets}/{}", set["metadata"]["name"].as_str().unwrap());
            api::send(client, Method::PATCH, &path, &json!({ "metadata": { "annotations": { "nudge": nudge } } }))
                .await?;
        }
    }
    until_rolled(client, project, 2).await
}

/// Each rollout runs twice: under the smallest limit that should let it finish, and under one millicore less.
#[tokio::test]
async fn the_smallest_raise_lets_the_real_controller_finish() -> Result<()> {
    let (mut cluster, rng) = (Cluster::start(None).await?, &mut Rng::with_seed(1));
    cluster.start_controller_manager("deployment,replicaset,resourcequota")?;
    let client = &cluster.client;
    tokio::spawn(kubelet::run(Mirror::start(client)));
    let template = |cpu: &Value| {
        let spec = json!({ "nodeName": "n", "terminationGracePeriodSeconds": 0, "containers": [{ "name": "c", "image": cpu, "resources": { "requests": { "cpu": cpu } } }] });
        json!({ "metadata": { "labels": { "app": "web" } }, "spec": spec })
    };
    let mut cases = Vec::new();
    for at in 0..ROLLOUTS {
        let rolling = |surge: Value, unavailable: Value| json!({ "rollingUpdate": { "maxSurge": surge, "maxUnavailable": unavailable } });
        let strategy = pick(
            rng,
            json!([{}, {}, { "type": "Recreate" }, rolling(json!(2), json!(0)), rolling(json!(0), json!(1)), rolling(json!("50%"), json!("10%"))]),
        );
        let spec = json!({ "replicas": rng.u8(1..6), "strategy": strategy, "selector": { "matchLabels": { "app": "web" } }, "template": template(&json!("200m")) });
        let next = template(&pick(rng, json!(["150m", "0.2", "500m"])));
        for (project, shortfall) in [(format!("enough-{at}"), 0), (format!("short-{at}"), 1)] {
            apply(client, &namespace(&project)).await?;
            let mut object = in_project(&project, "web", "Deployment", spec.clone());
            object["apiVersion"] = json!("apps/v1");
            apply(client, &object).await?;
            cases.push((project, shortfall, next.clone()));
        }
    }
    for (project, shortfall, next) in &cases {
        until_rolled(client, project, 1).await?;
        let template = api::decode::<Workload>(&json!({ "metadata": {}, "spec": { "template": next } }))?.template;
        let workload = Workload { template, ..deployment(client, project).await? };
        let pods: Vec<Arc<_>> = read(client, &format!("{NAMESPACES}/{project}/pods")).await?;
        let rollout = Rollout::of(DEPLOYMENTS, &workload, &pods, workload.wanted, true).unwrap();
        let mut hard = Quantity::ZERO;
        for is_raised in [false, true] {
            apply(client, &in_project(project, "q", "ResourceQuota", json!({ "hard": { "cpu": hard.canonical() } })))
                .await?;
            let counted = async || {
                answer(client, project, &rollout)
                    .await?
                    .charges
                    .pop()
                    .filter(|it| it.hard == hard)
                    .ok_or(anyhow::anyhow!("no status"))
            };
            let charge = eventually(counted).await?;
            assert_eq!(charge.used + charge.least > hard, !is_raised || *shortfall > 0);
            hard = charge.raised() - Quantity::from_parts(*shortfall, 1000);
        }
    }
    for (project, _, next) in &cases {
        let path = format!("/apis/apps/v1/namespaces/{project}/deployments/web");
        api::send(client, Method::PATCH, &path, &json!({ "spec": { "template": next } })).await?;
    }
    for (project, ..) in cases.iter().filter(|(_, shortfall, _)| *shortfall == 0) {
        until_rolled_with_nudges(client, project).await?;
    }
    tokio::time::sleep(Duration::from_secs(2)).await;
    for (project, ..) in cases.iter().filter(|(_, shortfall, _)| *shortfall > 0) {
        eventually(async || {
            let stalled = deployment(client, project).await?;
            ensure!(stalled.updated < stalled.wanted && stalled.failure.is_some(), "{project}: {stalled:?}");
            Ok(())
        })
        .await?;
    }
    Ok(())
}
