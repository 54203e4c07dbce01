//! Counts objects without downloading them: a Table with no objects has one row for each, and none of its content.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use model::text::Text;
use model::usage::{Gap, Inventory};
use serde_json::Value;

use super::backoff::retry;
use super::http::Request;
use super::inventory::{ATTEMPTS, READS_AT_ONCE, Refusals};
use super::paths::{CORE, namespaced_path, segment};
use super::{Api, Failure};

const TABLE: &str = "application/json;as=Table;g=meta.k8s.io;v=v1";

fn items<'a>(answer: &'a Value, key: &str) -> &'a [Value] {
    answer.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn has(item: &Value, key: &str, value: impl Into<Value>) -> bool {
    item.get(key) == Some(&value.into())
}

impl Api {
    pub(super) async fn count(
        self,
        kind: &Text,
        projects: &BTreeSet<Text>,
        inventory: &mut Inventory,
        on_progress: &dyn Fn(usize),
    ) -> Result<(), Gap> {
        let (resource, group) = kind.split_once('.').unwrap_or((kind, ""));
        let root = retry(ATTEMPTS, async || self.discover(resource, group).await).await;
        let root = &root.map_err(|failure| Gap::Failed(failure.to_string()))?.ok_or(Gap::NoSuchResource)?;
        // A row names no namespace, so each project takes a request, unless the whole cluster has none.
        let is_empty = projects.len() > READS_AT_ONCE
            && self.rows(&namespaced_path(root, "", resource), "&limit=1").await == Ok(0);
        let count = |project: &Text| {
            let (project, path) = (project.clone(), namespaced_path(root, project, resource));
            async move { (project, if is_empty { Ok(0) } else { self.rows(&path, "").await }) }
        };
        let mut counts = stream::iter(projects).map(count).buffer_unordered(READS_AT_ONCE);
        let mut refusals = Refusals::default();
        while let Some((project, count)) = counts.next().await {
            if refusals.are_hopeless(count.as_ref().err()) {
                break;
            }
            inventory.project_mut(&project).counts.extend(count.ok().map(|count| (kind.clone(), count)));
            on_progress(1);
        }
        refusals.reason.map(Gap::Failed).map_or(Ok(()), Err)
    }

    async fn rows(self, path: &str, limit: &str) -> Result<usize, Failure> {
        let url = self.url(path, &format!("includeObject=None{limit}"));
        let table = retry(ATTEMPTS, async || Request::get(url.clone(), TABLE).json().await).await?;
        if has(&table, "kind", "Table") {
            Ok(items(&table, "rows").len())
        } else {
            Err(wire::DecodeError("it is not a Table".into()).into())
        }
    }

    /// The path of a group version that serves the resource in namespaces, if any does.
    async fn discover(self, resource: &str, group: &str) -> Result<Option<String>, Failure> {
        let mut roots = vec![CORE.to_owned()];
        if !group.is_empty() {
            let groups = self.json("/apis").await?;
            let versions = items(&groups, "groups")
                .iter()
                .filter(|each| has(each, "name", group))
                .flat_map(|each| items(each, "versions"));
            let root = |version: &Value| {
                Some(format!("/apis/{}/{}", segment(group), segment(version.get("version")?.as_str()?)))
            };
            roots = versions.filter_map(root).collect();
        }
        for root in roots {
            let is_countable = |each: &Value| {
                has(each, "name", resource)
                    && has(each, "namespaced", true)
                    && items(each, "verbs").contains(&"list".into())
            };
            if items(&self.json(&root).await?, "resources").iter().any(is_countable) {
                return Ok(Some(root));
            }
        }
        Ok(None)
    }
}
