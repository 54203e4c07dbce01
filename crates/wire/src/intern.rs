//! Keeps one copy of each short string, since thousands of objects repeat the same keys and values.

use std::cell::RefCell;
use std::sync::Arc;

use model::text::Text;
use rustc_hash::FxHashSet;

const LENGTH_LIMIT: usize = 128;

thread_local! {
    static POOL: RefCell<FxHashSet<Text>> = RefCell::default();
}

pub fn intern(text: &str) -> Text {
    if text.len() > LENGTH_LIMIT {
        return text.into();
    }
    POOL.with_borrow_mut(|pool| {
        if let Some(known) = pool.get(text) {
            return known.clone();
        }
        // Sweeping when full, and leaving half free, keeps both the memory and the cost per string level.
        if pool.len() == pool.capacity() {
            pool.retain(|known| Arc::strong_count(known) > 1);
            pool.reserve(pool.len());
        }
        let text = Text::from(text);
        pool.insert(text.clone());
        text
    })
}
