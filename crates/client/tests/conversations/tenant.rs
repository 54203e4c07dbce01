use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use client::{Interest, Request};
use model::project::Project;
use serde_json::json;
use wire::Decode;

use crate::world::{Reply, World, list, object, ok, refuse};

/// One quota over every project, which the user may read only as it applies to them.
fn one_quota(version: usize) -> impl Fn(&Request) -> Reply {
    move |request| match request.path.rsplit('/').next().unwrap() {
        "clusterresourcequotas" => refuse(403),
        "appliedclusterresourcequotas" => list(0, [object("q", version, json!({}))]),
        _ => ok(
            json!({ "metadata": object("q", version, json!({}))["metadata"], "spec": { "selector": {}, "quota": {} } }),
        ),
    }
}

fn watching(projects: usize) -> (World, Rc<Cell<usize>>, impl Fn() -> Vec<String>) {
    let (world, projects) = (World::new(one_quota(1)), Rc::new(Cell::new(projects)));
    let project =
        |at| Arc::new(Project::from_json(object(&format!("p{at:03}"), 1, json!({})).to_string().as_bytes()).unwrap());
    let (all, count) = (Vec::from_iter((0..101).map(project)), projects.clone());
    let heard = world.listen(
        world.client.watch_quotas(move || Some(Interest { projects: all[..count.get()].to_vec(), focus: None })),
    );
    (world, projects, heard)
}

#[test]
fn a_hundred_projects_cost_fifteen_requests_a_minute_and_none_while_hidden() {
    let (world, _, heard) = watching(100);
    assert!(heard().contains(&"listed q@1".into()));
    assert_eq!(world.take_requests().iter().filter(|request| request.path.ends_with("/q")).count(), 1);
    world.pass(600.0);
    assert_eq!(world.take_requests().len(), 150);

    world.answer_with(one_quota(2));
    world.pass(5.0);
    assert!(heard().contains(&"applied q@2".into()));
    world.server.is_hidden.set(true);
    world.take_requests();
    world.pass(600.0);
    assert_eq!((heard(), world.take_requests().len()), (vec!["paused".to_owned()], 0));
}

#[test]
fn a_new_project_is_awaited_and_one_refusal_is_no_news() {
    let (world, projects, heard) = watching(1);
    world.pass(10.0);
    heard();
    world.answer_with(|_| refuse(403));
    projects.set(2);
    world.pass(0.5);
    world.answer_with(one_quota(2));
    world.pass(6.0);
    assert_eq!(heard(), ["awaiting p001", "applied q@2", "awaiting "]);
}

#[test]
fn a_first_project_brings_its_quotas_at_once() {
    for waited in [10.0, 45.0, 100.0] {
        let (world, projects, heard) = watching(0);
        world.pass(waited);
        world.answer_with(|_| refuse(403));
        projects.set(1);
        world.pass(0.3);
        world.answer_with(one_quota(1));
        world.pass(2.0);
        assert!(heard().contains(&"listed q@1".into()), "after {waited} s");
    }
}

#[test]
fn up_to_openshift_4_17_a_watch_of_projects_that_never_ends_is_no_outage() {
    let world = World::new(|request| match request.path.ends_with("/projects") {
        true => list(0, [object("p", 1, json!({}))]),
        false => refuse(403),
    });
    world.server.is_silent.set(true);
    let heard = world.listen(world.client.watch_projects());
    world.pass(300.0);
    assert_eq!(heard(), ["narrowed true", "listed p@1", "live"]);
}
