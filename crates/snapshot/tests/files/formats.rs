use model::gap::Gap;
use model::node::Node;
use model::pod::Pod;
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage};
use model::resource::{NAMESPACES, NODES, PODS, QUOTAS};
use model::usage::Need;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use snapshot::{Problem, Snapshot, pick};

use crate::support::{audit, open};

const NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  labels: {team: \"yes\", on: é}\n";
const QUOTA: &str = "apiVersion: v1\nkind: ClusterResourceQuota\nmetadata: {name: q, labels: null}
spec:\n  selector: {labels: null, annotations: null}\n  quota: {hard: {pods: 5, cpu: 0.5, secrets: \"2\"}}
status:\n  total: {used: {pods: 1}}\n  namespaces:\n  - {namespace: tenant, status: {used: {pods: 1}}}\n";
const POD_LIST: &str = "apiVersion: v1\nitems:\n- metadata: {name: p}\n  spec:\n    containers:\n    - name: c
      resources: {requests: {cpu: 100m}}\nkind: PodList\n";

fn refusal(text: impl AsRef<[u8]>) -> (Option<usize>, String) {
    let problem = open(&[("f", text)]).err().unwrap().remove(0);
    (problem.line, problem.reason)
}

fn projects(snapshot: &Snapshot) -> Vec<Project> {
    assert_eq!(snapshot.problems, []);
    snapshot.list::<Project>(NAMESPACES, "").unwrap().items.iter().map(|each| Project::clone(each)).collect()
}

fn namespace(name: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": { "team": "yes", "on": "é" } } })
}

#[test]
fn every_way_of_saving_gives_the_same_objects() {
    let (a, b, yaml_b) = (namespace("a"), namespace("b"), NAMESPACE.replace("name: a", "name: b"));
    let bare = [&a, &b].map(|each| json!({ "metadata": each["metadata"] }));
    let list = format!("{:#}", json!({ "apiVersion": "v1", "kind": "List", "items": [b, a, a] }));
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let documents = format!("---\n{NAMESPACE}---\n# nothing\n---\n{yaml_b}");
    let forms = [
        list.clone().into_bytes(),
        format!("\u{feff}{}", list.replace('\n', "\r\n")).into(),
        utf16(&list),
        utf16(&documents.replace('\n', "\r\n")),
        format!("```yaml\n{documents}```\n").into(),
        documents.into(),
        format!("{NAMESPACE}{yaml_b}").into(),
        format!("{a}\n{b:#}{a}").into(),
        json!([a, b]).to_string().into(),
        json!({ "apiVersion": "v1", "items": bare, "kind": "NamespaceList" }).to_string().into(),
        json!({ "apiVersion": "project.openshift.io/v1", "items": bare, "kind": "ProjectList" }).to_string().into(),
        json!({ "kind": "List", "items": [{ "apiVersion": "v1", "kind": "ProjectList", "items": bare }] })
            .to_string()
            .into(),
    ];
    let wanted = projects(&open(&[("a.json", a.to_string()), ("b.yaml", yaml_b.clone())]).unwrap());
    assert_eq!(wanted.len(), 2);
    for (at, form) in forms.iter().enumerate() {
        let snapshot = open(&[("f", form)]).unwrap_or_else(|problems| panic!("form {at}: {problems:?}"));
        assert_eq!(projects(&snapshot), wanted, "form {at}");
    }
}

#[test]
fn the_newer_of_two_versions_counts_and_a_kind_of_another_group_is_another_kind() {
    let node = |group: &str, version: &str| json!({ "apiVersion": group, "kind": "Node", "metadata": { "name": "n", "resourceVersion": version } });
    let text = json!([node("v1", "10"), node("v1", "9"), node("config.openshift.io/v1", "11")]).to_string();
    let nodes = open(&[("f", text)]).unwrap().list::<Node>(NODES, "").unwrap().items;
    assert_eq!((nodes.len(), &*nodes[0].meta.resource_version, nodes[0].state.is_some()), (1, "10", true));
}

#[test]
fn a_list_vouches_for_its_namespace_or_if_it_spans_several_for_all() {
    let pods_in = |namespaces: &[&str]| {
        let pods: Vec<Value> =
            namespaces.iter().map(|namespace| json!({ "metadata": { "name": "p", "namespace": namespace } })).collect();
        open(&[("pods.json", json!({ "apiVersion": "v1", "kind": "PodList", "items": pods }).to_string())]).unwrap()
    };
    let (loose, counts) = (pods_in(&["a", "b"]), |it: &Snapshot| {
        ["a", "elsewhere"].map(|name| Some(it.list::<Pod>(PODS, name).ok()?.items.len()))
    });
    assert_eq!([counts(&loose), counts(&pods_in(&["a"]))], [[Some(1), Some(0)], [Some(1), None]]);
    assert_eq!(loose.list::<Node>(NODES, "").err(), Some(Gap::NotCollected("The nodes were not collected.".into())));

    let secrets = "apiVersion: v1\nitems:\n- metadata: {name: s}\n  data: {key: aHVudGVyMg==}\nkind: SecretList\n";
    let folder = open(&[
        ("mg/timestamp", "2027-01-01 01:00:00.5 +0100 CET m=+0.1\n"),
        ("mg/image/namespaces/a/a.yaml", NAMESPACE),
        ("mg/image/namespaces/a/core/pods.yaml", POD_LIST),
        ("mg/image/namespaces/a/core/secrets.yaml", secrets),
        ("mg/image/namespaces/b/core/pods.yaml", "items: ["),
        ("mg/image/cluster-scoped-resources/quota.openshift.io/clusterresourcequotas/q.yaml", QUOTA),
        ("mg/image/cluster-scoped-resources/config.openshift.io/nodes.yaml", "unread: ["),
        ("mg/image/namespaces/a/core/events.yaml", "unread: ["),
        ("mg/image/namespaces/a/pods/p/p.yaml", "unread: ["),
        ("mg/image/namespaces/a/pods/p/c/c/logs/current.log", "unread"),
        ("mg/image/audit_logs/old.log.gz", "unread"),
    ])
    .unwrap();
    assert_eq!(
        (folder.coverage, folder.time, folder.passed_over, folder.problems.len()),
        (Coverage::Partial, Some(1_798_761_600), 5, 1)
    );
    let everywhere = ["a", "b", "c"].map(Into::into);
    let inventory = folder
        .inventory(&[Need::Pods, Need::Count("secrets".into())].map(|need| (need, everywhere.clone().into())).into());
    let pods = everywhere.each_ref().map(|name| inventory.projects.get(name)?.pods.as_ref().map(Vec::len));
    assert_eq!((pods, inventory.projects["a"].counts["secrets"]), ([Some(1), None, None], 1));
}

#[test]
fn what_a_project_admin_can_save_says_nothing_of_other_projects() {
    let applied = QUOTA.replace("kind: Cluster", "kind: AppliedCluster").replace("name: q", "name: q, namespace: a");
    let snapshot = open(&[("q", applied), ("p", NAMESPACE.into())]).unwrap();
    assert_eq!((snapshot.coverage, snapshot.quota_coverage), (Coverage::Partial, QuotaCoverage::Partial));
    assert_eq!(&*snapshot.list::<Quota>(QUOTAS, "").unwrap().items[0].meta.namespace, "");
}

#[test]
fn a_broken_file_leaves_a_hole_in_the_kinds_that_it_names_and_no_others() {
    let pods = POD_LIST.replace("name: p", "name: p, namespace: a");
    let loose = open(&[
        ("1", pods.as_str()),
        ("2", "{\"kind\": \"PodList\", \"items\": ["),
        ("3", &json!({ "kind": "List", "items": [namespace("a")] }).to_string()),
        ("4", "notes"),
    ])
    .unwrap();
    assert_eq!(
        (loose.list::<Pod>(PODS, "a").err(), loose.coverage),
        (Some(Gap::NotCollected("2 could not be read.".into())), Coverage::Whole)
    );

    let nodes = "mg/cluster-scoped-resources/core/nodes";
    let folder = open(&[
        (&format!("{nodes}/a.yaml"), NAMESPACE.replace("Namespace", "Node")),
        (&format!("{nodes}/b.yaml"), "[".into()),
    ]);
    let list = folder.unwrap().objects(NODES, "").0;
    assert_eq!((list.items.len(), list.unreadable.len()), (1, 1));
}

#[test]
fn one_bad_object_is_named_with_its_line_and_the_rest_opens() {
    let snapshot =
        open(&[("f", format!("{NAMESPACE}---\n{}", NAMESPACE.replace("name: a", "name: b").replace("\"yes\"", "1")))])
            .unwrap();
    let Problem { line, reason, .. } = &snapshot.problems[0];
    assert_eq!(
        (*line, reason.split(". Put the value in quotes").next().unwrap()),
        (Some(7), "b in namespaces: team: invalid type: integer `1`, expected a string")
    );
    assert_eq!(
        (snapshot.list::<Project>(NAMESPACES, "").unwrap().items.len(), snapshot.coverage),
        (1, Coverage::Partial)
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let laughs = (1..30)
        .fold("a0: &a0 [x, x]\n".to_owned(), |text, at| text + &format!("a{at}: &a{at} [*a{0}, *a{0}]\n", at - 1));
    let page = json!({ "apiVersion": "v1", "kind": "NodeList", "metadata": { "continue": "x" }, "items": [] });
    let cases: [(Vec<u8>, Option<usize>, &str); 13] = [
        (format!("{}\n\n{{\"kind\": oops}}", namespace("a")).into(), Some(3), "expected value"),
        (format!("{:#}", namespace("a"))[..40].into(), Some(3), "cut short"),
        (POD_LIST.replace("kind: PodList\n", "").into(), Some(3), "cut short"),
        (format!("{NAMESPACE}\tbad: [").into(), Some(6), "cannot be read as YAML"),
        (b"NAME     STATUS\nworker   Ready\n".into(), None, "plain text"),
        (b"{\"name\": \"package\"}".into(), Some(1), "no kind"),
        (b"kind: Node\nx: \xe9".into(), Some(2), "not text in UTF-8"),
        (NAMESPACE.replace("kind: ", "kind:\u{a0}").into(), Some(2), "no-break space"),
        (b" \n".into(), None, "empty"),
        (b"\x1f\x8b\x08".into(), None, "Unpack it first"),
        (page.to_string().into(), None, "one page"),
        (b"{\"kind\":\"List\",\"shiftmeter\":{\"format\":4},\"items\":[]}".into(), None, "newer Shiftmeter"),
        (POD_LIST.replace("PodList", "SecretList").into(), None, "no nodes, projects"),
    ];
    for (text, line, cause) in cases {
        let refusal = refusal(&text);
        assert!(refusal.0 == line && refusal.1.contains(cause), "{cause}: {refusal:?}");
    }
    let past_limits = [
        (laughs, "aliases stand for more than 1,000,000"),
        (format!("a: {}", "[".repeat(100_000)), "more than 100 levels"),
        ("- ".repeat(100_000), "more than 100 levels"),
        ("[".repeat(1_000_000), "cut short"),
    ];
    for (text, cause) in past_limits {
        let reason = refusal(text).1;
        assert!(reason.contains(cause), "{cause}: {reason}");
    }
}

#[test]
fn sizes_and_archives_are_refused_before_anything_is_read() {
    let picks = pick(&[("must-gather.tar.gz".into(), 1), ("pods.json".into(), (1 << 30) + 1)]).unwrap();
    assert!(picks.read.is_empty() && picks.refused[0].1.contains("Unpack") && picks.refused[1].1.contains("1,024 MiB"));
    assert!(pick(&vec![("f.json".into(), 1 << 30); 5]).unwrap_err().contains("4,096 MiB"));
}

#[test]
fn format_1_opens_whole() {
    let snapshot = open(&[("f", include_bytes!("../../../../tests/stored/snapshot-1.json"))]).unwrap();
    let count = |name: &str| snapshot.tally().into_iter().find(|each| &*each.0 == name).unwrap().1;
    assert_eq!((["nodes", "pods", "secrets"].map(count), projects(&snapshot).len()), ([14, 55, 19], 24));
    let faulty: Vec<_> =
        audit(&snapshot).into_iter().filter(|(_, findings, unchecked)| findings + unchecked > 0).collect();
    assert_eq!(faulty, [("team-search".into(), 1, 0)]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_opens_or_is_explained(
        is_json: bool,
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), 0usize..12, r#"[\[\]{}:,"'&*!|>#\n\t -]{0,3}|null|-?[0-9]{0,25}|1e999|\n---\n|items|List|\PC"#),
            1..4,
        ),
    ) {
        let yaml = format!("{QUOTA}---\n{NAMESPACE}---\n{}", POD_LIST.replace("name: p", "name: p, namespace: a"));
        let as_json = || serde_saphyr::from_multiple::<Value>(&yaml).unwrap().iter().map(|each| format!("{each:#}\n")).collect();
        let mut text: Vec<char> = if is_json { as_json() } else { yaml.clone() }.chars().collect();
        for (at, length, insert) in damage {
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + length), insert.chars());
        }
        match open(&[("f", String::from_iter(text))]) {
            Ok(snapshot) => prop_assert!(audit(&snapshot).len() <= 1 && !snapshot.tally().is_empty()),
            Err(problems) => prop_assert!(!problems.is_empty() && problems.iter().all(|each| !each.reason.is_empty())),
        }
    }
}
