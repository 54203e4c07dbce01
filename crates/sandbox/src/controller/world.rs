//! What the controller knows, and which quotas that leaves out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use model::meta::Meta;
use model::pod::Pod;
use model::project::Project;
use model::quota::Quota;
use model::text::Text;
use model::usage::{Claim, Need, ProjectInventory, Service};
use serde_json::Value;

use super::feed::Feed;
use super::{FROZEN, status};

#[derive(Default)]
pub struct World {
    pub quotas: Feed<Quota>,
    pub projects: Feed<Project>,
    pub pods: Feed<Pod>,
    pub services: Feed<Service>,
    pub claims: Feed<Claim>,
    /// Kinds that are only counted, by `resource.group`.
    pub counted: BTreeMap<Text, Feed<Meta>>,
}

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

impl World {
    pub fn kinds_not_followed(&self) -> Vec<Text> {
        let kinds = self.quotas.all().flat_map(|quota| quota.needs()).filter_map(|need| match need {
            Need::Count(kind) if !self.counted.contains_key(&kind) => Some(kind),
            _ => None,
        });
        kinds.collect::<BTreeSet<Text>>().into_iter().collect()
    }

    /// The status patch of each quota that is out of date. None until every kind has been listed.
    pub fn due_patches(&mut self, now: i64) -> Option<Vec<(Text, Value)>> {
        let listed = [&self.quotas.is_listed, &self.projects.is_listed, &self.pods.is_listed];
        let more = [&self.services.is_listed, &self.claims.is_listed];
        if !listed.into_iter().chain(more).chain(self.counted.values().map(|feed| &feed.is_listed)).all(|is| *is) {
            return None;
        }
        let edited = take(&mut self.quotas.changed);
        let mut changes = Changes { everything: take(&mut self.quotas.was_relisted), ..Changes::default() };
        changes.take_from(&mut self.projects);
        changes.take_from(&mut self.pods);
        changes.take_from(&mut self.services);
        changes.take_from(&mut self.claims);
        self.counted.values_mut().for_each(|feed| changes.take_from(feed));
        let leaving = self.pods.all().filter(|pod| pod.meta.deleted.is_some());
        changes.namespaces.extend(leaving.map(|pod| pod.meta.namespace.clone()));

        let is_affected = |quota: &Quota| {
            let selects =
                |name: &Text| self.projects.named(name).is_some_and(|each| quota.selector.matches(&each.meta));
            changes.everything
                || edited.contains(&quota.meta.name)
                || changes.namespaces.iter().any(|name| quota.row(name).is_some() || selects(name))
        };
        let thawed = self.quotas.all().filter(|quota| quota.meta.annotations.get(FROZEN).is_none());
        let patch = |quota: &Quota| {
            let members = self.projects.all().filter(|project| quota.selector.matches(&project.meta));
            let rows = members.map(|each| (each.meta.name.clone(), self.inventory(&each.meta.name).usage(quota, now)));
            Some((quota.meta.name.clone(), status::patch(quota, rows)?))
        };
        Some(thawed.filter(|quota| is_affected(quota)).filter_map(|quota| patch(quota)).collect())
    }

    fn inventory(&self, namespace: &str) -> ProjectInventory {
        ProjectInventory {
            pods: Some(self.pods.within(namespace).cloned().collect()),
            services: Some(self.services.within(namespace).cloned().collect()),
            claims: Some(self.claims.within(namespace).cloned().collect()),
            limit_ranges: None,
            local_quotas: None,
            counts: self.counted.iter().map(|(kind, feed)| (kind.clone(), feed.within(namespace).count())).collect(),
        }
    }
}
