//! Small things that only the browser has.

use leptos::prelude::{document, window};
use wasm_bindgen_futures::JsFuture;
use web_sys::Storage;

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
