//! The client's `Transport` and `Clock`, on kube-rs and tokio.

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use client::{Clock, Failure, Request, Response, Transport};
use futures::future::{LocalBoxFuture, ready};
use futures::stream::LocalBoxStream;
use futures::{FutureExt, StreamExt, TryStreamExt};
use http::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER, USER_AGENT, WARNING};
use http_body_util::BodyExt;

/// Why the latest request got no answer, such as a refused certificate.
#[derive(Clone, Default)]
pub struct Cause(Rc<RefCell<String>>);

impl Cause {
    pub fn get(&self) -> String {
        self.0.borrow().clone()
    }

    fn note(&self, error: &(dyn Error + 'static)) -> Failure {
        let deepest = std::iter::successors(Some(error), |&error| error.source()).last();
        self.0.replace(deepest.map(ToString::to_string).unwrap_or_default());
        Failure::Unreachable
    }
}

pub struct KubeTransport {
    pub client: kube::Client,
    pub cause: Cause,
}

impl Transport for KubeTransport {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, Failure>> {
        let (client, cause) = (self.client.clone(), self.cause.clone());
        let head = http::Request::builder()
            .method(request.method)
            .uri(request.target())
            .header(ACCEPT, request.accept)
            .header(USER_AGENT, concat!("shiftmeter/", env!("CARGO_PKG_VERSION")));
        let built = match request.body {
            Some((content_type, text)) => head.header(CONTENT_TYPE, content_type).body(text.into_bytes().into()),
            None => head.body(Vec::new().into()),
        };
        async move {
            let answer = client.send(built.map_err(|error| cause.note(&error))?).await;
            let (head, body) = answer.map_err(|error| cause.note(&error))?.into_parts();
            let header = |name| {
                let values = head.headers.get_all(name).iter();
                values.map(|value| String::from_utf8_lossy(value.as_bytes())).collect::<Vec<_>>().join(",")
            };
            Ok(Response {
                status: head.status.as_u16(),
                content_type: header(CONTENT_TYPE),
                retry_after: header(RETRY_AFTER).parse().ok().map(Duration::from_secs),
                warning: header(WARNING),
                body: body.into_data_stream().map_ok(Vec::from).map_err(move |error| cause.note(&error)).boxed_local(),
            })
        }
        .boxed_local()
    }

    /// The command watches nothing.
    fn connect(&self, _: Request) -> LocalBoxFuture<'static, Option<LocalBoxStream<'static, String>>> {
        ready(None).boxed_local()
    }

    fn has_session(&self) -> LocalBoxFuture<'static, Option<bool>> {
        ready(None).boxed_local()
    }
}

pub struct SystemClock;

impl SystemClock {
    pub fn seconds() -> i64 {
        Self.now().as_secs() as i64
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        tokio::time::sleep(duration).boxed_local()
    }

    fn yield_now(&self) -> LocalBoxFuture<'static, ()> {
        tokio::task::yield_now().boxed_local()
    }

    fn jitter(&self) -> f64 {
        fastrand::f64()
    }

    fn until_visible(&self) -> LocalBoxFuture<'static, ()> {
        ready(()).boxed_local()
    }
}
