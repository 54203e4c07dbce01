use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use client::{Failure, Outcome, Recorder, WriteResult};
use futures::future::LocalBoxFuture;
use model::change::{Change, Edit, Field, ObjectChange, Plan, Verb};
use model::history::WriteState;
use model::object::{Kind, Object, Target};
use model::project::Project;
use serde_json::{Value, json};
use wire::Decode;

use crate::world::{Reply, World, in_turn, object, ok, raw, refuse};

/// Sets `a=1`.
fn write(verb: Verb, name: &str) -> ObjectChange {
    let uid = if verb.makes_object() { String::new() } else { format!("uid-{name}") };
    let target = Target { uid: uid.into(), ..Target::named(Kind::Project, &name.into()) };
    ObjectChange { target, verb, edits: vec![Edit::new(Field::Label("a".into()), None, Some("1".into()))] }
}

/// Knows each object at version 1, with no labels.
#[derive(Default)]
struct Outcomes(RefCell<Vec<Outcome>>);

impl Recorder for Outcomes {
    fn known(&self, target: &Target) -> Option<Object> {
        Some(Object::Project(Arc::new(
            Project::from_json(object(&target.name, 1, json!({})).to_string().as_bytes()).unwrap(),
        )))
    }

    fn is_stopped(&self) -> bool {
        false
    }

    fn before_write(&self, _: usize) -> LocalBoxFuture<'_, ControlFlow<()>> {
        Box::pin(async { ControlFlow::Continue(()) })
    }

    fn after_write(&self, _: usize, result: WriteResult) {
        self.0.borrow_mut().push(result.outcome);
    }
}

fn apply(world: &World, plan: Plan) -> Vec<Outcome> {
    let client = world.client;
    world.finish(async move {
        let outcomes = Outcomes::default();
        client.apply(&plan, &outcomes).await;
        outcomes.0.take()
    })
}

/// The outcome of one write, and the methods of its requests.
fn told(verb: Verb, replies: impl IntoIterator<Item = Reply>) -> (Outcome, String) {
    let world = World::new(in_turn(Vec::from_iter(replies)));
    let outcome = apply(&world, Change { objects: vec![write(verb, "p")] }.into()).remove(0);
    (outcome, world.take_requests().iter().map(|request| request.method).collect::<Vec<_>>().join(" "))
}

fn at(version: usize, labels: Value) -> Reply {
    ok(object("p", version, labels))
}

#[test]
fn another_writers_key_survives() {
    let world = World::new(in_turn([refuse(409), at(2, json!({ "b": "2" })), at(3, json!({ "a": "1", "b": "2" }))]));
    assert_eq!(apply(&world, Change { objects: vec![write(Verb::Update, "p")] }.into()), [Outcome::Applied]);
    let patch: Value = serde_json::from_str(&world.take_requests()[2].body.clone().unwrap().1).unwrap();
    assert_eq!(patch, json!({ "metadata": { "uid": "uid-p", "resourceVersion": "2", "labels": { "a": "1" } } }));
}

#[test]
fn a_patch_that_is_refused_says_why() {
    let reborn = ok(json!({ "metadata": { "name": "p", "uid": "another", "resourceVersion": "9" } }));
    let cases = [
        (vec![refuse(409), at(2, json!({ "a": "2" }))], Outcome::Conflict, "PATCH GET"),
        (vec![refuse(409), at(2, json!({ "a": "1" }))], Outcome::Unneeded, "PATCH GET"),
        (vec![refuse(422), reborn], Outcome::Replaced, "PATCH GET"),
        (vec![refuse(404)], Outcome::Gone, "PATCH GET"),
        (vec![at(2, json!({ "a": "mutated" }))], Outcome::Altered, "PATCH"),
        (vec![refuse(429), at(2, json!({ "a": "1" }))], Outcome::Applied, "PATCH PATCH"),
    ];
    for (replies, outcome, methods) in cases {
        assert_eq!(told(Verb::Update, replies), (outcome, methods.into()));
    }
    for code in [403, 422, 503] {
        let outcome = told(Verb::Update, [refuse(code), at(1, json!({}))]).0;
        assert_eq!((outcome.state(), outcome.to_string()), (WriteState::NotWritten, format!("Answer {code}.")));
    }
}

#[test]
fn a_write_whose_answer_is_lost_is_looked_for_and_never_sent_blindly_again() {
    for lost in [Reply::Lost, Reply::Never, refuse(504), raw(503, "text/html", "a proxy's")] {
        let state = |verb, then| told(verb, [lost.clone(), then]).0.state();
        assert_eq!(
            told(Verb::Update, [lost.clone(), at(2, json!({ "a": "1" }))]),
            (Outcome::Applied, "PATCH GET".into())
        );
        assert_eq!(
            told(Verb::Create, [lost.clone(), at(1, json!({ "a": "1" }))]),
            (Outcome::Applied, "POST GET".into())
        );
        let unknown =
            [state(Verb::Update, at(1, json!({}))), state(Verb::Update, Reply::Lost), state(Verb::Create, refuse(404))];
        assert_eq!(unknown, [WriteState::Unknown; 3]);
        assert_eq!(state(Verb::Update, at(3, json!({ "a": "theirs" }))), WriteState::Unknown);
    }
}

