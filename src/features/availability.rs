//! The words for data that is late, forbidden, not installed, unreadable or stale.

use client::Freshness;
use leptos::prelude::*;
use model::object::{Kind, Target};
use model::quota::QuotaCoverage;
use model::text::{Text, age, counted};

use super::links::quota_chips;
use crate::features::console::Console;
use crate::store::{ListState, Load, Store};
use crate::widgets::message::{Tone, empty, notice, skeleton, status};
use crate::widgets::table::{Cell, Progress};
use crate::widgets::text::code;

pub const AMONG_SEEN: &str = " among those that can be seen";

/// What stands in for objects that are not here. Nothing when they are.
pub fn absence(kind: Kind, load: &Load) -> Option<AnyView> {
    let noun = kind.noun();
    Some(match load {
        Load::NamesOnly | Load::Complete => return None,
        Load::Loading => skeleton(10),
        Load::Forbidden(reason) => empty(format!("You are not permitted to list {noun}s"), reason.clone()),
        Load::NotCollected(reason) => {
            empty(format!("The snapshot does not say what {noun}s there are"), reason.clone())
        }
        Load::Failed(reason) => empty(format!("The {noun}s could not be loaded"), format!("{reason} Trying again.")),
        Load::NotInstalled if kind == Kind::Quota => empty(
            "This cluster has no ClusterResourceQuotas",
            "They are part of OpenShift, and this server does not have the quota.openshift.io API installed. \
             Nodes and projects work without it.",
        ),
        Load::NotInstalled if kind == Kind::Scheduler => {
            empty("This cluster has no default node selector", "That setting is part of OpenShift.")
        }
        Load::NotInstalled => {
            empty("There is no Kubernetes API here", "Check the proxy, and apiBase in the console’s config.json.")
        }
    })
}

/// The same, for a cell that depends on another kind.
pub fn absent_cell(load: &Load) -> Option<Cell> {
    match load {
        Load::NamesOnly | Load::Complete => None,
        Load::Loading | Load::Failed(_) => Some(Cell::Pending),
        Load::Forbidden(_) => Some(Cell::Status(Tone::Quiet, "Not permitted".into())),
        Load::NotCollected(_) => Some(Cell::Status(Tone::Quiet, "Not collected".into())),
        Load::NotInstalled => Some(Cell::Status(Tone::Quiet, "Not installed".into())),
    }
}

/// For a table of one kind, whose columns also draw on others.
pub fn progress(store: Store, kind: Kind, others: &[Kind]) -> Progress {
    match store.load(kind) {
        Load::Loading | Load::Failed(_) => Progress::RowsArriving,
        Load::NamesOnly => Progress::ColumnsArriving,
        _ if others.iter().any(|other| store.is_arriving(*other)) => Progress::ColumnsArriving,
        _ => Progress::Done,
    }
}

pub fn unreadable_notice(kind: Kind, list: ListState) -> impl IntoView {
    move || {
        let unreadable = list.unreadable.get();
        let line = |each: &wire::Unreadable| view! { <div>{(!each.name.is_empty()).then(|| (code(&each.name), ": "))} {each.reason.to_string()}</div> };
        let is_counted = unreadable.iter().all(|each| !each.name.is_empty());
        let subject =
            if is_counted { counted(unreadable.len(), kind.noun()) } else { format!("Some {}s", kind.noun()) };
        let title = format!("{subject} could not be read, and left out");
        (!unreadable.is_empty()).then(|| notice(Tone::Warn, title, unreadable.iter().take(3).map(line).collect_view()))
    }
}

fn watched(store: Store) -> impl Iterator<Item = ListState> {
    Kind::CLUSTER
        .into_iter()
        .map(move |kind| store.state(kind))
        .chain(store.lists.all().into_iter().map(|list| list.state))
}

/// That of the list which is furthest behind.
fn worst_freshness(store: Store) -> Freshness {
    let rank = |freshness: &Freshness| match freshness {
        Freshness::Stale { since, .. } => (0, *since),
        Freshness::Polled { at } => (1, *at),
        Freshness::Paused => (2, 0),
        Freshness::Live => (3, 0),
    };
    watched(store).map(|list| list.freshness.get()).min_by_key(rank).unwrap_or(Freshness::Live)
}

