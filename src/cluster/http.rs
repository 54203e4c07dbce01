//! Requests. Dropping one, or its response, aborts it.

use std::time::Duration;

use futures::future::{Either, select};
use gloo_timers::future::sleep;
use js_sys::{Object, Promise, Reflect, Uint8Array};
use leptos::prelude::{ArcRwSignal, Get, window};
use model::text::shorten;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit,
    RequestRedirect, ResponseType,
};
use wire::{Encoding, Status};

use super::Failure;
use crate::platform::reactive::set_if_changed;

pub const JSON: &str = "application/json";
/// A little longer than the API server's own limit on a request.
const SILENCE_LIMIT: Duration = Duration::from_secs(65);

thread_local! {
    static IS_SIGNED_OUT: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

/// By the API's latest answer. Reading it subscribes to it.
pub fn is_signed_out() -> bool {
    IS_SIGNED_OUT.with(Get::get)
}

/// One of the console's own files.
pub async fn own_file(url: &str) -> Result<String, Failure> {
    let response = Request { url: url.into(), options: RequestInit::new(), headers: Vec::new() }.fetch().await?;
    if response.inner.ok() { response.text().await } else { Err(response.into_failure().await) }
}

pub struct Request {
    url: String,
    options: RequestInit,
    headers: Vec<(&'static str, &'static str)>,
}

struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub struct Response {
    inner: web_sys::Response,
    _abort: Abort,
}

async fn settle<T: JsCast>(promise: Promise) -> Result<T, Failure> {
    match select(JsFuture::from(promise), sleep(SILENCE_LIMIT)).await {
        Either::Left((value, _)) => Ok(value?.unchecked_into()),
        Either::Right(_) => Err(Failure::Unreachable),
    }
}

impl Request {
    pub fn get(url: String, accept: &'static str) -> Self {
        let options = RequestInit::new();
        // Keeps cluster data out of the browser's disk cache.
        options.set_cache(RequestCache::NoStore);
        // The API never redirects, and a proxy does so to its sign-in page.
        options.set_redirect(RequestRedirect::Manual);
        Self { url, options, headers: vec![("Accept", accept)] }
    }

    pub fn with_body(method: &str, url: String, body: &serde_json::Value) -> Self {
        let mut request = Self::get(url, JSON);
        request.options.set_method(method);
        request.options.set_body(&body.to_string().into());
        request.headers.push(("Content-Type", if method == "PATCH" { "application/merge-patch+json" } else { JSON }));
        request
    }

    pub fn accepting(mut self, accept: &'static str) -> Self {
        self.headers.splice(..1, [("Accept", accept)]);
        self
    }

    pub async fn json(self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::from_slice(&self.send().await?.bytes().await?).map_err(wire::DecodeError::from)?)
    }

    /// Any status but success is a failure.
    pub async fn send(self) -> Result<Response, Failure> {
        let response = self.fetch().await?;
        let is_signed_out = response.inner.status() == 401 || response.inner.type_() == ResponseType::Opaqueredirect;
        let is_data = response.inner.ok() && !response.is_page();
        if is_signed_out || is_data {
            IS_SIGNED_OUT.with(|known| set_if_changed(known.clone(), is_signed_out));
        }
        match response.inner.ok() {
            _ if is_signed_out => Err(Failure::SignedOut),
            _ if is_data => Ok(response),
            true => Err(Failure::Page),
            false => Err(response.into_failure().await),
        }
    }

    /// The same request, if `boot.js` has made it while the wasm was loading.
    fn take_early(&self) -> Option<Promise> {
        let early: Object = Reflect::get(&js_sys::global(), &"shiftmeterEarly".into()).ok()?.dyn_into().ok()?;
        let accept = self.headers.first().map_or("", |(_, accept)| accept);
        let key = format!("{accept} {}", self.url).into();
        let answer = Reflect::get(&early, &key).ok()?.dyn_into().ok()?;
        Reflect::delete_property(&early, &key).ok().map(|_| answer)
    }

    async fn fetch(self) -> Result<Response, Failure> {
        let (abort, headers) = (Abort(AbortController::new()?), Headers::new()?);
        self.headers.iter().try_for_each(|(name, value)| headers.set(name, value))?;
        self.options.set_headers(&headers);
        self.options.set_signal(Some(&abort.0.signal()));
        let inner =
            settle(self.take_early().unwrap_or_else(|| window().fetch_with_str_and_init(&self.url, &self.options)))
                .await?;
        Ok(Response { inner, _abort: abort })
    }
}

impl Response {
    fn is_page(&self) -> bool {
        self.header("Content-Type").contains("html")
    }

    pub fn encoding(&self) -> Encoding {
        if self.header("Content-Type").contains("protobuf") { Encoding::Protobuf } else { Encoding::Json }
    }

    pub async fn bytes(&self) -> Result<Vec<u8>, Failure> {
        Ok(Uint8Array::new(&settle::<JsValue>(self.inner.array_buffer()?).await?).to_vec())
    }

    fn header(&self, name: &str) -> String {
        self.inner.headers().get(name).ok().flatten().unwrap_or_default()
    }

    pub async fn text(&self) -> Result<String, Failure> {
        Ok(settle::<JsValue>(self.inner.text()?).await?.as_string().unwrap_or_default())
    }

    pub fn chunks(&self) -> Result<Chunks, Failure> {
        Ok(Chunks(self.inner.body().ok_or(Failure::Unreachable)?.get_reader().unchecked_into()))
    }

    async fn into_failure(self) -> Failure {
        let (code, body) = (self.inner.status(), self.bytes().await.unwrap_or_default());
        let retry_after = self.header("Retry-After").parse().ok().map(Duration::from_secs);
        if let Some(status) = Status::from_body(self.encoding(), &body) {
            return Failure::Refused { code, message: status.message, retry_after };
        }
        let text =
            if self.is_page() { String::new() } else { shorten(String::from_utf8_lossy(&body).trim(), 300).into() };
        Failure::Http { code, text, retry_after }
    }
}

pub struct Chunks(ReadableStreamDefaultReader);

impl Chunks {
    pub async fn next(&self) -> Result<Option<Uint8Array>, Failure> {
        let read: ReadableStreamReadResult = settle(self.0.read()).await?;
        Ok(read.get_value().dyn_into().ok())
    }
}
