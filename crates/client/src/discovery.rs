//! Which of the table's kinds this cluster does not serve, so that they are never asked for.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::join_all;
use model::gap::Gap;
use model::resource;
use serde_json::Value;

use crate::count::{has, items};
use crate::retry::ATTEMPTS;
use crate::transport::segment;
use crate::{Client, Failure, Request};

impl Client {
    /// By `resource.group`. A group that does not answer is taken to be there, so that its lists fail and say why.
    pub async fn unserved(&self) -> Result<BTreeMap<&'static str, Gap>, Failure> {
        let groups = self.json_with_retries(ATTEMPTS, Request::get("/apis")).await?;
        let optional = || resource::all().filter(|each| each.is_auxiliary() && !each.is_built_in());
        let of_version = async |wanted: &'static str| {
            let (group, version) = wanted.split_once('/').unwrap_or_default();
            let served: Vec<&Value> = items(&groups, "groups")
                .iter()
                .filter(|each| has(each, "name", group))
                .flat_map(|each| items(each, "versions"))
                .collect();
            let asked = served
                .iter()
                .find(|each| has(each, "version", version))
                .or(served.first())
                .and_then(|each| each.get("version")?.as_str());
            let list = match asked {
                Some(asked) => self.json(Request::get(format!("/apis/{group}/{}", segment(asked)))).await.ok(),
                None => Some(Value::Null),
            };
            let gap = |each: resource::Resource| match items(list.as_ref()?, "resources")
                .iter()
                .any(|listed| has(listed, "name", each.plural()))
            {
                true => (asked != Some(version))
                    .then(|| (each.name, Gap::Skipped(format!("The cluster does not serve it as {wanted}.")))),
                false => Some((each.name, Gap::NotInstalled)),
            };
            optional().filter(|each| each.api_version == wanted).filter_map(gap).collect::<Vec<_>>()
        };
        let versions: BTreeSet<&'static str> = optional().map(|each| each.api_version).collect();
        Ok(join_all(versions.into_iter().map(of_version)).await.into_iter().flatten().collect())
    }
}
