//! A server that answers from a script, and the clock.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use client::{Client, Clock, Failure, Request, Response, Transport, WatchEvent};
use futures::channel::{mpsc, oneshot};
use futures::executor::LocalPool;
use futures::future::{LocalBoxFuture, pending, ready};
use futures::stream::{self, LocalBoxStream};
use futures::task::LocalSpawnExt;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

const START: Duration = Duration::from_secs(1_800_000_000);

#[derive(Clone)]
pub enum Reply {
    Answer {
        status: u16,
        content_type: &'static str,
        retry_after: Option<u64>,
        body: String,
    },
    /// The connection is reset.
    Lost,
    Never,
}

pub fn ok(body: Value) -> Reply {
    raw(200, "application/json", &body.to_string())
}

pub fn raw(status: u16, content_type: &'static str, body: &str) -> Reply {
    Reply::Answer { status, content_type, retry_after: None, body: body.into() }
}

pub fn status(code: u16) -> Value {
    json!({ "kind": "Status", "code": code, "message": format!("Answer {code}.") })
}

pub fn refuse(code: u16) -> Reply {
    raw(code, "application/json", &status(code).to_string())
}

pub fn object(name: &str, version: usize, labels: Value) -> Value {
    json!({ "metadata": { "name": name, "uid": format!("uid-{name}"), "resourceVersion": version.to_string(), "labels": labels } })
}

pub fn list(version: usize, items: impl IntoIterator<Item = Value>) -> Reply {
    ok(json!({ "metadata": { "resourceVersion": version.to_string() }, "items": Vec::from_iter(items) }))
}

pub fn param<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.query.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
}

/// Gives the replies in turn, and the last one from then on.
pub fn in_turn(replies: impl IntoIterator<Item = Reply>) -> impl FnMut(&Request) -> Reply {
    let mut replies = Vec::from_iter(replies);
    move |_| if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() }
}

type Script = Box<dyn FnMut(&Request) -> Reply>;

pub struct Socket {
    pub request: Request,
    sender: mpsc::UnboundedSender<String>,
    ends_at: Duration,
}

pub struct Server {
    now: Cell<Duration>,
    timers: RefCell<Vec<(Duration, oneshot::Sender<()>)>>,
    script: RefCell<Script>,
    jitter: Cell<f64>,
    /// Each with the time that it was sent.
    pub requests: RefCell<Vec<(Duration, Request)>>,
    pub sockets: RefCell<Vec<Socket>>,
    pub refuses_sockets: Cell<bool>,
    /// Sockets stay open past their time, as on a network that has died.
    pub is_silent: Cell<bool>,
    pub is_hidden: Cell<bool>,
    pub is_signed_out: Cell<bool>,
    /// What the sign-in proxy says, if it can be asked.
    pub has_session: Cell<Option<bool>>,
}

#[derive(Clone, Copy)]
struct Handle(&'static Server);

impl Clock for Handle {
    fn now(&self) -> Duration {
        self.0.now.get()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        let (sender, receiver) = oneshot::channel();
        self.0.timers.borrow_mut().push((self.now() + duration, sender));
        receiver.map(drop).boxed_local()
    }

    fn yield_now(&self) -> LocalBoxFuture<'static, ()> {
        ready(()).boxed_local()
    }

    fn jitter(&self) -> f64 {
        self.0.jitter.replace((self.0.jitter.get() + 0.37) % 1.0)
    }

    fn until_visible(&self) -> LocalBoxFuture<'static, ()> {
        let clock = *self;
        Box::pin(async move {
            while clock.0.is_hidden.get() {
                clock.sleep(Duration::from_millis(100)).await;
            }
        })
    }
}

impl Transport for Handle {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, Failure>> {
        let reply = self.0.script.borrow_mut()(&request);
        self.0.requests.borrow_mut().push((self.now() - START, request));
        match reply {
            Reply::Never => pending().boxed_local(),
            Reply::Lost => ready(Err(Failure::Unreachable)).boxed_local(),
            Reply::Answer { status, content_type, retry_after, body } => {
                let (body, retry_after) =
                    (stream::iter([Ok(body.into_bytes())]).boxed_local(), retry_after.map(Duration::from_secs));
                ready(Ok(Response {
                    status,
                    content_type: content_type.into(),
                    retry_after,
                    warning: String::new(),
                    body,
                }))
                .boxed_local()
            }
        }
    }

    fn connect(&self, request: Request) -> LocalBoxFuture<'static, Option<LocalBoxStream<'static, String>>> {
        if self.0.refuses_sockets.get() {
            return ready(None).boxed_local();
        }
        let (sender, receiver) = mpsc::unbounded();
        let ends_at = self.now() + Duration::from_secs(param(&request, "timeoutSeconds").unwrap().parse().unwrap());
        self.0.sockets.borrow_mut().push(Socket { request, sender, ends_at });
        ready(Some(receiver.boxed_local())).boxed_local()
    }

    fn has_session(&self) -> LocalBoxFuture<'static, Option<bool>> {
        ready(self.0.has_session.get()).boxed_local()
    }
}

pub struct World {
    pub client: &'static Client,
    pub server: &'static Server,
    pool: RefCell<LocalPool>,
}

