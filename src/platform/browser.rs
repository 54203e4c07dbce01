//! The clock, and the other small things that only the browser has.

use std::time::Duration;

use leptos::prelude::{document, window};
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageChannel, Storage};

/// Seconds since the epoch.
pub fn now() -> i64 {
    (js_sys::Date::now() / 1000.0) as i64
}

/// A time in the user's zone and language.
pub fn local_time(seconds: i64) -> String {
    let language = window().navigator().language().unwrap_or_else(|| "en".into());
    js_sys::Date::new(&(seconds as f64 * 1000.0).into()).to_locale_string(&language, &js_sys::Object::new()).into()
}

pub struct Stopwatch(f64);

impl Stopwatch {
    pub fn start() -> Self {
        Self(js_sys::Date::now())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_millis((js_sys::Date::now() - self.0) as u64)
    }
}

/// Breaks long work into tasks that fit in a frame.
pub struct Pacer(Stopwatch);

impl Pacer {
    pub fn start() -> Self {
        Self(Stopwatch::start())
    }

    pub async fn pace(&mut self) {
        if self.0.elapsed() > Duration::from_millis(10) {
            yield_to_browser().await;
            self.0 = Stopwatch::start();
        }
    }
}

/// Lets the browser paint and take input. A timer would be slowed to one a second in a hidden tab.
pub async fn yield_to_browser() {
    let Ok(channel) = MessageChannel::new() else { return };
    let delivered = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&0.into()).is_ok() {
        _ = JsFuture::from(delivered).await;
    }
    channel.port1().close();
}

/// Whether the browser allowed it. Only a secure page has a clipboard.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// The address of a file from `public/`, in this build's own folder.
pub fn asset(name: &str) -> String {
    let script = document().query_selector("script[data-assets]").ok().flatten();
    script.and_then(|script| script.get_attribute("data-assets")).unwrap_or_default() + name
}

pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn session_storage() -> Option<Storage> {
    window().session_storage().ok().flatten()
}
