//! What the nodes use, by metrics.k8s.io. It cannot be watched, so it is read again while a view shows it.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::capacity::NodeUsage;
use model::gap::Gap;

use super::Store;
use crate::platform::clock::now;

/// How soon a cluster that has no metrics, or forbids them, is asked again.
const REFUSAL_SECONDS: i64 = 300;

#[derive(Clone)]
pub struct UsageReading {
    pub by_node: Arc<NodeUsage>,
    /// Seconds since the epoch.
    pub at: i64,
}

impl PartialEq for UsageReading {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.by_node, &other.by_node)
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
        let (Metrics { latest, asked_at }, Some(client)) = (self.metrics, self.source.client()) else {
            return Memo::new(|_| Err(Gap::NotInstalled));
        };
        // The answer grows with the nodes, so a big cluster is asked less often.
        let life = move || (self.nodes.objects.read_untracked().len() as i64 / 20).max(30);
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
                        Ok(true) => client.node_usage().await,
                        Ok(false) => Err(Gap::NotInstalled),
                        Err(failure) => Err(failure.gap()),
                    };
                    latest.try_set(usage.map(|usage| UsageReading { by_node: Arc::new(usage), at: now() }));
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
