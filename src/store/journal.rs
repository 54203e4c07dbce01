//! What this user applied to this cluster from this browser, kept in IndexedDB.

use std::sync::Arc;

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{KeyRange, ObjectStore, Transaction, TransactionMode};
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::change::Change;
use model::history::{Entry, FORMAT};
use model::order;
use model::text::{Text, counted};

use crate::platform::browser;
use crate::store::Store;

const DATABASE: &str = "shiftmeter";
const CHANGES: &str = "changes";

#[derive(Clone, Copy)]
pub struct Journal {
    /// Newest first.
    pub entries: RwSignal<Vec<Arc<Entry>>>,
    /// Why some entries may not be here, or may not survive a reload.
    pub trouble: RwSignal<Option<String>>,
    /// What the keys of this user's entries on this cluster start with.
    owner: Memo<Option<String>>,
}

impl Journal {
    pub fn new(store: Store) -> Self {
        let owner = Memo::new(move |_| {
            let identity = store.identity.get()?;
            Some(serde_json::json!([identity.cluster?.1, identity.user?]).to_string())
        });
        Self { entries: RwSignal::default(), trouble: RwSignal::new(None), owner }
    }

    /// Reads the stored entries, and again whenever the user or the cluster turns out to be another.
    pub fn open(self, store: Store) {
        Effect::new(move |had_owner: Option<bool>| {
            // Someone else has signed in.
            if had_owner == Some(true) {
                self.entries.set(Vec::new());
            }
            let has_owner = self.owner.read().is_some();
            if has_owner {
                self.entries.get_untracked().iter().for_each(|entry| self.save(entry));
                self.reload();
            } else if store.identity.read().is_some() {
                self.trouble.set(Some("The server did not say who you are or which cluster this is, so changes are kept only until you reload.".into()));
            }
            has_owner
        });
    }

    pub fn new_entry(change: Change, undoes: Option<Text>) -> Entry {
        // Ids sort by time.
        let id = format!("{:011x}{:04x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 65_536.0) as u32);
        Entry { format: FORMAT, id: id.into(), at: browser::now(), change, undoes }
    }

    pub fn is_undone(self, entry: &Entry) -> bool {
        self.entries.read().iter().any(|later| later.undoes.as_ref() == Some(&entry.id))
    }

    /// Adds or replaces the entry, or drops it if it has no objects.
    pub fn record(self, entry: Entry) {
        self.save(&entry);
        self.merge(vec![entry]);
    }

    fn merge(self, newer: Vec<Entry>) {
        self.entries.update(|entries| {
            entries.splice(..0, newer.into_iter().map(Arc::new));
            order::sort_by(entries, |a, b| b.id.cmp(&a.id));
            entries.dedup_by(|a, b| a.id == b.id);
            entries.retain(|entry| !entry.change.objects.is_empty());
        });
    }

    fn save(self, entry: &Entry) {
        let Some(key) = self.owner.get_untracked().map(|owner| wasm_bindgen::JsValue::from(owner + &entry.id)) else {
            return;
        };
        let json = serde_json::to_string(entry).ok().filter(|_| !entry.change.objects.is_empty());
        self.attempt(async move {
            let (transaction, changes) = open(TransactionMode::ReadWrite).await?;
            match json {
                Some(json) => changes.put(&json.into(), Some(&key))?.await.map(drop)?,
                None => changes.delete(key)?.await?,
            }
            let is_stored = transaction.await?.is_committed();
            Ok((!is_stored)
                .then(|| "The browser’s storage is full, so the latest change will not survive a reload.".into()))
        });
    }

    /// Also brings in what other tabs have recorded.
    pub fn reload(self) {
        let Some(owner) = self.owner.get_untracked() else { return };
        self.attempt(async move {
            let range = KeyRange::bound(&owner.as_str().into(), &format!("{owner}~").into(), None, None)?;
            let stored = open(TransactionMode::ReadOnly).await?.1.get_all(Some(range.into()), None)?.await?;
            let read =
                |json: &wasm_bindgen::JsValue| serde_json::from_slice::<Entry>(json.as_string()?.as_bytes()).ok();
            let entries: Vec<Entry> = stored.iter().filter_map(read).filter(|entry| entry.format <= FORMAT).collect();
            let unread = stored.len() - entries.len();
            self.merge(entries);
            Ok((unread > 0).then(|| format!("{} from a newer Shiftmeter cannot be shown.", counted(unread, "change"))))
        });
    }

    fn attempt(self, work: impl Future<Output = Result<Option<String>, idb::Error>> + 'static) {
        spawn_local(async move {
            let trouble = work.await.unwrap_or_else(|error| {
                Some(format!("The browser’s storage failed, so changes may not survive a reload: {error}"))
            });
            if trouble.is_some() {
                self.trouble.set(trouble);
            }
        });
    }
}

async fn open(mode: TransactionMode) -> Result<(Transaction, ObjectStore), idb::Error> {
    let database =
        DatabaseBuilder::new(DATABASE).version(1).add_object_store(ObjectStoreBuilder::new(CHANGES)).build().await?;
    let transaction = database.transaction(&[CHANGES], mode)?;
    // It closes once the transaction ends, and so never blocks a later release's upgrade.
    database.close();
    let changes = transaction.object_store(CHANGES)?;
    Ok((transaction, changes))
}
