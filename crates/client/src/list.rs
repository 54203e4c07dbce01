//! Reads a list as it arrives, leaving the screen free meanwhile.

use model::node::Node;
use model::project::Project;
use model::quota::Quota;
use model::resource::{NAMESPACES, NODES, QUOTAS, Resource};
use model::text::Text;
use model::usage::Need;
use wire::{Decode, Decoder, List, ListReader};

use crate::retry::ATTEMPTS;
use crate::transport::{JSON, collection_path, object_path};
use crate::{Client, Failure, Pacer, Request};

/// A page is held in the server's memory, and must be sent within a minute. One that is not is followed by smaller ones.
const FIRST_PAGE_SIZE: usize = 10_000;
const LEAST_PAGE_SIZE: usize = 100;
const SMALL_PAGES_LIFE: std::time::Duration = std::time::Duration::from_secs(600);
/// How often a list starts again because its pages' version has expired.
const RESTARTS: usize = 3;
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf,application/json";
const METADATA_ONLY: &str = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

/// Which of a resource's objects a list holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Cluster,
    Namespace(Text),
    /// The pods that are bound to a node, or with no name, to none.
    Node(Text),
}

impl Scope {
    pub fn of_need(need: &Need, name: &Text) -> Self {
        match need {
            Need::PodsOnNode => Self::Node(name.clone()),
            _ if name.is_empty() => Self::Cluster,
            _ => Self::Namespace(name.clone()),
        }
    }

    pub(crate) fn request(&self, resource: Resource) -> Request {
        let request = Request::get(collection_path(resource, if let Self::Namespace(name) = self { name } else { "" }));
        match self {
            Self::Node(name) => request.with("fieldSelector", format!("spec.nodeName={name}")),
            _ if resource == model::resource::FAILED_CREATIONS => request.with("fieldSelector", "reason=FailedCreate"),
            _ => request,
        }
    }
}

/// From the server's cache, which is quick but may lag. A watch from its version catches up.
fn cached(resource: Resource, decoder: Decoder) -> Request {
    Scope::Cluster.request(resource).with("resourceVersion", 0).accepting(accept(decoder))
}

fn accept(decoder: Decoder) -> &'static str {
    if decoder.reads_protobuf { PROTOBUF } else { JSON }
}

/// A request that a page makes before any other, so that the page's script can send it while the wasm loads.
pub enum FirstRequest {
    List(Resource, Request),
    /// Its path ends where the object's name goes.
    Object(Resource, Request),
}

pub fn first_requests() -> [FirstRequest; 4] {
    [
        FirstRequest::List(NODES, cached(NODES, Node::decoder()).accepting(METADATA_ONLY)),
        FirstRequest::List(NAMESPACES, cached(NAMESPACES, Project::decoder())),
        FirstRequest::List(QUOTAS, cached(QUOTAS, Quota::decoder())),
        FirstRequest::Object(QUOTAS, Request::get(object_path(QUOTAS, "", ""))),
    ]
}

impl Client {
    /// A cluster-scoped resource in one piece, from the server's cache.
    pub(crate) async fn list_cached(&self, resource: Resource, decoder: Decoder) -> Result<List, Failure> {
        self.page(cached(resource, decoder), decoder).await
    }

    pub(crate) async fn list_metadata(&self, resource: Resource, decoder: Decoder) -> Result<List, Failure> {
        self.page(cached(resource, decoder).accepting(METADATA_ONLY), decoder).await
    }

    /// The latest objects, in pages.
    pub(crate) async fn list(&self, resource: Resource, scope: &Scope, decoder: Decoder) -> Result<List, Failure> {
        let (mut list, mut restarts) = (None::<List>, 0);
        loop {
            let shrunk =
                self.page_sizes.borrow().get(&resource).copied().filter(|(_, at)| self.since(*at) < SMALL_PAGES_LIFE);
            let size = shrunk.map_or(FIRST_PAGE_SIZE, |(size, _)| size);
            let mut request = scope.request(resource).with("limit", size).accepting(accept(decoder));
            request.query.extend(list.as_ref().map(|list| ("continue", list.continuation.to_string())));
            match (self.page(request, decoder).await, &mut list) {
                (Ok(page), None) => list = Some(page),
                (Ok(mut page), Some(list)) => {
                    list.items.append(&mut page.items);
                    list.unreadable.append(&mut page.unreadable);
                    list.continuation = page.continuation;
                }
                (Err(failure), _) if is_too_slow(&failure) && size > LEAST_PAGE_SIZE => {
                    self.page_sizes.borrow_mut().insert(resource, (LEAST_PAGE_SIZE.max(size / 5), self.clock.now()));
                }
                (Err(failure), Some(_)) if failure.code() == Some(410) && restarts < RESTARTS => {
                    (list, restarts) = (None, restarts + 1)
                }
                (Err(failure), _) => return Err(failure),
            }
            if let Some(whole) = list.take_if(|list| list.continuation.is_empty()) {
                return Ok(whole);
            }
        }
    }

    /// The same, tried a few times, and sorted.
    pub(crate) async fn list_with_retries(
        &self,
        resource: Resource,
        scope: &Scope,
        decoder: Decoder,
    ) -> Result<List, Failure> {
        let mut list = self.retry(ATTEMPTS, async || self.list(resource, scope, decoder).await).await?;
        list.sort();
        Ok(list)
    }

    pub(crate) async fn page(&self, request: Request, decoder: Decoder) -> Result<List, Failure> {
        let mut response = self.send(Request { is_streamed: true, ..request }).await?;
        let (mut reader, mut pacer) = (ListReader::new(response.encoding(), decoder), Pacer::start(&*self.clock));
        while let Some(chunk) = self.next_chunk(&mut response).await? {
            reader.push(&chunk)?;
            pacer.pace().await;
        }
        // Whatever the caller does with the list is a task of its own.
        self.clock.yield_now().await;
        Ok(reader.finish()?)
    }
}

fn is_too_slow(failure: &Failure) -> bool {
    *failure == Failure::TimedOut || matches!(failure.code(), Some(408 | 504))
}
