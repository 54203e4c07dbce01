//! A long list, of which the first few show at once and more on demand.

use leptos::prelude::*;
use model::text::count;

use super::button::button;

const PAGE: usize = 200;

/// `draw` is given the items that are shown.
pub fn folded<T: Send + 'static>(
    items: Vec<T>,
    at_first: usize,
    draw: impl Fn(&[T]) -> AnyView + Send + 'static,
) -> AnyView {
    let shown = RwSignal::new(at_first);
    let list = move || {
        let (visible, hidden) = items.split_at(shown.get().min(items.len()));
        let more = move || shown.update(|shown| *shown += PAGE);
        (draw(visible), (!hidden.is_empty()).then(|| button("link", format!("and {} more", count(hidden.len())), more)))
    };
    list.into_any()
}
