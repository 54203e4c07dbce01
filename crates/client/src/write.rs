//! Writes one object without losing anyone's work.

use model::access::Endpoint;
use model::change::{Applicability, ObjectChange, Verb};
use model::history::WriteState;
use model::meta::{HasMeta, Meta};
use model::object::{Object, Target};
use model::resource::{EVICTIONS, PROJECT_REQUESTS};
use model::text::Text;
use serde_json::json;
use wire::Decode;

use crate::read::decode;
use crate::retry::Backoff;
use crate::transport::{collection_path, object_path};
use crate::{Client, Failure, Request, WriteResult};

pub(crate) const FIELD_MANAGER: &str = "shiftmeter";
/// How often a patch is sent again because others keep changing the object, or the server asks for a pause.
const PATCH_ATTEMPTS: usize = 12;
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Outcome {
    #[error("Applied.")]
    Applied,
    #[error("It was already so.")]
    Unneeded,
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
    /// An eviction that must wait, as a disruption budget makes it.
    #[error("{0}")]
    Held(Failure),
    #[error("No answer came, so it is not known yet whether the change was made. {0}")]
    Unknown(Failure),
}

impl Outcome {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Applied | Self::Unneeded)
    }

    pub fn state(&self) -> WriteState {
        match self {
            Self::Applied | Self::Altered => WriteState::Written,
            Self::Unknown(_) => WriteState::Unknown,
            _ => WriteState::NotWritten,
        }
    }
}

fn write_request(method: &'static str, path: String, body: &serde_json::Value, is_dry_run: bool) -> Request {
    let mut request = Request::with_body(method, path, body);
    request.query.extend(is_dry_run.then(|| ("dryRun", "All".into())));
    request.with("fieldManager", FIELD_MANAGER).with("fieldValidation", "Strict")
}

fn creation(change: &ObjectChange, is_dry_run: bool) -> Request {
    match change.verb {
        Verb::Request => Request::with_body("POST", collection_path(PROJECT_REQUESTS, ""), &change.project_request()),
        _ => write_request("POST", collection_path(change.target.kind.resource(), ""), &change.manifest(), is_dry_run),
    }
}

fn path_through(endpoint: Endpoint, target: &Target) -> String {
    object_path(endpoint.resource(target.kind), &target.namespace, &target.name)
}

impl Client {
    /// `known` is the caller's latest version of the object, if it has one.
    pub(crate) async fn write(&self, change: &ObjectChange, known: Option<Object>) -> WriteResult {
        let endpoint = self.endpoint(change).await;
        let mut result = WriteResult {
            change: change.as_stored_by(endpoint),
            outcome: Outcome::Unneeded,
            latest: None,
            warnings: Vec::new(),
        };
        result.outcome = match change.verb {
            Verb::Update => self.update(&mut result, endpoint, known).await,
            Verb::Create | Verb::Request => self.create(&mut result).await,
            Verb::Delete => self.delete(&mut result, endpoint).await,
            Verb::Evict => self.evict(&mut result).await,
        };
        result
    }

    async fn update(&self, result: &mut WriteResult, endpoint: Endpoint, known: Option<Object>) -> Outcome {
        // A node known only by its metadata seems to have no taints, and a patch from that would wipe them.
        let mut known = match known.filter(|known| !matches!(known, Object::Node(node) if node.state.is_none())) {
            Some(known) => known,
            None => match self.read(&result.change.target).await {
                Ok(whole) => whole,
                Err(failure) if failure.is_not_found() => return Outcome::Gone,
                Err(failure) => return Outcome::Refused(failure),
            },
        };
        if result.change.target.uid.is_empty() {
            result.change = result.change.rebased_on(&known);
        }
        let (change, latest) = (&result.change, &mut result.latest);
        let (mut backoff, mut failure) = (Backoff::from_millis(10), Failure::Unreachable);
        for _ in 0..PATCH_ATTEMPTS {
            match change.applicability(&known) {
                Applicability::Applies => {}
                Applicability::AlreadyDone => return Outcome::Unneeded,
                Applicability::Conflicts => return Outcome::Conflict,
                Applicability::Replaced => return Outcome::Replaced,
            }
            failure = match self.patch(change, endpoint, &known).await {
                Ok((stored, warnings)) => {
                    result.warnings = warnings;
                    let is_as_asked = change.applicability(&stored) == Applicability::AlreadyDone;
                    *latest = Some(stored);
                    return if is_as_asked { Outcome::Applied } else { Outcome::Altered };
                }
                Err(failure) => failure,
            };
            // 404, 409 and 422 mean that the object has gone, the version is stale, or the uid is another's.
            let is_unknown = failure.leaves_write_unknown();
            if !is_unknown && !matches!(failure.code(), Some(404 | 409 | 422 | 429)) {
                break;
            }
            backoff.wait(self, Some(&failure)).await;
            if failure.code() == Some(429) {
                continue;
            }
            let fresh = match self.read(&change.target).await {
                Ok(fresh) => latest.insert(fresh).clone(),
                Err(absence) if absence.is_not_found() => return Outcome::Gone,
                Err(_) if is_unknown => return Outcome::Unknown(failure),
                Err(other) => return Outcome::Refused(other),
            };
            // The patch names the version that it applies to. So until that version has gone it may still land, and
            // afterwards it never can.
            match (is_unknown, fresh.meta().resource_version == known.meta().resource_version) {
                (true, true) => return Outcome::Unknown(failure),
                (true, false) if change.applicability(&fresh) == Applicability::AlreadyDone => return Outcome::Applied,
                // Ours may have landed before someone else's.
                (true, false) if change.applicability(&fresh) == Applicability::Conflicts => {
                    return Outcome::Unknown(failure);
                }
                (false, true) => break,
                _ => known = fresh,
            }
        }
        Outcome::Refused(failure)
    }

