//! Keeps one copy of each short string and of each part of a pod, since thousands of objects repeat the same ones.

use std::cell::RefCell;
use std::sync::Arc;

use model::text::Text;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::DecodeError;

const LENGTH_LIMIT: usize = 128;
const LEAST_BETWEEN_SWEEPS: usize = 1024;

#[derive(Default)]
struct Pool {
    texts: FxHashSet<Text>,
    sweep_at: usize,
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

pub fn intern(text: &str) -> Text {
    if text.len() > LENGTH_LIMIT {
        return text.into();
    }
    POOL.with_borrow_mut(|Pool { texts, sweep_at }| {
        if let Some(known) = texts.get(text) {
            return known.clone();
        }
        if texts.len() >= *sweep_at {
            texts.retain(|known| Arc::strong_count(known) > 1);
            *sweep_at = next_sweep(texts.len());
        }
        let text = Text::from(text);
        texts.insert(text.clone());
        text
    })
}

/// Converted parts, by the shape that each came from. A part that is known need not be converted again.
pub struct Parts<K, V> {
    known: FxHashMap<K, Arc<V>>,
    sweep_at: usize,
}

impl<K, V> Default for Parts<K, V> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), sweep_at: 0 }
    }
}

impl<K: std::hash::Hash + Eq, V> Parts<K, V> {
    pub fn share(&mut self, shape: K, convert: fn(&K) -> Result<V, DecodeError>) -> Result<Arc<V>, DecodeError> {
        if let Some(known) = self.known.get(&shape) {
            return Ok(known.clone());
        }
        if self.known.len() >= self.sweep_at {
            self.known.retain(|_, part| Arc::strong_count(part) > 1);
            self.sweep_at = next_sweep(self.known.len());
        }
        let part = Arc::new(convert(&shape)?);
        self.known.insert(shape, part.clone());
        Ok(part)
    }
}

/// What nothing uses would pin holes in the heap. Sweeping at each eighth keeps the cost per entry level.
fn next_sweep(entries: usize) -> usize {
    entries + LEAST_BETWEEN_SWEEPS.max(entries / 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_in_use_stays_shared_while_those_that_come_and_go_do_not_pile_up() {
        let kept = intern("kept");
        (0..100_000).for_each(|number| drop(intern(&number.to_string())));
        assert!(Arc::ptr_eq(&kept, &intern("kept")));
        assert!(POOL.with_borrow(|pool| pool.texts.len()) <= 2 * LEAST_BETWEEN_SWEEPS);
    }
}
