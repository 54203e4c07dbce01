//! Texts by key, in the browser's IndexedDB.

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{KeyRange, Query, Transaction, TransactionMode};
use wasm_bindgen::JsValue;

const NAME: &str = "shiftmeter";
const VERSION: u32 = 2;
pub const CHANGES: &str = "changes";
pub const SUMMARIES: &str = "summaries";
const TABLES: [&str; 2] = [CHANGES, SUMMARIES];

/// Why the storage failed, in words.
pub struct StorageError(pub String);

impl From<idb::Error> for StorageError {
    fn from(error: idb::Error) -> Self {
        Self(format!("The browser’s storage failed: {error}"))
    }
}

async fn begin(mode: TransactionMode) -> Result<Transaction, idb::Error> {
    let add = |builder: DatabaseBuilder, table| builder.add_object_store(ObjectStoreBuilder::new(table));
    let database = TABLES.into_iter().fold(DatabaseBuilder::new(NAME).version(VERSION), add).build().await?;
    let transaction = database.transaction(&TABLES, mode)?;
    // It closes once the transaction ends, and so never blocks a later release's upgrade.
    database.close();
    Ok(transaction)
}

fn starting_with(prefix: &str) -> Result<Option<Query>, idb::Error> {
    Ok(Some(KeyRange::bound(&prefix.into(), &format!("{prefix}~").into(), None, None)?.into()))
}

fn texts(values: Vec<JsValue>) -> Vec<String> {
    values.iter().filter_map(JsValue::as_string).collect()
}

/// Those whose keys start with the prefix.
pub async fn values(table: &str, prefix: &str) -> Result<Vec<String>, StorageError> {
    Ok(texts(
        begin(TransactionMode::ReadOnly).await?.object_store(table)?.get_all(starting_with(prefix)?, None)?.await?,
    ))
}

pub async fn keys(table: &str, prefix: &str) -> Result<Vec<String>, StorageError> {
    Ok(texts(
        begin(TransactionMode::ReadOnly)
            .await?
            .object_store(table)?
            .get_all_keys(starting_with(prefix)?, None)?
            .await?,
    ))
}

/// Writes one key in several tables, all or nothing. None deletes.
pub async fn write(key: &str, values: &[(&str, Option<String>)]) -> Result<(), StorageError> {
    let (transaction, key) = (begin(TransactionMode::ReadWrite).await?, JsValue::from(key));
    for (table, value) in values {
        match value {
            Some(text) => drop(transaction.object_store(table)?.put(&text.into(), Some(&key))?),
            None => drop(transaction.object_store(table)?.delete(key.clone())?),
        }
    }
    transaction.await?.is_committed().then_some(()).ok_or_else(|| StorageError("The browser’s storage is full.".into()))
}
