//! An object's JSON, kept small, for where there are very many and few are read.

use std::sync::Arc;

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};

/// The sample is gone through again for each object.
const SAMPLE_LIMIT: usize = 4096;

/// Objects of one kind are much alike, so each is compressed against the first.
#[derive(Clone, Debug, Default)]
pub struct Sample(Arc<[u8]>);

#[derive(Clone, Debug)]
pub struct PackedJson {
    sample: Sample,
    bytes: Box<[u8]>,
}

impl Sample {
    pub fn new(json: &str) -> Self {
        Self(json.bytes().take(SAMPLE_LIMIT).collect())
    }

    pub fn pack(&self, json: &str) -> PackedJson {
        let bytes = compress_prepend_size_with_dict(json.as_bytes(), &self.0);
        // A copy, since shrinking the buffer in place would leave a hole behind each object.
        PackedJson { sample: self.clone(), bytes: bytes.as_slice().into() }
    }
}

impl PackedJson {
    pub fn unpack(&self) -> Option<String> {
        String::from_utf8(decompress_size_prepended_with_dict(&self.bytes, &self.sample.0).ok()?).ok()
    }
}