#[test]
fn a_project_that_the_server_takes_back_is_not_made() {
    let mut terminating = object("p", 2, json!({}));
    terminating["metadata"]["deletionTimestamp"] = json!("2027-01-15T08:00:00Z");
    let outcome = told(Verb::Request, [refuse(500), ok(terminating.clone())]).0;
    assert_eq!((outcome.state(), outcome.to_string()), (WriteState::NotWritten, "Answer 500.".into()));

    let world = World::new(move |_| ok(terminating.clone()));
    let (client, sent_at) = (world.client, world.seconds());
    world.pass(71.0);
    let state = world.finish(async move { client.verify_write(&write(Verb::Request, "p"), sent_at).await });
    assert_eq!(state, Ok(WriteState::NotWritten));
}

fn verified(seconds_later: f64, now: Reply) -> Result<WriteState, Failure> {
    let world = World::new(move |_| now.clone());
    let (client, sent_at) = (world.client, world.seconds());
    world.pass(seconds_later);
    world.finish(async move { client.verify_write(&write(Verb::Update, "p"), sent_at).await })
}

#[test]
fn a_late_write_is_unknown_until_it_lands_or_no_longer_can() {
    let set_by = |manager: &str, seconds_later: i64| {
        let mut object = object("p", 2, json!({ "a": "1" }));
        object["metadata"]["managedFields"] = json!([{ "manager": manager, "time": model::clock::format(1_800_000_000 + seconds_later), "fieldsV1": { "f:metadata": { "f:labels": { "f:a": {} } } } }]);
        ok(object)
    };
    assert_eq!(verified(1.0, at(1, json!({}))), Ok(WriteState::Unknown));
    assert_eq!(verified(3.0, set_by("shiftmeter", 2)), Ok(WriteState::Written));
    assert_eq!(verified(900.0, set_by("shiftmeter", 800)), Ok(WriteState::Unknown));
    assert_eq!(verified(3.0, set_by("kubectl-label", 2)), Ok(WriteState::NotWritten));
    assert_eq!(verified(71.0, at(1, json!({}))), Ok(WriteState::NotWritten));
    assert_eq!(verified(71.0, at(5, json!({ "a": "2" }))), Ok(WriteState::Unknown));
    assert_eq!(verified(71.0, Reply::Lost), Err(Failure::Unreachable));
}

#[test]
fn a_step_starts_only_when_the_one_before_has_succeeded_whole() {
    let step = |names: &[&str]| Change { objects: names.iter().map(|name| write(Verb::Update, name)).collect() };
    for (refused, written) in [("none", "a b c"), ("a", "a b")] {
        let world = World::new(move |request| match request.path.rsplit('/').next().unwrap() {
            name if name == refused => refuse(403),
            name => ok(object(name, 2, json!({ "a": "1" }))),
        });
        apply(&world, Plan::from_iter([step(&["a", "b"]), step(&["c"])]));
        let requests = world.take_requests();
        assert_eq!(
            requests.iter().filter_map(|request| request.path.rsplit('/').next()).collect::<Vec<_>>().join(" "),
            written
        );
    }
}

#[test]
fn an_eviction_waits_for_its_budget_without_holding_up_the_others() {
    let evict = |name: &str| ObjectChange {
        target: Target { kind: Kind::Pod, namespace: "web".into(), ..write(Verb::Evict, name).target },
        verb: Verb::Evict,
        edits: Vec::new(),
    };
    let mut refusals = 14;
    let world = World::new(move |request| match request.path.contains("held") && refusals > 0 {
        true => {
            refusals -= 1;
            refuse(429)
        }
        false => ok(json!({})),
    });
    let objects = (0..7).map(|at| evict(&format!("held-{at}"))).chain([evict("free")]).collect();
    let outcomes = apply(&world, Change { objects }.into());
    assert_eq!((outcomes.len(), outcomes.iter().filter(|outcome| outcome.is_success()).count()), (22, 8));
    let requests = world.server.requests.take();
    assert_eq!([7, 8, 21].map(|at| requests[at].0.as_secs()), [0, 5, 10]);
    assert_eq!(requests[7].1.path, "/api/v1/namespaces/web/pods/free/eviction");
    assert!(requests[7].1.body.as_ref().unwrap().1.contains(r#""preconditions":{"uid":"uid-free"}"#));

    let reborn = ok(json!({ "metadata": { "name": "p", "uid": "another" } }));
    for (replies, outcome, state) in [
        (vec![refuse(404)], true, WriteState::NotWritten),
        (vec![refuse(409), reborn], true, WriteState::NotWritten),
        (vec![Reply::Lost, refuse(404)], true, WriteState::Written),
        (vec![Reply::Lost, at(1, json!({}))], false, WriteState::Unknown),
        (vec![refuse(403)], false, WriteState::NotWritten),
    ] {
        let told = apply(&World::new(in_turn(replies)), Change { objects: vec![evict("p")] }.into()).remove(0);
        assert_eq!((told.is_success(), told.state()), (outcome, state));
    }
}
