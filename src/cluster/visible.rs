//! The projects and quotas that the user can see: all of them, or else their own projects and the quotas over those.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::try_join_all;
use futures::{StreamExt, stream};
use model::meta::HasMeta;
use model::object::Kind;
use model::project::Coverage;
use model::text::{Text, count};
use wire::{DecodeError, Decoder, Encoding, List, Unreadable};

use super::backoff::retry;
use super::http::{JSON, Request};
use super::inventory::{ATTEMPTS, READS_AT_ONCE, SEPARATE_LISTS_LIMIT};
use super::list::Recency;
use super::paths::{PROJECTS, applied_quotas_path, segment};
use super::{Api, Failure, collection_path};

/// Applied quotas take a request for each project, each time that they are read.
const PROJECTS_LIMIT: usize = 500;

impl Api {
    /// All namespaces, or else the projects that the user can see. Sorted by name.
    pub(super) async fn projects<T: HasMeta>(self, decoder: Decoder<T>) -> Result<(List<T>, Coverage), Failure> {
        match self.latest(&collection_path(Kind::Project, ""), decoder).await {
            Err(refusal) if refusal.is_forbidden() => match self.latest(PROJECTS, decoder.json_only()).await {
                Err(failure) if failure.code() == Some(404) => Err(refusal),
                visible => Ok((visible?, Coverage::Partial)),
            },
            all => all.map(|all| {
                let coverage = if all.unreadable.is_empty() { Coverage::Whole } else { Coverage::Partial };
                (all, coverage)
            }),
        }
    }

    /// At least the named ones that still exist, or with no names, all. Where those are forbidden, the ones that apply
    /// to `projects`. Sorted by name.
    pub(super) async fn quotas<T: HasMeta>(
        self,
        decoder: Decoder<T>,
        names: Option<&[Text]>,
        projects: &[Text],
    ) -> Result<List<T>, Failure> {
        self.or_applied(self.cluster_quotas(decoder, names).await, decoder, names, projects).await
    }

    pub(super) async fn or_applied<T: HasMeta>(
        self,
        quotas: Result<List<T>, Failure>,
        decoder: Decoder<T>,
        names: Option<&[Text]>,
        projects: &[Text],
    ) -> Result<List<T>, Failure> {
        let mut quotas = match quotas {
            Err(refusal) if refusal.is_forbidden() => self.applied_quotas(decoder, projects, refusal).await?,
            other => return other,
        };
        quotas.items.retain(|quota| names.is_none_or(|names| names.contains(&quota.meta().name)));
        Ok(quotas)
    }

    pub async fn cluster_quotas<T: HasMeta>(
        self,
        decoder: Decoder<T>,
        names: Option<&[Text]>,
    ) -> Result<List<T>, Failure> {
        let path = collection_path(Kind::Quota, "");
        let Some(names) = names.filter(|names| names.len() <= SEPARATE_LISTS_LIMIT) else {
            return self.latest(&path, decoder).await;
        };
        let read = async |name: &Text| {
            let url = self.url(&format!("{path}/{}", segment(name)), "");
            match retry(ATTEMPTS, async || Request::get(url.clone(), JSON).send().await?.bytes().await).await {
                Ok(bytes) => Ok(Some(Arc::new((decoder.decode)(Encoding::Json, &bytes)?))),
                Err(Failure::Refused { code: 404, .. }) => Ok(None),
                Err(failure) => Err(failure),
            }
        };
        Ok(List {
            items: try_join_all(names.iter().map(read)).await?.into_iter().flatten().collect(),
            ..List::default()
        })
    }

    /// Each quota over these projects, once. `refusal` is the answer to listing them all, and stands if this fails too.
    pub(super) async fn applied_quotas<T: HasMeta>(
        self,
        decoder: Decoder<T>,
        projects: &[Text],
        refusal: Failure,
    ) -> Result<List<T>, Failure> {
        if projects.len() > PROJECTS_LIMIT {
            let message =
                format!("{refusal}. Applied quotas are read instead for at most {} projects.", count(PROJECTS_LIMIT));
            return Err(Failure::Refused { code: 403, message, retry_after: None });
        }
        let read = async |project: &Text| {
            let path = applied_quotas_path(project);
            (project.clone(), retry(ATTEMPTS, async || self.list(&path, decoder, Recency::Latest).await).await)
        };
        let mut lists = stream::iter(projects).map(read).buffered(READS_AT_ONCE);
        let (mut quotas, mut unreadable, mut refused) = (BTreeMap::<Text, Arc<T>>::new(), BTreeMap::new(), Vec::new());
        while let Some((project, list)) = lists.next().await {
            match list {
                Ok(list) => {
                    quotas.extend(list.items.into_iter().map(|quota| (quota.meta().name.clone(), quota)));
                    unreadable.extend(list.unreadable.into_iter().map(|each| (each.name, each.reason)));
                }
                Err(failure) if failure.is_transient() => return Err(failure),
                Err(failure) => {
                    refused.push((Text::default(), DecodeError(format!("Those over {project}: {failure}"))))
                }
            }
        }
        if refused.len() == projects.len() {
            return Err(refusal);
        }
        let unreadable =
            unreadable.into_iter().chain(refused).map(|(name, reason)| Unreadable { name, reason }).collect();
        Ok(List { items: quotas.into_values().collect(), unreadable, ..List::default() })
    }
}
