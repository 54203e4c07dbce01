use std::collections::BTreeSet;
use std::sync::Arc;

use model::admission::{Allowance, Answer, Cause, QuotaRefusal, Rollout, Verdict, allowances, blocked, typed};
use model::change::{Change, Edit, Field, ObjectChange, Verb};
use model::impact::{Cluster, Impact};
use model::meta::DynObject;
use model::object::{Kind, Target};
use model::pod::Pod;
use model::quantity::Quantity;
use model::quota::Quota;
use model::resource::{DEPLOYMENTS, FAILED_CREATIONS, JOBS, REPLICA_SETS, Resource, STATEFUL_SETS};
use model::usage::{Inventory, Need};
use model::workload::{FailedCreation, Pace, Workload};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{cases, decode, merged, project, quantity, quota, recorded, seeded, sized_pod, text};

fn pod(cores: usize) -> Pod {
    sized_pod("p", "n", cores, "", json!({}))
}

fn cpu_quota(used: usize, hard: usize) -> Arc<Quota> {
    let total = json!({ "hard": { "cpu": hard }, "used": { "cpu": used } });
    let status = json!({ "total": total, "namespaces": [{ "namespace": "web", "status": total }] });
    quota("q", json!({ "labels": { "matchLabels": { "a": "" } } }), json!({ "cpu": hard }), status)
}

fn over(quota: Arc<Quota>) -> Vec<Allowance> {
    allowances(&project("web", json!({}), json!({})), &[quota], &[])
}

fn workload(name: &str, spec: Value, status: Value) -> Arc<Workload> {
    let template = json!({ "spec": { "containers": [{ "resources": { "requests": { "cpu": 2 } } }] } });
    let metadata = json!({ "name": name, "namespace": "web", "uid": name });
    decode(json!({ "metadata": metadata, "spec": merged(json!({ "template": template }), spec), "status": status }))
}

fn holding(lists: Vec<(Resource, Vec<DynObject>)>) -> Inventory {
    let (mut inventory, web) = (Inventory::default(), "web".into());
    [Need::LimitRanges, Need::LocalQuotas].iter().for_each(|need| inventory.insert(need, &web, &[]));
    lists.iter().for_each(|(kind, objects)| inventory.insert(&Need::Listed(*kind), &web, objects));
    inventory
}

#[test]
fn the_answer_is_that_of_openshifts_plugin() {
    let others = ["limitrange-refuses-first", "over-quota-as-cluster-reader", "podsecurity-refuses-first"];
    for case in cases(&recorded("admission")["cases"]).iter().filter(|case| !others.contains(&text(&case["case"]))) {
        let quota = &case["quota"];
        let quota =
            decode(json!({ "metadata": { "name": quota["name"] }, "spec": quota["spec"], "status": quota["status"] }));
        let answer = Answer::new(
            &Rollout::adding(Pod::clone(&decode(case["request"]["body"].clone())), 1),
            &[],
            &over(quota),
            0,
        );
        assert_eq!(answer.verdict() == Verdict::Admitted, case["response"]["code"] == 201, "{}", case["case"]);
        if let Some(Cause::Exceeded(asked)) =
            case["response"]["message"].as_str().and_then(QuotaRefusal::parse).map(|it| it.cause)
        {
            assert_eq!(asked, answer.short().map(|charge| (charge.resource.clone(), charge.each)).collect());
        }
    }
}

#[test]
fn a_rollout_is_admitted_slowed_or_refused() {
    let rollout = Rollout {
        pod: pod(2),
        replicas: 4,
        kept: 0,
        old: (0..4).map(|_| Arc::new(pod(2))).collect(),
        pace: Pace { surge: 2, unavailable: 0 },
        ..Rollout::default()
    };
    let answer = |hard| {
        let answer = Answer::new(&rollout, &[], &over(cpu_quota(8, hard)), 0);
        (answer.verdict(), answer.short().map(|charge| charge.raised().canonical()).collect::<String>())
    };
    assert_eq!(
        [9, 11, 12].map(answer),
        [(Verdict::Refused, "10".into()), (Verdict::Slowed, "12".into()), (Verdict::Admitted, String::new())]
    );
}

#[test]
fn each_kind_says_in_its_own_way_how_many_pods_it_lacks() {
    for (spec, status, missing) in [
        (json!({ "replicas": 3 }), json!({ "replicas": 1 }), 2),
        (json!({ "replicas": 0 }), json!({}), 0),
        (json!({}), json!({ "desiredNumberScheduled": 5, "currentNumberScheduled": 4 }), 1),
        (json!({ "parallelism": 4, "completions": 5 }), json!({ "succeeded": 3, "active": 1 }), 1),
        (json!({ "parallelism": 4 }), json!({ "succeeded": 1 }), 0),
        (json!({ "parallelism": 4, "suspend": true }), json!({}), 0),
    ] {
        assert_eq!(workload("w", spec.clone(), status).missing(), missing, "{spec}");
    }
}

