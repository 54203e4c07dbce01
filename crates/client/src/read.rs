//! Single objects, read once and never from a cache.

use model::meta::DynObject;
use model::object::{Kind, Object, Target};
use model::resource::{APPLIED_QUOTAS, QUOTAS};
use model::text::Text;
use wire::{DecodeError, Decoder, Encoding};

use crate::retry::ATTEMPTS;
use crate::transport::object_path;
use crate::{Client, Failure, Request};

pub(crate) fn decode(kind: Kind, json: &[u8]) -> Result<Object, Failure> {
    let object = (wire::decoder_of(kind.resource()).decode)(Encoding::Json, json)?;
    Ok(Object::from_dyn(&object).ok_or_else(|| DecodeError("it is of another kind".into()))?)
}

pub(crate) fn get(target: &Target) -> Request {
    Request::get(object_path(target.kind.resource(), &target.namespace, &target.name))
}

impl Client {
    /// Whatever now has the target's name.
    pub async fn read(&self, target: &Target) -> Result<Object, Failure> {
        decode(target.kind, &self.retry(ATTEMPTS, async || self.bytes(get(target)).await).await?)
    }

    /// With `member`, the quota is read as it applies to that project, which its users may do.
    pub async fn read_quota(&self, name: &str, member: Option<&str>, decoder: Decoder) -> Result<DynObject, Failure> {
        let path =
            member.map_or_else(|| object_path(QUOTAS, "", name), |member| object_path(APPLIED_QUOTAS, member, name));
        let json = self.retry(ATTEMPTS, async || self.bytes(Request::get(&path)).await).await?;
        Ok((decoder.decode)(Encoding::Json, &json)?)
    }

    /// A quota that the user may not get is read as it applies to `member`, one of its projects.
    pub async fn yaml(&self, target: &Target, member: Option<Text>) -> Result<String, Failure> {
        let as_yaml = async |request: Request| self.bytes(request.accepting("application/yaml")).await;
        let yaml = match (as_yaml(get(target)).await, member) {
            (Err(failure), Some(member)) if failure.code() == Some(403) => {
                as_yaml(Request::get(object_path(APPLIED_QUOTAS, &member, &target.name))).await
            }
            // The refusal is YAML too, so its words are asked for again.
            (Err(failure), _) => Err(self.bytes(get(target)).await.err().unwrap_or(failure)),
            (yaml, _) => yaml,
        };
        Ok(wire::without_managed_fields(&String::from_utf8_lossy(&yaml?)))
    }
}
