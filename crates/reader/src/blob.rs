//! A browser's file, read no faster than the page takes in what was made of it.

use std::io;

use js_sys::Uint8Array;
use snapshot::Source;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use crate::outbox;

const SLICE_BYTES: u32 = 1 << 20;

pub struct BlobSource<'a> {
    blob: &'a Blob,
    position: f64,
    /// Every slice of a large file goes through this one buffer, where the browser can do that. A new one for each
    /// would leave hundreds of megabytes waiting to be collected.
    stream: Option<(ReadableStreamByobReader, Uint8Array)>,
}

impl<'a> BlobSource<'a> {
    pub fn new(blob: &'a Blob) -> Self {
        Self { blob, position: 0.0, stream: None }
    }

    async fn next_slice(&mut self, most: u32) -> Result<Uint8Array, JsValue> {
        let Some((reader, room)) = &mut self.stream else {
            let slice = self.blob.slice_with_f64_and_f64(self.position, self.position + f64::from(most))?;
            return Ok(Uint8Array::new(&JsFuture::from(slice.array_buffer()).await?));
        };
        let read = JsFuture::from(reader.read_with_array_buffer_view(&room.subarray(0, most))).await?;
        let filled: Uint8Array = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into()?;
        *room = Uint8Array::new(&filled.buffer());
        Ok(filled)
    }
}

impl Source for BlobSource<'_> {
    fn size(&mut self) -> io::Result<u64> {
        Ok(self.blob.size() as u64)
    }

    fn restart(&mut self) -> io::Result<()> {
        self.stream.take().into_iter().for_each(|(reader, _)| _ = reader.cancel());
        let stream = (self.blob.size() > SLICE_BYTES.into()).then(|| self.blob.stream());
        let reader = stream.and_then(|stream| ReadableStreamByobReader::new(&stream).ok());
        (self.stream, self.position) = (reader.map(|reader| (reader, Uint8Array::new_with_length(SLICE_BYTES))), 0.0);
        Ok(())
    }

    async fn fill(&mut self, mut room: &mut [u8]) -> io::Result<()> {
        outbox::wait_for_page().await;
        while !room.is_empty() {
            let slice = self.next_slice(SLICE_BYTES.min(room.len() as u32)).await.map_err(|_| io::ErrorKind::Other)?;
            let filled = room.split_off_mut(..slice.length() as usize).filter(|filled| !filled.is_empty());
            slice.copy_to(filled.ok_or(io::ErrorKind::UnexpectedEof)?);
            self.position += f64::from(slice.length());
        }
        Ok(())
    }
}
