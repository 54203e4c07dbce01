use client::{Held, Request, Scope};
use model::gap::Gap;
use model::resource::PODS;
use model::text::Text;
use model::usage::Need;
use serde_json::json;

use crate::world::{Reply, World, object, ok, param, refuse};

/// Three pods, one to a page whatever the limit.
fn page(request: &Request) -> Reply {
    let at: usize = param(request, "continue").map_or(0, |at| at.parse().unwrap());
    let next = if at < 2 { (at + 1).to_string() } else { String::new() };
    ok(
        json!({ "metadata": { "resourceVersion": "1", "continue": next }, "items": [object(&format!("p{at}"), 1, json!({}))] }),
    )
}

fn limits_of_listing(script: impl FnMut(&Request) -> Reply + 'static) -> Vec<String> {
    let world = World::new(script);
    let heard = world.listen(world.client.watch(PODS, Scope::Cluster, wire::decoder_of(PODS)));
    world.pass(70.0);
    assert_eq!(heard(), ["listed p0@1 p1@1 p2@1", "live"]);
    world.take_requests().iter().map(|request| param(request, "limit").unwrap().to_owned()).collect()
}

#[test]
fn pages_shrink_when_they_time_out() {
    for slow in [refuse(504), Reply::Never] {
        let limits =
            limits_of_listing(
                move |request| if param(request, "limit") == Some("10000") { slow.clone() } else { page(request) },
            );
        assert_eq!(limits, ["10000", "2000", "2000", "2000"]);
    }
}

#[test]
fn a_410_on_a_later_page_starts_again_and_stays_paged() {
    let mut requests = 0;
    let limits = limits_of_listing(move |request| {
        requests += 1;
        if requests == 3 { refuse(410) } else { page(request) }
    });
    assert_eq!(limits, ["10000"; 6]);
}

fn count_secrets(world: &World, projects: usize) -> Vec<Result<usize, Gap>> {
    let client = world.client;
    world.finish(async move {
        let (names, mut counts) = (Vec::from_iter((0..projects).map(|at| Text::from(format!("p{at}")))), Vec::new());
        let mut keep = |_: &Text, held: Result<Held, Gap>| {
            counts.push(held.map(|held| if let Held::Count(count) = held { count } else { panic!() }))
        };
        client.read_each(&Need::Count("secrets".into()), &names, &mut keep).await;
        counts
    })
}

fn with_discovery(rows: Reply) -> World {
    let secrets = json!({ "name": "secrets", "namespaced": true, "verbs": ["create", "list", "watch", "delete"] });
    World::new(
        move |request| if request.path == "/api/v1" { ok(json!({ "resources": [secrets] })) } else { rows.clone() },
    )
}

#[test]
fn a_count_asks_for_no_contents_and_discovers_once() {
    let world = with_discovery(ok(json!({ "kind": "Table", "rows": [{}, {}] })));
    assert_eq!([count_secrets(&world, 2), count_secrets(&world, 1)].concat(), [Ok(2), Ok(2), Ok(2)]);
    let requests = world.take_requests();
    assert_eq!(requests.len(), 4);
    assert!(
        requests[1..]
            .iter()
            .all(|each| each.accept.contains("as=Table") && param(each, "includeObject") == Some("None"))
    );
}

#[test]
fn a_kind_that_the_cluster_has_none_of_takes_one_request() {
    let world = with_discovery(ok(json!({ "kind": "Table", "rows": [] })));
    assert_eq!((count_secrets(&world, 2000), world.take_requests().len()), (vec![Ok(0); 2000], 2));
}

#[test]
fn counts_that_keep_failing_are_given_up_and_none_is_taken_for_zero() {
    let world = with_discovery(refuse(500));
    assert_eq!(count_secrets(&world, 2000), vec![Err(Gap::Failed("Answer 500.".into())); 2000]);
    assert!(world.take_requests().len() < 150);
}

#[test]
fn projects_that_refuse_do_not_speak_for_those_that_allow() {
    let world = with_discovery(ok(json!({ "kind": "Table", "rows": [{}] })));
    count_secrets(&world, 1);
    let project = |request: &Request| request.path.split('/').nth(4)?.strip_prefix('p')?.parse::<usize>().ok();
    world.answer_with(move |request| {
        if project(request) >= Some(80) { ok(json!({ "kind": "Table", "rows": [{}] })) } else { refuse(403) }
    });
    assert_eq!(count_secrets(&world, 100).iter().filter(|count| count.is_ok()).count(), 20);
}
