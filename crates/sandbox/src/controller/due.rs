//! Which quotas the cluster's latest changes have left out of date.

use std::collections::BTreeSet;
use std::mem::take;

use model::quota::Quota;
use model::text::Text;
use model::usage::Need;
use serde_json::Value;

use super::status;
use crate::FROZEN;
use crate::mirror::{Feed, World};

#[derive(Default)]
struct Changes {
    everything: bool,
    namespaces: BTreeSet<Text>,
}

impl Changes {
    fn take_from<T>(&mut self, feed: &mut Feed<T>) {
        self.everything |= take(&mut feed.was_relisted);
        self.namespaces.append(&mut feed.changed);
    }
}

pub fn kinds_not_followed(world: &World) -> Vec<Text> {
    let kinds = world.quotas.all().flat_map(|quota| quota.needs()).filter_map(|need| match need {
        Need::Count(kind) if !world.counted.contains_key(&kind) => Some(kind),
        _ => None,
    });
    kinds.collect::<BTreeSet<Text>>().into_iter().collect()
}

/// The status patch of each quota that is out of date. None until every kind has been listed.
pub fn patches(world: &mut World, now: i64) -> Option<Vec<(Text, Value)>> {
    if !world.is_listed() {
        return None;
    }
    let edited = take(&mut world.quotas.changed);
    let mut changes = Changes { everything: take(&mut world.quotas.was_relisted), ..Changes::default() };
    changes.take_from(&mut world.projects);
    changes.take_from(&mut world.pods);
    changes.take_from(&mut world.services);
    changes.take_from(&mut world.claims);
    world.counted.values_mut().for_each(|feed| changes.take_from(feed));
    let leaving = world.pods.all().filter(|pod| pod.meta.deleted.is_some());
    changes.namespaces.extend(leaving.map(|pod| pod.meta.namespace.clone()));

    let is_affected = |quota: &Quota| {
        let selects = |name: &Text| world.projects.get("", name).is_some_and(|each| quota.selector.matches(&each.meta));
        changes.everything
            || edited.contains(&quota.meta.name)
            || changes.namespaces.iter().any(|name| quota.row(name).is_some() || selects(name))
    };
    let thawed = world.quotas.all().filter(|quota| quota.meta.annotations.get(FROZEN).is_none());
    let patch = |quota: &Quota| {
        let rows = world
            .members(quota)
            .map(|each| (each.meta.name.clone(), world.inventory(&each.meta.name).usage(quota, now)));
        Some((quota.meta.name.clone(), status::patch(quota, rows)?))
    };
    Some(thawed.filter(|quota| is_affected(quota)).filter_map(|quota| patch(quota)).collect())
}
