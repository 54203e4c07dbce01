//! Who the user is, and which cluster this is.

use model::resource::PROJECTS;
use model::text::Text;
use serde_json::{Value, json};

use crate::{Client, Failure, Request};

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub user: Option<Text>,
    /// An object's name and uid, which is the same at any address, and another after the cluster is made again.
    pub cluster: Option<(&'static str, Text)>,
    /// The address that the API server gives for itself.
    pub server: Option<Text>,
    pub has_project_api: bool,
}

impl Identity {
    /// The cluster and the user, for a report. `name` is what the user calls the cluster.
    pub fn in_words(&self, name: Option<&str>) -> (String, String) {
        let landmark = self.cluster.as_ref().map(|(name, uid)| format!("({name} uid {uid})"));
        let names = [name, self.server.as_deref(), landmark.as_deref()].into_iter().flatten();
        (names.collect::<Vec<_>>().join(" "), self.user.as_deref().unwrap_or("unknown").into())
    }
}

fn text_at(answer: &Value, pointer: &str) -> Option<Text> {
    answer.pointer(pointer)?.as_str().map(Text::from)
}

impl Client {
    /// False where a static host answers in the API's place. A server that is down, or asks for a sign-in, is there.
    pub async fn is_there(&self) -> bool {
        !matches!(self.json(Request::get("/api")).await, Err(Failure::Page | Failure::Http { code: 400..429, .. }))
    }

    /// Waits for as long as the server is out of reach.
    pub async fn user(&self) -> Option<Text> {
        let review = json!({ "apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview" });
        let request = Request::with_body("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", &review);
        match self.json_with_retries(usize::MAX, request).await {
            Ok(review) => text_at(&review, "/status/userInfo/username"),
            // OpenShift has that review from 4.15 on.
            Err(_) => {
                let request = Request::get("/apis/user.openshift.io/v1/users/~");
                text_at(&self.json_with_retries(usize::MAX, request).await.ok()?, "/metadata/name")
            }
        }
    }

    /// Waits for as long as the server is out of reach.
    pub async fn identity(&self) -> Identity {
        let read = async |path: &str| self.json_with_retries(usize::MAX, Request::get(path)).await;
        let (user, system, groups, versions) =
            futures::join!(self.user(), read("/api/v1/namespaces/kube-system"), read("/apis"), read("/api"));
        let landmark = match system {
            // Every OpenShift user may get this role, whose uid is as lasting.
            Err(failure) if failure.is_forbidden() => {
                read("/apis/rbac.authorization.k8s.io/v1/clusterroles/basic-user")
                    .await
                    .map(|role| ("basic-user", role))
            }
            system => system.map(|namespace| ("kube-system", namespace)),
        };
        let groups = groups.ok().and_then(|answer| answer.get("groups")?.as_array().cloned()).unwrap_or_default();
        Identity {
            user,
            cluster: landmark.ok().and_then(|(name, object)| Some((name, text_at(&object, "/metadata/uid")?))),
            server: versions.ok().and_then(|answer| text_at(&answer, "/serverAddressByClientCIDRs/0/serverAddress")),
            has_project_api: groups.iter().any(|group| text_at(group, "/name").as_deref() == Some(PROJECTS.group())),
        }
    }
}
