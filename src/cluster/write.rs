//! Writes a change without losing anyone's work.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Duration;

use futures::{StreamExt, stream};
use leptos::prelude::untrack;
use model::change::{Applicability, Change, ObjectChange, Verb};
use model::meta::{HasMeta, Meta};
use model::object::Object;
use wire::Decode;

use super::backoff::Backoff;
use super::http::Request;
use super::paths::{object_path, write_path};
use super::read::object_from;
use super::{Api, Failure};
use crate::store::Store;

const ATTEMPTS: usize = 12;
/// What a browser allows to one host over HTTP/1.1.
const WRITES_AT_ONCE: usize = 6;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Outcome {
    #[error("Applied.")]
    Applied,
    #[error("It was already so.")]
    Unneeded,
    #[error("Created; the {what} could not be set. {reason}")]
    CreatedInPart { what: String, reason: String },
    #[error("The server accepted the change, but stored something else.")]
    Altered,
    #[error("Someone else changed the same key first.")]
    Conflict,
    #[error("It has been deleted.")]
    Gone,
    #[error("It has been deleted, and another made under its name.")]
    Replaced,
    #[error("{0}")]
    Refused(Failure),
    #[error("No answer came, so the change may or may not have been made. {0}")]
    Unknown(Failure),
}

impl Outcome {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Applied | Self::Unneeded)
    }

    /// Whether the cluster is, or may be, different because of this write.
    pub fn left_a_mark(&self) -> bool {
        matches!(self, Self::Applied | Self::CreatedInPart { .. } | Self::Altered | Self::Unknown(_))
    }
}

impl Api {
    /// Writes the objects a few at a time. `report` hears of each, and may stop those not yet begun.
    pub async fn write_all(
        self,
        store: Store,
        change: &Change,
        report: impl Fn(&ObjectChange, Outcome) -> ControlFlow<()>,
    ) {
        let is_stopped = Cell::new(false);
        let write = async |change: &ObjectChange| {
            let outcome = match (change.verb, untrack(|| store.get(change.target.kind, &change.target.name))) {
                (Verb::Update, Some(known)) => self.write(store, change, known).await,
                (Verb::Update, None) => Outcome::Gone,
                (Verb::Create, _) => self.create(store, change).await,
                (Verb::Request, _) => self.request_project(store, change).await,
                (Verb::Delete, _) => self.delete(store, change).await,
            };
            if report(change, outcome).is_break() {
                is_stopped.set(true);
            }
        };
        let waiting = change.objects.iter().take_while(|_| !is_stopped.get());
        stream::iter(waiting).for_each_concurrent(WRITES_AT_ONCE, write).await;
        change.objects.iter().for_each(|change| store.announce(change.target.kind));
    }

    /// Patches the object, starting from the version `known`. All that is learnt on the way goes to the store.
    pub(super) async fn write(self, store: Store, change: &ObjectChange, mut known: Object) -> Outcome {
        // A node known only by its metadata seems to have no taints, and a patch from that would wipe them.
        if matches!(&known, Object::Node(node) if node.state.is_none()) {
            known = match self.read(&change.target).await {
                Ok(whole) => whole,
                Err(failure) => return Outcome::Refused(failure),
            };
        }
        let takes_project_api = self.needs_project_api(store, change).await;
        let change = &if takes_project_api { change.as_project_api_stores_it() } else { change.clone() };
        let url = self.write_url(&write_path(&change.target, takes_project_api), false);
        let mut backoff = Backoff::new(Duration::from_millis(10), Duration::from_secs(1));
        let (mut last_failure, mut may_have_landed) = (Failure::Unreachable, false);
        for _ in 0..ATTEMPTS {
            match change.applicability(&known) {
                Applicability::Applies => {}
                Applicability::AlreadyDone if may_have_landed => return Outcome::Applied,
                Applicability::AlreadyDone => return Outcome::Unneeded,
                Applicability::Conflicts => return Outcome::Conflict,
                Applicability::Replaced => return Outcome::Replaced,
            }
            let patch = Request::with_body("PATCH", url.clone(), &change.merge_patch(&known));
            last_failure = match stored_after(patch, change, &known).await {
                Ok(stored) => {
                    store.learn(&stored, false);
                    return if change.applicability(&stored) == Applicability::AlreadyDone {
                        Outcome::Applied
                    } else {
                        Outcome::Altered
                    };
                }
                Err(failure) => failure,
            };
            let was_answered = match last_failure.code() {
                Some(429) => {
                    backoff.wait(Some(&last_failure)).await;
                    continue;
                }
                // The version is stale, the object has gone, or the uid is another's.
                Some(404 | 409 | 422) => true,
                None | Some(500..) => false,
                Some(_) => return Outcome::Refused(last_failure),
            };
            may_have_landed |= !was_answered;
            backoff.wait(Some(&last_failure)).await;
            let fresh = match self.read_patiently(&change.target).await {
                Ok(fresh) => fresh,
                Err(Failure::Refused { code: 404, .. }) => {
                    store.forget(&change.target);
                    return Outcome::Gone;
                }
                Err(failure) if was_answered => return Outcome::Refused(failure),
                Err(_) => return Outcome::Unknown(last_failure),
            };
            store.learn(&fresh, false);
            // Nothing has moved, so the same patch would meet the same refusal.
            if fresh.meta().resource_version == known.meta().resource_version {
                break;
            }
            known = fresh;
        }
        Outcome::Refused(last_failure)
    }

    /// Whether the server would take the change. The Project API is never tried, since it may ignore dry run.
    pub async fn dry_run(self, store: Store, change: &ObjectChange) -> Option<Result<(), Failure>> {
        let request = match change.verb {
            Verb::Update if self.needs_project_api(store, change).await => return None,
            Verb::Update => {
                let known = untrack(|| store.get(change.target.kind, &change.target.name))?;
                Request::with_body("PATCH", self.write_url(&object_path(&change.target), true), &change.content(&known))
            }
            Verb::Create => self.creation(change, true),
            Verb::Request | Verb::Delete => return None,
        };
        Some(request.json().await.map(drop))
    }

    pub(super) fn write_url(self, path: &str, is_dry_run: bool) -> String {
        let dry_run = if is_dry_run { "dryRun=All&" } else { "" };
        self.url(path, &format!("{dry_run}fieldManager=shiftmeter&fieldValidation=Strict"))
    }
}

/// The patch names the version that it applies to, so one of metadata needs only metadata back. That is a tenth of a node.
async fn stored_after(patch: Request, change: &ObjectChange, known: &Object) -> Result<Object, Failure> {
    if change.edits.iter().any(|edit| edit.field.as_pair().is_none()) {
        return object_from(patch, change.target.kind).await;
    }
    let answer =
        patch.accepting("application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json").send().await?;
    let mut stored = known.clone();
    *stored.meta_mut() = Meta::from_json(&answer.bytes().await?)?;
    Ok(stored)
}
