//! The browser's time, tasks and visibility.

use std::time::Duration;

use client::{Clock, Pacer};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AddEventListenerOptions, MessageChannel};

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now(&self) -> Duration {
        Duration::from_millis(js_sys::Date::now() as u64)
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        gloo_timers::future::sleep(duration).boxed_local()
    }

    fn yield_now(&self) -> LocalBoxFuture<'static, ()> {
        yield_to_browser().boxed_local()
    }

    fn jitter(&self) -> f64 {
        js_sys::Math::random()
    }

    fn until_visible(&self) -> LocalBoxFuture<'static, ()> {
        until_visible().boxed_local()
    }
}

/// Seconds since the epoch.
pub fn now() -> i64 {
    BrowserClock.now().as_secs() as i64
}

/// A time in the user's zone and language.
pub fn local_time(seconds: i64) -> String {
    let language = window().navigator().language().unwrap_or_else(|| "en".into());
    js_sys::Date::new(&(seconds as f64 * 1000.0).into()).to_locale_string(&language, &js_sys::Object::new()).into()
}

pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Self {
        Self(BrowserClock.now())
    }

    pub fn elapsed(&self) -> Duration {
        BrowserClock.now().saturating_sub(self.0)
    }
}

pub fn pacer() -> Pacer<'static> {
    Pacer::start(&BrowserClock)
}

/// Lets the browser paint and take input. A timer would be slowed to one a second in a hidden tab.
pub async fn yield_to_browser() {
    let Ok(channel) = MessageChannel::new() else { return };
    let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&0.into()).is_ok() {
        _ = JsFuture::from(delivered).await;
    }
    channel.port1().close();
}

pub async fn until_visible() {
    while document().hidden() {
        let once = AddEventListenerOptions::new();
        once.set_once(true);
        let mut listen = |resolve, _| {
            _ = document().add_event_listener_with_callback_and_add_event_listener_options(
                "visibilitychange",
                &resolve,
                &once,
            );
        };
        _ = JsFuture::from(Promise::new(&mut listen)).await;
    }
}

/// Runs `tick` at this interval, for as long as the calling view lives.
pub fn every(interval: Duration, tick: impl Fn() + 'static) {
    if let Ok(ticking) = set_interval_with_handle(tick, interval) {
        on_cleanup(move || ticking.clear());
    }
}
