//! Starts the watches, with what the open page needs ahead of the rest.

use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::ev;
use leptos::prelude::*;
use model::object::Kind;
use model::quota::Quota;
use model::text::Text;
use wire::Decode;

use crate::cluster::{Api, collection_path, follow, follow_nodes, follow_projects, follow_quotas, is_signed_out};
use crate::features::console::Console;
use crate::features::lazy;
use crate::platform::browser::yield_to_browser;
use crate::platform::reactive::{set_if_changed, spawn_scoped};
use crate::route::{Page, Route, Section};
use crate::source::Source;
use crate::store::Store;

const AUDIT_HEAD_START_SECONDS: i64 = 5;
const API_RECHECK: Duration = Duration::from_secs(10);

pub fn start(console: Console) {
    let Console { store, has_api, .. } = console;
    work_ahead(store);
    let api = match console.source {
        Source::Live(api) => api,
        // The second wasm has opened the snapshot, so it is here.
        Source::Files(snapshot) => {
            return lazy::loaded().into_iter().for_each(|lazy| (lazy.fill_store)(store, &snapshot.read_value()));
        }
    };
    lazy::once_loaded(move |lazy| (lazy.open_journal)(console.journal, store));
    spawn_scoped(look_for_api(console, api));
    // Someone else who signs in has other rights, and may see other things.
    let user_changes = user_changes(store);
    Effect::new(move || {
        if user_changes.get() > 0 {
            store.start_over();
        }
        if has_api.get() {
            untrack(|| follow_cluster(console, api));
        }
    });
}

/// With no API behind it, the console starts on the page that opens files.
async fn look_for_api(Console { has_api, navigation, .. }: Console, api: Api) {
    while !api.is_there().await {
        if has_api.get_untracked() {
            has_api.set(false);
            navigation.adjust(|route| {
                if route.page == Page::Overview {
                    route.page = Page::Open;
                }
            });
        }
        sleep(API_RECHECK).await;
    }
    set_if_changed(has_api, true);
}

/// What the other pages draw on is worked out as soon as the lists are here, so that no click waits for it.
fn work_ahead(store: Store) {
    let kinds = [Kind::Node, Kind::Project, Kind::Quota, Kind::Scheduler];
    let is_ready = Memo::new(move |_| kinds.into_iter().all(|kind| !store.load(kind).is_arriving()));
    Effect::new(move || {
        if is_ready.get() {
            spawn_scoped(async move {
                yield_to_browser().await;
                _ = (store.placements.read_untracked(), store.quota_index.read_untracked());
            });
        }
    });
}

/// How often one user has taken another's place.
fn user_changes(store: Store) -> Memo<usize> {
    let with_last_user = Memo::new(move |before: Option<&(usize, Option<Text>)>| {
        let ((changes, known), user) =
            (before.cloned().unwrap_or_default(), store.identity.get().and_then(|it| it.user));
        (changes + usize::from(known.is_some() && user.is_some() && known != user), user.or(known))
    });
    Memo::new(move |_| with_last_user.read().0)
}

/// Whoever signs in again, here or in another tab, may be someone else. Open sockets do not tell, so the console asks.
fn follow_identity(store: Store, api: Api) {
    let returned = Trigger::new();
    let listener = window_event_listener(ev::focus, move |_| returned.notify());
    on_cleanup(move || listener.remove());
    Effect::new(move || {
        if !is_signed_out() {
            store.verdicts.update(|verdicts| verdicts.clear());
        }
    });
    Effect::new(move || {
        _ = (is_signed_out(), returned.track());
        spawn_scoped(async move { set_if_changed(store.identity, Some(api.identity().await)) });
    });
}

fn follow_cluster(console: Console, api: Api) {
    let Console { store, navigation, .. } = console;
    follow_identity(store, api);
    spawn_scoped(follow(api, collection_path(Kind::Scheduler, ""), store.schedulers));

    // One quota is a small part of the list, and is all that its page needs at first.
    let route = untrack(|| navigation.route());
    let is_held = RwSignal::new(route.section() == Section::Quotas && !route.name().is_empty());
    if is_held.get_untracked() {
        spawn_scoped(async move {
            if let Ok(quotas) = api.cluster_quotas(Quota::decoder(), Some(&[route.name().into()])).await {
                yield_to_browser().await;
                quotas.items.iter().for_each(|quota| store.quotas.learn(quota, true));
                store.quotas.announce();
                yield_to_browser().await;
            }
            is_held.set(false);
        });
    }
    when_due(console, is_held, Kind::Node, move || follow_nodes(api, store.nodes));
    when_due(console, is_held, Kind::Project, move || follow_projects(api, store));
    when_due(console, is_held, Kind::Quota, move || follow_quotas(api, store));
}

fn order(route: &Route) -> [Kind; 3] {
    match route.section() {
        Section::Nodes => [Kind::Node, Kind::Project, Kind::Quota],
        Section::Quotas if route.name().is_empty() => [Kind::Quota, Kind::Project, Kind::Node],
        _ => [Kind::Project, Kind::Quota, Kind::Node],
    }
}

/// Lists that load at once slow each other down, so each waits for those ahead of it.
fn when_due<F: Future<Output = ()> + 'static>(
    console: Console,
    is_held: RwSignal<bool>,
    kind: Kind,
    follow: impl Fn() -> F + 'static,
) {
    let order = console.navigation.part(order);
    // The audit reads all that it needs by itself. It may fail, so the lists do not wait for ever.
    let (is_on_audit, since) =
        (console.navigation.part(|route| route.section() == Section::Audit), console.store.time());
    let is_auditing = move || {
        is_on_audit.get()
            && console.store.audit.read().is_none()
            && console.store.now.get() - since < AUDIT_HEAD_START_SECONDS
    };
    let is_held = move || is_held.get() || is_auditing();
    let is_due = Memo::new(move |was_due| {
        let is_busy = |ahead: Kind| console.store.is_loading(ahead);
        was_due == Some(&true) || !is_held() && !order.get().into_iter().take_while(|ahead| *ahead != kind).any(is_busy)
    });
    Effect::new(move || {
        if is_due.get() {
            spawn_scoped(follow());
        }
    });
}
