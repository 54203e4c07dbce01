use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use model::audit::{Depth, Evidence, FindingKind, PATIENCE, QuotaReport, Report, Tracker, Verdict, add_needs};
use model::gap::Gap;
use model::project::Project;
use model::quantity::Quantity;
use model::quota::Quota;
use model::usage::{Inventory, Need, Needs, ProjectInventory};
use serde_json::{Value, json};

use crate::support::{cases, decode, project, quantity, quota, recorded, text};

/// A recount rightly differs from the status that was recorded for these.
const DEPEND_ON_HISTORY: [&str; 2] = ["drift-total", "selector-broken-later"];
const COUNTED: [(&str, &str); 9] = [
    ("secrets", "Secret"),
    ("configmaps", "ConfigMap"),
    ("replicationcontrollers", "ReplicationController"),
    ("resourcequotas", "ResourceQuota"),
    ("serviceaccounts", "ServiceAccount"),
    ("deployments.apps", "Deployment"),
    ("statefulsets.apps", "StatefulSet"),
    ("jobs.batch", "Job"),
    ("gadgets.example.com", "Gadget"),
];

/// Objects by kind, namespace and name.
#[derive(Default)]
struct Recording(BTreeMap<[String; 3], Value>);

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn key(kind: &Value, metadata: &Value) -> [String; 3] {
    [kind, &metadata["namespace"], &metadata["name"]].map(|part| part.as_str().unwrap_or("").to_owned())
}

impl Recording {
    fn put(&mut self, object: &Value) {
        let mut object = object.clone();
        if object["kind"] == "Namespace" {
            object["metadata"]["labels"]["kubernetes.io/metadata.name"] = object["metadata"]["name"].clone();
        }
        self.0.insert(key(&object["kind"], &object["metadata"]), object);
    }

    fn play(&mut self, step: &Value) {
        list(&step["apply"]).iter().for_each(|object| self.put(object));
        for reference in list(&step["delete"]).iter().chain(list(&step["rejected"])) {
            self.0.remove(&key(&reference["kind"], reference));
        }
        list(&step["stored"]).iter().for_each(|object| self.put(object));
    }

    fn all<T: wire::Decode>(&self, kind: &str, namespace: &str) -> Vec<Arc<T>> {
        self.0
            .iter()
            .filter(|(key, _)| key[0] == kind && key[1] == namespace)
            .map(|(_, object)| decode(object.clone()))
            .collect()
    }

    fn audit(&self, name: &str, status: &Value, now: i64) -> QuotaReport {
        let mut quota = self.0[&["ClusterResourceQuota".into(), String::new(), name.into()]].clone();
        quota["status"] = status.clone();
        let quota: Arc<Quota> = decode(quota);
        let members = quota.members(&self.all::<Project>("Namespace", ""));
        let (mut needs, mut inventory) = (Needs::new(), Inventory::default());
        add_needs(&mut needs, &quota, &members, Depth::Full);
        for (need, projects) in needs {
            for project in &projects {
                let ProjectInventory { pods, services, claims, counts, .. } =
                    inventory.projects.entry(project.clone()).or_default();
                match &need {
                    Need::Pods => *pods = Some(self.all("Pod", project)),
                    Need::Services => *services = Some(self.all("Service", project)),
                    Need::Claims => *claims = Some(self.all("PersistentVolumeClaim", project)),
                    Need::Count(counted) => match COUNTED.iter().find(|(resource, _)| **resource == **counted) {
                        Some((_, kind)) => {
                            _ = counts.insert(counted.clone(), self.all::<model::meta::Meta>(kind, project).len())
                        }
                        None => _ = inventory.gaps.insert(need.clone(), Gap::NotInstalled),
                    },
                    other => panic!("an audit does not read {other:?}"),
                }
            }
        }
        Evidence { quota: &quota, members: &members, only_seen: None, inventory: &inventory, depth: Depth::Full, now }
            .audit()
    }
}

