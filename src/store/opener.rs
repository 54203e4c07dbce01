//! Opens files as a snapshot, in a worker. Until that succeeds, whatever was open stays open.

use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use snapshot::{Collector, Message, Problem, Snapshot, pick};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::platform::browser::{asset, session_storage};
use crate::platform::clock::pacer;
use crate::platform::picker::Offer;

/// Set while a snapshot is open, so that a reload does not pass off the live cluster as that snapshot.
const WAS_OPEN_KEY: &str = "shiftmeter.snapshot";

/// Files that may still be on their way.
pub type Offers = LocalBoxFuture<'static, Result<Vec<Offer>, String>>;

#[derive(Clone, Copy)]
pub struct Opener {
    /// With a number that tells each opening from the last.
    pub open: RwSignal<Option<(usize, Arc<Snapshot>)>>,
    /// From 0 to 1, while files are being read.
    pub progress: RwSignal<Option<f32>>,
    /// Why the latest files were not opened.
    pub refusal: RwSignal<Vec<Problem>>,
    pub was_closed_by_reload: RwSignal<bool>,
    task: StoredValue<Option<AbortHandle>>,
}

impl Opener {
    pub fn new() -> Self {
        let was_open = session_storage().is_some_and(|storage| matches!(storage.get_item(WAS_OPEN_KEY), Ok(Some(_))));
        let opener = Self {
            open: RwSignal::new(None),
            progress: RwSignal::new(None),
            refusal: RwSignal::default(),
            was_closed_by_reload: RwSignal::new(was_open),
            task: StoredValue::new(None),
        };
        opener.show(None);
        opener
    }

    fn show(self, snapshot: Option<Snapshot>) {
        _ = session_storage().map(|storage| {
            if snapshot.is_some() { storage.set_item(WAS_OPEN_KEY, "") } else { storage.remove_item(WAS_OPEN_KEY) }
        });
        self.open.update(|open| {
            *open = snapshot.map(|snapshot| (open.as_ref().map_or(0, |(number, _)| number + 1), Arc::new(snapshot)))
        });
    }

    pub fn close(self) {
        self.cancel();
        self.show(None);
    }

    pub fn cancel(self) {
        self.task.update_value(|task| task.take().iter().for_each(AbortHandle::abort));
        self.progress.set(None);
        self.refusal.set(Vec::new());
        self.was_closed_by_reload.set(false);
    }

    pub fn start(self, offers: Offers) {
        self.cancel();
        self.progress.set(Some(0.0));
        let (task, handle) = abortable(async move {
            let collector = async { self.read(offers.await?).await }.await;
            match collector
                .map_err(|reason| vec![Problem { path: String::new(), line: None, reason }])
                .and_then(Collector::finish)
            {
                Ok(snapshot) => self.show(Some(snapshot)),
                Err(problems) => self.refusal.set(problems),
            }
            self.progress.set(None);
        });
        self.task.set_value(Some(handle));
        spawn_local(async { _ = task.await });
    }

    async fn read(self, offers: Vec<Offer>) -> Result<Collector, String> {
        let picks =
            pick(&offers.iter().map(|offer| (offer.path.clone(), offer.file.size() as u64)).collect::<Vec<_>>())?;
        let files: Array = picks.read.iter().filter_map(|(at, _)| Some(&offers.get(*at)?.file)).collect();
        let places =
            serde_json::to_string(&picks.read.iter().map(|(_, place)| place).collect::<Vec<_>>()).unwrap_or_default();
        let mut collector = Collector::new(&offers.iter().map(|offer| offer.path.as_str()).collect::<Vec<_>>(), picks);

        let (sender, mut messages) = unbounded();
        let on_event =
            move |event: Event| _ = sender.unbounded_send(event.dyn_ref::<MessageEvent>().map(MessageEvent::data));
        let _reader = Reader::start(&Array::of2(&files, &places.into()), Closure::new(on_event))
            .map_err(|_| unavailable(None))?;
        let mut pacer = pacer();
        while let Some(data) = messages.next().await.flatten() {
            let bytes = data.dyn_ref::<Uint8Array>().ok_or_else(|| unavailable(data.as_string()))?.to_vec();
            match serde_json::from_slice(&bytes).map_err(|error| unavailable(Some(error.to_string())))? {
                Message::Parts(at, parts) => parts.into_iter().for_each(|part| collector.add(at, part)),
                Message::Progress(fraction) => self.progress.set(Some(fraction)),
                Message::Done => return Ok(collector),
            }
            pacer.pace().await;
        }
        Err(unavailable(None))
    }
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
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
