//! Refuses a creation that a cluster quota has no room for, in the words of OpenShift's plugin.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use model::pod::{Pod, Side};
use model::quantity::Quantity;
use model::quota::Quota;
use model::text::Text;
use model::usage::{Counter, ProjectInventory};
use serde_json::Value;

use super::{Creation, Verdict};
use crate::FROZEN;
use crate::api::{self, QUOTAS, text};
use crate::mirror::{Mirror, World};

/// How long a creation that never shows is taken to be on its way.
const BOOKING_LIFE: Duration = Duration::from_secs(2);

/// What has been admitted and not yet seen. Without it, a burst of creations would pass a limit together.
#[derive(Default)]
pub struct Bookings(Mutex<Vec<Booking>>);

struct Booking {
    kind: String,
    project: Text,
    name: String,
    held: ProjectInventory,
    at: Instant,
}

impl Bookings {
    fn open(&self, world: &World) -> MutexGuard<'_, Vec<Booking>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|each| each.at.elapsed() < BOOKING_LIFE && !world.has(&each.kind, &each.project, &each.name));
        all
    }

    /// Ends each booking as soon as its object shows, since that may go again before the next creation.
    pub async fn follow(self: Arc<Self>, mirror: Mirror) {
        let mut changes = mirror.changes();
        loop {
            changes.next().await;
            drop(self.open(&mirror.world()));
        }
    }
}

pub async fn admit(mirror: &Mirror, bookings: &Bookings, creation: &Creation<'_>) -> Result<Verdict> {
    let Creation { kind, object, project, is_dry_run } = creation;
    if !project.is_quota_enforced() {
        return Ok(Ok(None));
    }
    let mut quotas = current_quotas(mirror).await?;
    quotas.retain(|quota| quota.selector.matches(&project.meta));
    let (held, now) = (as_inventory(kind, object)?, jiff::Timestamp::now().as_second());

    let world = mirror.world();
    let mut bookings = bookings.open(&world);
    for quota in &quotas {
        let recount = |resource: &str| -> Option<Quantity> {
            let booked =
                bookings.iter().filter(|each| quota.row(&each.project).is_some() || each.project == project.meta.name);
            let booked: Quantity = booked.filter_map(|each| each.held.charge(resource, &quota.scopes, now)).sum();
            let members = world.members(quota).map(|each| world.inventory(&each.meta.name));
            Some(booked + members.map(|each| each.charge(resource, &quota.scopes, now).unwrap_or_default()).sum())
        };
        let stated = |resource: &str| quota.status.as_ref()?.used.get(resource).copied();
        let used: &dyn Fn(&str) -> _ = if quota.meta.annotations.get(FROZEN).is_some() { &stated } else { &recount };
        if let Some(reason) = refusal(quota, object, &held, used, now) {
            return Ok(Err(reason));
        }
    }
    if !is_dry_run && !quotas.is_empty() {
        let (project, name) = (project.meta.name.clone(), text(object, "/metadata/name").into());
        bookings.push(Booking { kind: kind.clone(), project, name, held, at: Instant::now() });
    }
    Ok(Ok(None))
}

/// The mirror's quotas, with any that it has not caught up with read afresh.
async fn current_quotas(mirror: &Mirror) -> Result<Vec<Arc<Quota>>> {
    let mut quotas = Vec::new();
    for meta in api::list_metadata(&mirror.client, QUOTAS).await? {
        let known = mirror.world().quotas.get("", &meta.name).filter(|known| !known.meta.is_older_than(&meta)).cloned();
        quotas.extend(match known {
            Some(known) => Some(known),
            None => api::find(&mirror.client, &format!("{QUOTAS}/{}", meta.name))
                .await?
                .as_ref()
                .map(api::decode)
                .transpose()?
                .map(Arc::new),
        });
    }
    Ok(quotas)
}

/// A project that holds only this object, and of which no other kind is known.
fn as_inventory(kind: &str, object: &Value) -> Result<ProjectInventory> {
    let mut held = ProjectInventory::default();
    match kind {
        "pods" => held.pods = Some(vec![Arc::new(api::decode(object)?)]),
        "services" => held.services = Some(vec![Arc::new(api::decode(object)?)]),
        "persistentvolumeclaims" => held.claims = Some(vec![Arc::new(api::decode(object)?)]),
        _ => _ = held.counts.insert(kind.into(), 1),
    }
    Ok(held)
}

/// The limits are those in the status, so a quota without one refuses nothing.
fn refusal(
    quota: &Quota,
    object: &Value,
    held: &ProjectInventory,
    used: &dyn Fn(&str) -> Option<Quantity>,
    now: i64,
) -> Option<String> {
    let (name, pod) = (&quota.meta.name, held.pods.iter().flatten().next());
    if pod.is_some_and(|pod| !quota.scopes.iter().all(|scope| scope.takes_pod(pod))) {
        return None;
    }
    let limits = quota.status.as_ref()?.hard.iter();
    let asked: Vec<(&Text, Quantity, Quantity)> = limits
        .filter_map(|(resource, hard)| Some((resource, held.charge(resource, &quota.scopes, now)?, *hard)))
        .collect();
    let unstated: Vec<String> = asked.iter().filter_map(|(resource, ..)| unstated(pod?, object, resource)).collect();
    if !unstated.is_empty() {
        return Some(format!("failed quota: {name}: must specify {}", unstated.join("; ")));
    }
    let figures = |&(resource, requested, hard): &(&Text, Quantity, Quantity)| {
        Some((resource.clone(), [requested, used(resource)?, hard]))
    };
    let Some(mut exceeded) = asked.iter().map(figures).collect::<Option<Vec<_>>>() else {
        let resources: Vec<&str> = asked.iter().map(|(resource, ..)| &***resource).collect();
        return Some(format!("status unknown for quota: {name}, resources: {}", resources.join(",")));
    };
    exceeded.retain(|(_, [requested, used, hard])| !requested.is_zero() && *used + *requested > *hard);
    let [requested, used, limited] = [0, 1, 2].map(|at| {
        exceeded
            .iter()
            .map(|(resource, figures)| format!("{resource}={}", figures[at].canonical()))
            .collect::<Vec<_>>()
            .join(",")
    });
    (!exceeded.is_empty())
        .then(|| format!("exceeded quota: {name}, requested: {requested}, used: {used}, limited: {limited}"))
}

/// "requests.cpu for: a,b", if the pod must state that figure and those containers do not.
fn unstated(pod: &Pod, object: &Value, resource: &str) -> Option<String> {
    let Counter::PodCost(side, name @ ("cpu" | "memory")) = Counter::of(resource)? else { return None };
    let part = if side == Side::Requests { "requests" } else { "limits" };
    let containers =
        ["initContainers", "containers"].into_iter().filter_map(|list| object["spec"][list].as_array()).flatten();
    let mut lacking: Vec<&str> =
        containers.filter(|each| each["resources"][part][name].is_null()).map(|each| text(each, "/name")).collect();
    lacking.sort_unstable();
    (!pod.size.states(side, name)).then(|| format!("{resource} for: {}", lacking.join(",")))
}
