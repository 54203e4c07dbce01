//! Making and deleting objects.

use model::change::{Edit, Field, ObjectChange, Verb};
use model::meta::HasMeta;
use model::object::{Kind, Object, Target};
use model::project::{DESCRIPTION, DISPLAY_NAME};
use serde_json::json;

use super::http::Request;
use super::paths::write_path;
use super::read::object_from;
use super::{Api, Failure, Outcome, collection_path};
use crate::store::Store;

fn is_unanswered(failure: &Failure) -> bool {
    matches!(failure.code(), None | Some(500..))
}

impl Api {
    pub(super) fn creation(self, change: &ObjectChange, is_dry_run: bool) -> Request {
        let url = self.write_url(&collection_path(change.target.kind, ""), is_dry_run);
        Request::with_body("POST", url, &change.manifest())
    }

    pub(super) async fn create(self, store: Store, change: &ObjectChange) -> Outcome {
        self.make(store, self.creation(change, false), &change.target).await.err().unwrap_or(Outcome::Applied)
    }

    /// If no answer comes, looks whether the object is there. The form has made sure that the name was free.
    async fn make(self, store: Store, request: Request, target: &Target) -> Result<Object, Outcome> {
        let object = match object_from(request, target.kind).await {
            Ok(object) => object,
            Err(failure) if is_unanswered(&failure) => match self.read_patiently(target).await {
                Ok(object) => object,
                Err(absence) if absence.code() == Some(404) => return Err(Outcome::Refused(failure)),
                Err(_) => return Err(Outcome::Unknown(failure)),
            },
            Err(failure) => return Err(Outcome::Refused(failure)),
        };
        store.learn(&object, true);
        Ok(object)
    }

    /// A request carries a display name and a description. The rest takes a second write, and more rights.
    pub(super) async fn request_project(self, store: Store, change: &ObjectChange) -> Outcome {
        let wanted = change.applied_to(&Object::blank(Kind::Project, &change.target.name));
        let stated = |key| wanted.meta().annotations.get(key).map_or("", |value| value);
        let request = json!({
            "apiVersion": "project.openshift.io/v1", "kind": "ProjectRequest", "metadata": { "name": change.target.name },
            "displayName": stated(DISPLAY_NAME), "description": stated(DESCRIPTION),
        });
        let url = self.url("/apis/project.openshift.io/v1/projectrequests", "");
        let project = match self.make(store, Request::with_body("POST", url, &request), &change.target).await {
            Ok(project) => project,
            Err(outcome) => return outcome,
        };
        let still_needed = |edit: &Edit| {
            Some(Edit { before: edit.field.read(&project), ..edit.clone() }).filter(|edit| edit.before != edit.after)
        };
        let rest = ObjectChange {
            target: project.target(),
            verb: Verb::Update,
            edits: change.edits.iter().filter_map(still_needed).collect(),
        };
        match self.write(store, &rest, project).await {
            outcome if outcome.is_success() => Outcome::Applied,
            outcome => {
                let what =
                    rest.edits.iter().map(|edit| &edit.field).map(Field::in_words).collect::<Vec<_>>().join(", ");
                Outcome::CreatedInPart { what, reason: outcome.to_string() }
            }
        }
    }

    pub(super) async fn delete(self, store: Store, change: &ObjectChange) -> Outcome {
        let target = &change.target;
        let url = self.url(&write_path(target, self.needs_project_api(store, change).await), "");
        match Request::with_body("DELETE", url, &json!({ "preconditions": { "uid": target.uid } })).json().await {
            Ok(_) => Outcome::Applied,
            Err(Failure::Refused { code: 404, .. }) => {
                store.forget(target);
                Outcome::Gone
            }
            Err(failure) if is_unanswered(&failure) => match self.read_patiently(target).await {
                Ok(now) if now.meta().uid == target.uid && now.meta().deleted.is_none() => Outcome::Refused(failure),
                Ok(_) | Err(Failure::Refused { code: 404, .. }) => Outcome::Applied,
                Err(_) => Outcome::Unknown(failure),
            },
            Err(failure) => Outcome::Refused(failure),
        }
    }
}
