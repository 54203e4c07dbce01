//! A WebSocket that is read with `await`, and closes when dropped.

use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::future::{Either, select};
use gloo_timers::future::sleep;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, WebSocket};

use crate::platform::browser::Stopwatch;

pub enum Heard {
    Opened,
    Message(String),
    Closed,
    Silence,
}

pub struct Socket {
    inner: WebSocket,
    heard: UnboundedReceiver<Heard>,
    _listener: Closure<dyn Fn(Event)>,
}

impl Socket {
    pub fn connect(http_url: &str) -> Option<Self> {
        let inner = WebSocket::new(&http_url.replacen("http", "ws", 1)).ok()?;
        let (sender, heard) = unbounded();
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            _ = sender.unbounded_send(match event.dyn_ref::<MessageEvent>() {
                Some(message) => Heard::Message(message.data().as_string().unwrap_or_default()),
                None if event.type_() == "open" => Heard::Opened,
                None => Heard::Closed,
            });
        });
        listen(&inner, Some(listener.as_ref().unchecked_ref()));
        Some(Self { inner, heard, _listener: listener })
    }

    pub async fn next(&mut self, patience: Duration) -> Heard {
        // Timers stand still while the computer sleeps, and the clock does not.
        let waited = Stopwatch::start();
        while waited.elapsed() < patience {
            if let Either::Left((heard, _)) = select(self.heard.next(), sleep(Duration::from_secs(1))).await {
                return heard.unwrap_or(Heard::Closed);
            }
        }
        Heard::Silence
    }
}

fn listen(socket: &WebSocket, listener: Option<&js_sys::Function>) {
    socket.set_onopen(listener);
    socket.set_onmessage(listener);
    socket.set_onclose(listener);
}

impl Drop for Socket {
    fn drop(&mut self) {
        listen(&self.inner, None);
        _ = self.inner.close();
    }
}
