//! Everything but the three lists is in a second wasm file. It loads when it is needed, or at the user's first move.

use futures::future::LocalBoxFuture;
use leptos::ev;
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

type Loader = fn() -> LocalBoxFuture<'static, Option<&'static Lazy>>;
type Part = fn(Console) -> AnyView;

/// The functions in the second file that the first one calls. `app::lazy` fills them in.
pub struct Lazy {
    pub page: fn(Console, Section) -> AnyView,
    pub quota_page: fn(Console, String) -> AnyView,
    pub node_panel: Part,
    pub node_figures: fn(Console, RwSignal<NodeFigures>) -> AnyView,
    /// Keeps the signal filled with the pods that wait for a node, for as long as the calling view lives.
    pub follow_pending_pods: fn(Store, RwSignal<Vec<Target>>),
    pub project_panel: Part,
    pub project_figures: fn(Console, RwSignal<Footprints>) -> AnyView,
    pub quota_form: Part,
    pub bulk_panel: fn(Console, Kind, Sheet, Selection) -> AnyView,
    pub snapshot_banner: Part,
    pub leave_question: fn(Navigation) -> AnyView,
    pub toasts: fn() -> AnyView,
    /// Files that were dropped on that section's page.
    pub take_files: fn(Console, Section, Offers),
    /// Starts the change log, the audit and the store's upkeep.
    pub start_services: fn(Console),
    pub fill_store: fn(Store, &Snapshot),
}

#[derive(Clone, Copy)]
enum State {
    Unwanted,
    Loading,
    Loaded(&'static Lazy),
    Failed,
}

thread_local! {
    static STATE: ArcRwSignal<State> = ArcRwSignal::new(State::Unwanted);
    static LOADER: std::cell::Cell<Option<Loader>> = const { std::cell::Cell::new(None) };
}

pub async fn load() -> Option<&'static Lazy> {
    let lazy = LOADER.get()?().await;
    if loaded().is_none() {
        STATE.with(|state| state.set(lazy.map_or(State::Failed, State::Loaded)));
    }
    lazy
}

pub fn loaded() -> Option<&'static Lazy> {
    if let State::Loaded(lazy) = STATE.with(GetUntracked::get_untracked) { Some(lazy) } else { None }
}

pub fn start_loading() {
    STATE.with(|state| {
        if matches!(state.get_untracked(), State::Unwanted | State::Failed) {
            *state.write_untracked() = State::Loading;
            spawn_local(async { _ = load().await });
        }
    });
}

/// By the time that the user clicks, it is usually here.
pub fn load_on_first_move(loader: Loader) {
    LOADER.set(Some(loader));
    let start = || {
        if matches!(STATE.with(GetUntracked::get_untracked), State::Unwanted) {
            start_loading();
        }
    };
    window_event_listener(ev::pointermove, move |_| start());
    window_event_listener(ev::pointerdown, move |_| start());
    window_event_listener(ev::keydown, move |_| start());
}

/// Builds the view while it `is_wanted`, as soon as its code is here.
pub fn lazy(
    is_wanted: impl Fn() -> bool + Send + Sync + 'static,
    build: impl Fn(&Lazy) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let is_wanted = Memo::new(move |was_wanted| {
        let is_wanted = is_wanted();
        if is_wanted && was_wanted != Some(&true) {
            start_loading();
        }
        is_wanted
    });
    let has_loaded = move || match is_wanted.get().then(|| STATE.with(Get::get))? {
        State::Unwanted | State::Loading => None,
        state => Some(matches!(state, State::Loaded(_))),
    };
    keyed(has_loaded, move |_| loaded().map_or_else(failure, &build))
}

/// Runs once the second wasm is here, and does not ask for it.
pub fn once_loaded(run: impl Fn(&Lazy) + 'static) {
    let has_loaded = Memo::new(|_| matches!(STATE.with(Get::get), State::Loaded(_)));
    Effect::new(move || has_loaded.get().then(loaded).flatten().into_iter().for_each(|lazy| untrack(|| run(lazy))));
}

fn failure() -> AnyView {
    let body = view! {
        <p>"The server is out of reach, your sign-in has expired, or Shiftmeter has been upgraded."</p>
        <div class="actions">
            {button("small", "Try again", start_loading)}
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
