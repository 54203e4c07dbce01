//! The cluster as a preview knows it, and as a change would leave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::change::{Change, Edit, Field, ObjectChange, Verb};
use crate::gap::Gap;
use crate::meta::{FromDyn, position};
use crate::node::{Node, Taint};
use crate::object::{Kind, Object};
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
    /// Who becomes the requester of a project that is requested.
    pub user: Option<Text>,
}

impl Cluster {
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
