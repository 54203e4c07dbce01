//! Hands text to the user as a file.

use std::time::Duration;

use js_sys::{Array, Uint8Array};
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use crate::platform::clock::{pacer, yield_to_browser};

/// The browser copies a part in one task, and joins all the parts in another.
const PART_BYTES: usize = 2 << 20;

pub fn download(name: &str, media_type: &str, text: &str) {
    _ = offer(name, media_type, &Array::of1(&text.into()));
}

/// For a large file, which is put together between frames.
pub async fn download_pieces(
    name: &str,
    media_type: &str,
    pieces: impl Iterator<Item = String>,
) -> Result<(), JsValue> {
    let (parts, mut waiting, mut pacer) = (Array::new(), Vec::new(), pacer());
    // One buffer for all of them, so that the file is not left in memory a second time.
    let room = Uint8Array::new_with_length(PART_BYTES as u32);
    for piece in pieces {
        waiting.extend_from_slice(piece.as_bytes());
        while let Some(part) = waiting.get(..PART_BYTES) {
            room.copy_from(part);
            parts.push(&Blob::new_with_u8_array_sequence(&Array::of1(&room))?.into());
            waiting.drain(..PART_BYTES);
        }
        pacer.pace().await;
    }
    parts.push(&Uint8Array::from(waiting.as_slice()));
    offer(name, media_type, &parts)?;
    // Dropping what the pieces came from is a task of its own.
    yield_to_browser().await;
    Ok(())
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
