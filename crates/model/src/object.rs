//! The objects that can be edited, behind one type.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::meta::{DynObject, FromDyn, HasMeta, Meta};
use crate::node::Node;
use crate::placement::Scheduler;
use crate::pod::Pod;
use crate::project::{NAME_LABEL, Project};
use crate::quota::Quota;
use crate::resource::{NAMESPACES, NODES, PODS, QUOTAS, Resource, SCHEDULERS};
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Node,
    Project,
    Quota,
    Pod,
    Scheduler,
}

impl Kind {
    /// The kinds that make up a `Cluster`. The console always watches them.
    pub const CLUSTER: [Self; 4] = [Self::Project, Self::Quota, Self::Node, Self::Scheduler];
    pub fn resource(self) -> Resource {
        match self {
            Self::Node => NODES,
            Self::Project => NAMESPACES,
            Self::Quota => QUOTAS,
            Self::Pod => PODS,
            Self::Scheduler => SCHEDULERS,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Project => "project",
            Self::Quota => "quota",
            Self::Pod => "pod",
            Self::Scheduler => "scheduler",
        }
    }
}

/// One object for good: another made under the same name has another uid.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub kind: Kind,
    pub namespace: Text,
    pub name: Text,
    pub uid: Text,
}

impl Target {
    pub fn of(kind: Kind, meta: &Meta) -> Self {
        Self { kind, namespace: meta.namespace.clone(), name: meta.name.clone(), uid: meta.uid.clone() }
    }

    /// With its namespace, if it has one.
    pub fn full_name(&self) -> String {
        if self.namespace.is_empty() { self.name.to_string() } else { format!("{}/{}", self.namespace, self.name) }
    }

    /// Enough for a link.
    pub fn named(kind: Kind, name: &Text) -> Self {
        Self { kind, namespace: Text::default(), name: name.clone(), uid: Text::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Object {
    Node(Arc<Node>),
    Project(Arc<Project>),
    Quota(Arc<Quota>),
    Pod(Arc<Pod>),
    Scheduler(Arc<Scheduler>),
}

/// Objects never change in place, so two are the same version when they are the same allocation.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.meta(), other.meta())
    }
}

impl HasMeta for Object {
    fn meta(&self) -> &Meta {
        match self {
            Self::Node(node) => &node.meta,
            Self::Project(project) => &project.meta,
            Self::Quota(quota) => &quota.meta,
            Self::Pod(pod) => &pod.meta,
            Self::Scheduler(scheduler) => &scheduler.meta,
        }
    }
}

impl Object {
    /// None for an object of a kind that cannot be edited.
    pub fn from_dyn(object: &DynObject) -> Option<Self> {
        fn as_variant<T: FromDyn>(object: &DynObject, variant: fn(Arc<T>) -> Object) -> Option<Object> {
            T::from_dyn(object.clone()).map(variant)
        }
        as_variant(object, Self::Node)
            .or_else(|| as_variant(object, Self::Project))
            .or_else(|| as_variant(object, Self::Quota))
            .or_else(|| as_variant(object, Self::Pod))
            .or_else(|| as_variant(object, Self::Scheduler))
    }

    pub fn into_dyn(self) -> DynObject {
        match self {
            Self::Node(node) => node,
            Self::Project(project) => project,
            Self::Quota(quota) => quota,
            Self::Pod(pod) => pod,
            Self::Scheduler(scheduler) => scheduler,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Node(_) => Kind::Node,
            Self::Project(_) => Kind::Project,
            Self::Quota(_) => Kind::Quota,
            Self::Pod(_) => Kind::Pod,
            Self::Scheduler(_) => Kind::Scheduler,
        }
    }

    pub fn target(&self) -> Target {
        Target::of(self.kind(), self.meta())
    }

    /// What an object that is yet to be made starts from.
    pub fn blank(kind: Kind, name: &str) -> Self {
        let mut object = match kind {
            Kind::Node => Self::Node(Arc::default()),
            Kind::Project => Self::Project(Arc::default()),
            Kind::Quota => Self::Quota(Arc::default()),
            Kind::Pod => Self::Pod(Arc::default()),
            Kind::Scheduler => Self::Scheduler(Arc::default()),
        };
        let meta = object.meta_mut();
        meta.name = name.into();
        if kind == Kind::Project {
            meta.labels.set(&NAME_LABEL.into(), Some(name.into()));
        }
        object
    }

    /// Copies the object first, if anything else holds it.
    pub fn meta_mut(&mut self) -> &mut Meta {
        match self {
            Self::Node(node) => &mut Arc::make_mut(node).meta,
            Self::Project(project) => &mut Arc::make_mut(project).meta,
            Self::Quota(quota) => &mut Arc::make_mut(quota).meta,
            Self::Pod(pod) => &mut Arc::make_mut(pod).meta,
            Self::Scheduler(scheduler) => &mut Arc::make_mut(scheduler).meta,
        }
    }
}
