//! How much more a project can really have, under all its quotas at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Quota, Status};
use crate::meta::Meta;
use crate::order;
use crate::pod::Side;
use crate::project::Project;
use crate::quantity::Quantity;
use crate::text::Text;
use crate::usage::{Counter, Scope};

/// A project's own ResourceQuota.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LocalQuota {
    pub meta: Meta,
    pub scopes: Vec<Scope>,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    /// With its scopes, if the limit holds only for some pods.
    pub title: Text,
    pub resource: Text,
    pub left: Quantity,
    /// What the project itself uses, by the binding quota's count.
    pub used_here: Option<Quantity>,
    pub bound_by: Text,
    pub is_cluster_quota: bool,
}

/// The tightest limit on each resource and scope, least room first. A quota whose status lacks the project says nothing true about its room.
pub fn room(project: &Project, cluster_quotas: &[Arc<Quota>], local_quotas: &[Arc<LocalQuota>]) -> Vec<Room> {
    let enforced = cluster_quotas
        .iter()
        .filter(|quota| project.is_quota_enforced() && quota.counted_row(&project.meta.name).is_some());
    let shared = enforced.filter_map(|quota| Some((&quota.meta, &quota.scopes, quota.status.as_ref()?, true)));
    let local = local_quotas.iter().map(|quota| (&quota.meta, &quota.scopes, &quota.status, false));

    let mut tightest: BTreeMap<Text, Room> = BTreeMap::new();
    for (meta, scopes, status, is_cluster_quota) in shared.chain(local) {
        for (resource, &hard) in status.hard.iter() {
            let Some(&used) = status.used.get(resource) else { continue };
            let name = match Counter::of(resource) {
                Some(Counter::PodCost(Side::Requests, name)) => format!("requests.{name}"),
                Some(Counter::Objects(kind)) if !kind.contains('.') => kind.into(),
                Some(Counter::Services | Counter::Claims(None)) => resource.trim_start_matches("count/").into(),
                _ => resource.to_string(),
            };
            // A pod that states cpu or memory is never BestEffort, so that scope does not narrow a limit on them.
            let is_compute = matches!(Counter::of(resource), Some(Counter::PodCost(_, "cpu" | "memory")));
            let narrowing = scopes.iter().filter(|scope| !(is_compute && &*scope.name == "NotBestEffort"));
            let within = narrowing.map(Scope::to_string).collect::<Vec<_>>().join(", ");
            let title = Text::from(if within.is_empty() { name } else { format!("{name} ({within})") });
            let used_here = if is_cluster_quota {
                status.rows.get(&project.meta.name).and_then(|row| row.get(resource)).copied()
            } else {
                Some(used)
            };
            let left = (hard - used).max(Quantity::ZERO);
            if tightest.get(&title).is_none_or(|known| left < known.left) {
                let room = Room {
                    title: title.clone(),
                    resource: resource.clone(),
                    left,
                    used_here,
                    bound_by: meta.name.clone(),
                    is_cluster_quota,
                };
                tightest.insert(title, room);
            }
        }
    }
    let mut rooms: Vec<Room> = tightest.into_values().collect();
    order::sort_by_key(&mut rooms, |room| (room.title.split(' ').next().map(str::to_owned), room.left));
    rooms
}
