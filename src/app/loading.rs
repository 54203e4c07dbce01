//! Starts the watches, with what the open page needs ahead of the rest.

use crate::platform::reactive::until;
use std::time::Duration;

use client::{Client, Interest, Scope};
use gloo_timers::future::sleep;
use leptos::ev;
use leptos::prelude::*;
use model::object::Kind;
use model::placement::Scheduler;
use model::quota::Quota;
use model::resource::SCHEDULERS;
use model::text::Text;
use wire::Decode;

use crate::features::console::Console;
use crate::platform::clock::{until_visible, yield_to_browser};
use crate::platform::reactive::{set_if_changed, spawn_scoped};
use crate::route::{Page, Route, Section};
use crate::store::Store;

const AUDIT_HEAD_START_SECONDS: i64 = 5;
const API_RECHECK: Duration = Duration::from_secs(10);

pub fn start(console: Console) {
    let Console { lazy, source, store, has_api, .. } = console;
    work_ahead(store);
    lazy.services.once_loaded(move |services| (services.start)(console));
    let Some(client) = source.client() else {
        // That part has opened the snapshot, so it is here.
        return lazy
            .files
            .loaded()
            .zip(source.snapshot())
            .into_iter()
            .for_each(|(files, snapshot)| (files.fill_store)(store, &snapshot));
    };
    spawn_scoped(look_for_api(console, client));
    // Someone else who signs in has other rights, and may see other things.
    let user_changes = user_changes(store);
    Effect::new(move || {
        store.rereads.track();
        if user_changes.get() > 0 {
            untrack(|| store.start_over());
        }
        if has_api.get() {
            untrack(|| watch_cluster(console, client));
        }
    });
}

/// With no API behind it, the console starts on the page that opens files.
async fn look_for_api(Console { has_api, navigation, .. }: Console, client: &Client) {
    while !client.is_there().await {
        if has_api.get_untracked() {
            has_api.set(false);
            navigation.adjust(|route| {
                if route.page == Page::Overview {
                    route.page = Page::Open;
                }
            });
        }
        sleep(API_RECHECK).await;
        until_visible().await;
    }
    set_if_changed(has_api, true);
}

/// What the other pages draw on is worked out as soon as the lists are here, so that no click waits for it.
fn work_ahead(store: Store) {
    let is_ready = Memo::new(move |_| !store.is_any_arriving());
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
fn watch_identity(store: Store, client: &'static Client) {
    let returned = Trigger::new();
    let listener = window_event_listener(ev::focus, move |_| returned.notify());
    on_cleanup(move || listener.remove());
    Effect::new(move |was_signed_out: Option<bool>| {
        let is_signed_out = store.source.is_signed_out();
        returned.track();
        if was_signed_out == Some(true) && !is_signed_out {
            store.permissions.forget();
        }
        spawn_scoped(async move {
            let known = store.identity.get_untracked();
            if known.is_none() || known.and_then(|known| known.user) != client.user().await {
                set_if_changed(store.identity, Some(client.identity().await));
            }
        });
        is_signed_out
    });
}

fn watch_cluster(console: Console, client: &'static Client) {
    let Console { store, navigation, .. } = console;
    watch_identity(store, client);
    Effect::new(move || {
        if !can_do_with_node_labels(&navigation.route()) {
            store.want_whole_nodes();
        }
    });
    spawn_scoped(store.schedulers.take_events(client.watch(SCHEDULERS, Scope::Cluster, Scheduler::decoder())));
    // One quota is a small part of the list, and is all that its page needs at first.
    let is_held = RwSignal::new(false);
    if let Page::Quota(name) = navigation.route().page {
        is_held.set(true);
        spawn_scoped(async move {
            if let Ok(quota) = client.read_quota(&name, None, Quota::decoder()).await {
                yield_to_browser().await;
                store.quotas.learn(quota, true);
                store.quotas.announce();
                yield_to_browser().await;
            }
            is_held.set(false);
        });
    }
    when_due(console, is_held, Kind::Node, move || {
        store.nodes.take_events(client.watch_nodes(until(store.wants_whole_nodes.into())))
    });
    when_due(console, is_held, Kind::Project, move || store.projects.take_events(client.watch_projects()));
    when_due(console, is_held, Kind::Quota, move || {
        store.quotas.take_events(client.watch_quotas(move || untrack(|| interest(console))))
    });
}

/// For a user who can read quotas only through their own projects.
fn interest(Console { store, navigation, .. }: Console) -> Option<Interest> {
    let projects = (!store.load(Kind::Project).is_arriving()).then(|| store.projects.objects.get())?;
    let route = navigation.route();
    let focus = match &route.page {
        Page::Quota(name) => {
            store.quotas.get(name).and_then(|quota| Some(quota.members(&projects).first()?.meta.name.clone()))
        }
        _ => (route.section() == Section::Projects).then(|| route.name().into()),
    };
    Some(Interest { projects, focus })
}

/// Whole nodes are most of the bytes that the console reads, and these pages only count nodes by their labels.
fn can_do_with_node_labels(route: &Route) -> bool {
    matches!(route.section(), Section::Projects | Section::Quotas | Section::Audit)
        && route.name().is_empty()
        && route.form.is_none()
        && route.measures.is_empty()
}

fn order(route: &Route) -> [Kind; 3] {
    match route.section() {
        Section::Nodes | Section::Capacity => [Kind::Node, Kind::Project, Kind::Quota],
        Section::Quotas if route.name().is_empty() => [Kind::Quota, Kind::Project, Kind::Node],
        _ => [Kind::Project, Kind::Quota, Kind::Node],
    }
}

/// Lists that load at once slow each other down, so each waits for those ahead of it.
fn when_due<F: Future<Output = ()> + 'static>(
    console: Console,
    is_held: RwSignal<bool>,
    kind: Kind,
    watch: impl Fn() -> F + 'static,
) {
    let Console { store, navigation, .. } = console;
    let (order, is_on_audit, since) =
        (navigation.part(order), navigation.part(|route| route.section() == Section::Audit), store.time());
    // The audit has no use for the nodes.
    let is_auditing = move || {
        let has_finished =
            || store.audits.latest.read().iter().any(|round| round.report.quotas.iter().all(|each| each.is_finished));
        is_on_audit.get() && !has_finished() && store.now.get() - since < AUDIT_HEAD_START_SECONDS
    };
    let is_due = Memo::new(move |was_due| {
        // Quotas that are read through projects wait for those.
        let is_busy =
            |ahead: Kind| store.is_loading(ahead) && !(ahead == Kind::Quota && store.quotas.state.is_narrowed.get());
        let must_wait = || {
            is_held.get()
                || kind == Kind::Node && is_auditing()
                || order.get().into_iter().take_while(|ahead| *ahead != kind).any(is_busy)
        };
        was_due == Some(&true) || !must_wait()
    });
    Effect::new(move || {
        if is_due.get() {
            spawn_scoped(watch());
        }
    });
}
