//! Who the user is, and which cluster this is.

use model::text::Text;
use serde_json::{Value, json};

use super::backoff::retry;
use super::http::Request;
use super::{Api, Failure};
use crate::store::Identity;

fn text_at(answer: &Value, pointer: &str) -> Option<Text> {
    answer.pointer(pointer)?.as_str().map(Text::from)
}

impl Api {
    /// False where a static host answers in the API's place. A server that is down, or asks for a sign-in, is there.
    pub async fn is_there(self) -> bool {
        !matches!(self.json("/api").await, Err(Failure::Page | Failure::Http { code: 400..429, .. }))
    }

    /// Waits for as long as the server is out of reach.
    pub async fn identity(self) -> Identity {
        let review = json!({ "apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview" });
        let url = self.url("/apis/authentication.k8s.io/v1/selfsubjectreviews", "");
        let read = async |path| retry(usize::MAX, async || self.json(path).await).await;
        let (user, system, groups, versions) = futures::join!(
            retry(usize::MAX, async || Request::with_body("POST", url.clone(), &review).json().await),
            read("/api/v1/namespaces/kube-system"),
            read("/apis"),
            read("/api"),
        );
        // Every OpenShift user may get this role, whose uid is as lasting.
        let landmark = match system {
            Err(failure) if failure.is_forbidden() => {
                read("/apis/rbac.authorization.k8s.io/v1/clusterroles/basic-user")
                    .await
                    .map(|role| ("basic-user", role))
            }
            system => system.map(|namespace| ("kube-system", namespace)),
        };
        let groups = groups.ok().and_then(|answer| answer.get("groups")?.as_array().cloned()).unwrap_or_default();
        Identity {
            user: user.ok().and_then(|review| text_at(&review, "/status/userInfo/username")),
            cluster: landmark.ok().and_then(|(name, object)| Some((name, text_at(&object, "/metadata/uid")?))),
            server: versions.ok().and_then(|answer| text_at(&answer, "/serverAddressByClientCIDRs/0/serverAddress")),
            has_project_api: groups
                .iter()
                .any(|group| text_at(group, "/name").as_deref() == Some("project.openshift.io")),
        }
    }
}
