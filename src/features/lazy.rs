//! Everything but the three lists is in further wasm files. Each part loads when it is needed, or after the user's first
//! move. The first file calls a part only through these functions, which `app::lazy` fills in.

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::footprint::Footprints;
use model::object::{Kind, Target};
use snapshot::Snapshot;

use crate::features::console::Console;
use crate::features::requested::NodeFigures;
use crate::platform::reactive::keyed;
use crate::route::{Navigation, Section};
use crate::store::{Offers, Store};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Selection, Sheet};

type View = fn(Console) -> AnyView;

#[derive(Clone, Copy)]
pub struct Parts {
    /// It loads with each of the others.
    pub services: Part<Services>,
    pub panels: Part<Panels>,
    pub pages: Part<Pages>,
    pub files: Part<Files>,
}

/// What works behind the lists.
pub struct Services {
    /// Starts the change log, the audit and the store's upkeep.
    pub start: fn(Console),
    pub node_figures: fn(Console, RwSignal<NodeFigures>) -> AnyView,
    pub project_figures: fn(Console, RwSignal<Footprints>) -> AnyView,
    /// Keeps the signal filled with the pods that wait for a node, for as long as the calling view lives.
    pub follow_pending_pods: fn(Store, RwSignal<Vec<Target>>),
    pub leave_question: fn(Navigation) -> AnyView,
    pub toasts: fn() -> AnyView,
}

/// What opens beside the nodes and the projects.
pub struct Panels {
    pub node: View,
    pub project: View,
    pub bulk: fn(Console, Kind, Sheet, Selection) -> AnyView,
}

pub struct Pages {
    pub page: fn(Console, Section) -> AnyView,
    pub quota_page: fn(Console, String) -> AnyView,
    pub quota_form: View,
}

/// The pages that read files.
pub struct Files {
    pub page: fn(Console, Section) -> AnyView,
    pub snapshot_banner: View,
    /// Files that were dropped on that section's page.
    pub take: fn(Console, Section, Offers),
    pub fill_store: fn(Store, &Snapshot),
}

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
