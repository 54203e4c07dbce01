//! Reads snapshot files in a web worker, and posts their parts to the page. `public/worker.js` starts it.

use std::cell::Cell;

use js_sys::Uint8Array;
use snapshot::{Message, Part, Place};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync};

/// The page takes in a message within one frame.
const BATCH_BYTES: usize = 256 * 1024;

const SLICE_BYTES: usize = 4 << 20;

/// Shares of all the bytes.
#[derive(Clone, Copy, Default)]
struct Progress {
    earlier_files: f32,
    this_file: f32,
    told: f32,
}

thread_local! {
    static PROGRESS: Cell<Progress> = Cell::default();
}

fn post(message: &Message) {
    let bytes = Uint8Array::from(serde_json::to_vec(message).unwrap_or_default().as_slice());
    _ = js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().post_message(&bytes);
}

fn tell_progress(of_this_file: f32) {
    let progress = PROGRESS.get();
    let now = progress.earlier_files + progress.this_file * of_this_file;
    if now - progress.told >= 0.005 {
        PROGRESS.set(Progress { told: now, ..progress });
        post(&Message::Progress(now));
    }
}

/// A slice at a time, so that the file is not in memory twice.
fn bytes_of(file: &Blob, reader: &FileReaderSync) -> Result<Vec<u8>, JsValue> {
    let mut bytes = vec![0; file.size() as usize];
    for (start, room) in (0..).step_by(SLICE_BYTES).zip(bytes.chunks_mut(SLICE_BYTES)) {
        let slice = file.slice_with_f64_and_f64(start as f64, (start + room.len()) as f64)?;
        Uint8Array::new(&reader.read_as_array_buffer(&slice)?.into()).copy_to(room);
    }
    Ok(bytes)
}

/// `places` is a JSON array with the place of each file.
#[wasm_bindgen]
pub fn read_files(files: Vec<Blob>, places: &str) -> Result<(), JsValue> {
    let places: Vec<Place> = serde_json::from_str(places).map_err(|error| error.to_string())?;
    let (total, reader) = (files.iter().map(Blob::size).sum::<f64>().max(1.0), FileReaderSync::new()?);
    for (at, (file, place)) in files.iter().zip(places).enumerate() {
        let before = PROGRESS.get();
        PROGRESS.set(Progress {
            earlier_files: before.earlier_files + before.this_file,
            this_file: (file.size() / total) as f32,
            ..before
        });
        let (mut batch, mut size) = (Vec::new(), 0);
        let mut on_part = |part: Part| {
            size += match &part {
                Part::Object { json, .. } => json.get().len(),
                Part::Manifest { json, .. } => json.len(),
                _ => 100,
            };
            batch.push(part);
            if size > BATCH_BYTES {
                post(&Message::Parts(at, std::mem::take(&mut batch)));
                size = 0;
            }
        };
        match bytes_of(file, &reader) {
            Ok(bytes) => snapshot::read(&bytes, &place, &mut on_part, tell_progress),
            Err(_) => on_part(Part::Failure {
                resources: Default::default(),
                line: None,
                reason: "The browser could not read it. It may have been moved or changed.".into(),
            }),
        }
        post(&Message::Parts(at, batch));
    }
    post(&Message::Done);
    Ok(())
}
