//! The cluster as a preview knows it, and as a change would leave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::change::{Change, Edit, Field, ObjectChange, Verb};
use crate::gap::Gap;
use crate::meta::{FromDyn, named, position};
use crate::node::{Node, Taint};
use crate::object::{Kind, Object};
use crate::placement::Scheduler;
use crate::project::{Coverage, Project, REQUESTER};
use crate::quota::{Quota, QuotaCoverage};
use crate::text::Text;

/// A list is absent unless it is whole, and is sorted by name. A clone shares the lists until it changes one.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub nodes: Option<Arc<Vec<Arc<Node>>>>,
    pub projects: Option<Arc<Vec<Arc<Project>>>>,
    pub quotas: Option<Arc<Vec<Arc<Quota>>>>,
    pub default_node_selector: Option<Text>,
    /// Why a list is absent, or why one that is here cannot be relied on.
    pub gaps: BTreeMap<Kind, Gap>,
    pub coverage: Coverage,
    pub quota_coverage: QuotaCoverage,
    /// Each with the reason. One with no name stands for some that could not even be listed.
    pub unreadable_quotas: Vec<(Text, String)>,
    /// Who becomes the requester of a project that is requested.
    pub user: Option<Text>,
}

impl Cluster {
    /// Notes why a list was not read, or else which of its objects could not be. Tells whether the list may be used.
    pub fn take_list(&mut self, kind: Kind, gap: Option<Gap>, hole: Option<String>) -> bool {
        let is_usable = gap.as_ref().is_none_or(|gap| *gap == Gap::NotInstalled)
            && (hole.is_none() || matches!(kind, Kind::Project | Kind::Quota));
        match kind {
            Kind::Project if hole.is_some() => self.coverage = Coverage::Partial,
            Kind::Quota if hole.is_some() => self.quota_coverage = QuotaCoverage::Partial,
            _ => {}
        }
        self.gaps.extend(gap.or(hole.map(Gap::Failed)).map(|gap| (kind, gap)));
        is_usable
    }

    pub fn set_schedulers(&mut self, all: Option<Arc<Vec<Arc<Scheduler>>>>) {
        self.default_node_selector =
            all.map(|all| named(&all, "cluster").map(|it| it.default_node_selector.clone()).unwrap_or_default());
    }

    pub fn known_projects(&self) -> &[Arc<Project>] {
        self.projects.as_ref().map_or(&[], |all| all)
    }

    pub fn known_quotas(&self) -> &[Arc<Quota>] {
        self.quotas.as_ref().map_or(&[], |all| all)
    }

    /// A node, a project or a quota.
    pub fn get(&self, kind: Kind, name: &str) -> Option<Object> {
        match kind {
            Kind::Node => named(self.nodes.as_ref()?, name).cloned().map(Object::Node),
            Kind::Project => named(self.projects.as_ref()?, name).cloned().map(Object::Project),
            Kind::Quota => named(self.quotas.as_ref()?, name).cloned().map(Object::Quota),
            Kind::Pod | Kind::Scheduler => None,
        }
    }

    /// Whether an object that is not here does not exist.
    pub fn has_all(&self, kind: Kind) -> bool {
        self.gaps.get(&kind).is_none_or(|gap| *gap == Gap::NotInstalled)
            && match kind {
                Kind::Node => self.nodes.is_some(),
                Kind::Project => self.projects.is_some() && self.coverage == Coverage::Whole,
                Kind::Quota => self.quotas.is_some() && self.quota_coverage == QuotaCoverage::Whole,
                Kind::Pod | Kind::Scheduler => false,
            }
    }

    pub fn after(&self, change: &Change) -> Self {
        let mut after = self.clone();
        for write in &change.objects {
            match write.target.kind {
                Kind::Node => self.apply(&with_sequel(write), &mut after.nodes, Object::Node),
                Kind::Project => self.apply(write, &mut after.projects, Object::Project),
                Kind::Quota => self.apply(write, &mut after.quotas, Object::Quota),
                Kind::Scheduler => {
                    let default = write.edits.iter().find(|edit| edit.field == Field::DefaultNodeSelector);
                    let default = default.map(|edit| edit.after.clone().unwrap_or_default());
                    after.default_node_selector = default.or(after.default_node_selector);
                }
                Kind::Pod => {}
            }
        }
        after
    }

    fn apply<T: FromDyn>(&self, write: &ObjectChange, list: &mut Option<Arc<Vec<Arc<T>>>>, wrap: fn(Arc<T>) -> Object) {
        let Some(list) = list.as_mut().map(Arc::make_mut) else { return };
        let changed = |start: Object| T::from_dyn(write.applied_to(&start).into_dyn());
        match (position(list, ("", &write.target.name)), write.verb) {
            (Ok(at), Verb::Update) => {
                if let Some(object) = list.get_mut(at) {
                    *object = changed(wrap(object.clone())).unwrap_or_else(|| object.clone());
                }
            }
            (Ok(at), Verb::Delete) => _ = list.remove(at),
            (Err(at), Verb::Create | Verb::Request) => {
                let mut blank = Object::blank(write.target.kind, &write.target.name);
                blank
                    .meta_mut()
                    .annotations
                    .set(&REQUESTER.into(), self.user.clone().filter(|_| write.verb == Verb::Request));
                changed(blank).into_iter().for_each(|made| list.insert(at, made));
            }
            // The server would refuse it, since the object is missing or its name is taken.
            _ => {}
        }
    }
}

/// Once a node is uncordoned, a controller takes the cordon's taint off it.
fn with_sequel(write: &ObjectChange) -> ObjectChange {
    let (mut write, Taint { key, effect, .. }) = (write.clone(), Taint::of_cordon());
    let uncordons = write.edits.iter().any(|edit| edit.field == Field::Cordon && edit.after.is_none());
    write.edits.extend(uncordons.then(|| Edit::new(Field::Taint { key, effect }, None, None)));
    write
}
