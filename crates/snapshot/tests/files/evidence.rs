//! Files say no more than they hold.

use model::project::{Coverage, Project};
use model::resource::{NAMESPACES, NODES, PODS, QUOTAS, Resource};
use serde_json::{Value, json};
use snapshot::{Problem, Snapshot};

use crate::support::{audit, open, open_sample};

fn names(snapshot: &Snapshot, resource: Resource, namespace: &str) -> (Vec<String>, bool) {
    let (list, gap) = snapshot.objects(resource, namespace);
    (list.items.iter().map(|each| each.meta().name.to_string()).collect(), gap.is_none())
}

fn stored() -> Value {
    serde_json::from_slice(include_bytes!("../../../../tests/stored/snapshot-1.json")).unwrap()
}

#[test]
fn files_of_single_objects_vouch_for_no_list() {
    let one_node = open_sample("one-node").unwrap();
    assert_eq!((names(&one_node, NODES, ""), one_node.coverage), ((vec!["worker-0".into()], false), Coverage::Partial));
    assert_eq!(names(&open_sample("pods-one-by-one").unwrap(), PODS, "ledger-dev"), (vec!["ledger-0".into()], false));
    assert!(matches!(audit(&open_sample("one-object").unwrap())[..], [(_, 0, 1..)]));
}

#[test]
fn a_list_of_one_namespace_accuses_no_other() {
    let items = stored()["items"].as_array().unwrap().clone();
    let list = |is_meant: &dyn Fn(&Value) -> bool| {
        json!({ "kind": "List", "items": items.iter().filter(|it| is_meant(it)).collect::<Vec<_>>() }).to_string()
    };
    let all = list(&|it| it["kind"] == "Namespace" || it["kind"] == "ClusterResourceQuota");
    let in_one = list(&|it| it["kind"] == "Pod" && it["metadata"]["namespace"] == "ledger-dev");
    let one_pod = items.iter().find(|it| it["kind"] == "Pod").unwrap().to_string();
    for pods in [in_one, one_pod] {
        let accused = audit(&open(&[("all.json", &all), ("pods.json", &pods)]).unwrap())
            .into_iter()
            .filter(|(_, findings, _)| *findings > 0);
        assert_eq!(accused.map(|(name, ..)| name).collect::<Vec<_>>(), ["team-search"]);
    }
}

#[test]
fn a_manifest_has_no_status_to_audit() {
    assert_eq!(audit(&open_sample("never-applied.yaml").unwrap()), [("shop".into(), 0, 1)]);
}

#[test]
fn a_git_checkout_is_not_taken_for_a_must_gather() {
    for (sample, without_objects) in [("git-overlays", 1), ("git-by-name", 0)] {
        let snapshot = open_sample(sample).unwrap();
        assert_eq!([NAMESPACES, QUOTAS].map(|resource| names(&snapshot, resource, "").0), [["shop"], ["shop"]]);
        assert_eq!((snapshot.problems.len(), snapshot.without_objects.len()), (0, without_objects));
    }
}

#[test]
fn a_project_with_pods_and_no_file_of_its_own_is_listed_as_unknown() {
    let projects = open_sample("no-namespace-file").unwrap().list::<Project>(NAMESPACES, "").unwrap().items;
    assert_eq!(
        projects.iter().map(|it| (&*it.meta.name, it.meta.is_placeholder)).collect::<Vec<_>>(),
        [("ledger-dev", true), ("ledger-stage", false)]
    );
}

/// The one message, whether the files are refused or open with a problem.
fn message(opened: Result<Snapshot, Vec<Problem>>) -> String {
    let problems = opened.map_or_else(|problems| problems, |snapshot| snapshot.problems);
    assert_eq!(problems.len(), 1, "{problems:?}");
    format!("{}: {}", problems[0].path, problems[0].reason)
}

#[test]
fn what_cannot_be_read_as_it_is_gets_one_message_with_the_cause() {
    let causes = [
        ("template.yaml", ["Template", "oc process"]),
        ("log-line-first.json", ["a message from oc", "Delete that line"]),
        ("label-yes.yaml", ["boolean", "quotes"]),
        ("two-definitions", ["base/namespace.yaml", "prod/patch.yaml"]),
    ];
    for (sample, words) in causes {
        let message = message(open_sample(sample));
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
    let insights = ["config/id", "config/version.json", "config/node/a.json", "insights-operator/gathers.json"]
        .map(|path| (format!("archive/{path}"), "{}"));
    assert!(message(open(&insights)).contains("Insights"));
}

#[test]
fn snapshots_of_two_clusters_are_refused_by_name() {
    let of = |cluster: &str| {
        let mut snapshot = stored();
        snapshot["shiftmeter"]["cluster"] = json!(format!("{cluster} (kube-system uid {cluster})"));
        snapshot["items"].as_array_mut().unwrap().retain(|each| each["metadata"]["name"] != "kube-system");
        snapshot.to_string()
    };
    let opened = open(&[("a.json", of("east")), ("b.json", of("west"))]);
    assert!(opened.is_err());
    let message = message(opened);
    assert!(message.contains("east") && message.contains("west"), "{message}");
}
