//! List, then watch from the list's version, for as long as the caller listens. Each fault has its own way back.

use model::node::Node;
use std::pin::pin;
use std::time::Duration;
use wire::Decode;

use futures::channel::mpsc::unbounded;
use futures::future::{Either, select};
use futures::stream::{self, LocalBoxStream};
use futures::{FutureExt, StreamExt};
use model::gap::Gap;
use model::meta::{DynObject, Meta};
use model::resource::{NODES, PROJECTS, Resource};
use model::text::Text;
use wire::{Decoder, Event, List, Unreadable};

use crate::retry::Backoff;
use crate::session::Session;
use crate::{Client, Failure, Request, Scope};

/// A browser shows no pings. So the server is asked to end each watch, and one that outlasts that is dead.
const WATCH_SECONDS: u64 = 25;
/// Watches that views ask for can be many, so they last longer, and rely on the others to find a dead network.
const NARROW_WATCH_SECONDS: u64 = 280;
const GRACE: Duration = Duration::from_secs(5);
/// A socket that closes sooner has failed, rather than ended.
const HEALTHY_LIFE: Duration = Duration::from_secs(2);
/// How soon a list that is forbidden or not installed is asked for again.
pub(crate) const REFUSAL_RECHECK: Duration = Duration::from_secs(30);
/// A server that is starting refuses for a moment what it will soon allow again.
pub(crate) const REFUSALS_DOUBTED: usize = 4;

pub enum WatchEvent {
    /// Every object's metadata. The whole objects follow once they are wanted.
    Named(List),
    /// Every object. It replaces all that came before.
    Listed(List),
    /// Added or modified.
    Applied(DynObject),
    Deleted(Meta),
    Unreadable(Unreadable),
    /// The objects that have no name, and could not be read. It replaces the earlier ones.
    Holes(Vec<Unreadable>),
    Freshness(Freshness),
    /// There is no list: it is forbidden, not installed, or being read anew. It is asked for again.
    Unavailable(Gap),
    /// Whether what follows is only the part that concerns the user's own projects.
    Narrowed(bool),
    /// The projects whose quotas have not caught up with a change to them.
    Awaiting(Vec<Text>),
}

/// Times are seconds since the epoch.
#[derive(Clone, Debug, PartialEq)]
pub enum Freshness {
    Live,
    Polled {
        at: i64,
    },
    /// Nobody is looking, so nothing is read.
    Paused,
    Stale {
        since: i64,
        reason: String,
    },
}

pub(crate) type Emit<'a> = &'a dyn Fn(WatchEvent);

/// The events that `run` emits. It runs while the stream is read.
pub(crate) fn events<'a>(run: impl AsyncFnOnce(Emit<'_>) + 'a) -> LocalBoxStream<'a, WatchEvent> {
    let (sender, receiver) = unbounded();
    let running = async move { run(&move |event| _ = sender.unbounded_send(event)).await };
    stream::select(receiver, running.into_stream().filter_map(async |()| None)).boxed_local()
}

impl Client {
    /// Never ends.
    pub fn watch(&self, resource: Resource, scope: Scope, decoder: Decoder) -> LocalBoxStream<'_, WatchEvent> {
        events(async move |emit| self.keep_watching(resource, scope, decoder, emit).await)
    }

    /// Never ends. Names and labels are a twentieth of the list of nodes, so they come first. They are followed until
    /// `whole_is_wanted` ends, and only then is the rest read.
    pub fn watch_nodes<'a>(&'a self, whole_is_wanted: impl Future<Output = ()> + 'a) -> LocalBoxStream<'a, WatchEvent> {
        events(async move |emit| {
            let decoder = Node::decoder();
            if let Ok(list) = self.list_metadata(NODES, decoder).await {
                let version = list.resource_version.clone();
                emit(WatchEvent::Named(list));
                let watcher =
                    Watcher { version, has_listed: true, ..Watcher::new(self, NODES, Scope::Cluster, decoder, emit) };
                select(pin!(whole_is_wanted), pin!(watcher.run())).await;
            }
            self.keep_watching(NODES, Scope::Cluster, decoder, emit).await;
        })
    }

    async fn keep_watching(&self, resource: Resource, scope: Scope, decoder: Decoder, emit: Emit<'_>) {
        loop {
            let refusal = Watcher::new(self, resource, scope.clone(), decoder, emit).run().await;
            self.give_up_for_now(&refusal, emit).await;
        }
    }

    pub(crate) async fn give_up_for_now(&self, refusal: &Failure, emit: Emit<'_>) {
        emit(WatchEvent::Unavailable(refusal.gap()));
        self.clock.sleep(REFUSAL_RECHECK).await;
        self.clock.until_visible().await;
    }

    /// Waits while the tab is hidden, and says so.
    pub(crate) async fn pause_while_hidden(&self, emit: Emit<'_>) {
        if self.clock.until_visible().now_or_never().is_none() {
            emit(WatchEvent::Freshness(Freshness::Paused));
            self.clock.until_visible().await;
        }
    }
}

