//! Narrows all the pods to those that a change could leave without a node, so that only their templates are read.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Transition, placement};
use crate::change::{Change, Field, Verb};
use crate::fit::World;
use crate::meta::named;
use crate::object::Kind;
use crate::placement::{Origin, Rule, governing};
use crate::pod::Pod;
use crate::text::Text;
use crate::usage::{Need, Needs, SEPARATE_LISTS_LIMIT};

#[derive(Default)]
pub(super) struct Focus {
    pub nodes: BTreeSet<Text>,
    /// Those whose new pods would be admitted differently.
    pub projects: BTreeSet<Text>,
    /// The node labels that change.
    keys: BTreeSet<Text>,
    /// Whether a node is cordoned or tainted, which may bear on any pod.
    closes: bool,
    opens: bool,
}

impl Focus {
    /// None if the change bears on no pod, or the nodes and projects are not known.
    pub fn of(Transition { before, after, .. }: &Transition, change: &Change) -> Option<Self> {
        let (mut focus, projects) = (Self::default(), before.nodes.as_ref().and(before.projects.as_ref())?);
        for write in change.objects.iter().filter(|write| write.verb == Verb::Update) {
            for edit in write
                .edits
                .iter()
                .filter(|edit| edit.before != edit.after && placement::steers(write.target.kind, edit))
            {
                match (write.target.kind, &edit.field) {
                    (Kind::Node, Field::Label(key)) => _ = focus.keys.insert(key.clone()),
                    (Kind::Node, _) => {
                        focus.closes |= edit.after.is_some();
                        focus.opens |= edit.before.is_some();
                    }
                    (Kind::Project, _) => _ = focus.projects.insert(write.target.name.clone()),
                    _ => {}
                }
                focus.nodes.extend((write.target.kind == Kind::Node).then(|| write.target.name.clone()));
            }
        }
        if before.default_node_selector != after.default_node_selector {
            let inheriting = projects.iter().filter(|project| governing(&project.meta, None).0 == Origin::Default);
            focus.projects.extend(inheriting.map(|project| project.meta.name.clone()));
        }
        (!(focus.nodes.is_empty() && focus.projects.is_empty())).then_some(focus)
    }

    pub fn may_open_a_node(&self) -> bool {
        self.opens || !self.keys.is_empty()
    }

    pub fn add_needs(&self, needs: &mut Needs) {
        for (need, names) in [(Need::PodsOnNode, &self.nodes), (Need::Pods, &self.projects)] {
            if (1..=SEPARATE_LISTS_LIMIT).contains(&names.len()) {
                needs.entry(need).or_default().extend(names.iter().cloned());
            }
        }
    }

    /// The pods of the changed nodes and projects, and those that could not go back to their own node even now: a
    /// changed node may be the only one left to them.
    pub fn pods(&self, world: &World) -> Vec<Arc<Pod>> {
        let (mut pods, mut rules) = (Vec::new(), FxHashMap::default());
        let mut nodes = FxHashMap::default();
        for of_project in world.occupancy.pods.chunk_by(|a, b| a.meta.namespace == b.meta.namespace) {
            let Some(project) = of_project.first().and_then(|pod| world.project(&pod.meta.namespace)) else { continue };
            let (origin, text) = governing(project, world.default_node_selector.as_ref());
            let rule: &Rule =
                rules.entry((origin, text)).or_insert_with(|| Rule::parse(origin, text.map(|text| &**text)));
            let (is_edited, is_read) =
                (self.projects.contains(&project.name), rule.labels().any(|(key, _)| self.keys.contains(key)));
            for pod in of_project.iter().filter(|pod| pod.is_movable()) {
                let mut is_exposed = || {
                    let (is_changed, node) = *nodes
                        .entry(&*pod.node)
                        .or_insert_with(|| (self.nodes.contains(&pod.node), named(&world.nodes, &pod.node)));
                    is_changed
                        || node.is_none_or(|node| !pod.may_enter(node) || rule.unmet(&node.meta).next().is_some())
                };
                // A node's label moves the domains of a spread or an affinity for pods on every node.
                let is_regrouped = pod.peers.as_ref().is_some_and(|peers| self.keys.iter().any(|key| peers.reads(key)));
                if is_edited || is_regrouped || (self.closes || is_read || self.is_read_by(pod)) && is_exposed() {
                    pods.push(pod.clone());
                }
            }
        }
        pods
    }

    /// A volume's node affinity may read any label.
    fn is_read_by(&self, pod: &Pod) -> bool {
        self.keys.iter().any(|key| !pod.claims.is_empty() || pod.selection.reads(key))
    }
}
