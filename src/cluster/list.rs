//! Reads a list as it arrives, leaving the page free meanwhile.

use model::meta::HasMeta;
use model::order;
use wire::{Decoder, List, ListReader};

use super::backoff::retry;
use super::http::{JSON, Request};
use super::inventory::ATTEMPTS;
use super::paths::segment;
use super::{Api, Failure};
use crate::platform::browser::{Pacer, yield_to_browser};

const SLICE_BYTES: u32 = 128 * 1024;
/// A list that bypasses the server's cache is held in its memory, and must finish within a minute.
const PAGE_ITEMS: usize = 10_000;

const METADATA_ONLY: &str = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

#[derive(Clone, Copy)]
pub enum Recency<'a> {
    /// From the server's cache, which is quick but may lag. A watch from its version catches up.
    Cached,
    Latest,
    /// The latest of those that a field selector picks.
    LatestWith(&'a str),
}

impl Api {
    pub(super) async fn list<T>(
        self,
        path: &str,
        decoder: Decoder<T>,
        recency: Recency<'_>,
    ) -> Result<List<T>, Failure> {
        let selection = match recency {
            Recency::Cached => return self.page(path, decoder, "resourceVersion=0").await,
            Recency::Latest => String::new(),
            Recency::LatestWith(fields) => format!("fieldSelector={}&", segment(fields)),
        };
        let mut list: List<T> = self.page(path, decoder, &format!("{selection}limit={PAGE_ITEMS}")).await?;
        while !list.continuation.is_empty() {
            let query = format!("{selection}limit={PAGE_ITEMS}&continue={}", segment(&list.continuation));
            let mut page = match self.page(path, decoder, &query).await {
                // The first page's version has expired. A list in one piece cannot meet that again.
                Err(failure) if failure.code() == Some(410) => {
                    return self.page(path, decoder, &format!("{selection}limit=0")).await;
                }
                page => page?,
            };
            list.items.append(&mut page.items);
            list.unreadable.append(&mut page.unreadable);
            list.continuation = page.continuation;
        }
        Ok(list)
    }

    /// Never from a cache, and sorted by name.
    pub(super) async fn latest<T: HasMeta>(self, path: &str, decoder: Decoder<T>) -> Result<List<T>, Failure> {
        let mut list: List<T> = retry(ATTEMPTS, async || self.list(path, decoder, Recency::Latest).await).await?;
        order::sort_by(&mut list.items, |a, b| a.meta().name.cmp(&b.meta().name));
        Ok(list)
    }

    async fn page<T>(self, path: &str, decoder: Decoder<T>, query: &str) -> Result<List<T>, Failure> {
        let accept = if decoder.reads_protobuf { "application/vnd.kubernetes.protobuf,application/json" } else { JSON };
        self.stream(path, decoder, query, accept).await
    }

    pub(super) async fn list_metadata<T>(self, path: &str, decoder: Decoder<T>) -> Result<List<T>, Failure> {
        self.stream(path, decoder, "resourceVersion=0", METADATA_ONLY).await
    }

    async fn stream<T>(
        self,
        path: &str,
        decoder: Decoder<T>,
        query: &str,
        accept: &'static str,
    ) -> Result<List<T>, Failure> {
        let response = Request::get(self.url(path, query), accept).send().await?;
        let mut reader = ListReader::new(response.encoding(), decoder);

        let chunks = response.chunks()?;
        let mut pacer = Pacer::start();
        while let Some(chunk) = chunks.next().await? {
            for start in (0..chunk.length()).step_by(SLICE_BYTES as usize) {
                reader.push(&chunk.subarray(start, start + SLICE_BYTES).to_vec())?;
                pacer.pace().await;
            }
        }
        // Drawing the list is a task of its own.
        yield_to_browser().await;
        Ok(reader.finish()?)
    }
}
