//! Finds out what came of a write that got no answer.

use model::change::{Applicability, ObjectChange, Verb};
use model::history::WriteState;
use model::meta::HasMeta;
use serde_json::{Value, json};

use crate::read::{decode, get};
use crate::write::FIELD_MANAGER;
use crate::{Client, Failure};

/// The API server gives a request up after a minute, so a write that has not landed by now never will.
const LATEST_LANDING_SECONDS: i64 = 70;

impl Client {
    /// Unknown, if the write may still land, or if the object no longer shows whose write it was.
    pub async fn verify_write(&self, change: &ObjectChange, sent_at: i64) -> Result<WriteState, Failure> {
        let may_land = self.may_still_land(sent_at);
        let not_yet = if may_land { WriteState::Unknown } else { WriteState::NotWritten };
        let json = match (self.bytes(get(&change.target)).await, change.verb) {
            (Err(failure), Verb::Delete | Verb::Evict) if failure.is_not_found() => return Ok(WriteState::Written),
            (Err(failure), _) if failure.is_not_found() => return Ok(not_yet),
            (json, _) => json?,
        };
        let object = decode(change.target.kind, &json)?;
        let is_same = change.target.uid.is_empty() || object.meta().uid == change.target.uid;
        let sent = ObjectChange { target: object.target(), ..change.clone() };
        Ok(match (change.verb, sent.applicability(&object)) {
            (Verb::Create | Verb::Request, _) if object.meta().deleted.is_some() => not_yet,
            (Verb::Create | Verb::Request, _) => WriteState::Written,
            (Verb::Delete | Verb::Evict, _) if !is_same || object.meta().deleted.is_some() => WriteState::Written,
            (Verb::Update, _) if !is_same => WriteState::Unknown,
            (Verb::Delete | Verb::Evict, _) | (_, Applicability::Applies) => not_yet,
            (_, Applicability::AlreadyDone) => {
                let (stored, mut patch) = (serde_json::from_slice(&json).unwrap_or_default(), change.content(&object));
                match is_ours(&stored, &patch, sent_at) {
                    Some(true) => WriteState::Written,
                    // Taints are one field, which belongs to whoever last changed any of them, as the node controller
                    // does after a cordon. So only the patch's other fields can tell.
                    Some(false) => {
                        patch.pointer_mut("/spec/taints").map(Value::take);
                        let state = |is_ours| if is_ours { WriteState::Written } else { WriteState::NotWritten };
                        is_ours(&stored, &patch, sent_at).map_or(WriteState::Unknown, state)
                    }
                    // A removal leaves no owner. Within the minute it is taken for ours, and later it could be anyone's.
                    None if may_land => WriteState::Written,
                    None => WriteState::Unknown,
                }
            }
            _ => WriteState::Unknown,
        })
    }

    pub fn may_still_land(&self, sent_at: i64) -> bool {
        self.seconds() - sent_at < LATEST_LANDING_SECONDS
    }
}

/// Whether the server names the console as the manager of what the patch sets. None if it sets nothing, or if the
/// server names no managers. Every console has the one name, so a much later write under it could be anyone's.
fn is_ours(object: &Value, patch: &Value, sent_at: i64) -> Option<bool> {
    let managers = object.pointer("/metadata/managedFields")?.as_array().filter(|_| sets_a_value(patch))?;
    let is_owner = |each: &&Value| {
        each.get("manager") == Some(&FIELD_MANAGER.into())
            && each.get("fieldsV1").is_some_and(|fields| owns(fields, patch))
    };
    let Some(owner) = managers.iter().find(is_owner) else { return Some(false) };
    let written_at = owner.get("time").and_then(Value::as_str).and_then(model::clock::parse);
    written_at.is_none_or(|at| at - sent_at < LATEST_LANDING_SECONDS).then_some(true)
}

fn sets_a_value(patch: &Value) -> bool {
    patch.as_object().map_or(!patch.is_null() && *patch != json!([]), |members| members.values().any(sets_a_value))
}

/// A field that is owned with nothing below it, such as a selector, is owned whole.
fn owns(fields: &Value, patch: &Value) -> bool {
    let mut set = patch.as_object().into_iter().flatten().filter(|(_, value)| sets_a_value(value));
    *fields == json!({})
        || set.all(|(key, value)| fields.get(format!("f:{key}")).is_some_and(|fields| owns(fields, value)))
}
