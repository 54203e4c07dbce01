//! Whether a pod fits a node, by kube-scheduler's filters. Pending pods, previews, capacity and drain all ask here.

mod check;
pub mod explain;
pub mod message;
mod occupancy;
mod peers;
mod reason;
mod replacement;
mod scene;
mod volumes;

use std::sync::Arc;

pub use check::{Check, Unjudged};
pub use occupancy::{Load, Occupancy};
pub use reason::{Reason, Stage};
pub use replacement::{Replacement, RuntimeClass};
pub use scene::{Placing, Scene};
pub use volumes::{Volume, ZONE_KEYS};

use crate::meta::{Meta, named};
use crate::node::Node;
use crate::pod::Pod;
use crate::project::Project;
use crate::text::Text;
use crate::usage::{Inventory, Needs};

/// All that fit depends on. The lists are whole, and sorted by name.
#[derive(Clone, Default)]
pub struct World {
    pub nodes: Arc<Vec<Arc<Node>>>,
    pub projects: Arc<Vec<Arc<Project>>>,
    /// Absent while the Scheduler cannot be read.
    pub default_node_selector: Option<Text>,
    pub occupancy: Arc<Occupancy>,
    /// What `needs` asked for.
    pub inventory: Arc<Inventory>,
}

impl World {
    pub fn project(&self, name: &str) -> Option<&Meta> {
        named(&self.projects, name).map(|project| &project.meta)
    }
}

/// What must be read to judge these pods as they are.
pub fn needs<'a>(pods: impl Iterator<Item = &'a Arc<Pod>>) -> Needs {
    let mut needs = Needs::new();
    pods.for_each(|pod| volumes::add_needs(&mut needs, pod));
    needs
}

/// The same, and to judge the pods that would replace them.
pub fn needs_to_replace<'a>(pods: impl Iterator<Item = &'a Arc<Pod>>) -> Needs {
    let mut needs = Needs::new();
    for pod in pods {
        volumes::add_needs(&mut needs, pod);
        replacement::add_needs(&mut needs, pod);
    }
    needs
}
