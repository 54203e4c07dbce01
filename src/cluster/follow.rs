//! Keeps a collection in step with the server: list, then watch from the list's version.

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::meta::HasMeta;
use model::node::Node;
use model::object::Kind;
use model::text::Text;
use wire::{Decode, Decoder, Event};

use super::backoff::Backoff;
use super::http::{JSON, Request};
use super::list::Recency;
use super::socket::{Heard, Socket};
use super::{Api, Failure, collection_path};
use crate::platform::browser::{Stopwatch, now};
use crate::store::{Collection, Freshness, Load};

/// A browser shows no pings. So the server is asked to end each watch, and one that outlasts that is dead.
const WATCH_SECONDS: u64 = 25;
const GRACE: Duration = Duration::from_secs(5);
/// A socket that closes sooner has failed, rather than ended.
const HEALTHY_LIFE: Duration = Duration::from_secs(2);
const UNAVAILABLE_RECHECK: Duration = Duration::from_secs(30);
/// A server that is starting refuses for a moment what it will soon allow again.
const REFUSALS_DOUBTED: usize = 4;

enum Step {
    List(Recency<'static>),
    Watch,
    /// One short watch over plain HTTP. It stands in for a refused socket, and unlike one, shows why it fails.
    Poll,
    Refused(Failure),
}

pub struct Follower<T: 'static> {
    api: Api,
    path: String,
    collection: Collection<T>,
    version: Text,
    /// When the collection was last known to be right.
    in_step_at: i64,
    backoff: Backoff,
    refusals: usize,
}

/// Names and labels are a twentieth of the whole list, so they come first.
pub async fn follow_nodes(api: Api, nodes: Collection<Node>) {
    let path = collection_path(Kind::Node, "");
    if let Ok(list) = api.list_metadata(&path, Node::decoder()).await {
        nodes.replace(list, Load::NamesOnly);
    }
    follow(api, path, nodes).await;
}

/// Runs until dropped.
pub async fn follow<T: Decode + HasMeta + Send + Sync>(api: Api, path: String, collection: Collection<T>) {
    loop {
        give_up_for_now(collection, follow_until_refused(api, path.clone(), collection).await).await;
    }
}

pub async fn follow_until_refused<T: Decode + HasMeta + Send + Sync>(
    api: Api,
    path: String,
    collection: Collection<T>,
) -> Failure {
    let (mut follower, mut step) = (Follower::new(api, path, collection), Step::List(Recency::Cached));
    loop {
        step = match step {
            Step::List(recency) => follower.list(T::decoder(), recency).await,
            Step::Watch => match follower.connect().await {
                Some(socket) => follower.watch(socket).await,
                None => Step::Poll,
            },
            Step::Poll => follower.poll().await,
            Step::Refused(refusal) => return refusal,
        };
    }
}

pub async fn give_up_for_now<T: HasMeta + Send + Sync>(collection: Collection<T>, refusal: Failure) {
    collection.clear(if refusal.is_forbidden() { Load::Forbidden(refusal.to_string()) } else { Load::NotInstalled });
    sleep(UNAVAILABLE_RECHECK).await;
}

impl<T: Decode + HasMeta + Send + Sync> Follower<T> {
    pub fn new(api: Api, path: String, collection: Collection<T>) -> Self {
        Self {
            api,
            path,
            collection,
            version: Text::default(),
            in_step_at: now(),
            backoff: Backoff::for_following(),
            refusals: 0,
        }
    }

    /// For a watch that cannot resume. It replays what exists but not what has gone, so each needs a list as well.
    /// The socket opens first and holds its events meanwhile, which leaves no gap between the two.
    pub async fn replay_until_refused(mut self) {
        loop {
            self.version = "0".into();
            let socket = self.connect().await;
            let next = match (self.list(T::decoder().json_only(), Recency::Latest).await, socket) {
                (Step::Refused(_), _) => return,
                (Step::Watch, Some(socket)) => self.watch(socket).await,
                (Step::Watch, None) => Step::Poll,
                (other, _) => other,
            };
            if let Step::Poll = next {
                self.rest_after_polling().await;
            }
        }
    }

    async fn list(&mut self, decoder: Decoder<T>, recency: Recency<'static>) -> Step {
        match self.api.list(&self.path, decoder, recency).await {
            Ok(list) => {
                (self.version, self.in_step_at, self.refusals) = (list.resource_version.clone(), now(), 0);
                self.collection.replace(list, Load::Complete);
                Step::Watch
            }
            Err(failure) => {
                self.refusals += usize::from(failure.is_refusal());
                let has_worked = !self.version.is_empty() && *self.collection.load.read_untracked() == Load::Complete;
                if failure.is_refusal() && (!has_worked || self.refusals > REFUSALS_DOUBTED) {
                    return Step::Refused(failure);
                }
                self.fall_behind(&failure).await;
                Step::List(recency)
            }
        }
    }

    async fn connect(&self) -> Option<Socket> {
        let mut socket = Socket::connect(&self.watch_url(WATCH_SECONDS))?;
        matches!(socket.next(GRACE).await, Heard::Opened).then_some(socket)
    }

    async fn watch(&mut self, mut socket: Socket) -> Step {
        self.collection.set_freshness(Freshness::Live);
        let lifetime = Duration::from_secs(WATCH_SECONDS) + GRACE;
        let open = Stopwatch::start();
        loop {
            match socket.next(lifetime.saturating_sub(open.elapsed()).max(GRACE)).await {
                Heard::Message(text) => {
                    if let Err(failure) = self.take(&text) {
                        return self.recover(&failure).await;
                    }
                }
                Heard::Closed if (HEALTHY_LIFE..lifetime).contains(&open.elapsed()) => {
                    self.in_step_at = now();
                    self.backoff.reset();
                    return Step::Watch;
                }
                Heard::Closed | Heard::Opened if open.elapsed() < lifetime => return Step::Poll,
                // It went silent, or the computer slept.
                _ => {
                    self.fall_behind(&Failure::Unreachable).await;
                    return Step::Watch;
                }
            }
        }
    }

    async fn poll(&mut self) -> Step {
        let url = self.watch_url(1);
        let reading = pin!(async { Request::get(url, JSON).send().await?.text().await });
        let text = match select(reading, sleep(GRACE)).await {
            Either::Left((text, _)) => text,
            Either::Right(((), reading)) => {
                self.collection.fall_behind(self.in_step_at, "The server is slow to answer.".into());
                reading.await
            }
        };
        match text.and_then(|text| text.lines().try_for_each(|line| self.take(line))) {
            Ok(()) => {
                self.in_step_at = now();
                self.rest_after_polling().await;
                Step::Watch
            }
            Err(failure) => self.recover(&failure).await,
        }
    }

    async fn rest_after_polling(&mut self) {
        self.collection.set_freshness(Freshness::Polled { at: self.in_step_at });
        self.backoff.wait(None).await;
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
}
