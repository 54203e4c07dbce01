//! Sheets and manifests as people write them. The browser tests set manifests against the real `oc apply`.

use std::io::Cursor;

use import::{Choices, File, Outcome, Setting};
use model::change::Verb;
use model::export::{or_quotes, to_csv};
use model::impact::Cluster;
use model::project::Coverage;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use snapshot::{Collector, Place};

fn cluster(projects: &[(&str, Value)]) -> Cluster {
    let project = |(name, annotations): &(&str, Value)| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "annotations": annotations } });
    let node = json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "worker" } });
    let text =
        json!({ "kind": "List", "items": projects.iter().map(project).chain([node]).collect::<Value>() }).to_string();
    let mut collector = Collector::new(&["a.json"], snapshot::pick(&[("a.json".into(), 1)]).unwrap());
    snapshot::read(Cursor::new(text), &Place::Loose, &mut |part| collector.add(0, part)).unwrap();
    collector.finish().unwrap().cluster()
}

fn plan_on(cluster: &Cluster, contents: &[&[u8]]) -> Outcome {
    let read = |bytes: &&[u8]| {
        let mut file = File::new("file");
        snapshot::read(Cursor::new(bytes), &Place::Import { is_sheet: None }, &mut |part| file.add(part)).unwrap();
        file
    };
    import::plan(
        &contents.iter().map(read).collect::<Vec<_>>(),
        &Choices::default(),
        &Setting { cluster, creation: Verb::Request, removal_gap: None },
    )
}

fn plan(bytes: impl AsRef<[u8]>) -> Outcome {
    plan_on(&cluster(&[("web", json!({ "note": "a" })), ("shop", json!({}))]), &[bytes.as_ref()])
}

fn lines(outcome: &Outcome) -> Vec<String> {
    assert_eq!(outcome.problems, []);
    outcome
        .plan
        .lines()
        .map(|line| format!("{} {}={}", line.target.name, line.what, line.after.unwrap_or_default()))
        .collect()
}

#[test]
fn a_sheet_gives_the_same_plan_however_it_was_saved() {
    let clean = "name,display name,label:code\nweb,\"Café, ltd\",0042\nshop,,7\n";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "\u{feff}name;display name;label:code\r\nweb;Café, ltd;0042\r\nshop;;7",
        "Teams, as of March\n\n NAME \tDisplay Name\tLabel: code\n\n web\u{a0}\tCafé, ltd\t0042\n\t\t\nshop\t\t7\n",
        "sep=;\nname;display-name;label:code;;\rweb;Café, ltd;0042;;\rshop;;7;;\r",
        "label:code,Project,Display name,Notes\n0042,web,\"Café, ltd\",\"two\nlines\"\n7,shop\n",
    ];
    for bytes in texts.map(str::as_bytes).into_iter().chain([utf16.as_slice()]) {
        let expected = ["shop label code=7", "web label code=0042", "web display name=Café, ltd"];
        assert_eq!(lines(&plan(bytes)), expected, "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn a_name_that_may_be_out_of_sight_is_warned_of_even_if_it_is_to_be_made() {
    let mut file = File::new("file");
    let sheet = Cursor::new("project,label:a\nnew,1\n");
    snapshot::read(sheet, &Place::Import { is_sheet: None }, &mut |part| file.add(part)).unwrap();
    for (coverage, is_warned) in [(Coverage::Whole, false), (Coverage::Partial, true)] {
        for creates_projects in [false, true] {
            let cluster = &Cluster { coverage, ..cluster(&[("web", json!({}))]) };
            let choices = Choices { creates_projects, ..Choices::default() };
            let setting = Setting { cluster, creation: Verb::Request, removal_gap: None };
            let outcome = import::plan(std::slice::from_ref(&file), &choices, &setting);
            assert_eq!(outcome.caveats.iter().any(|each| each.contains("may exist")), is_warned);
        }
    }
}

#[test]
fn a_problem_names_its_line_and_its_cause() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: web\n";
    let cases = [
        ("name,label:a\nweb,1\n\nweb,2\n".to_owned(), 4, "and “1” in file, line 2"),
        ("name,description\nweb,\"a\nb\"\nshop,a,b\n".into(), 4, "It has 3 cells"),
        ("name,description\nweb,\"a\nshop,b\n".into(), 2, "never closed"),
        ("name,label:a b\nweb,1\n".into(), 1, "The column for the label"),
        ("name,label:a\n,1\n".into(), 2, "no name"),
        (
            "name,node selector\nweb,a=b\nname,display name,description\nshop,a,b\n".into(),
            1,
            "differs from the one on line 3",
        ),
        ("name,label:a,label:b\nweb,1,2\nname,label:b,label:a\nshop,1,2\n".into(), 3, "differs from the one on line 1"),
        ("apiVersion: quota.openshift.com/v1\nkind: ClusterResourceQuota\n".into(), 1, "quota.openshift.io/v1"),
        (namespace.replace("v1", "core/v1"), 1, "apiVersion: v1"),
        ("NAME,ANNOTATION:NOTE\nweb,b\n".into(), 2, "Letter case counts"),
        (namespace.replace("Namespace", "Namespace."), 1, "is no kind"),
        ("name,node selector\nweb,a in (b)\n".into(), 2, "The node selector of web"),
        ("name,display name\nworker,W\n".into(), 2, "worker is a node"),
        (format!("{namespace}  lables: {{a: b}}\n"), 1, "unknown field “metadata.lables”"),
        (format!("{namespace}  labels: {{a: yes}}\n"), 1, "Put the value in quotes"),
        (format!("{namespace}---\n{namespace}  labels: {{a: b}}\n"), 6, "also defined in file, line 1"),
        ("apiVersion: v1\nkind: Node\nmetadata: {name: absent}\n".into(), 1, "There is no node absent"),
    ];
    for (text, line, cause) in cases {
        let problems = plan(&text).problems;
        assert!(
            matches!(&problems[..], [only] if only.spot.line == Some(line) && only.text.contains(cause)),
            "{text}: {problems:?}"
        );
    }
}

