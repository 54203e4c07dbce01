//! Posts messages to the page, in a few buffers that it sends back. That leaves nothing to be collected, and tells how
//! far the page lags.

use std::cell::RefCell;

use js_sys::{Array, ArrayBuffer, Promise, Uint8Array};
use snapshot::{LENT_BYTES, Message};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

const BUFFERS: usize = 16;

thread_local! {
    static SPARE: RefCell<Vec<ArrayBuffer>> = RefCell::default();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn open() -> Result<(), JsValue> {
    SPARE.set((0..BUFFERS).map(|_| ArrayBuffer::new(LENT_BYTES)).collect());
    let take_back = |event: MessageEvent| SPARE.with_borrow_mut(|spare| spare.extend(event.data().dyn_into().ok()));
    let listener = Closure::<dyn Fn(MessageEvent)>::new(take_back).into_js_value();
    scope().add_event_listener_with_callback("message", listener.unchecked_ref())
}

/// It cannot wait, so with no buffer to spare it gives a new one away.
pub fn post(message: &Message) {
    let json = serde_json::to_vec(message).unwrap_or_default();
    let length = json.len() as u32;
    let spare = (length <= LENT_BYTES).then(|| SPARE.with_borrow_mut(Vec::pop)).flatten();
    let buffer = spare.unwrap_or_else(|| ArrayBuffer::new(length));
    let bytes = Uint8Array::new(&buffer).subarray(0, length);
    bytes.copy_from(&json);
    _ = scope().post_message_with_transfer(&bytes, &Array::of1(&buffer));
}

pub async fn wait_for_page() {
    while SPARE.with_borrow(Vec::len) < BUFFERS / 2 {
        _ = JsFuture::from(Promise::new(&mut |resolve, _| scope().set_onmessage(Some(&resolve)))).await;
    }
}
