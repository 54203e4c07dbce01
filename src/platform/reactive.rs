//! Patterns that the pages and widgets share.

use std::hash::Hash;

use futures::FutureExt;
use leptos::prelude::*;

/// A memo that never compares its values, for those that cost more to compare than to pass on.
pub fn derived<T: Send + Sync + 'static>(compute: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    Memo::new_with_compare(move |_| compute(), |_, _| true)
}

/// Runs a task until the view or effect that started it goes.
pub fn spawn_scoped(task: impl Future<Output = ()> + 'static) {
    let (task, handle) = futures::future::abortable(task);
    on_cleanup(move || handle.abort());
    leptos::task::spawn_local(task.map(drop));
}

/// Builds a view afresh, with state of its own, for each key; and nothing while there is no key.
pub fn keyed<K: Clone + Eq + Hash + Send + Sync + 'static>(
    key: impl Fn() -> Option<K> + Send + Sync + 'static,
    build: impl Fn(K) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let key = Memo::new(move |_| key());
    view! { <For each=move || key.get() key=K::clone children=build /> }.into_any()
}

/// Tells no reader unless the value is another.
pub fn set_if_changed<V: PartialEq>(signal: impl Update<Value = V>, value: V) {
    signal.maybe_update(|current| std::mem::replace(current, value) != *current);
}
