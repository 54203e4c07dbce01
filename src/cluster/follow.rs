//! Keeps a collection in step with the server: list, then watch from the list's version.

use std::time::Duration;

use gloo_timers::future::sleep;
use model::meta::HasMeta;
use model::node::Node;
use model::object::Kind;
use model::text::Text;
use wire::{Decode, Event};

use super::backoff::Backoff;
use super::http::{JSON, Request};
use super::list::{Detail, Recency};
use super::socket::{Heard, Socket};
use super::{Api, Failure, collection_path};
use crate::browser::{Stopwatch, now};
use crate::store::{Collection, Freshness, Load};

/// A browser shows no pings. So the server is asked to end each watch, and one that outlasts that is dead.
const WATCH_SECONDS: u64 = 25;
const GRACE: Duration = Duration::from_secs(5);
/// A socket that closes sooner has failed, rather than ended.
const HEALTHY_LIFE: Duration = Duration::from_secs(2);
const UNAVAILABLE_RECHECK: Duration = Duration::from_secs(30);

enum Step {
    List(Recency<'static>),
    Watch,
    /// One short watch over plain HTTP. It stands in for a refused socket, and unlike one, shows why it fails.
    Poll,
}

struct Follower<T: 'static> {
    api: Api,
    path: String,
    collection: Collection<T>,
    version: Text,
    /// When the collection was last known to be right.
    in_step_at: i64,
    backoff: Backoff,
}

/// Names and labels are a twentieth of the whole list, so they come first.
pub async fn follow_nodes(api: Api, nodes: Collection<Node>) {
    let path = collection_path(Kind::Node, "");
    if let Ok(list) = api.list(&path, Detail::MetadataOnly, Recency::Cached).await {
        nodes.replace(list, Load::NamesOnly);
    }
    follow(api, path, nodes).await;
}

/// Runs until dropped.
pub async fn follow<T: Decode + HasMeta + Send + Sync>(api: Api, path: String, collection: Collection<T>) {
    let backoff = Backoff::new(Duration::from_millis(500), Duration::from_secs(6));
    let mut follower = Follower { api, path, collection, version: Text::default(), in_step_at: now(), backoff };
    let mut step = Step::List(Recency::Cached);
    loop {
        step = match step {
            Step::List(recency) => follower.list(recency).await,
            Step::Watch => follower.watch().await,
            Step::Poll => follower.poll().await,
        };
    }
}

impl<T: Decode + HasMeta + Send + Sync> Follower<T> {
    async fn list(&mut self, recency: Recency<'static>) -> Step {
        match self.api.list(&self.path, Detail::Whole, recency).await {
            Ok(list) => {
                (self.version, self.in_step_at) = (list.resource_version.clone(), now());
                self.collection.replace(list, Load::Complete);
                return Step::Watch;
            }
            Err(Failure::Refused { code: 403, message, .. }) => self.give_up_for_now(Load::Forbidden(message)).await,
            Err(failure) if failure.code() == Some(404) => self.give_up_for_now(Load::NotInstalled).await,
            Err(failure) => self.fall_behind(&failure).await,
        }
        Step::List(recency)
    }

    async fn watch(&mut self) -> Step {
        let Some(mut socket) = Socket::connect(&self.watch_url(WATCH_SECONDS)) else { return Step::Poll };
        let Heard::Opened = socket.next(GRACE).await else { return Step::Poll };
        self.collection.set_freshness(Freshness::Live);
        let open = Stopwatch::start();
        let lifetime = Duration::from_secs(WATCH_SECONDS) + GRACE;
        loop {
            match socket.next(lifetime.saturating_sub(open.elapsed()).max(GRACE)).await {
                Heard::Message(text) => {
                    if let Err(failure) = self.take(&text) {
                        return self.recover(&failure).await;
                    }
                }
                Heard::Closed if open.elapsed() >= HEALTHY_LIFE => {
                    self.in_step_at = now();
                    self.backoff.reset();
                    return Step::Watch;
                }
                Heard::Silence => {
                    self.fall_behind(&Failure::Unreachable).await;
                    return Step::Watch;
                }
                Heard::Closed | Heard::Opened => return Step::Poll,
            }
        }
    }

    async fn poll(&mut self) -> Step {
        let text = async { Request::get(self.watch_url(1), JSON).send().await?.text().await };
        match text.await.and_then(|text| text.lines().try_for_each(|line| self.take(line))) {
            Ok(()) => {
                self.in_step_at = now();
                self.collection.set_freshness(Freshness::Polled { at: self.in_step_at });
                self.backoff.wait(None).await;
                Step::Watch
            }
            Err(failure) => self.recover(&failure).await,
        }
    }

    fn watch_url(&self, seconds: u64) -> String {
        let query =
            format!("watch=true&allowWatchBookmarks=true&timeoutSeconds={seconds}&resourceVersion={}", self.version);
        self.api.url(&self.path, &query)
    }

    fn take(&mut self, text: &str) -> Result<(), Failure> {
        self.version = match Event::<T>::from_json(text)? {
            Event::Put(object) => {
                let version = object.meta().resource_version.clone();
                self.collection.put(object.into());
                version
            }
            Event::Deleted(meta) => {
                self.collection.remove(&meta.name, &meta.uid);
                meta.resource_version
            }
            Event::Unreadable(unreadable, version) => {
                self.collection.flag(unreadable);
                version
            }
            Event::Bookmark(version) => version,
            Event::Error(status) => return Err(status.into()),
        };
        self.in_step_at = now();
        Ok(())
    }

    async fn recover(&mut self, failure: &Failure) -> Step {
        self.fall_behind(failure).await;
        match failure {
            // The version has expired or is unknown, an event was lost, or the kind or the right to it has gone.
            Failure::Refused { code: 403 | 410 | 504, .. } | Failure::Unreadable(_) => Step::List(Recency::Latest),
            _ if failure.code() == Some(404) => Step::List(Recency::Latest),
            _ => Step::Watch,
        }
    }

    async fn fall_behind(&mut self, failure: &Failure) {
        self.collection.fall_behind(self.in_step_at, failure.to_string());
        self.backoff.wait(Some(failure)).await;
    }

    async fn give_up_for_now(&self, load: Load) {
        self.collection.clear(load);
        sleep(UNAVAILABLE_RECHECK).await;
    }
}
