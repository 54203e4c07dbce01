//! The snapshots that are being compared. They outlast the page, and only what a comparison needs of each is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use model::compare::Side;

use super::worker::read_snapshot;
use super::{FileJob, Offers};
use crate::platform::clock::BrowserClock;
use crate::platform::picker::Offer;

#[derive(Clone, Copy, Default)]
pub struct Comparisons {
    pub job: FileJob,
    /// Oldest first.
    pub snapshots: RwSignal<Vec<Arc<Side>>>,
    /// The positions of Before and After. One past the snapshots stands for what the other pages show.
    pub chosen: RwSignal<[usize; 2]>,
}

impl Comparisons {
    /// Each file is a snapshot of its own, and so is each folder.
    pub fn add(self, offers: Offers) {
        self.job.start(offers, async move |offers| {
            let mut groups: BTreeMap<String, Vec<Offer>> = BTreeMap::new();
            for offer in offers {
                groups.entry(offer.path.split('/').next().unwrap_or_default().into()).or_default().push(offer);
            }
            let (mut added, total) = (Vec::new(), groups.len() as f32);
            for offers in groups.into_values() {
                let done = added.len() as f32;
                let snapshot = read_snapshot(&offers, &|fraction| self.job.report((done + fraction) / total)).await?;
                added.push(Arc::new(client::side_of(&snapshot, &BrowserClock).await));
            }
            self.change(|all| {
                all.retain(|old| {
                    !added.iter().any(|new| new.time.is_some() && (&new.title, new.time) == (&old.title, old.time))
                });
                all.extend(added);
                if all.iter().all(|side| side.time.is_some()) {
                    model::order::sort_by_key(all, |side| side.time);
                }
            });
            Ok(())
        });
    }

    pub fn clear(self) {
        self.job.cancel();
        self.change(Vec::clear);
    }

    /// The oldest is then set against the newest, or if it is alone, against the cluster.
    fn change(self, change: impl FnOnce(&mut Vec<Arc<Side>>)) {
        self.snapshots.update(change);
        self.chosen.set([0, self.snapshots.read_untracked().len().saturating_sub(1).max(1)]);
    }
}
