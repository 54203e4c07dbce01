use std::sync::Arc;

use model::audit::{Depth, Evidence};
use model::enforcement::{Enforcement, Outcome, Reply, Stored, Trial, Verdict};
use model::pod::Pod;
use model::project::Project;
use model::quota::{LocalQuota, Quota};
use model::usage::{Inventory, ProjectInventory};
use serde_json::{Value, json};

use crate::support::{cases, decode, project, quota, recorded, sized_pod, text};

/// Each project holds pods of so many cores.
fn holding(projects: &[(&str, &[usize])]) -> (Vec<Arc<Project>>, Inventory) {
    let mut inventory = Inventory::default();
    for (name, cores) in projects {
        let pods = cores.iter().map(|cores| Arc::new(sized_pod("p", "n", *cores, "", json!({})))).collect();
        *inventory.project_mut(&(*name).into()) = ProjectInventory {
            pods: Some(pods),
            limit_ranges: Some(Vec::new()),
            local_quotas: Some(Vec::new()),
            ..ProjectInventory::default()
        };
    }
    (projects.iter().map(|(name, _)| project(name, json!({}), json!({}))).collect(), inventory)
}

fn trial<'a>(
    quota: &'a Arc<Quota>,
    (members, inventory): &'a (Vec<Arc<Project>>, Inventory),
    size: usize,
) -> Trial<'a> {
    Trial::new(Evidence { quota, members, only_seen: None, inventory, depth: Depth::Full, now: 0 }, size)
}

/// Sends the first probe to each project of the sample, and lets `server` answer.
fn run(mut trial: Trial<'_>, server: impl Fn(&str) -> (u16, String)) -> Enforcement {
    let mut attempts = Vec::new();
    for project in trial.sample.clone() {
        let Some(probe) = trial.probes(&project.meta.name, &[]).into_iter().next() else { continue };
        let object =
            ProjectInventory { pods: Some(vec![decode::<Pod>(probe.body.clone())]), ..ProjectInventory::default() };
        let (code, message) = server(&project.meta.name);
        attempts.push(trial.judge(probe, &object, String::new(), Reply { code: Some(code), message }));
    }
    trial.conclude(attempts)
}

fn limiting(hard: Value) -> Arc<Quota> {
    quota("q", json!({}), hard, Value::Null)
}

fn exceeded(quota: &str) -> (u16, String) {
    (403, format!("pods \"p\" is forbidden: exceeded quota: {quota}, requested: cpu=1, used: cpu=1, limited: cpu=1"))
}

#[test]
fn the_real_plugins_answers_are_read_rightly() {
    for case in cases(&recorded("admission")["cases"]) {
        let (quota, answer) =
            (quota(text(&case["quota"]["name"]), json!({}), json!({ "pods": 0 }), Value::Null), &case["response"]);
        let message = answer["message"].as_str().unwrap_or_default();
        let test = run(trial(&quota, &holding(&[("a", &[])]), 1), |_| {
            (answer["code"].as_u64().unwrap() as u16, message.into())
        });
        let (verdict, words) = match text(&case["case"]) {
            "limitrange-refuses-first" => (Verdict::Inconclusive, "A LimitRange answered first"),
            "over-quota-as-cluster-reader" => (Verdict::Inconclusive, "no right to create"),
            "podsecurity-refuses-first" => (Verdict::Inconclusive, "Pod security"),
            "probe-without-requests" | "status-has-hard-but-no-used" => (Verdict::Inconclusive, "another reason"),
            _ if message.is_empty() => (Verdict::NotEnforced, "accepted"),
            _ => (Verdict::Enforced, "refused"),
        };
        assert!(test.verdict == verdict && test.reason.contains(words), "{}: {test:?}", case["case"]);
    }
}

