//! Hands text to the user as a file.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use crate::platform::clock::pacer;

/// The browser copies a part in one task.
const PART_BYTES: usize = 64 * 1024;

pub fn download(name: &str, media_type: &str, text: &str) {
    _ = offer(name, media_type, &Array::of1(&text.into()));
}

/// For a large file, which is put together between frames.
pub async fn download_pieces(
    name: &str,
    media_type: &str,
    pieces: impl Iterator<Item = String>,
) -> Result<(), JsValue> {
    let (parts, mut part, mut pacer) = (Array::new(), String::new(), pacer());
    for piece in pieces {
        part += &piece;
        if part.len() > PART_BYTES {
            parts.push(&Blob::new_with_str_sequence(&Array::of1(&part.as_str().into()))?.into());
            part.clear();
        }
        pacer.pace().await;
    }
    parts.push(&part.into());
    offer(name, media_type, &parts)
}

fn offer(name: &str, media_type: &str, parts: &Array) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(parts, &options)?)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
    Ok(())
}