type Socket = LocalBoxStream<'static, String>;

enum Step {
    List,
    Watch,
    /// One short watch over plain HTTP. It stands in for a refused socket, and unlike one, shows why it fails.
    Poll,
    Refused(Failure),
}

pub(crate) struct Watcher<'a> {
    client: &'a Client,
    resource: Resource,
    scope: Scope,
    decoder: Decoder,
    emit: Emit<'a>,
    version: Text,
    has_listed: bool,
    /// When the events so far were last known to be all.
    in_step_at: i64,
    backoff: Backoff,
    refusals: usize,
}

impl<'a> Watcher<'a> {
    pub fn new(client: &'a Client, resource: Resource, scope: Scope, decoder: Decoder, emit: Emit<'a>) -> Self {
        let (version, in_step_at, backoff) = (Text::default(), client.seconds(), Backoff::from_millis(500));
        Self { client, resource, scope, decoder, emit, version, has_listed: false, in_step_at, backoff, refusals: 0 }
    }

    /// Ends when the list is refused.
    pub async fn run(mut self) -> Failure {
        let mut step = if self.has_listed { Step::Watch } else { Step::List };
        loop {
            // A socket on a cluster-scoped list stays open in a hidden tab, since those lists are costly to read again.
            if self.resource.is_namespaced || !matches!(step, Step::Watch) && self.has_listed {
                self.client.pause_while_hidden(self.emit).await;
            }
            step = match step {
                Step::List => self.list().await,
                Step::Watch => match self.connect().await {
                    Some(socket) => self.watch(socket).await,
                    None => Step::Poll,
                },
                Step::Poll => self.poll().await,
                Step::Refused(refusal) => return refusal,
            };
        }
    }

