//! Takes files apart in a worker, so that the page stays responsive.

use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use snapshot::{Collector, LENT_BYTES, Message, Part, Picks, Problem, Snapshot, pick};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::platform::browser::asset;
use crate::platform::clock::pacer;
use crate::platform::picker::Offer;

pub fn sizes(offers: &[Offer]) -> Vec<(String, u64)> {
    offers.iter().map(|offer| (offer.path.clone(), offer.file.size() as u64)).collect()
}

/// A problem that belongs to no one file.
pub fn problem(reason: String) -> Vec<Problem> {
    vec![Problem { path: String::new(), line: None, reason }]
}

pub async fn read_snapshot(offers: &[Offer], on_progress: &dyn Fn(f32)) -> Result<Snapshot, Vec<Problem>> {
    let picks = pick(&sizes(offers)).map_err(problem)?;
    let mut collector =
        Collector::new(&offers.iter().map(|offer| offer.path.as_str()).collect::<Vec<_>>(), picks.clone());
    read(offers, &picks, &mut |at, part| collector.add(at, part), on_progress).await.map_err(problem)?;
    collector.finish()
}

/// `on_part` is told the file's position among the picks.
pub async fn read(
    offers: &[Offer],
    picks: &Picks,
    on_part: &mut dyn FnMut(usize, Part),
    on_progress: &dyn Fn(f32),
) -> Result<(), String> {
    let files: Array = picks.read.iter().filter_map(|(at, _)| Some(&offers.get(*at)?.file)).collect();
    let places =
        serde_json::to_string(&picks.read.iter().map(|(_, place)| place).collect::<Vec<_>>()).unwrap_or_default();
    let (sender, mut messages) = unbounded();
    let on_event =
        move |event: Event| _ = sender.unbounded_send(event.dyn_ref::<MessageEvent>().map(MessageEvent::data));
    let reader =
        Reader::start(&Array::of2(&files, &places.into()), Closure::new(on_event)).map_err(|_| unavailable(None))?;
    let mut pacer = pacer();
    while let Some(data) = messages.next().await.flatten() {
        let array = data.dyn_ref::<Uint8Array>().ok_or_else(|| unavailable(data.as_string()))?;
        let bytes = array.to_vec();
        reader.give_back(&array.buffer());
        match serde_json::from_slice(&bytes).map_err(|error| unavailable(Some(error.to_string())))? {
            Message::Parts(at, parts) => parts.into_iter().for_each(|part| on_part(at, part)),
            Message::Progress(fraction) => on_progress(fraction),
            Message::Done => return Ok(()),
        }
        pacer.pace().await;
    }
    Err(unavailable(None))
}

fn unavailable(cause: Option<String>) -> String {
    let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
    format!(
        "The reader stopped. If Shiftmeter has just been upgraded, reload the page; otherwise memory may have run out.{cause}"
    )
}

/// Ends when dropped, which also frees all that it held.
struct Reader {
    worker: Worker,
    _listener: Closure<dyn Fn(Event)>,
}

impl Reader {
    fn start(job: &JsValue, listener: Closure<dyn Fn(Event)>) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&asset("worker.js"), &options)?;
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        worker.post_message(job)?;
        Ok(Self { worker, _listener: listener })
    }

    fn give_back(&self, buffer: &ArrayBuffer) {
        if buffer.byte_length() == LENT_BYTES {
            _ = self.worker.post_message_with_transfer(buffer, &Array::of1(buffer));
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
