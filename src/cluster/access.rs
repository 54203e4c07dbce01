//! What the user may do, asked of the server and remembered for a while.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::access::Permission;
use model::change::ObjectChange;
use serde_json::json;

use super::Api;
use super::http::Request;
use crate::platform::browser::now;
use crate::store::{Store, Verdict};

const VERDICT_LIFE_SECONDS: i64 = 30;

impl Api {
    /// None until the server has said, or if it will not. The caller's effect runs again on the answer.
    pub fn may(self, store: Store, permission: &Permission) -> Option<bool> {
        // One question settles most bulk edits.
        let allowed = self.known_verdict(store, permission.everywhere())?;
        if allowed { Some(true) } else { self.known_verdict(store, permission.clone()) }
    }

    fn known_verdict(self, store: Store, permission: Permission) -> Option<bool> {
        let known = store.verdicts.read().get(&permission).copied();
        let is_allowed = known.and_then(|verdict| verdict.is_allowed);
        if known.is_none_or(|verdict| now() - verdict.at > VERDICT_LIFE_SECONDS) {
            store.verdicts.write_untracked().insert(permission.clone(), Verdict { is_allowed, at: now() });
            spawn_local(async move { _ = self.ask(store, &permission).await });
        }
        is_allowed
    }

    async fn ask(self, store: Store, permission: &Permission) -> Option<bool> {
        let Permission { verb, group, resource, namespace, name } = permission;
        let attributes =
            json!({ "verb": verb, "group": group, "resource": resource, "namespace": namespace, "name": name });
        let url = self.url("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", "");
        let review =
            Request::with_body("POST", url, &json!({ "spec": { "resourceAttributes": attributes } })).json().await;
        let is_allowed = review.ok()?.pointer("/status/allowed")?.as_bool();
        store.verdicts.try_update(|verdicts| verdicts.insert(permission.clone(), Verdict { is_allowed, at: now() }));
        is_allowed
    }

    /// A project is written as a Namespace where the user may, and otherwise through the Project API.
    pub(super) async fn needs_project_api(self, store: Store, change: &ObjectChange) -> bool {
        if change.project_api_permission().is_none() {
            return false;
        }
        let permission = change.permission();
        let known = untrack(|| self.may(store, &permission));
        (if known.is_some() { known } else { self.ask(store, &permission).await }) == Some(false)
    }
}
