//! A part of the console whose code is in a wasm file of its own, and is loaded when it is needed.

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::platform::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unwanted,
    Loading,
    Loaded,
    Failed,
}

type Loader<T> = Box<dyn Fn() -> LocalBoxFuture<'static, Option<&'static T>> + Send + Sync>;

pub struct Part<T: 'static> {
    state: RwSignal<State>,
    functions: StoredValue<Option<&'static T>>,
    loader: &'static Loader<T>,
}

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Part<T> {}

impl<T: Sync> Part<T> {
    pub fn new(loader: Loader<T>) -> Self {
        let loader = Box::leak(Box::new(loader));
        Self { state: RwSignal::new(State::Unwanted), functions: StoredValue::new(None), loader }
    }

    pub async fn load(self) -> Option<&'static T> {
        let functions = (self.loader)().await;
        if self.loaded().is_none() {
            self.functions.set_value(functions);
            self.state.set(if functions.is_some() { State::Loaded } else { State::Failed });
        }
        functions
    }

    pub fn loaded(self) -> Option<&'static T> {
        self.functions.get_value()
    }

    pub fn start_loading(self) {
        if matches!(self.state.get_untracked(), State::Unwanted | State::Failed) {
            *self.state.write_untracked() = State::Loading;
            spawn_local(async move { _ = self.load().await });
        }
    }

    /// Builds the view while it `is_wanted`, as soon as its code is here.
    pub fn view(
        self,
        is_wanted: impl Fn() -> bool + Send + Sync + 'static,
        build: impl Fn(&T) -> AnyView + Send + Sync + 'static,
    ) -> AnyView {
        let build = move || self.loaded().map_or_else(|| failure(Box::new(move || self.start_loading())), &build);
        once_settled(
            self.state,
            Box::new(is_wanted),
            Box::new(move || self.start_loading()),
            Callback::new(move |()| build()),
        )
    }

    /// Runs once the part is here, and does not ask for it.
    pub fn once_loaded(self, run: impl Fn(&T) + 'static) {
        let has_loaded = Memo::new(move |_| self.state.get() == State::Loaded);
        Effect::new(move || {
            if let Some(functions) = has_loaded.get().then(|| self.loaded()).flatten() {
                untrack(|| run(functions));
            }
        });
    }
}

/// It is not generic, so that the first file holds it only once.
fn once_settled(
    state: RwSignal<State>,
    is_wanted: Box<dyn Fn() -> bool + Send + Sync>,
    start_loading: Box<dyn Fn() + Send + Sync>,
    build: Callback<(), AnyView>,
) -> AnyView {
    let is_wanted = Memo::new(move |was_wanted| {
        let is_wanted = is_wanted();
        if is_wanted && was_wanted != Some(&true) {
            start_loading();
        }
        is_wanted
    });
    let has_loaded = move || match is_wanted.get().then(|| state.get())? {
        State::Unwanted | State::Loading => None,
        state => Some(state == State::Loaded),
    };
    keyed(has_loaded, move |_| build.run(()))
}

fn failure(try_again: Box<dyn Fn()>) -> AnyView {
    let body = view! {
        <p>"The server is out of reach, your sign-in has expired, or Shiftmeter has been upgraded."</p>
        <div class="actions">
            {button("small", "Try again", try_again)}
            {button("small", "Reload the page", || _ = window().location().reload())}
        </div>
    };
    view! {
        <div class="missing-part" role="alert">
            {notice(Tone::Bad, "This part of the console could not be loaded", body)}
        </div>
    }
    .into_any()
}
