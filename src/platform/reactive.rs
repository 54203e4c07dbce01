//! Patterns that the pages and widgets share.

use futures::FutureExt;
use leptos::prelude::*;

use crate::platform::clock::yield_to_browser;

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

/// Ends once the condition has held. It belongs to the calling view or effect.
pub fn until(condition: Signal<bool>) -> impl Future<Output = ()> {
    let (sender, receiver) = futures::channel::oneshot::channel();
    let mut sender = Some(sender);
    Effect::new(move || _ = sender.take_if(|_| condition.get()).map(|sender| sender.send(())));
    receiver.map(drop)
}

/// Turns true in a later task, for work that the first drawing of a view can do without.
pub fn after_this_task() -> Signal<bool> {
    let is_later = RwSignal::new(false);
    spawn_scoped(yield_to_browser().map(move |()| is_later.set(true)));
    is_later.into()
}

/// Builds each of these views in a task of its own, one after another. Together they would be one long task.
pub fn in_turn<const N: usize>(builds: [Box<dyn Fn() -> AnyView + Send + Sync>; N]) -> [AnyView; N] {
    let built = RwSignal::new(0);
    spawn_scoped(async move {
        for count in 1..=N {
            yield_to_browser().await;
            built.set(count);
        }
    });
    let mut turns = 1..;
    builds.map(|build| {
        let (turn, build) = (turns.next(), std::sync::Arc::new(build));
        keyed(move || (Some(built.get()) >= turn).then_some(()), move |()| build())
    })
}

/// Builds a view afresh, with state of its own, for each key; and nothing while there is no key.
pub fn keyed<K: Clone + PartialEq + Send + Sync + 'static>(
    key: impl Fn() -> Option<K> + Send + Sync + 'static,
    build: impl Fn(K) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let numbered = Memo::new(move |before: Option<&(usize, Option<K>)>| match (before, key()) {
        (Some((number, before)), key) => (number + usize::from(*before != key), key),
        (None, key) => (0, key),
    });
    by_number(Box::new(move || {
        let ((number, key), build) = (numbered.get(), build.clone());
        key.map(|key| (number, Box::new(move || build(key)) as Builder))
    }))
}

type Builder = Box<dyn FnOnce() -> AnyView + Send>;

/// It is not generic, since `For` is 2 kB of wasm for each type that it is used with.
fn by_number(current: Box<dyn Fn() -> Option<(usize, Builder)> + Send>) -> AnyView {
    view! { <For each=current key=|(number, _)| *number children=|(_, build)| build() /> }.into_any()
}

/// Tells no reader unless the value is another.
pub fn set_if_changed<V: PartialEq>(signal: impl Update<Value = V>, value: V) {
    signal.maybe_update(|current| std::mem::replace(current, value) != *current);
}
