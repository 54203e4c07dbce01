//! What this user applied to this cluster from this browser. The list holds summaries, and an entry is read when needed.

mod recording;
mod verify;

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::history::{Entry, FORMAT, Summary, WriteState};
use model::order;
use model::text::{Text, counted};
pub use recording::Recording;
use rustc_hash::FxHashMap;

use crate::platform::database::{self, CHANGES, SUMMARIES, StorageError};
use crate::store::Store;

/// An entry with more writes than this is in memory only while it is the latest such to be used.
const SMALL_ENTRY_WRITES: usize = 100;

#[derive(Clone, Copy)]
pub struct Journal {
    store: Store,
    /// Newest first.
    pub summaries: RwSignal<Vec<Arc<Summary>>>,
    pub is_loaded: RwSignal<bool>,
    /// Why some entries may not be here, or may not survive a reload.
    pub trouble: RwSignal<Option<String>>,
    /// None for one that is being read, or could not be.
    entries: RwSignal<FxHashMap<Text, Option<Arc<Entry>>>>,
    /// The entries that this tab is writing now.
    in_progress: RwSignal<BTreeSet<Text>>,
    /// The entries whose latest state the storage has refused, so that only memory has it.
    unstored: StoredValue<BTreeSet<Text>>,
    /// What the keys of this user's entries on this cluster start with.
    owner: Memo<Option<String>>,
}

const NO_OWNER: &str = "The server did not say who you are, or which cluster this is.";

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_slice(json.as_bytes()).ok()
}

impl Journal {
    pub fn new(store: Store) -> Self {
        let owner = Memo::new(move |_| {
            let identity = store.identity.get()?;
            Some(serde_json::json!([identity.cluster?.1, identity.user?]).to_string())
        });
        let (summaries, entries, in_progress, unstored) = Default::default();
        Self {
            store,
            summaries,
            entries,
            in_progress,
            unstored,
            is_loaded: RwSignal::new(false),
            trouble: RwSignal::new(None),
            owner,
        }
    }

    /// Reads the stored summaries, and again whenever the user or the cluster turns out to be another.
    pub fn open(self) {
        let has_identity = Memo::new(move |_| self.store.identity.read().is_some());
        Effect::new(move |had_owner: Option<bool>| {
            let has_owner = self.owner.read().is_some();
            if had_owner == Some(true) {
                self.summaries.set(Vec::new());
                self.entries.set(FxHashMap::default());
            }
            if has_identity.get() {
                self.reload();
            }
            has_owner
        });
        verify::keep_verifying(self);
    }

    pub fn is_small(summary: &Summary) -> bool {
        summary.states.len() <= SMALL_ENTRY_WRITES
    }

    pub fn summary(self, id: &str) -> Option<Arc<Summary>> {
        self.summaries.read().iter().find(|summary| *summary.id == *id).cloned()
    }

    /// How many writes have been made to undo the entry.
    pub fn undone_writes(self, id: &Text) -> usize {
        let all = self.summaries.read();
        all.iter().filter(|later| later.undoes.as_ref() == Some(id)).map(|undo| undo.count(WriteState::Written)).sum()
    }

    /// None until it has been read, which this starts.
    pub fn entry(self, summary: &Summary) -> Option<Entry> {
        let known = self.entries.read().get(&summary.id).cloned();
        if known.is_none() {
            self.entries.write_untracked().insert(summary.id.clone(), None);
            let summary = summary.clone();
            spawn_local(
                async move { self.read_entry(&summary).await.into_iter().for_each(|entry| self.remember(entry)) },
            );
        }
        known.flatten().map(|entry| Entry { states: summary.states.clone(), ..Entry::clone(&entry) })
    }

    async fn read_entry(self, summary: &Summary) -> Option<Entry> {
        let entry = match self.entries.try_read_untracked()?.get(&summary.id).cloned().flatten() {
            Some(entry) => return Some(Entry { states: summary.states.clone(), ..Entry::clone(&entry) }),
            None => self.key(&summary.id),
        };
        let stored = self.noting_trouble(async { database::values(CHANGES, &entry?).await }.await)?;
        Some(Entry { states: summary.states.clone(), ..parse(stored.first()?)? })
    }

