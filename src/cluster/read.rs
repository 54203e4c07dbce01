//! Single things, read once.

use std::sync::Arc;

use model::object::{Kind, Object, Target};
use model::text::Text;
use serde_json::Value;
use wire::Decode;

use super::backoff::retry;
use super::http::{JSON, Request};
use super::paths::{applied_quotas_path, object_path, segment};
use super::{Api, Failure};

/// Sends a request whose answer is an object of this kind.
pub(super) async fn object_from(request: Request, kind: Kind) -> Result<Object, Failure> {
    let bytes = &request.send().await?.bytes().await?;
    Ok(match kind {
        Kind::Node => Object::Node(Arc::new(Decode::from_json(bytes)?)),
        Kind::Project => Object::Project(Arc::new(Decode::from_json(bytes)?)),
        Kind::Quota => Object::Quota(Arc::new(Decode::from_json(bytes)?)),
        Kind::Pod => Object::Pod(Arc::new(Decode::from_json(bytes)?)),
        Kind::Scheduler => Object::Scheduler(Arc::new(Decode::from_json(bytes)?)),
    })
}

impl Api {
    /// Whatever now has the target's name, never from a cache.
    pub async fn read(self, target: &Target) -> Result<Object, Failure> {
        object_from(Request::get(self.url(&object_path(target), ""), JSON), target.kind).await
    }

    /// A quota that the user may not get is read as it applies to `member`, one of its projects.
    pub async fn yaml(self, target: &Target, member: Option<Text>) -> Result<String, Failure> {
        let get = async |path: String| Request::get(self.url(&path, ""), "application/yaml").send().await;
        let response = match (get(object_path(target)).await, member) {
            (Err(failure), Some(member)) if failure.code() == Some(403) => {
                get(format!("{}/{}", applied_quotas_path(&member), segment(&target.name))).await
            }
            // The refusal is YAML too, so its words are asked for again.
            (Err(failure), _) => Err(self.read(target).await.err().unwrap_or(failure)),
            (response, _) => response,
        };
        Ok(wire::without_managed_fields(&response?.text().await?))
    }

    /// Tries for long enough to outlast a restart. It tells whether a write with no answer has landed.
    pub(super) async fn read_patiently(self, target: &Target) -> Result<Object, Failure> {
        retry(7, async || self.read(target).await).await
    }

    pub(super) async fn json(self, path: &str) -> Result<Value, Failure> {
        Request::get(self.url(path, ""), JSON).json().await
    }
}
