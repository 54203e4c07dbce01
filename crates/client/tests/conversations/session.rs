use client::Scope;
use model::resource::NAMESPACES;
use serde_json::json;

use crate::world::{Reply, World, list, ok, raw, refuse};

fn sign_in_page() -> Reply {
    raw(403, "text/html; charset=utf-8", "<html>Log in with OpenShift</html>")
}

#[test]
fn while_signed_out_nothing_goes_to_the_api() {
    let world = World::new(|_| list(1, []));
    world.server.has_session.set(Some(true));
    let heard = world.listen(world.client.watch(NAMESPACES, Scope::Cluster, wire::decoder_of(NAMESPACES)));
    world.server.has_session.set(Some(false));
    world.server.refuses_sockets.set(true);
    world.answer_with(|_| sign_in_page());
    world.pass(30.0);
    assert!(world.server.is_signed_out.get());

    world.take_requests();
    world.server.refuses_sockets.set(false);
    world.pass(120.0);
    assert_eq!((world.take_requests().len(), world.server.sockets.borrow().len()), (0, 1));

    world.server.has_session.set(Some(true));
    world.answer_with(|_| list(1, []));
    world.pass(10.0);
    assert_eq!(heard(), ["listed", "live", "stale: Your sign-in has expired.", "live"]);
    assert!(!world.server.is_signed_out.get());
}

#[test]
fn a_static_host_that_forbids_the_api_is_no_sign_in_page() {
    for (has_session, is_there) in [(None, false), (Some(false), true)] {
        let world = World::new(|_| sign_in_page());
        world.server.has_session.set(has_session);
        assert_eq!((world.finish(world.client.is_there()), world.server.is_signed_out.get()), (is_there, is_there));
    }
}

#[test]
fn before_openshift_4_15_the_user_api_gives_the_name() {
    let world = World::new(|request| match &*request.path {
        "/apis/user.openshift.io/v1/users/~" => ok(json!({ "metadata": { "name": "kube:admin" } })),
        _ => refuse(404),
    });
    assert_eq!(world.finish(world.client.user()).as_deref(), Some("kube:admin"));
}
