//! What the stand-ins know of the cluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::meta::Meta;
use model::pod::Pod;
use model::project::Project;
use model::quota::Quota;
use model::text::Text;
use model::usage::{Claim, ProjectInventory, Service};

use super::Feed;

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

impl World {
    pub fn is_listed(&self) -> bool {
        let own = [
            self.quotas.is_listed,
            self.projects.is_listed,
            self.pods.is_listed,
            self.services.is_listed,
            self.claims.is_listed,
        ];
        own.into_iter().chain(self.counted.values().map(|feed| feed.is_listed)).all(|is_listed| is_listed)
    }

    pub fn members<'a>(&'a self, quota: &'a Quota) -> impl Iterator<Item = &'a Arc<Project>> {
        self.projects.all().filter(|project| quota.selector.matches(&project.meta))
    }

    /// `kind` is a `resource.group`.
    pub fn has(&self, kind: &str, namespace: &str, name: &str) -> bool {
        match kind {
            "pods" => self.pods.get(namespace, name).is_some(),
            "services" => self.services.get(namespace, name).is_some(),
            "persistentvolumeclaims" => self.claims.get(namespace, name).is_some(),
            _ => self.counted.get(kind).is_some_and(|feed| feed.get(namespace, name).is_some()),
        }
    }

    pub fn inventory(&self, namespace: &str) -> ProjectInventory {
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