pub fn connection(Console { store, source, has_api, .. }: Console) -> impl IntoView {
    let words = Memo::new(move |_| match worst_freshness(store) {
        _ if !source.is_live() => (Tone::Quiet, "Offline".into()),
        _ if !has_api.get() => (Tone::Quiet, "No cluster".into()),
        Freshness::Stale { since, .. } => (Tone::Warn, format!("Stale, {} old", age(store.now.get() - since))),
        _ if watched(store).any(|list| matches!(list.load.get(), Load::Failed(_))) => (Tone::Warn, "Retrying".into()),
        Freshness::Polled { at } => (Tone::Quiet, format!("Polling, {} old", age(store.now.get() - at))),
        Freshness::Paused => (Tone::Quiet, "Paused".into()),
        Freshness::Live if watched(store).all(|list| list.load.get() == Load::Loading) => {
            (Tone::Quiet, "Connecting".into())
        }
        Freshness::Live => (Tone::Good, "Live".into()),
    });
    move || status(words.read().0, words.get().1)
}

pub fn stale_banner(Console { config, store, source, .. }: Console) -> impl IntoView {
    let staleness = Memo::new(move |_| match worst_freshness(store) {
        Freshness::Stale { since, reason } => Some((since, reason)),
        _ => None,
    });
    let age =
        move || staleness.get().map(|(since, _)| format!("What you see is {} old.", age(store.now.get() - since)));
    let reason = Memo::new(move |_| staleness.get().map(|(_, reason)| reason));
    // Signing in happens in a new tab, so that this one keeps its draft. The two tabs share the cookie.
    let remedy = move || match &config.sign_in {
        Some(address) => view! {
            <a href=address.clone() target="_blank" rel="noopener">
                "Sign in again"
            </a>
        }
        .into_any(),
        None => view! {
            <a href="." target="_blank" rel="noopener">
                "Sign in again"
            </a>
            "Behind a local proxy, log in with oc and start the proxy again."
        }
        .into_any(),
    };
    let banner = move || {
        let words = match source.is_signed_out() {
            true => (status(Tone::Warn, "Your sign-in has expired."), remedy()),
            false => (status(Tone::Warn, "Reconnecting."), reason.get()?.into_any()),
        };
        Some(view! { <div class="banner">{words} <span aria-live="off">{age}</span></div> })
    };
    view! { <div role="status">{banner}</div> }
}

/// For the lists that hold less than the cluster does.
pub fn coverage_note(store: Store, kind: Kind) -> impl IntoView {
    move || {
        let text = match kind {
            _ if matches!(store.load(kind), Load::NotCollected(_))
                && store.with_metas(kind, |all| all.next().is_some()) =>
            {
                Some("These are the single objects that the files hold. The cluster may have others.")
            }
            _ if !store.load(kind).has_all_rows() => None,
            Kind::Project if !store.sees_all_projects() => {
                Some("These are the projects that can be seen. The cluster may have others.")
            }
            Kind::Quota if store.quota_coverage() != QuotaCoverage::Whole => {
                Some("These are the quotas that can be seen. The cluster may have others.")
            }
            _ => None,
        };
        text.map(|text| view! { <p class="hint">{text}</p> })
    }
}

/// For a list of the quotas over a project, which may be empty only because the others are not known.
pub fn quotas_cell(store: Store, names: &[Text]) -> Cell {
    if names.is_empty() && !store.sees_quotas_over_projects() {
        Cell::Status(Tone::Quiet, "Not known".into())
    } else {
        quota_chips(names)
    }
}

/// Whether an object that is missing from its list may exist all the same.
pub fn may_be_unseen(store: Store, kind: Kind) -> bool {
    match kind {
        Kind::Project => !store.sees_all_projects(),
        Kind::Quota => store.quota_coverage() != QuotaCoverage::Whole,
        Kind::Node => !store.nodes.state.unreadable.read().is_empty(),
        _ => false,
    }
}

/// Stands in for an object that is not in its list.
pub fn missing(store: Store, Target { kind, namespace, name, .. }: &Target) -> AnyView {
    let (list, noun) = (store.state_in(*kind, namespace), kind.noun());
    absence(*kind, &list.load.read()).unwrap_or_else(|| {
        let unreadable =
            list.unreadable.read().iter().find(|each| each.name == *name).map(|each| each.reason.to_string());
        match (unreadable, may_be_unseen(store, *kind), store.source.is_live()) {
            (Some(reason), ..) => empty(format!("This {noun} could not be read"), reason),
            (_, true, true) => {
                empty(format!("There is no such {noun}{AMONG_SEEN}"), "It does not exist, or is not yours to see.")
            }
            (_, true, false) => empty(
                format!("This {noun} was not collected"),
                format!("The files hold only some of the cluster’s {noun}s."),
            ),
            (_, false, _) => {
                empty(format!("There is no such {noun}"), "It may have been deleted, or its name mistyped.")
            }
        }
    })
}

/// Ends a sentence that holds only for the projects that are here.
pub fn among_seen(store: Store) -> &'static str {
    if store.sees_all_projects() { "" } else { AMONG_SEEN }
}