/// Each way to make the status untrue, with the finding that must follow.
fn falsified(status: &Value) -> Vec<(FindingKind, Value)> {
    let edited = |edit: &dyn Fn(&mut Value)| {
        let mut status = if status.is_null() { json!({ "total": {}, "namespaces": [] }) } else { status.clone() };
        edit(&mut status);
        status
    };
    let raise = |amount: &mut Value| {
        *amount = json!((Quantity::parse_uncapped(text(amount)).unwrap() + quantity("1m")).decimal())
    };
    let names =
        |amounts: &Value| amounts.as_object().map(|all| all.keys().cloned().collect::<Vec<_>>()).unwrap_or_default();
    let mut all = vec![(
        FindingKind::StaleProject,
        edited(&|it| it["namespaces"].as_array_mut().unwrap().push(json!({ "namespace": "ghost" }))),
    )];
    if let Some(row) = list(&status["namespaces"]).first() {
        all.push((FindingKind::MissingProject, Value::Null));
        all.push((FindingKind::MissingProject, edited(&|it| _ = it["namespaces"].as_array_mut().unwrap().remove(0))));
        for name in names(&row["status"]["used"]) {
            all.push((FindingKind::WrongUsage, edited(&|it| raise(&mut it["namespaces"][0]["status"]["used"][&name]))));
            all.push((FindingKind::WrongTotal, edited(&|it| raise(&mut it["total"]["used"][&name]))));
        }
        for name in names(&row["status"]["hard"]) {
            all.push((FindingKind::WrongLimit, edited(&|it| raise(&mut it["total"]["hard"][&name]))));
            all.push((FindingKind::WrongLimit, edited(&|it| raise(&mut it["namespaces"][0]["status"]["hard"][&name]))));
        }
    }
    all
}

#[test]
fn the_audit_agrees_with_each_recorded_status_and_finds_each_falsification() {
    let mut falsifications = 0;
    for case in cases(&recorded("quota")).iter().filter(|case| !DEPEND_ON_HISTORY.contains(&text(&case["name"]))) {
        let mut recording = Recording::default();
        for name in list(&case["alone"]["namespacesAlreadyThere"]) {
            recording.put(&json!({ "kind": "Namespace", "metadata": { "name": name } }));
            recording.put(&json!({ "kind": "Service", "metadata": { "name": "kubernetes", "namespace": "default" } }));
        }
        for step in cases(&case["steps"]) {
            recording.play(step);
            let now = step["now"].as_str().map_or(0, |now| model::clock::parse(now).unwrap());
            for (name, status) in step["expect"].as_object().unwrap() {
                let report = recording.audit(name, status, now);
                assert_eq!(report.verdict(), Verdict::Agrees, "{name}: {:?} {:?}", report.findings, report.unchecked);
                for (kind, status) in falsified(status) {
                    assert!(
                        recording.audit(name, &status, now).findings.iter().any(|each| each.check.kind == kind),
                        "{name}: {kind:?} in {status}"
                    );
                    falsifications += 1;
                }
            }
        }
    }
    assert!(falsifications > 1000);
}

/// A quota on one project, whose status says `reported` of the resource.
fn reporting(resource: &str, reported: usize) -> Arc<Quota> {
    let usage = json!({ "hard": { resource: 99 }, "used": { resource: reported } });
    let selector = json!({ "annotations": { "owner": "<script>" } });
    quota(
        "q",
        selector,
        json!({ resource: 99 }),
        json!({ "total": usage, "namespaces": [{ "namespace": "p", "status": usage }] }),
    )
}