impl World {
    pub fn new(script: impl FnMut(&Request) -> Reply + 'static) -> Self {
        let (timers, requests, sockets, jitter, refuses_sockets, is_silent, is_hidden, is_signed_out) =
            Default::default();
        let (now, script) = (Cell::new(START), RefCell::new(Box::new(script) as Script));
        let server: &Server = Box::leak(Box::new(Server {
            now,
            timers,
            script,
            jitter,
            requests,
            sockets,
            refuses_sockets,
            is_silent,
            is_hidden,
            is_signed_out,
            has_session: Cell::default(),
        }));
        let client = Client::new(Handle(server), Rc::new(Handle(server)), |is_out| server.is_signed_out.set(is_out));
        Self { client: Box::leak(Box::new(client)), server, pool: RefCell::default() }
    }

    pub fn answer_with(&self, script: impl FnMut(&Request) -> Reply + 'static) {
        *self.server.script.borrow_mut() = Box::new(script);
    }

    pub fn seconds(&self) -> i64 {
        self.server.now.get().as_secs() as i64
    }

    pub fn pass(&self, seconds: f64) {
        let (server, end) = (self.server, self.server.now.get() + Duration::from_secs_f64(seconds));
        loop {
            self.pool.borrow_mut().run_until_stalled();
            let mut timers = server.timers.borrow_mut();
            timers.retain(|(_, sender)| !sender.is_canceled());
            let Some(next) = timers.iter().map(|(at, _)| *at).min().filter(|at| *at <= end) else {
                return server.now.set(end);
            };
            server.now.set(next);
            timers.extract_if(.., |(at, _)| *at <= next).for_each(|(_, sender)| _ = sender.send(()));
            server
                .sockets
                .borrow()
                .iter()
                .filter(|it| it.ends_at <= next && !server.is_silent.get())
                .for_each(|it| it.sender.close_channel());
        }
    }

    /// The clock jumps, and the timers stand still.
    pub fn suspend(&self, seconds: u64) {
        self.server.now.update(|now| now + Duration::from_secs(seconds));
        self.server.timers.borrow_mut().iter_mut().for_each(|(at, _)| *at += Duration::from_secs(seconds));
    }

    pub fn finish<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> T {
        let mut result = self.pool.borrow().spawner().spawn_local_with_handle(work).unwrap();
        for _ in 0..10_000 {
            self.pass(0.1);
            if let Some(result) = (&mut result).now_or_never() {
                return result;
            }
        }
        panic!("it never ended");
    }

    /// Gives the events since it was last called, in short words. An event that repeats the last of its sort is left out.
    pub fn listen(&self, events: LocalBoxStream<'static, WatchEvent>) -> impl Fn() -> Vec<String> + use<> {
        let heard = Rc::new(RefCell::new(Vec::<String>::new()));
        let hearing = heard.clone();
        let mut last = Vec::new();
        let note = move |event| {
            let (sort, words) = (std::mem::discriminant(&event), in_words(event));
            if !last.contains(&(sort, words.clone())) {
                last.retain(|(known, _)| *known != sort);
                last.push((sort, words.clone()));
                hearing.borrow_mut().push(words);
            }
            ready(())
        };
        self.pool.borrow().spawner().spawn_local(events.for_each(note)).unwrap();
        self.pass(0.0);
        move || heard.take()
    }

    /// On the latest socket.
    pub fn push(&self, kind: &str, object: Value) {
        let event = json!({ "type": kind, "object": object }).to_string();
        self.server.sockets.borrow().last().unwrap().sender.unbounded_send(event).unwrap();
        self.pass(0.0);
    }

    pub fn cut_socket(&self) {
        self.server.sockets.borrow().last().unwrap().sender.close_channel();
        self.pass(0.0);
    }

    pub fn take_requests(&self) -> Vec<Request> {
        self.server.requests.take().into_iter().map(|(_, request)| request).collect()
    }
}

fn in_words(event: WatchEvent) -> String {
    use client::Freshness::{Live, Paused, Polled, Stale};
    let names = |list: wire::List| {
        list.items.iter().map(|it| format!(" {}@{}", it.meta().name, it.meta().resource_version)).collect::<String>()
    };
    match event {
        WatchEvent::Named(list) => format!("named{}", names(list)),
        WatchEvent::Listed(list) => format!("listed{}", names(list)),
        WatchEvent::Applied(object) => format!("applied {}@{}", object.meta().name, object.meta().resource_version),
        WatchEvent::Deleted(meta) => format!("deleted {}", meta.name),
        WatchEvent::Unreadable(unreadable) => format!("unreadable {}", unreadable.name),
        WatchEvent::Holes(holes) => format!("holes {}", holes.len()),
        WatchEvent::Freshness(Live) => "live".into(),
        WatchEvent::Freshness(Paused) => "paused".into(),
        WatchEvent::Freshness(Polled { .. }) => "polled".into(),
        WatchEvent::Freshness(Stale { reason, .. }) => format!("stale: {reason}"),
        WatchEvent::Unavailable(gap) => format!("unavailable: {gap}"),
        WatchEvent::Narrowed(is_narrowed) => format!("narrowed {is_narrowed}"),
        WatchEvent::Awaiting(projects) => format!("awaiting {}", projects.join(" ")),
    }
}
