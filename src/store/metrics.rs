//! What nodes and projects use, by metrics.k8s.io. It cannot be watched, so it is read again while a view shows it.

use std::sync::Arc;

use client::Client;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::capacity::UsageByName;
use model::gap::Gap;
use model::meta::names_of;

use super::Store;
use crate::platform::clock::now;

/// How soon a cluster that has no metrics, or forbids them, is asked again.
const REFUSAL_SECONDS: i64 = 300;

#[derive(Clone)]
pub struct UsageReading {
    pub by_name: Arc<UsageByName>,
    /// Seconds since the epoch.
    pub at: i64,
}

impl PartialEq for UsageReading {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.by_name, &other.by_name)
    }
}

pub type Usage = Memo<Result<UsageReading, Gap>>;

#[derive(Clone, Copy)]
pub(super) struct Metrics {
    latest: RwSignal<Result<UsageReading, Gap>>,
    asked_at: StoredValue<i64>,
}

impl Metrics {
    pub fn new() -> Self {
        Self { latest: RwSignal::new(Err(Gap::Loading)), asked_at: StoredValue::new(0) }
    }
}

impl Store {
    pub fn node_usage(self, is_wanted: Signal<bool>) -> Usage {
        let life = move || self.nodes.objects.read_untracked().len() / 20;
        self.usage(self.node_metrics, is_wanted, life, |client, _| client.node_usage().boxed_local())
    }

    /// A user who may not list all projects is asked about their own, one by one.
    pub(super) fn project_usage(self, is_wanted: Signal<bool>) -> Usage {
        let life = move || self.projects.objects.read_untracked().len() / 40;
        self.usage(self.project_metrics, is_wanted, life, |client, store| {
            let own =
                untrack(|| store.projects.state.is_narrowed.get().then(|| names_of(&store.projects.objects.read())));
            async move { client.project_usage(&own.unwrap_or_default()).await }.boxed_local()
        })
    }

    /// The answer grows with the cluster, so `life` has a big one asked less often.
    fn usage(
        self,
        Metrics { latest, asked_at }: Metrics,
        is_wanted: Signal<bool>,
        life: impl Fn() -> usize + Copy + Send + Sync + 'static,
        read: fn(&'static Client, Self) -> LocalBoxFuture<'static, Result<UsageByName, Gap>>,
    ) -> Usage {
        let Some(client) = self.source.client() else { return Memo::new(|_| Err(Gap::NotInstalled)) };
        let life = move || (life() as i64).max(30);
        Effect::new(move || {
            let is_refused = matches!(*latest.read_untracked(), Err(Gap::NotInstalled | Gap::Forbidden(_)));
            if is_wanted.get()
                && self.now.get() - asked_at.get_value() >= if is_refused { REFUSAL_SECONDS } else { life() }
                && !document().hidden()
            {
                asked_at.set_value(now());
                let is_known_to_exist = latest.read_untracked().is_ok();
                spawn_local(async move {
                    let usage = match if is_known_to_exist { Ok(true) } else { client.has_metrics().await } {
                        Ok(true) if latest.is_disposed() => return,
                        Ok(true) => read(client, self).await,
                        Ok(false) => Err(Gap::NotInstalled),
                        Err(failure) => Err(failure.gap()),
                    };
                    latest.try_set(usage.map(|usage| UsageReading { by_name: Arc::new(usage), at: now() }));
                });
            }
        });
        Memo::new(move |_| {
            latest.get().and_then(|reading| {
                if self.now.get() - reading.at > 2 * life() { Err(Gap::Loading) } else { Ok(reading) }
            })
        })
    }
}