fn with_evidence<R>(quota: &Arc<Quota>, secrets: Option<usize>, read: impl FnOnce(Evidence<'_>) -> R) -> R {
    let mut inventory = Inventory::default();
    match secrets {
        Some(count) => _ = inventory.project_mut(&"p".into()).counts.insert("secrets".into(), count),
        None => _ = inventory.gaps.insert(Need::Count("secrets".into()), Gap::Failed("forbidden".into())),
    }
    read(Evidence {
        quota,
        members: &[project("p", json!({}), json!({}))],
        only_seen: None,
        inventory: &inventory,
        depth: Depth::Full,
        now: 0,
    })
}

#[test]
fn what_cannot_be_checked_is_neither_zero_nor_agreeing() {
    for resource in ["secrets", "openshift.io/imagestreams", "gpu.example.com.deviceclass.resource.k8s.io/devices"] {
        for reported in [0, 3] {
            assert_eq!(
                with_evidence(&reporting(resource, reported), None, |it| it.audit().verdict()),
                Verdict::Partial
            );
        }
    }
}

#[test]
fn image_streams_are_counted_and_the_other_image_names_limit_nothing() {
    let verdict = |resource: &str, reported| {
        let (quota, mut inventory) = (reporting(resource, reported), Inventory::default());
        let held = [("imagestreams.image.openshift.io".into(), 2), ("imagetags.image.openshift.io".into(), 7)];
        inventory.project_mut(&"p".into()).counts.extend(held);
        let report = with_evidence(&quota, None, |it| Evidence { inventory: &inventory, ..it }.audit());
        (report.verdict(), report.advice.iter().any(|each| each.kind == "limits-nothing"))
    };
    assert_eq!(verdict("openshift.io/imagestreams", 2), (Verdict::Agrees, false));
    assert_eq!(verdict("openshift.io/imagestreams", 3), (Verdict::Differs, false));
    for resource in ["count/imagetags.image.openshift.io", "openshift.io/images", "openshift.io/image-tags"] {
        assert_eq!(verdict(resource, 0), (Verdict::Agrees, true), "{resource}");
    }
}

#[test]
fn a_row_without_limits_is_of_a_project_that_the_controller_has_not_seen() {
    let used = json!({ "secrets": 1 });
    let status = json!({ "total": { "hard": { "secrets": 9 }, "used": used }, "namespaces": [{ "namespace": "p", "status": { "used": used } }] });
    let quota = quota("q", json!({ "annotations": { "a": "b" } }), json!({ "secrets": 9 }), status);
    for secrets in [1, 4] {
        let findings = with_evidence(&quota, Some(secrets), |it| it.audit().findings);
        assert_eq!(findings.iter().map(|each| each.check.kind).collect::<Vec<_>>(), [FindingKind::MissingProject]);
    }
}

#[test]
fn lag_and_churn_are_told_from_a_fault() {
    let conclusion = |readings: &[(usize, Option<usize>)]| {
        // The readings are spread over the wait.
        let mut tracker = Tracker::default();
        let observe = |(at, (reported, held)): (u32, &(usize, Option<usize>))| {
            with_evidence(&reporting("secrets", *reported), *held, |it| {
                tracker.observe(&it, it.audit(), PATIENCE * at / (readings.len() as u32 - 1))
            })
        };
        let report = (0..).zip(readings).map(observe).collect::<Vec<_>>().pop().unwrap();
        match report.verdict() {
            Verdict::Differs => "finding",
            Verdict::Partial => "unchecked",
            Verdict::Agrees => "cleared",
        }
    };
    assert_eq!(conclusion(&[(1, Some(2)), (2, Some(2))]), "cleared");
    assert_eq!(conclusion(&[(1, Some(2)), (3, Some(3)), (3, Some(4)), (5, Some(5))]), "cleared");
    assert_eq!(conclusion(&[(1, Some(2)), (1, Some(1)), (1, Some(1)), (1, Some(1))]), "cleared");
    assert_eq!(conclusion(&[(4, Some(5)), (4, Some(4)), (4, Some(6))]), "finding");
    assert_eq!(conclusion(&[(5, Some(4)), (6, Some(5)), (5, Some(4))]), "unchecked");
    assert_eq!(conclusion(&[(1, Some(2)), (1, Some(2))]), "finding");
    assert_eq!(conclusion(&[(1, Some(2)), (1, Some(5)), (1, Some(3))]), "finding");
    assert_eq!(conclusion(&[(21, Some(1)), (23, Some(3))]), "finding");
    assert_eq!(conclusion(&[(1, Some(2)), (3, Some(4)), (5, Some(6))]), "unchecked");
    assert_eq!(conclusion(&[(1, Some(2)), (1, None)]), "unchecked");
}

#[test]
fn a_verdict_follows_the_cluster_both_ways() {
    let mut tracker = Tracker::default();
    let mut at = |seconds, reported, held| {
        let report = with_evidence(&reporting("secrets", reported), held, |it| {
            tracker.observe(&it, it.audit(), Duration::from_secs(seconds))
        });
        (report.verdict(), report.correction("secrets"))
    };
    assert_eq!(at(0, 1, Some(1)), (Verdict::Agrees, None));
    at(60, 1, Some(2));
    assert_eq!(at(62, 1, Some(2)), (Verdict::Partial, None));
    assert_eq!(at(65, 1, Some(2)), (Verdict::Differs, Some("truly 2 of 99".into())));
    assert_eq!(at(70, 2, Some(2)), (Verdict::Agrees, None));
    assert_eq!(at(80, 2, None), (Verdict::Partial, None));
}

#[test]
fn a_shallow_audit_never_says_that_a_status_agrees() {
    for depth in [Depth::Status, Depth::Listed] {
        assert_eq!(
            with_evidence(&reporting("secrets", 1), Some(1), |it| Evidence { depth, ..it }.audit().verdict()),
            Verdict::Partial
        );
    }
}

#[test]
fn reports_have_their_stable_shape_and_keep_text_as_text() {
    let quotas = vec![Arc::new(with_evidence(&reporting("secrets", 1), Some(2), |it| it.audit()))];
    let report = Report { quotas, user: "<img src=x>\u{202e}".into(), ..Report::default() };
    let json: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(
        [&json["format"], &json["quotas"][0]["name"], &json["quotas"][0]["verdict"]],
        [&json!(1), &json!("q"), &json!("differs")]
    );
    let finding =
        ["kind", "project", "resource", "reported", "expected"].map(|key| text(&json["quotas"][0]["findings"][0][key]));
    assert_eq!(finding, ["wrong-usage", "p", "secrets", "1", "2"]);
    let html = report.to_html();
    assert!(html.contains("U+202E") && !html.contains('\u{202e}'));
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("<img"));
}
