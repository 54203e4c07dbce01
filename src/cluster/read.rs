//! Single things, read once.

use std::sync::Arc;

use model::object::{Kind, Object, Target};
use serde_json::Value;
use wire::Decode;

use super::http::{JSON, Request};
use super::paths::object_path;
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

    pub async fn yaml(self, target: &Target) -> Result<String, Failure> {
        let response = Request::get(self.url(&object_path(target), ""), "application/yaml").send().await?;
        Ok(wire::without_managed_fields(&response.text().await?))
    }

    pub(super) async fn json(self, path: &str) -> Result<Value, Failure> {
        Request::get(self.url(path, ""), JSON).json().await
    }
}