#[test]
fn a_workload_is_blocked_while_it_is_short_and_the_quota_has_no_room() {
    let message = "create Pod db-1 failed error: pods \"db-1\" is forbidden: exceeded quota: q, requested: cpu=2, used: cpu=9, limited: cpu=10";
    let event = |uid: &str| {
        decode::<FailedCreation>(
            json!({ "metadata": { "namespace": "web" }, "involvedObject": { "kind": "StatefulSet", "uid": uid }, "message": message }),
        ) as DynObject
    };
    let events = holding(vec![(FAILED_CREATIONS, vec![event("db"), event("whole")])]);
    assert_eq!(blocked::needs_after(&events).get(&Need::Listed(STATEFUL_SETS)), Some(&BTreeSet::from(["web".into()])));
    let set = |name, present| workload(name, json!({ "replicas": 3 }), json!({ "replicas": present })) as DynObject;
    let failing = json!({ "conditions": [{ "type": "ReplicaFailure", "status": "True", "message": message }] });
    let inventory = holding(vec![
        (STATEFUL_SETS, vec![set("db", 1), set("quiet", 1), set("whole", 3)]),
        (REPLICA_SETS, vec![workload("rs", json!({ "replicas": 1 }), failing)]),
        (JOBS, vec![]),
    ]);
    let found = |events: &Inventory, used| {
        blocked::find(events, &inventory, |_| over(cpu_quota(used, 10)), |_| true, 0)
            .iter()
            .map(|it| format!("{} {}", it.name, it.detail))
            .collect::<Vec<_>>()
    };
    let short = |name| format!("{name} Its next pod needs 2 cores of cpu, and q has 1 core left");
    assert_eq!(found(&events, 9), ["rs", "db"].map(short));
    assert_eq!(found(&events, 8), ["rs q has room now. The controller’s next try may be minutes away"]);
    // Files have no events, so there the rules foresee the refusal.
    assert_eq!(found(&Inventory::default(), 9), ["rs", "db", "quiet"].map(short));

    // A quota that is not there has gone only if all can be seen.
    let without_quota = |sees_quotas| blocked::find(&events, &inventory, |_| Vec::new(), |_| sees_quotas, 0);
    let has_room =
        |sees_quotas| Vec::from_iter(without_quota(sees_quotas).iter().map(|it| it.detail.contains("has room")));
    assert_eq!((has_room(true), has_room(false)), (vec![true], vec![false, false]));
}

#[test]
fn a_preview_names_the_workloads_that_a_lower_limit_would_stall() {
    let deployment = |name, strategy| {
        workload(name, json!({ "replicas": 2, "strategy": strategy }), json!({ "replicas": 2 })) as DynObject
    };
    let mut inventory = holding(vec![(
        DEPLOYMENTS,
        vec![deployment("recreated", json!({ "type": "Recreate" })), deployment("surging", json!({}))],
    )]);
    inventory.project_mut(&"web".into()).pods = Some((0..4).map(|_| Arc::new(pod(2))).collect());
    let stalled = |before: usize, after: &str| {
        let (projects, quotas) = (vec![project("web", json!({ "a": "" }), json!({}))], vec![cpu_quota(8, before)]);
        let cluster = Cluster { projects: Some(projects.into()), quotas: Some(quotas.into()), ..Cluster::default() };
        let edits = vec![Edit::new(Field::Limit("cpu".into()), Some(before.to_string().into()), Some(after.into()))];
        let change = Change {
            objects: vec![ObjectChange { target: Target::named(Kind::Quota, &"q".into()), verb: Verb::Update, edits }],
        };
        let consequences = Impact::new(cluster, Arc::new(change.into())).assess(&inventory, 0).consequences;
        consequences.into_iter().flat_map(|each| each.names).collect::<Vec<_>>()
    };
    assert_eq!(
        [stalled(20, "9"), stalled(20, "10"), stalled(9, "8")],
        [vec!["Deployment web/surging"], vec![], vec![]]
    );
}

#[test]
fn typed_figures_are_read_as_people_write_them() {
    assert_eq!(
        ["4 GiB", " 4Gi ", ""].map(|text| typed::amount("memory", text)),
        [Ok(Some(quantity("4Gi"))), Ok(Some(quantity("4Gi"))), Ok(None)]
    );
    assert!(typed::amount("memory", "512m").unwrap_err().contains("512Mi"));
    assert!(["1,5", "-1", "m", "lots"].iter().all(|text| typed::amount("cpu", text).is_err()));
    assert_eq!(
        [" 3 ", "1,000", "1,0", "-1", "150001"].map(|text| typed::replicas(text).ok()),
        [Some(3), Some(1000), None, None, None]
    );
}

proptest! {
    #![proptest_config(seeded())]

    /// A controller that makes one pod whenever it fits, and removes one whenever it may.
    #[test]
    fn the_verdict_is_that_of_a_rollout_played_step_by_step(replicas in 1..7_usize, present in 0..7_usize, old in 1..4_usize, new in 1..4_usize, surge in 0..3_usize, unavailable in 0..3_usize, hard in 0..25_usize) {
        prop_assume!(surge + unavailable > 0);
        let (mut olds, mut news) = (present, 0);
        loop {
            olds = olds.min(replicas.saturating_sub(unavailable + news));
            if news == replicas || olds * old + (news + 1) * new > hard {
                break;
            }
            news += 1;
        }
        let rollout = Rollout { pod: pod(new), replicas, kept: 0, old: (0..present).map(|_| Arc::new(pod(old))).collect(), pace: Pace { surge, unavailable }, ..Rollout::default() };
        let answer = Answer::new(&rollout, &[], &over(cpu_quota(present * old, hard)), 0);
        prop_assert_eq!(answer.verdict() == Verdict::Refused, news < replicas);
        prop_assert!(answer.short().all(|charge| charge.raised() > Quantity::whole(hard)));
    }

    #[test]
    fn any_message_is_read_without_a_panic(message in "(exceeded quota: |failed quota: |: must specify |, requested: |, used: |=|,|; |.){0,12}") {
        prop_assert!(QuotaRefusal::parse(&message).is_none_or(|refusal| message.contains(&*refusal.quota)));
    }
}