    /// A patch of metadata needs only metadata back, which is a tenth of a node.
    async fn patch(
        &self,
        change: &ObjectChange,
        endpoint: Endpoint,
        known: &Object,
    ) -> Result<(Object, Vec<Text>), Failure> {
        let request = write_request("PATCH", path_through(endpoint, &change.target), &change.merge_patch(known), false);
        if change.edits.iter().any(|edit| edit.field.as_pair().is_none()) {
            let (json, warnings) = self.bytes_and_warnings(request).await?;
            return Ok((decode(change.target.kind, &json)?, warnings));
        }
        let (json, warnings) = self.bytes_and_warnings(request.accepting(METADATA_ONLY)).await?;
        let mut stored = known.clone();
        *stored.meta_mut() = Meta::from_json(&json)?;
        Ok((stored, warnings))
    }

    /// If no answer comes, looks whether the object is there. The form has made sure that the name was free.
    async fn create(&self, result: &mut WriteResult) -> Outcome {
        let target = &result.change.target;
        let made = self.bytes_and_warnings(creation(&result.change, false)).await.and_then(|(json, warnings)| {
            result.warnings = warnings;
            decode(target.kind, &json)
        });
        let made = match made {
            Err(failure) if failure.leaves_write_unknown() => match self.read(target).await {
                // If an object of the project template fails, OpenShift deletes the new project and answers 500.
                Ok(found) if found.meta().deleted.is_some() => Err(Outcome::Refused(failure)),
                found => found.map_err(|_| Outcome::Unknown(failure)),
            },
            made => made.map_err(Outcome::Refused),
        };
        made.map(|made| result.latest = Some(made)).err().unwrap_or(Outcome::Applied)
    }

    async fn delete(&self, result: &mut WriteResult, endpoint: Endpoint) -> Outcome {
        let target = &result.change.target;
        let options = json!({ "preconditions": { "uid": target.uid } });
        self.remove(Request::with_body("DELETE", path_through(endpoint, target), &options), result).await
    }

    /// The uid keeps a repeated eviction off a new pod of the same name, such as a StatefulSet makes.
    async fn evict(&self, result: &mut WriteResult) -> Outcome {
        let target = &result.change.target;
        let eviction = json!({
            "apiVersion": EVICTIONS.api_version,
            "kind": EVICTIONS.kind,
            "metadata": { "name": target.name, "namespace": target.namespace },
            "deleteOptions": { "preconditions": { "uid": target.uid } },
        });
        let request = Request::with_body("POST", path_through(Endpoint::Own, target) + "/eviction", &eviction);
        match self.remove(request, result).await {
            Outcome::Gone => Outcome::Unneeded,
            Outcome::Refused(failure) if failure.code() == Some(429) => Outcome::Held(failure),
            // A budget's own update can conflict too, so the pod tells which it was.
            Outcome::Refused(failure) if failure.code() == Some(409) => {
                match self.has_gone(&result.change.target).await {
                    true => Outcome::Unneeded,
                    false => Outcome::Held(failure),
                }
            }
            // The server's way to refuse a pod that two budgets cover.
            Outcome::Unknown(failure) if failure.to_string().contains("more than one PodDisruptionBudget") => {
                Outcome::Refused(failure)
            }
            outcome => outcome,
        }
    }

    async fn has_gone(&self, target: &Target) -> bool {
        match self.read(target).await {
            Ok(now) => now.meta().uid != target.uid || now.meta().deleted.is_some(),
            Err(failure) => failure.is_not_found(),
        }
    }

    async fn remove(&self, request: Request, result: &mut WriteResult) -> Outcome {
        match self.bytes_and_warnings(request).await {
            Ok((_, warnings)) => {
                result.warnings = warnings;
                Outcome::Applied
            }
            Err(failure) if failure.is_not_found() => Outcome::Gone,
            Err(failure) if failure.leaves_write_unknown() => match self.has_gone(&result.change.target).await {
                true => Outcome::Applied,
                false => Outcome::Unknown(failure),
            },
            Err(failure) => Outcome::Refused(failure),
        }
    }

    /// Whether the server would take the change, and with what warnings. The Project API is never tried, since it may
    /// ignore dry run.
    pub async fn dry_run(&self, change: &ObjectChange, known: Option<Object>) -> Option<Result<Vec<Text>, Failure>> {
        let request = match change.verb {
            Verb::Update if self.endpoint(change).await == Endpoint::Own => {
                write_request("PATCH", path_through(Endpoint::Own, &change.target), &change.content(&known?), true)
            }
            Verb::Create => creation(change, true),
            _ => return None,
        };
        Some(self.bytes_and_warnings(request).await.map(|(_, warnings)| warnings))
    }
}
