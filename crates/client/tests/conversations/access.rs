use model::access::Permission;
use model::change::Verb;
use model::object::{Kind, Target};
use serde_json::json;

use crate::world::{World, ok, refuse};

/// Asks whatever is due, as a view does every few seconds.
fn may(world: &World, name: &str) -> Option<bool> {
    let (client, permission) = (world.client, Permission::to(Verb::Update, &Target::named(Kind::Node, &name.into())));
    world.finish(async move {
        while let Some(question) = client.due_question(&permission) {
            client.ask_permission(&question).await;
        }
        client.known_permission(&permission)
    })
}

#[test]
fn a_right_everywhere_takes_one_question() {
    let world = World::new(|_| ok(json!({ "status": { "allowed": true } })));
    assert_eq!((["a", "b", "c"].map(|name| may(&world, name)), world.take_requests().len()), ([Some(true); 3], 1));
}

#[test]
fn a_right_that_is_granted_is_known_within_25_seconds() {
    let world = World::new(|_| ok(json!({ "status": { "allowed": false } })));
    assert_eq!(may(&world, "a"), Some(false));
    world.answer_with(|_| ok(json!({ "status": { "allowed": true } })));
    assert_eq!(may(&world, "a"), Some(false));
    world.pass(25.0);
    assert_eq!(may(&world, "a"), Some(true));
}

#[test]
fn a_question_that_fails_is_no_denial() {
    assert_eq!(may(&World::new(|_| refuse(500)), "a"), None);
}