    fn remember(self, entry: Entry) {
        let is_large = |entry: &Entry| entry.states.len() > SMALL_ENTRY_WRITES;
        self.entries.try_update(|entries| {
            // After a failure of the storage, memory may hold the only copy.
            if is_large(&entry) && self.trouble.read_untracked().is_none() {
                entries.retain(|_, known| !known.as_deref().is_some_and(is_large));
            }
            entries.insert(entry.id.clone(), Some(Arc::new(entry)));
        });
    }

    fn key(self, id: &str) -> Result<String, StorageError> {
        self.owner.try_get_untracked().flatten().map(|owner| owner + id).ok_or_else(|| StorageError(NO_OWNER.into()))
    }

    fn noting_trouble<T>(self, result: Result<T, StorageError>) -> Option<T> {
        result.map_err(|StorageError(reason)| self.trouble.try_set(Some(reason))).ok()
    }

    /// Adds or replaces the summary, and the entry if that is given. Tells whether they are now stored.
    async fn save(self, summary: Summary, entry: Option<&Entry>) -> bool {
        let mut values = vec![(SUMMARIES, serde_json::to_string(&summary).ok())];
        values.extend(entry.map(|entry| (CHANGES, serde_json::to_string(entry).ok())));
        let (key, id) = (self.key(&summary.id), summary.id.clone());
        entry.into_iter().for_each(|entry| self.remember(entry.clone()));
        self.merge(vec![summary]);
        let is_stored = self.noting_trouble(async { database::write(&key?, &values).await }.await).is_some();
        self.unstored.try_update_value(|ids| if is_stored { ids.remove(&id) } else { ids.insert(id) });
        is_stored
    }

    /// Whether this tab knows more of the entry than the storage does.
    fn is_ahead_of_storage(self, id: &Text) -> bool {
        self.unstored.try_read_value().is_none_or(|ids| ids.contains(id))
            || self.in_progress.read_untracked().contains(id)
    }

    fn merge(self, newer: Vec<Summary>) {
        self.summaries.try_update(|summaries| {
            summaries.splice(..0, newer.into_iter().map(Arc::new));
            order::sort_by(summaries, |a, b| b.id.cmp(&a.id));
            summaries.dedup_by(|a, b| a.id == b.id);
        });
    }

    pub async fn remove(self, id: Text) {
        self.summaries.try_update(|summaries| summaries.retain(|summary| summary.id != id));
        self.entries.try_update(|entries| entries.remove(&id));
        self.noting_trouble(
            async { database::write(&self.key(&id)?, &[(SUMMARIES, None), (CHANGES, None)]).await }.await,
        );
    }

    /// Also brings in what other tabs have recorded.
    pub fn reload(self) {
        spawn_local(async move {
            self.noting_trouble(self.read_summaries().await);
            self.is_loaded.try_set(true);
        });
    }

    async fn read_summaries(self) -> Result<(), StorageError> {
        let owner = self.key("")?;
        let mut summaries: Vec<Summary> =
            database::values(SUMMARIES, &owner).await?.iter().filter_map(|json| parse(json)).collect();
        let (known, keys): (BTreeSet<String>, _) =
            (summaries.iter().map(|it| owner.clone() + &it.id).collect(), database::keys(CHANGES, &owner).await?);
        // Format 1 has no summaries. Its entries get theirs here, and stay as they are.
        for key in keys.iter().filter(|key| !known.contains(*key)) {
            let entry = database::values(CHANGES, key).await?.first().and_then(|json| parse::<Entry>(json));
            if let Some(summary) =
                entry.filter(|entry| entry.format <= FORMAT).and_then(|entry| entry.summary(entry.at))
            {
                self.noting_trouble(database::write(key, &[(SUMMARIES, serde_json::to_string(&summary).ok())]).await);
                summaries.push(summary);
            }
        }
        summaries.retain(|summary| summary.format <= FORMAT);
        let unread = keys.len().saturating_sub(summaries.len());
        summaries.retain(|summary| !self.is_ahead_of_storage(&summary.id));
        self.merge(summaries);
        if unread > 0 {
            Err(StorageError(format!("{} from a newer Shiftmeter cannot be shown.", counted(unread, "change"))))
        } else {
            Ok(())
        }
    }
}
