//! Keeps the route in step with the address bar, and asks before a draft is left behind.

use leptos::ev;
use leptos::prelude::*;
use model::filter::Filter;
use wasm_bindgen::JsValue;

use crate::route::Route;

/// What to do with the user's answer to "discard the draft?".
pub type Question = std::sync::Arc<dyn Fn(bool) + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Navigation {
    route: RwSignal<Route>,
    /// The route's filter, parsed.
    pub filter: Memo<Filter>,
    pub has_draft: RwSignal<bool>,
    pub is_writing: RwSignal<bool>,
    pub question: RwSignal<Option<Question>>,
}

fn in_address_bar() -> Route {
    Route::parse(&window().location().hash().unwrap_or_default())
}

/// The entry that a link has just made has no state, which tells it from one that Back or Forward reached.
fn mark_visited() {
    _ = window().history().and_then(|history| history.replace_state(&JsValue::TRUE, ""));
}

fn record(route: &Route, as_new_entry: bool) {
    let write =
        if as_new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
    _ = window().history().and_then(|history| write(&history, &JsValue::TRUE, "", Some(&route.href())));
}

impl Navigation {
    pub fn start() -> Self {
        let route = RwSignal::new(in_address_bar());
        let navigation = Self {
            route,
            filter: Memo::new(move |_| Filter::parse(&route.read().filter)),
            has_draft: RwSignal::new(false),
            is_writing: RwSignal::new(false),
            question: RwSignal::new(None),
        };
        mark_visited();
        // `hashchange` comes a task later, by when the old page may have taken a key and written its own address back.
        window_event_listener(ev::popstate, move |_| navigation.follow_address_bar());
        window_event_listener(ev::beforeunload, move |event| {
            if untrack(|| navigation.must_ask()) {
                event.prevent_default();
            }
        });
        navigation
    }

    pub fn must_ask(self) -> bool {
        self.has_draft.get() || self.is_writing.get()
    }

    pub fn route(self) -> Route {
        self.route.get()
    }

    /// One part of the route, which notifies only when that part changes.
    pub fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&Route) -> T) -> Memo<T> {
        Memo::new(move |_| self.route.with(pick))
    }

    /// Goes somewhere that Back returns from.
    pub fn go(self, route: Route) {
        if self.route.with_untracked(|current| *current != route) {
            self.before_reaching(&route.clone(), move |may_leave| {
                if may_leave {
                    record(&route, true);
                    self.route.set(route.clone());
                }
            });
        }
    }

    /// Changes the view in place, with no entry in the history.
    pub fn adjust(self, change: impl FnOnce(&mut Route)) {
        self.route.update(change);
        self.route.with_untracked(|route| record(route, false));
    }

    /// For as long as the calling view lives, leaving asks first if `has_draft`.
    pub fn guard(self, has_draft: impl Fn() -> bool + Send + Sync + 'static) {
        let has_draft = Memo::new(move |_| has_draft());
        Effect::new(move || self.has_draft.set(has_draft.get()));
        on_cleanup(move || self.has_draft.set(false));
    }

    /// Tells `then` whether it may close the panel: at once if there is no draft, else when the user has said.
    pub fn before_leaving(self, then: impl Fn(bool) + Send + Sync + 'static) {
        if untrack(|| self.must_ask()) { self.question.set(Some(std::sync::Arc::new(then))) } else { then(true) }
    }

    fn before_reaching(self, route: &Route, then: impl Fn(bool) + Send + Sync + 'static) {
        if self.route.with_untracked(|current| current.has_same_panel(route)) {
            then(true)
        } else {
            self.before_leaving(then)
        }
    }

    fn follow_address_bar(self) {
        let (route, history) = (in_address_bar(), || window().history());
        let is_fresh_link = history().and_then(|history| history.state()).is_ok_and(|state| state.is_null());
        self.before_reaching(&route.clone(), move |may_leave| match (may_leave, is_fresh_link) {
            (true, _) => {
                mark_visited();
                self.route.set(route.clone());
            }
            (false, true) => _ = history().and_then(|history| history.back()),
            (false, false) => self.route.with_untracked(|current| record(current, true)),
        });
    }
}