#[test]
fn the_probe_goes_by_the_true_usage_and_the_missed_project_comes_first() {
    let row = json!({ "hard": { "cpu": 10 }, "used": { "cpu": 2 } });
    let status = json!({ "total": row, "namespaces": [{ "namespace": "a", "status": row }] });
    let (quota, held) =
        (quota("q", json!({}), json!({ "cpu": 10, "pods": 9 }), status), holding(&[("a", &[2]), ("b", &[3, 4])]));
    let test = run(trial(&quota, &held, 1), |_| (201, String::new()));
    assert_eq!(
        (&*test.probes[0].project, &*test.probes[0].asked),
        ("b", "A Pod that adds 1.001 cores, with 9 of 10 cores in use")
    );
    assert!(test.sample.starts_with("The sample is 1 of its 2 projects"));
    assert!(test.untested[0].reason.starts_with("It still has room for 6"));
}

#[test]
fn only_a_refusal_in_every_project_is_an_all_clear() {
    let (quota, mut held) = (limiting(json!({ "cpu": 1 })), holding(&[("a", &[]), ("b", &[]), ("default", &[])]));
    let verdict = |held: &_, in_b: (u16, String)| {
        let server = |project: &str| match project {
            "a" => exceeded("q"),
            "b" => in_b.clone(),
            _ => (201, String::new()),
        };
        run(trial(&quota, held, 9), server).verdict
    };
    assert_eq!(verdict(&held, exceeded("q")), Verdict::Enforced);
    assert_eq!(verdict(&held, (201, String::new())), Verdict::NotEnforced);
    for other in [exceeded("q-2"), (500, exceeded("q").1), (409, "already exists".into())] {
        assert_eq!(verdict(&held, other), Verdict::Inconclusive);
    }
    held.1.project_mut(&"b".into()).local_quotas =
        Some(vec![decode::<LocalQuota>(json!({ "metadata": { "name": "q" } }))]);
    assert_eq!(verdict(&held, exceeded("q")), Verdict::Inconclusive);
}

#[test]
fn nothing_to_try_is_inconclusive() {
    let unread = (holding(&[("a", &[])]).0, Inventory::default());
    for (hard, held, words) in [
        (json!({ "pods": 5 }), holding(&[("a", &[1])]), "room for 4"),
        (json!({ "cpu": 5 }), holding(&[]), "selects no project"),
        (json!({ "cpu": 5 }), holding(&[("default", &[])]), "never enforces"),
        (json!({ "cpu": 5 }), unread, "true usage is not known"),
        (json!({ "memory": "100E" }), holding(&[("a", &[])]), "more than one object"),
        (json!({}), holding(&[("a", &[])]), "no limit"),
    ] {
        let test = run(trial(&limiting(hard), &held, 9), |_| (201, String::new()));
        assert!(test.verdict == Verdict::Inconclusive && test.reason.contains(words), "{test:?}");
    }
}

#[test]
fn an_acceptance_stands_only_if_a_later_count_still_forbids_it() {
    let (quota, before) = (limiting(json!({ "cpu": 10 })), holding(&[("a", &[4, 4])]));
    let (test, used) =
        (run(trial(&quota, &before, 9), |_| (201, String::new())), trial(&quota, &before, 9).used().clone());
    let later = |quota: &Arc<Quota>, held| trial(quota, &held, 9).confirm(&test, &used).probes[0].outcome;
    assert_eq!(later(&quota, holding(&[("a", &[4, 4, 1])])), Outcome::Accepted);
    assert_eq!(later(&quota, holding(&[("a", &[4])])), Outcome::Inconclusive);
    assert_eq!(later(&quota, holding(&[("b", &[4, 4])])), Outcome::Inconclusive);
    assert_eq!(later(&limiting(json!({ "cpu": 20 })), holding(&[("a", &[4, 4])])), Outcome::Inconclusive);
}

#[test]
fn stored_results_open_for_their_own_user_alone() {
    let stored = include_str!("../../../../tests/stored/enforcement-1.json");
    let verdicts =
        |user| Stored::read(stored, user).values().map(|test| (test.verdict, test.probes.len())).collect::<Vec<_>>();
    assert_eq!((verdicts("admin"), verdicts("dev")), (vec![(Verdict::NotEnforced, 2)], vec![]));
}
