//! Keeps one copy of each short string, since thousands of objects repeat the same keys and values.

use std::cell::RefCell;
use std::sync::Arc;

use model::text::Text;
use rustc_hash::FxHashSet;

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
        // Strings that nothing uses would pin holes in the heap. Sweeping at each eighth keeps the cost per string level.
        if texts.len() >= *sweep_at {
            texts.retain(|known| Arc::strong_count(known) > 1);
            *sweep_at = texts.len() + LEAST_BETWEEN_SWEEPS.max(texts.len() / 8);
        }
        let text = Text::from(text);
        texts.insert(text.clone());
        text
    })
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
