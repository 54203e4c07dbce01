//! Who the user is, and which cluster this is.

use model::text::Text;
use serde_json::{Value, json};

use super::Api;
use super::backoff::persist;
use super::http::Request;
use crate::store::Identity;

fn text_at(answer: &Value, pointer: &str) -> Option<Text> {
    answer.pointer(pointer)?.as_str().map(Text::from)
}

impl Api {
    /// Waits for as long as the server is out of reach.
    pub async fn identity(self) -> Identity {
        let review = json!({ "apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview" });
        let url = self.url("/apis/authentication.k8s.io/v1/selfsubjectreviews", "");
        let (user, system, groups, versions) = futures::join!(
            persist(usize::MAX, async || Request::with_body("POST", url.clone(), &review).json().await),
            persist(usize::MAX, async || self.json("/api/v1/namespaces/kube-system").await),
            persist(usize::MAX, async || self.json("/apis").await),
            persist(usize::MAX, async || self.json("/api").await),
        );
        let groups = groups.ok().and_then(|answer| answer.get("groups")?.as_array().cloned()).unwrap_or_default();
        Identity {
            user: user.ok().and_then(|review| text_at(&review, "/status/userInfo/username")),
            cluster: system.ok().and_then(|namespace| text_at(&namespace, "/metadata/uid")),
            server: versions.ok().and_then(|answer| text_at(&answer, "/serverAddressByClientCIDRs/0/serverAddress")),
            has_project_api: groups
                .iter()
                .any(|group| text_at(group, "/name").as_deref() == Some("project.openshift.io")),
        }
    }
}