    /// For a watch that cannot resume. It replays what exists but not what has gone, so each needs a list as well.
    /// The socket opens first and holds its events meanwhile, which leaves no gap between the two.
    pub async fn run_replaying(mut self) {
        loop {
            if self.has_listed {
                self.client.pause_while_hidden(self.emit).await;
            }
            self.version = "0".into();
            let socket = self.connect().await;
            let next = match (self.list().await, socket) {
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

    fn is_replaying(&self) -> bool {
        self.resource == PROJECTS
    }

    async fn list(&mut self) -> Step {
        let listed = match self.resource.is_namespaced || self.has_listed || self.is_replaying() {
            true => self.client.list(self.resource, &self.scope, self.decoder).await,
            false => self.client.list_cached(self.resource, self.decoder).await,
        };
        match listed {
            Ok(list) => {
                (self.version, self.in_step_at) = (list.resource_version.clone(), self.client.seconds());
                (self.has_listed, self.refusals) = (true, 0);
                (self.emit)(WatchEvent::Listed(list));
                Step::Watch
            }
            Err(failure) => {
                // A proxy may well keep such a kind back, as a bare `oc proxy` must.
                let is_refusal = failure.is_refusal() || self.resource.is_auxiliary() && failure.code() == Some(403);
                self.refusals += usize::from(is_refusal);
                let is_doubted = self.has_listed && self.refusals <= REFUSALS_DOUBTED;
                if is_refusal && !is_doubted {
                    return Step::Refused(failure);
                }
                self.fall_behind(&failure).await;
                Step::List
            }
        }
    }

    fn is_narrow(&self) -> bool {
        self.scope != Scope::Cluster || self.resource.is_namespaced || self.resource.is_auxiliary()
    }

    fn watch_seconds(&self) -> u64 {
        if self.is_narrow() { NARROW_WATCH_SECONDS } else { WATCH_SECONDS }
    }

    async fn connect(&self) -> Option<Socket> {
        let _one_at_a_time = if self.is_narrow() { Some(self.client.connecting.lock().await) } else { None };
        let connecting = async {
            self.client.check_session().await.ok()?;
            let socket = self.client.transport.connect(self.watch_request(self.watch_seconds())).await?;
            self.client.set_session(Session::SignedIn);
            Some(socket)
        };
        self.client.within(GRACE, connecting).await?
    }

    async fn watch(&mut self, mut socket: Socket) -> Step {
        (self.emit)(WatchEvent::Freshness(Freshness::Live));
        let (client, lifetime) = (self.client, Duration::from_secs(self.watch_seconds()) + GRACE);
        let (opened, mut heard) = (client.clock.now(), client.clock.now());
        // Timers stand still while the computer sleeps, and the clock does not. So the clock is asked every second.
        let mut tick = client.clock.sleep(Duration::from_secs(1));
        while client.since(opened) < lifetime || client.since(heard) < GRACE {
            match select(socket.next(), &mut tick).await {
                Either::Left((Some(text), _)) => {
                    heard = client.clock.now();
                    if let Err(failure) = self.take(&text) {
                        return self.recover(&failure).await;
                    }
                }
                Either::Left((None, _)) if client.since(opened) < HEALTHY_LIFE => return Step::Poll,
                Either::Left((None, _)) if client.since(opened) < lifetime => {
                    self.in_step_at = client.seconds();
                    self.backoff.reset();
                    return Step::Watch;
                }
                Either::Left((None, _)) => break,
                Either::Right(_) if self.is_narrow() && opened < client.connection_lost_at.get() => break,
                Either::Right(_) => tick = client.clock.sleep(Duration::from_secs(1)),
            }
        }
        // Up to OpenShift 4.17 a watch of Projects ignores its time limit. The list that follows shows a real outage.
        if !self.is_replaying() {
            if !self.is_narrow() {
                client.connection_lost_at.set(client.clock.now());
            }
            self.fall_behind(&Failure::Unreachable).await;
        }
        Step::Watch
    }

    async fn poll(&mut self) -> Step {
        let client = self.client;
        let mut reading = pin!(client.bytes(self.watch_request(1)));
        let body = match client.within(GRACE, &mut reading).await {
            Some(body) => body,
            None => {
                self.tell_stale("The server is slow to answer.".into());
                reading.await
            }
        };
        match body.and_then(|body| String::from_utf8_lossy(&body).lines().try_for_each(|line| self.take(line))) {
            Ok(()) => {
                self.in_step_at = client.seconds();
                self.rest_after_polling().await;
                Step::Watch
            }
            Err(failure) => self.recover(&failure).await,
        }
    }

    async fn rest_after_polling(&mut self) {
        (self.emit)(WatchEvent::Freshness(Freshness::Polled { at: self.in_step_at }));
        self.backoff.wait(self.client, None).await;
    }

    fn watch_request(&self, seconds: u64) -> Request {
        let request = self.scope.request(self.resource).with("watch", true).with("allowWatchBookmarks", true);
        request.with("timeoutSeconds", seconds).with("resourceVersion", &self.version)
    }

    fn take(&mut self, text: &str) -> Result<(), Failure> {
        let (version, event) = match Event::from_json(text, self.decoder)? {
            Event::Put(object) => (object.meta().resource_version.clone(), Some(WatchEvent::Applied(object))),
            Event::Deleted(meta) => (meta.resource_version.clone(), Some(WatchEvent::Deleted(meta))),
            Event::Unreadable(unreadable, version) => (version, Some(WatchEvent::Unreadable(unreadable))),
            Event::Bookmark(version) => (version, None),
            Event::Error(status) => return Err(status.into()),
        };
        (self.version, self.in_step_at) = (version, self.client.seconds());
        event.into_iter().for_each(self.emit);
        Ok(())
    }

    async fn recover(&mut self, failure: &Failure) -> Step {
        self.fall_behind(failure).await;
        match failure {
            // The version has expired or is unknown, an event was lost, or the kind or the right to it has gone.
            Failure::Refused { code: 403 | 410 | 504, .. } | Failure::Unreadable(_) => Step::List,
            _ if failure.code() == Some(404) => Step::List,
            _ => Step::Watch,
        }
    }

    fn tell_stale(&self, reason: String) {
        (self.emit)(WatchEvent::Freshness(Freshness::Stale { since: self.in_step_at, reason }));
    }

    async fn fall_behind(&mut self, failure: &Failure) {
        let has_expired = failure.code() == Some(410);
        self.tell_stale(if has_expired {
            "Some changes were missed, so the list is being read again.".into()
        } else {
            failure.to_string()
        });
        self.backoff.wait(self.client, Some(failure)).await;
    }
}
