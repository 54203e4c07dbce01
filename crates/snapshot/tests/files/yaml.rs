//! What `oc` writes as YAML reads exactly as its JSON does.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use model::project::Project;
use model::resource::NAMESPACES;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use snapshot::Snapshot;

use crate::support::{open, open_sample};

fn projects(snapshot: &Snapshot) -> Vec<Arc<Project>> {
    assert_eq!(snapshot.problems, []);
    snapshot.list(NAMESPACES, "").unwrap().items
}

#[test]
fn a_commit_hash_that_looks_like_a_number_stays_text() {
    assert_eq!(projects(&open_sample("hash-label.yaml").unwrap()), projects(&open_sample("hash-label.json").unwrap()));
}

#[test]
fn comments_change_nothing_wherever_they_stand() {
    let plain = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Namespace\n  metadata:\n    name: a\n";
    let [plain, commented] =
        [plain.into(), plain.replace('\n', " # why\n# more\n")].map(|text| open(&[("f", text)]).unwrap());
    assert_eq!((projects(&plain).len(), projects(&commented)), (1, projects(&plain)));
}

fn written_by_oc(input: &str, format: &str) -> Vec<u8> {
    let arguments = ["label", "--local", "--filename=-", "seen=true", "--output", format];
    let mut oc = Command::new("oc").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    oc.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = oc.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

#[test]
fn any_text_reads_back_from_the_yaml_that_oc_writes() {
    let text = prop_oneof![
        r"[-+]?(0[xob]?)?[0-9a-f_]{0,4}\.?[0-9_]{0,3}([eE][-+]?[0-9]{1,6})?",
        r"[0-9]{1,4}([-:][0-9]{1,2}){1,3}([T ][0-9]{2}:[0-9]{2}:[0-9]{2}Z?)?",
        r"[0-9]{17,30}",
        r"(?i-u:y|n|yes|no|on|off|true|false|null|~|[-+]?\.inf|\.nan|nan|inf|=)",
        r#"[-?:,\[\]{}#&*!|>'"%@`\\ \t\n\ra.]{0,8}"#,
        r"([a-z ]{0,30}[\n\t ]){1,8}",
        r"\PC{0,12}",
    ];
    let pairs =
        prop::collection::vec((text.clone(), text), 4000).new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let pairs = std::collections::BTreeMap::from_iter(pairs);
    let input = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "a", "annotations": pairs } })
        .to_string();
    let [yaml, json] =
        ["yaml", "json"].map(|format| projects(&open(&[("f", written_by_oc(&input, format))]).unwrap()).remove(0));
    for (key, value) in json.meta.annotations.iter() {
        assert_eq!(yaml.meta.annotations.get(key), Some(value), "{key:?}");
    }
    assert_eq!((json.meta.annotations.iter().count(), yaml), (pairs.len(), json));
}
