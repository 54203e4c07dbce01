//! Reads a list as it arrives, leaving the page free meanwhile.

use wire::{Decode, List, ListReader};

use super::http::{JSON, Request};
use super::paths::segment;
use super::{Api, Failure};
use crate::browser::Pacer;

const SLICE_BYTES: u32 = 128 * 1024;

#[derive(Clone, Copy)]
pub enum Detail {
    Whole,
    MetadataOnly,
}

#[derive(Clone, Copy)]
pub enum Recency<'a> {
    /// From the server's cache, which is quick but may lag. A watch from its version catches up.
    Cached,
    Latest,
    /// The latest of those that a field selector picks.
    LatestWith(&'a str),
}

impl Api {
    pub(super) async fn list<T: Decode>(
        self,
        path: &str,
        detail: Detail,
        recency: Recency<'_>,
    ) -> Result<List<T>, Failure> {
        let accept = match detail {
            Detail::Whole if T::READS_PROTOBUF => "application/vnd.kubernetes.protobuf,application/json",
            Detail::Whole => JSON,
            Detail::MetadataOnly => {
                "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
            }
        };
        let query = match recency {
            Recency::Cached => "resourceVersion=0".into(),
            Recency::Latest => String::new(),
            Recency::LatestWith(fields) => format!("fieldSelector={}", segment(fields)),
        };
        let response = Request::get(self.url(path, &query), accept).send().await?;
        let mut reader = ListReader::new(response.encoding());

        let chunks = response.chunks()?;
        let mut pacer = Pacer::start();
        while let Some(chunk) = chunks.next().await? {
            for start in (0..chunk.length()).step_by(SLICE_BYTES as usize) {
                reader.push(&chunk.subarray(start, start + SLICE_BYTES).to_vec())?;
                pacer.pace().await;
            }
        }
        Ok(reader.finish()?)
    }
}
