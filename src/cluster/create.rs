//! Making and deleting objects.

use model::change::{Edit, Field, ObjectChange, Verb};
use model::meta::HasMeta;
use model::object::{Kind, Object, Target};
use model::project::{DESCRIPTION, DISPLAY_NAME};
use serde_json::json;

use super::http::Request;
use super::paths::object_path;
use super::read::object_from;
use super::{Api, Failure, Outcome, collection_path};
use crate::store::Store;

fn failed(failure: Failure) -> Outcome {
    if matches!(failure.code(), None | Some(500..)) { Outcome::Unknown(failure) } else { Outcome::Refused(failure) }
}

impl Api {
    pub(super) fn creation(self, change: &ObjectChange, is_dry_run: bool) -> Request {
        let url = self.write_url(&collection_path(change.target.kind, ""), is_dry_run);
        Request::with_body("POST", url, &change.manifest())
    }

    pub(super) async fn create(self, store: Store, change: &ObjectChange) -> Outcome {
        let created = object_from(self.creation(change, false), change.target.kind).await;
        created.map(|object| store.learn(&object, true)).map_or_else(failed, |()| Outcome::Applied)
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
        let project = match object_from(Request::with_body("POST", url, &request), Kind::Project).await {
            Ok(project) => project,
            Err(failure) => return failed(failure),
        };
        store.learn(&project, true);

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

    pub(super) async fn delete(self, store: Store, target: &Target) -> Outcome {
        let options = json!({ "preconditions": { "uid": target.uid } });
        match Request::with_body("DELETE", self.url(&object_path(target), ""), &options).json().await {
            Ok(_) => Outcome::Applied,
            Err(Failure::Refused { code: 404, .. }) => {
                store.forget(target);
                Outcome::Gone
            }
            Err(failure) => failed(failure),
        }
    }
}
