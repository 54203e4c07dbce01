//! The words for data that is late, forbidden, not installed, unreadable or stale.

use leptos::prelude::*;
use model::object::Kind;
use model::quota::QuotaCoverage;
use model::text::{Text, age, counted};

use super::links::quota_chips;
use crate::cluster::is_signed_out;
use crate::features::console::Console;
use crate::store::{Freshness, Load, Store};
use crate::widgets::message::{Tone, empty, notice, skeleton, status};
use crate::widgets::table::{Cell, Progress};
use crate::widgets::text::code;

const AMONG_SEEN: &str = " among those that can be seen";
const FOLLOWED: [Kind; 5] = [Kind::Node, Kind::Project, Kind::Quota, Kind::Pod, Kind::Scheduler];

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
        _ if others.iter().any(|other| store.load(*other).is_arriving()) => Progress::ColumnsArriving,
        _ => Progress::Done,
    }
}

pub fn unreadable_notice(store: Store, kind: Kind) -> impl IntoView {
    move || {
        let unreadable = store.unreadable(kind);
        let line = |each: &wire::Unreadable| view! { <div>{(!each.name.is_empty()).then(|| (code(&each.name), ": "))} {each.reason.to_string()}</div> };
        let is_counted = unreadable.iter().all(|each| !each.name.is_empty());
        let subject =
            if is_counted { counted(unreadable.len(), kind.noun()) } else { format!("Some {}s", kind.noun()) };
        let title = format!("{subject} could not be read, and left out");
        (!unreadable.is_empty()).then(|| notice(Tone::Warn, title, unreadable.iter().take(3).map(line).collect_view()))
    }
}

/// That of the collection which is furthest behind.
fn worst_freshness(store: Store) -> Freshness {
    let rank = |freshness: &Freshness| match freshness {
        Freshness::Stale { since, .. } => (0, *since),
        Freshness::Polled { at } => (1, *at),
        Freshness::Live => (2, 0),
    };
    FOLLOWED.map(|kind| store.freshness(kind)).into_iter().min_by_key(rank).unwrap_or(Freshness::Live)
}

pub fn connection(Console { store, source, has_api, .. }: Console) -> impl IntoView {
    let loads = move || FOLLOWED.map(|kind| store.load(kind));
    move || match worst_freshness(store) {
        _ if source.api().is_none() => status(Tone::Quiet, "Offline"),
        _ if !has_api.get() => status(Tone::Quiet, "No cluster"),
        Freshness::Stale { since, .. } => status(Tone::Warn, format!("Stale, {} old", age(store.now.get() - since))),
        Freshness::Polled { at } => status(Tone::Quiet, format!("Polling, {} old", age(store.now.get() - at))),
        Freshness::Live if loads().iter().any(|load| matches!(load, Load::Failed(_))) => status(Tone::Warn, "Retrying"),
        Freshness::Live if loads().iter().all(|load| *load == Load::Loading) => status(Tone::Quiet, "Connecting"),
        Freshness::Live => status(Tone::Good, "Live"),
    }
}

pub fn stale_banner(Console { config, store, source, .. }: Console) -> impl IntoView {
    let staleness = Memo::new(move |_| match worst_freshness(store) {
        Freshness::Stale { since, reason } => Some((since, reason)),
        _ => None,
    });
    let age =
        move || staleness.get().map(|(since, _)| format!("What you see is {} old.", age(store.now.get() - since)));
    let reason = Memo::new(move |_| staleness.get().map(|(_, reason)| reason));
    // Another tab signs in for this one too, which so keeps its draft.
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
        let words = match is_signed_out() && source.api().is_some() {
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

/// Stands in for an object that is not in its list.
pub fn missing(store: Store, kind: Kind, advice: impl IntoView + 'static) -> AnyView {
    absence(kind, &store.load(kind)).unwrap_or_else(|| {
        let among = match kind {
            Kind::Project => among_seen(store),
            Kind::Quota if store.quota_coverage() != QuotaCoverage::Whole => AMONG_SEEN,
            _ => "",
        };
        empty(format!("There is no such {}{among}", kind.noun()), advice)
    })
}

/// Ends a sentence that holds only for the projects that are here.
pub fn among_seen(store: Store) -> &'static str {
    if store.sees_all_projects() { "" } else { AMONG_SEEN }
}