#[test]
fn pasted_quotes_stay_in_their_cell() {
    let outcome = plan("name\tdescription\nweb\t\"Blue\" team\nshop\t\"a\t\"\"b\"\"\"\n");
    assert_eq!(lines(&outcome), ["shop description=a\t\"b\"", "web description=\"Blue\" team"]);
}

#[test]
fn a_sheet_with_no_mapped_column_is_not_taken_for_no_change() {
    assert_eq!(plan("name,labels:a\nweb,1\n").caveats, ["No column of file is mapped to anything but the name."]);
}

#[test]
fn a_row_with_no_mapped_column_is_not_counted_as_agreeing() {
    assert_eq!(plan_on(&cluster(&[("web", json!({}))]), &[b"name,lable:team\nweb,x\n"]).unchanged, 0);
}

#[test]
fn a_sheet_may_not_contradict_a_manifest_that_changes_nothing() {
    let manifest = b"apiVersion: v1\nkind: Namespace\nmetadata: {name: web, annotations: {note: a}}\n";
    let cluster = cluster(&[("web", json!({ "note": "a" }))]);
    assert_eq!(plan_on(&cluster, &[manifest]).unchanged, 1);
    let problems = plan_on(&cluster, &[manifest, b"name,annotation:note\nweb,b\n"]).problems;
    assert!(matches!(&problems[..], [only] if only.text.contains("“b” here, and “a” in file, line 1")), "{problems:?}");
}

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_export_imports_with_no_change(value in "[ a0=+'\",;\t\r\n\u{202e}é↵-]{0,8}") {
        let rows = [["Name", "annotation:note"], ["web", or_quotes(&value)]].map(|row| row.map(String::from).to_vec());
        let outcome = plan_on(&cluster(&[("web", json!({ "note": value }))]), &[to_csv(rows.into_iter()).as_bytes()]);
        prop_assert_eq!((lines(&outcome), outcome.unchanged), (vec![], 1));
    }

    #[test]
    fn any_text_is_a_plan_or_a_problem(parts in prop::collection::vec(prop::sample::select(vec![
        "name", "web", "label:a", ",", ";", "\t", "\n", "\r", "\"", "\0", " ", "é", "kind: Namespace\n", "metadata:", "{", "}", "---\n", "- ",
    ]), 0..24)) {
        let outcome = plan(parts.concat());
        prop_assert!(outcome.plan.writes().all(|write| &*write.target.name == "web" && write.verb == Verb::Update));
    }
}
