//! Follows projects and quotas, for a user who may list them all and for one who may not.

use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::meta::names_of;
use model::object::Kind;
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage};
use wire::Decode;

use super::backoff::Backoff;
use super::follow::{Follower, follow_until_refused, give_up_for_now};
use super::paths::PROJECTS;
use super::{Api, Failure, collection_path};
use crate::platform::browser::{Stopwatch, now};
use crate::store::{Freshness, Load, Store};

const POLL_PAUSE: Duration = Duration::from_secs(3);

pub async fn follow_projects(api: Api, store: Store) {
    loop {
        let refusal = follow_until_refused(api, collection_path(Kind::Project, ""), store.projects).await;
        if refusal.is_forbidden() {
            store.listed.update(|listed| listed.0 = Coverage::Partial);
            Follower::new(api, PROJECTS.into(), store.projects).replay_until_refused().await;
        }
        give_up_for_now(store.projects, refusal).await;
        store.listed.update(|listed| listed.0 = Coverage::Whole);
    }
}

pub async fn follow_quotas(api: Api, store: Store) {
    loop {
        let mut refusal = follow_until_refused(api, collection_path(Kind::Quota, ""), store.quotas).await;
        if refusal.is_forbidden() {
            store.listed.update(|listed| listed.1 = QuotaCoverage::OverProjects);
            refusal = poll_until_refused(api, store, refusal).await;
        }
        give_up_for_now(store.quotas, refusal).await;
        store.listed.update(|listed| listed.1 = QuotaCoverage::Whole);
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
                None => api.projects(Project::decoder()).await?.0.items,
            };
            api.applied_quotas(Quota::decoder(), &names_of(&projects), refusal.clone()).await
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
