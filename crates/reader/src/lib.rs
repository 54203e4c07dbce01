//! Reads snapshot files in a web worker, and posts their parts to the page. `public/worker.js` starts it.

mod blob;
mod outbox;

use std::cell::Cell;

use blob::BlobSource;
use outbox::post;
use snapshot::{Message, Part, Place};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// The page takes in a message within one frame.
const BATCH_BYTES: usize = 256 * 1024;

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

fn tell_progress(of_this_file: f32) {
    let progress = PROGRESS.get();
    let now = progress.earlier_files + progress.this_file * of_this_file;
    if now - progress.told >= 0.005 {
        PROGRESS.set(Progress { told: now, ..progress });
        post(&Message::Progress(now));
    }
}

/// `places` is a JSON array with the place of each file.
#[wasm_bindgen]
pub async fn read_files(files: Vec<Blob>, places: String) -> Result<(), JsValue> {
    let places: Vec<Place> = serde_json::from_str(&places).map_err(|error| error.to_string())?;
    let total = files.iter().map(Blob::size).sum::<f64>().max(1.0);
    outbox::open()?;
    for (at, (file, place)) in files.iter().zip(places).enumerate() {
        let before = PROGRESS.get();
        PROGRESS.set(Progress {
            earlier_files: before.earlier_files + before.this_file,
            this_file: (file.size() / total) as f32,
            ..before
        });
        let (mut batch, mut size, mut has_begun) = (Vec::new(), 0, false);
        let mut on_part = |part: Part| {
            has_begun = true;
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
        match snapshot::read_source(BlobSource::new(file), &place, &mut on_part, tell_progress).await {
            Ok(()) => {}
            // What the page has of it cannot be taken back.
            Err(_) if has_begun => return Err("a file was moved or changed while it was being read".into()),
            Err(_) => batch.push(Part::Failure {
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
