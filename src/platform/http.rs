//! The client's Transport, on gloo-net. Dropping a request, or its response, aborts it.

use std::future::{poll_fn, ready};
use std::time::Duration;

use client::{Body, Failure, Request, Response, Transport};
use futures::future::LocalBoxFuture;
use futures::stream::LocalBoxStream;
use futures::{FutureExt, SinkExt, StreamExt, stream};
use gloo_net::http::{Method, RequestBuilder};
use gloo_net::websocket::futures::WebSocket;
use gloo_net::websocket::{Message, State};
use js_sys::{Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamByobReader, ReadableStreamReadResult, RequestCache, RequestRedirect, ResponseType,
};

/// Small enough to be decoded well within a frame.
const SLICE_BYTES: u32 = 128 * 1024;

pub struct BrowserTransport {
    /// An absolute address with no slash at its end.
    pub base: String,
    pub session_check: Option<String>,
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Transport for BrowserTransport {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, Failure>> {
        send(self.base.clone(), request).map(|response| response.ok_or(Failure::Unreachable)).boxed_local()
    }

    fn connect(&self, request: Request) -> LocalBoxFuture<'static, Option<LocalBoxStream<'static, String>>> {
        connect(self.base.replacen("http", "ws", 1) + &request.target()).boxed_local()
    }

    fn has_session(&self) -> LocalBoxFuture<'static, Option<bool>> {
        let check = self.session_check.as_deref().map(|url| RequestBuilder::new(url).cache(RequestCache::NoStore));
        async { Some(check?.send().await.is_ok_and(|response| response.ok())) }.boxed_local()
    }
}

async fn connect(url: String) -> Option<LocalBoxStream<'static, String>> {
    let mut socket = WebSocket::open(&url).ok()?;
    poll_fn(|context| socket.poll_ready_unpin(context)).await.ok()?;
    let text = |_: &mut (), message| ready(if let Ok(Message::Text(text)) = message { Some(text) } else { None });
    matches!(socket.state(), State::Open).then(|| socket.scan((), text).boxed_local())
}

async fn send(base: String, request: Request) -> Option<Response> {
    let abort = AbortOnDrop(AbortController::new().ok()?);
    let response = match take_early(&format!("{} {base}{}", request.accept, request.target())).await {
        Some(early) => early,
        None => build(&base, &request, &abort.0)?.send().await.ok()?,
    };
    let header = |name| response.headers().get(name).unwrap_or_default();
    Some(Response {
        status: if response.type_() == ResponseType::Opaqueredirect { 302 } else { response.status() },
        content_type: header("Content-Type"),
        retry_after: header("Retry-After").parse().ok().map(Duration::from_secs),
        // A browser gives each byte of a header as a character.
        warning: String::from_utf8_lossy(&Vec::from_iter(header("Warning").chars().map(|byte| byte as u8))).into(),
        body: match response
            .body()
            .filter(|_| request.is_streamed)
            .and_then(|body| ReadableStreamByobReader::new(&body).ok())
        {
            Some(reader) => slices(reader, abort),
            None => whole(response, abort),
        },
    })
}

fn build(base: &str, request: &Request, abort: &AbortController) -> Option<gloo_net::http::Request> {
    let builder = RequestBuilder::new(&format!("{base}{}", request.path))
        .method(Method::from_bytes(request.method.as_bytes()).ok()?)
        .query(request.query.iter().map(|(name, value)| (*name, value)))
        .header("Accept", request.accept)
        // Keeps cluster data out of the browser's disk cache.
        .cache(RequestCache::NoStore)
        .redirect(RequestRedirect::Manual)
        .abort_signal(Some(&abort.signal()));
    match &request.body {
        Some((content_type, text)) => builder.header("Content-Type", content_type).body(text).ok(),
        None => builder.build().ok(),
    }
}

fn whole(response: gloo_net::http::Response, abort: AbortOnDrop) -> Body {
    let read = async move {
        let _abort = abort;
        response.binary().await.map_err(|_| Failure::Unreachable)
    };
    stream::once(read).boxed_local()
}

/// Every slice goes through one buffer. A new one for each would leave hundreds of megabytes waiting to be collected.
fn slices(reader: ReadableStreamByobReader, abort: AbortOnDrop) -> Body {
    let next = async |(reader, room, abort): (ReadableStreamByobReader, Uint8Array, AbortOnDrop)| {
        let read = JsFuture::from(reader.read_with_array_buffer_view(&room)).await.map_err(|_| Failure::Unreachable)?;
        let filled = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>().ok();
        Ok(filled
            .filter(|filled| filled.length() > 0)
            .map(|filled| (filled.to_vec(), (reader, Uint8Array::new(&filled.buffer()), abort))))
    };
    stream::try_unfold((reader, Uint8Array::new_with_length(SLICE_BYTES), abort), next).boxed_local()
}

/// The answer to the same request, if `boot.js` has made it while the wasm was loading.
async fn take_early(key: &str) -> Option<gloo_net::http::Response> {
    let early: Object = Reflect::get(&js_sys::global(), &"shiftmeterEarly".into()).ok()?.dyn_into().ok()?;
    let answer: Promise = Reflect::get(&early, &key.into()).ok()?.dyn_into().ok()?;
    Reflect::delete_property(&early, &key.into()).ok()?;
    Some(JsFuture::from(answer).await.ok()?.unchecked_into::<web_sys::Response>().into())
}

/// One of the console's own files.
pub async fn own_file(url: &str) -> Result<(String, gloo_net::http::Headers), String> {
    let unreachable = |_| Failure::Unreachable.to_string();
    let response = match take_early(url).await {
        Some(early) => early,
        None => RequestBuilder::new(url).send().await.map_err(unreachable)?,
    };
    if response.ok() {
        Ok((response.text().await.map_err(unreachable)?, response.headers()))
    } else {
        Err(format!("The server answered {}.", response.status()))
    }
}
