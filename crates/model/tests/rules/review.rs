use std::sync::Arc;

use model::footprint::{self, Footprints, Grouping, Measure};
use model::gap::Gap;
use model::placement::Placements;
use model::project::Project;
use model::quota::{Quota, QuotaIndex};
use model::supply::{excesses, supplies};
use serde_json::{Value, json};

use crate::support::{project, quota, sized_node, sized_pod};

fn projects() -> Vec<Arc<Project>> {
    let on = |pool: &str| json!({ "openshift.io/node-selector": format!("pool={pool}") });
    vec![
        project("a1", json!({ "org": "x", "team": "a" }), on("big")),
        project("a2", json!({ "org": "x", "team": "a" }), on("big")),
        project("b", json!({ "org": "x", "team": "b" }), on("small")),
        project("free", json!({}), on("small")),
    ]
}

fn selecting(key: &str, value: &str, hard: Value) -> Arc<Quota> {
    quota(value, json!({ "labels": { "matchLabels": { key: value } } }), hard, Value::Null)
}

#[test]
fn a_project_under_two_quotas_is_in_both_groups_and_in_the_total_once() {
    let pod = |project: &str, cores, phase: &str| {
        let mut pod = sized_pod("p", "n", cores, "", json!({}));
        (pod.meta.namespace, pod.phase) = (project.into(), phase.into());
        Arc::new(pod)
    };
    let pods = [
        pod("a1", 1, "Running"),
        pod("a2", 2, "Pending"),
        pod("a2", 64, "Succeeded"),
        pod("b", 4, "Running"),
        pod("free", 8, "Running"),
    ];
    let footprints = Footprints([Ok(footprint::of_pods(&pods, 0).into()), Err(Gap::Loading), Err(Gap::Loading)]);
    let index = QuotaIndex::new(&[selecting("team", "a", json!({})), selecting("org", "x", json!({}))]);
    let cores = |id| {
        let (groups, total) = Grouping::from_id(id).apply(&projects(), &index, &footprints);
        let all = groups.iter().map(|group| &**group).chain([&total]);
        all.map(|group| format!("{}:{}", group.id, group.footprint.get(Measure::CpuRequested) / 1000))
            .collect::<Vec<_>>()
    };
    assert_eq!(cores("quota"), ["-:8", "=a:3", "=x:7", ":15"]);
    assert_eq!(cores("label:team"), ["-:8", "=a:3", "=b:4", ":15"]);
}

#[test]
fn a_quota_inside_another_is_not_added_to_it() {
    let nodes = [
        sized_node("m", 32, json!({ "pool": "big" }), json!({})),
        sized_node("n", 4, json!({ "pool": "small" }), json!({})),
    ];
    let projects = projects();
    let placements = Placements::new(projects.iter().map(|each| &each.meta), &nodes, Some("".into()));
    let allowed = |quotas: &[Arc<Quota>]| {
        let all = supplies(quotas, &QuotaIndex::new(quotas), &projects, &placements, &nodes);
        let line = |it: &Arc<model::supply::Supply>| {
            format!(
                "{}: {} of {}, {} free",
                it.title,
                it.allowed_of("cpu").decimal(),
                it.allocatable.cpu / 1000,
                it.allowed[0].unlimited
            )
        };
        all.iter().map(line).collect::<Vec<_>>()
    };
    let (a, b) =
        (selecting("team", "a", json!({ "cpu": 20, "requests.cpu": 10 })), selecting("team", "b", json!({ "cpu": 6 })));
    let org = |cores: usize| selecting("org", "x", json!({ "requests.cpu": cores }));
    assert_eq!(
        allowed(&[a.clone(), b.clone(), org(12)]),
        ["All nodes: 12 of 36, 1 free", "pool=small: 6 of 4, 1 free", "pool=big: 10 of 32, 0 free"]
    );
    assert_eq!(allowed(&[a.clone(), b.clone(), org(100)])[0], "All nodes: 16 of 36, 1 free");
    assert_eq!(allowed(&[a.clone(), org(100)])[0], "All nodes: 100 of 36, 1 free");

    let remarks = |quota: &Quota| excesses(quota, &quota.members(&projects), &placements, &nodes);
    assert_eq!(remarks(&a), [""; 0]);
    assert_eq!(
        remarks(&b),
        ["cpu is limited to 6 cores, but there is room for 4 cores on the 1 node that its projects may use."]
    );
}
