//! What a user sees who may list neither namespaces nor cluster quotas: their projects, and the quotas over those.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::object::Kind;
use model::project::{Coverage, Project};
use model::quota::Quota;
use model::text::{Text, count};
use wire::{DecodeError, List, Unreadable};

use super::backoff::{Backoff, persist};
use super::census::{ATTEMPTS, READS_AT_ONCE};
use super::follow::{Follower, follow_until_refused, give_up_for_now};
use super::list::{Detail, Recency};
use super::paths::{PROJECTS, applied_quotas_path};
use super::{Api, Failure, collection_path};
use crate::browser::{Stopwatch, now};
use crate::store::{Freshness, Load, Store};

/// Applied quotas take a request for each project, each time that they are read.
const PROJECTS_LIMIT: usize = 500;
const POLL_PAUSE: Duration = Duration::from_secs(3);

impl Api {
    /// All namespaces, or else the projects that the user can see. Sorted by name.
    pub(super) async fn projects(self) -> Result<(List<Project>, Coverage), Failure> {
        match self.latest(&collection_path(Kind::Project, ""), Detail::Whole).await {
            Err(refusal) if refusal.is_forbidden() => match self.latest(PROJECTS, Detail::Json).await {
                Err(failure) if failure.code() == Some(404) => Err(refusal),
                visible => Ok((visible?, Coverage::Partial)),
            },
            all => Ok((all?, Coverage::Whole)),
        }
    }

    /// Each quota over these projects, once. `refusal` is the answer to listing them all, and stands if this fails too.
    pub(super) async fn applied_quotas(
        self,
        projects: &[Arc<Project>],
        refusal: Failure,
    ) -> Result<List<Quota>, Failure> {
        if projects.len() > PROJECTS_LIMIT {
            let message =
                format!("{refusal}. Applied quotas are read instead for at most {} projects.", count(PROJECTS_LIMIT));
            return Err(Failure::Refused { code: 403, message, retry_after: None });
        }
        let read = async |project: &Arc<Project>| {
            let path = applied_quotas_path(&project.meta.name);
            (
                project.meta.name.clone(),
                persist(ATTEMPTS, async || self.list::<Quota>(&path, Detail::Json, Recency::Latest).await).await,
            )
        };
        let mut lists = stream::iter(projects).map(read).buffered(READS_AT_ONCE);
        let (mut quotas, mut unreadable, mut refused) = (BTreeMap::<Text, Arc<Quota>>::new(), BTreeMap::new(), 0);
        while let Some((project, list)) = lists.next().await {
            match list {
                Ok(list) => {
                    quotas.extend(list.items.into_iter().map(|quota| (quota.meta.name.clone(), quota)));
                    unreadable.extend(list.unreadable.into_iter().map(|each| (each.name, each.reason)));
                }
                Err(failure) if failure.is_passing() => return Err(failure),
                Err(failure) => {
                    refused += 1;
                    unreadable.insert(format!("any over {project}").into(), DecodeError(failure.to_string()));
                }
            }
        }
        if refused == projects.len() {
            return Err(refusal);
        }
        let unreadable = unreadable.into_iter().map(|(name, reason)| Unreadable { name, reason }).collect();
        Ok(List { items: quotas.into_values().collect(), unreadable, ..List::default() })
    }
}

pub async fn follow_projects(api: Api, store: Store) {
    loop {
        let refusal = follow_until_refused(api, collection_path(Kind::Project, ""), store.projects).await;
        if refusal.is_forbidden() {
            store.coverage.set(Coverage::Partial);
            Follower::new(api, PROJECTS.into(), store.projects).replay_until_refused().await;
        }
        give_up_for_now(store.projects, refusal).await;
        store.coverage.set(Coverage::Whole);
    }
}

pub async fn follow_quotas(api: Api, store: Store) {
    loop {
        let mut refusal = follow_until_refused(api, collection_path(Kind::Quota, ""), store.quotas).await;
        if refusal.is_forbidden() {
            refusal = poll_until_refused(api, store, refusal).await;
        }
        give_up_for_now(store.quotas, refusal).await;
    }
}

/// Applied quotas cannot be watched.
async fn poll_until_refused(api: Api, store: Store, refusal: Failure) -> Failure {
    let (mut backoff, mut in_step_at) = (Backoff::for_following(), now());
    loop {
        let round = Stopwatch::start();
        let quotas = async {
            let projects = match untrack(|| store.projects.with_all(<[_]>::to_vec)) {
                Some(projects) => projects,
                None => api.projects().await?.0.items,
            };
            api.applied_quotas(&projects, refusal.clone()).await
        };
        match quotas.await {
            Ok(quotas) => {
                in_step_at = now();
                store.quotas.replace(quotas, Load::Complete);
                store.quotas.set_freshness(Freshness::Polled { at: in_step_at });
                backoff.reset();
                // However many projects there are, the server is left alone for most of the time.
                sleep(POLL_PAUSE + (round.elapsed() * 4).min(POLL_PAUSE * 10)).await;
            }
            Err(failure) if !failure.is_refusal() => {
                store.quotas.fall_behind(in_step_at, failure.to_string());
                backoff.wait(Some(&failure)).await;
            }
            Err(failure) => return failure,
        }
    }
}
