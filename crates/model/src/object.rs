//! The objects that can be edited, behind one type.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::meta::{HasMeta, Meta};
use crate::node::Node;
use crate::pod::Pod;
use crate::project::Project;
use crate::quota::Quota;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Node,
    Project,
    Quota,
    Pod,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Project => "project",
            Self::Quota => "quota",
            Self::Pod => "pod",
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

#[derive(Clone, Debug)]
pub enum Object {
    Node(Arc<Node>),
    Project(Arc<Project>),
    Quota(Arc<Quota>),
    Pod(Arc<Pod>),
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
        }
    }
}

impl Object {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Node(_) => Kind::Node,
            Self::Project(_) => Kind::Project,
            Self::Quota(_) => Kind::Quota,
            Self::Pod(_) => Kind::Pod,
        }
    }

    pub fn target(&self) -> Target {
        let meta = self.meta();
        Target { kind: self.kind(), namespace: meta.namespace.clone(), name: meta.name.clone(), uid: meta.uid.clone() }
    }
}
