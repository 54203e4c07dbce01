use client::Scope;
use model::resource::{NAMESPACES, PODS};
use serde_json::json;

use crate::world::{Reply, World, in_turn, list, object, ok, param, raw, refuse, status};

fn version(version: usize) -> Reply {
    list(version, [object("a", version, json!({}))])
}

/// A watch that has listed `a` at version 1, and is live.
fn watching() -> (World, impl Fn() -> Vec<String>) {
    let world = World::new(|_| version(1));
    let heard = world.listen(world.client.watch(NAMESPACES, Scope::Cluster, wire::decoder_of(NAMESPACES)));
    assert_eq!(heard(), ["listed a@1", "live"]);
    world.take_requests();
    (world, heard)
}

#[test]
fn after_each_fault_of_a_list_the_watch_says_why_and_recovers() {
    let faults = [
        (refuse(429), "Answer 429."),
        (refuse(500), "Answer 500."),
        (refuse(403), "Answer 403."),
        (raw(503, "text/html", "<h1>Down</h1>"), "The server answered 503. "),
        (raw(200, "text/html", "<h1>Welcome</h1>"), "a web page"),
        (raw(200, "application/json", r#"{"items":[{"meta"#), "cut short"),
        (raw(302, "", ""), "sign-in has expired"),
        (Reply::Lost, "could not be reached"),
    ];
    for (fault, reason) in faults {
        let (world, heard) = watching();
        world.answer_with(in_turn([fault, version(2)]));
        world.push("ERROR", status(410));
        world.pass(5.0);
        let heard = heard();
        assert_eq!(heard[0], "stale: Some changes were missed, so the list is being read again.");
        assert!(heard[1].starts_with("stale") && heard[1].contains(reason), "{heard:?}");
        assert_eq!(
            (&heard[2..], world.server.is_signed_out.get()),
            (&["listed a@2".into(), "live".to_owned()][..], false)
        );
    }
}

#[test]
fn a_right_that_has_really_gone_ends_the_list_until_it_is_back() {
    let (world, heard) = watching();
    world.answer_with(|_| refuse(403));
    world.push("ERROR", status(403));
    world.pass(20.0);
    assert_eq!(heard().last().unwrap(), "unavailable: Answer 403.");
    world.answer_with(|_| version(2));
    world.pass(30.0);
    assert_eq!(heard(), ["listed a@2", "live"]);
}

#[test]
fn retries_back_off_each_by_a_different_time_and_heed_retry_after() {
    let busy = Reply::Answer { status: 429, content_type: "", retry_after: Some(9), body: String::new() };
    let world = World::new(in_turn([vec![refuse(500); 7], vec![busy, version(1)]].concat()));
    let heard = world.listen(world.client.watch(NAMESPACES, Scope::Cluster, wire::decoder_of(NAMESPACES)));
    world.pass(60.0);
    let pauses: Vec<u128> =
        world.server.requests.borrow().windows(2).map(|pair| (pair[1].0 - pair[0].0).as_millis()).collect();
    assert!(
        pauses[0] <= 500
            && pauses[4..].iter().all(|pause| *pause >= 3000)
            && pauses[5] != pauses[6]
            && pauses[7] > 9000,
        "{pauses:?}"
    );
    assert_eq!(heard().last().unwrap(), "live");
}

#[test]
fn a_410_that_keeps_coming_is_met_with_a_longer_pause_each_time() {
    let (world, _heard) = watching();
    let mut waits = Vec::new();
    for _ in 0..6 {
        let began = world.seconds();
        world.push("ERROR", status(410));
        while world.take_requests().is_empty() {
            world.pass(0.1);
        }
        waits.push(world.seconds() - began);
    }
    assert!(waits[0] <= 1 && waits[5] >= 3, "{waits:?}");
}

#[test]
fn a_socket_that_is_cut_resumes_from_its_version_with_no_list() {
    let (world, heard) = watching();
    world.push("MODIFIED", object("a", 5, json!({})));
    world.push("BOOKMARK", object("", 8, json!({})));
    world.pass(20.0);
    world.cut_socket();
    world.push("DELETED", object("a", 9, json!({})));
    assert_eq!(heard(), ["applied a@5", "deleted a"]);
    assert_eq!(
        (param(&world.server.sockets.borrow()[1].request, "resourceVersion"), world.take_requests().len()),
        (Some("8"), 0)
    );
}

#[test]
fn a_socket_that_goes_silent_is_replaced_and_so_are_the_narrow_ones() {
    let (world, heard) = watching();
    let of_pods = world.listen(world.client.watch(PODS, Scope::Namespace("p".into()), wire::decoder_of(PODS)));
    world.server.is_silent.set(true);
    world.pass(29.0);
    assert_eq!((heard().len(), of_pods().len(), world.server.sockets.borrow().len()), (0, 2, 2));
    world.pass(4.0);
    for heard in [heard(), of_pods()] {
        assert_eq!(heard, ["stale: The server could not be reached.", "live"]);
    }
}

#[test]
fn after_the_computer_sleeps_the_list_is_stale_within_a_second() {
    let (world, heard) = watching();
    world.server.is_silent.set(true);
    world.server.refuses_sockets.set(true);
    world.answer_with(|_| Reply::Lost);
    world.suspend(3 * 3600);
    world.pass(1.0);
    assert_eq!(heard(), ["stale: The server could not be reached."]);
}

#[test]
fn without_sockets_it_polls_and_not_while_hidden() {
    let (world, heard) = watching();
    world.server.refuses_sockets.set(true);
    world.answer_with(in_turn([
        ok(json!({ "type": "MODIFIED", "object": object("a", 2, json!({})) })),
        raw(200, "application/json", ""),
    ]));
    world.cut_socket();
    world.pass(10.0);
    assert_eq!(heard(), ["applied a@2", "polled"]);
    world.server.is_hidden.set(true);
    world.take_requests();
    world.pass(600.0);
    assert_eq!((heard(), world.take_requests().len()), (vec!["paused".to_owned()], 0));
}

#[test]
fn an_object_that_cannot_be_read_is_named_and_the_watch_goes_on() {
    let (world, heard) = watching();
    world.push("MODIFIED", json!({ "metadata": { "name": "a", "resourceVersion": "2" }, "status": { "phase": 1 } }));
    world.push("MODIFIED", object("a", 3, json!({})));
    assert_eq!(heard(), ["unreadable a", "applied a@3"]);
}

#[test]
fn nodes_are_followed_by_their_metadata_until_they_are_wanted_whole() {
    let world = World::new(in_turn([version(1), version(3)]));
    let (want, wanted) = futures::channel::oneshot::channel::<()>();
    let heard = world.listen(world.client.watch_nodes(async { wanted.await.unwrap() }));
    world.push("MODIFIED", object("a", 2, json!({})));
    world.pass(60.0);
    assert_eq!(heard(), ["named a@1", "live", "applied a@2"]);
    let requests = world.take_requests();
    assert!(matches!(&requests[..], [only] if only.accept.contains("PartialObjectMetadataList")));

    want.send(()).unwrap();
    world.pass(0.0);
    assert_eq!(heard(), ["listed a@3"]);
}
