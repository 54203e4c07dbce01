//! What the user may do, asked of the server and remembered for a while.

use std::time::Duration;

use model::access::{Endpoint, Permission};
use model::change::ObjectChange;
use serde_json::json;

use crate::retry::ATTEMPTS;
use crate::{Client, Request};

/// A denial is asked about again soon, so that a right which is granted takes effect within 30 s.
const DENIAL_LIFE: Duration = Duration::from_secs(22);
/// A right that is taken away shows at the latest when the server refuses the write.
const GRANT_LIFE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub(crate) struct Answer {
    /// None until the server has said, or if it will not.
    is_allowed: Option<bool>,
    asked_at: Duration,
}

impl Client {
    /// What is known without asking. A right everywhere settles most bulk edits with one question.
    pub fn known_permission(&self, permission: &Permission) -> Option<bool> {
        let known = |permission: &Permission| self.permissions.borrow().get(permission)?.is_allowed;
        if known(&permission.everywhere()) == Some(true) { Some(true) } else { known(permission) }
    }

    /// The question to ask next about the permission, if its answer is missing or old. It then counts as asked.
    pub fn due_question(&self, permission: &Permission) -> Option<Permission> {
        let (mut answers, everywhere) = (self.permissions.borrow_mut(), permission.everywhere());
        let is_due = |answer: Option<&Answer>| {
            answer.is_none_or(|it| {
                self.since(it.asked_at) > if it.is_allowed == Some(true) { GRANT_LIFE } else { DENIAL_LIFE }
            })
        };
        // Once the right is known to be lacking somewhere, only the narrow question is repeated.
        let question = match answers.get(&everywhere).and_then(|answer| answer.is_allowed) {
            Some(false) => permission.clone(),
            _ => everywhere,
        };
        is_due(answers.get(&question)).then(|| {
            let is_allowed = answers.get(&question).and_then(|answer| answer.is_allowed);
            answers.insert(question.clone(), Answer { is_allowed, asked_at: self.clock.now() });
            question
        })
    }

    pub async fn ask_permission(&self, permission: &Permission) -> Option<bool> {
        let Permission { verb, resource, namespace, name } = permission;
        let (plural, subresource) = resource.plural().split_once('/').unwrap_or((resource.plural(), ""));
        let attributes = json!({ "verb": verb, "group": resource.group(), "resource": plural, "subresource": subresource, "namespace": namespace, "name": name });
        let review = json!({ "spec": { "resourceAttributes": attributes } });
        let request = Request::with_body("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review);
        let is_allowed = self.json_with_retries(ATTEMPTS, request).await.ok()?.pointer("/status/allowed")?.as_bool();
        self.permissions.borrow_mut().insert(permission.clone(), Answer { is_allowed, asked_at: self.clock.now() });
        is_allowed
    }

    /// For when someone else has signed in.
    pub fn forget_permissions(&self) {
        self.permissions.borrow_mut().clear();
    }

    pub(crate) async fn endpoint(&self, change: &ObjectChange) -> Endpoint {
        if change.fits_project_api() && self.known_permission(&change.permission()).is_none() {
            self.ask_permission(&change.permission()).await;
        }
        change.endpoint(&|permission| self.known_permission(permission))
    }
}
