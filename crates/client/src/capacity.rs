//! Figures of the whole cluster that cannot be watched: how many pods there are, and what nodes and projects use.

use std::sync::Arc;

use model::capacity::{Metrics, UsageByName};
use model::gap::Gap;
use model::resource::PODS;
use model::text::Text;
use serde_json::Value;
use wire::Decode;

use crate::count::{TABLE, has, items};
use crate::retry::ATTEMPTS;
use crate::transport::{collection_path, path_below};
use crate::{Client, Failure, Request};

const METRICS: &str = "metrics.k8s.io";

impl Client {
    /// In one request, which brings no pod. None if the server says only that there are more.
    pub async fn count_pods(&self) -> Result<Option<usize>, Failure> {
        let request = Request::get(collection_path(PODS, "")).with("includeObject", "None").with("limit", 1);
        let table = self.json_with_retries(ATTEMPTS, request.accepting(TABLE)).await?;
        let has_more =
            table.pointer("/metadata/continue").and_then(Value::as_str).is_some_and(|token| !token.is_empty());
        let remaining = table
            .pointer("/metadata/remainingItemCount")
            .and_then(Value::as_u64)
            .and_then(|count| count.try_into().ok());
        Ok(remaining
            .or((!has_more).then_some(0))
            .map(|remaining: usize| remaining.saturating_add(items(&table, "rows").len())))
    }

    pub async fn has_metrics(&self) -> Result<bool, Failure> {
        let groups = self.json_with_retries(ATTEMPTS, Request::get("/apis")).await?;
        Ok(items(&groups, "groups").iter().any(|group| has(group, "name", METRICS)))
    }

    /// A node whose figures cannot be read is left out, as is one that does not report.
    pub async fn node_usage(&self) -> Result<UsageByName, Gap> {
        let items = self.metrics("", "nodes").await?;
        Ok(items.iter().map(|item| (item.meta.name.clone(), item.usage.clone())).collect())
    }

    /// The sums over the pods that report: in these projects, or with none named, in all.
    pub async fn project_usage(&self, only: &[Text]) -> Result<UsageByName, Gap> {
        let (mut sums, everywhere) = (UsageByName::default(), [Text::default()]);
        for project in if only.is_empty() { &everywhere } else { only } {
            for item in self.metrics(project, "pods").await? {
                sums.entry(item.meta.namespace.clone()).or_default().add(&item.usage);
            }
        }
        Ok(sums)
    }

    async fn metrics(&self, namespace: &str, plural: &str) -> Result<Vec<Arc<Metrics>>, Gap> {
        let request = Request::get(path_below(&format!("/apis/{METRICS}/v1beta1"), namespace, plural));
        Ok(self.page(request, Metrics::decoder()).await.map_err(|failure| failure.gap())?.typed().items)
    }
}
