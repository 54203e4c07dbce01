//! Where each project may run.

mod filter;
mod rule;

use std::sync::Arc;

pub use filter::PlacementFilter;
use fixedbitset::FixedBitSet;
pub use rule::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Rule, Scheduler, governing, is_flagged};
use rustc_hash::FxHashMap;

use crate::meta::Meta;
use crate::node::Node;
use crate::pod::toleration::{self, DEFAULTS_KEY, Toleration};
use crate::text::Text;
use crate::validate::Invalid;

/// One effective selector, set against the nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub origin: Origin,
    pub rule: Rule,
    /// By position in the list of nodes.
    pub(crate) nodes: FixedBitSet,
    pub matching: usize,
    /// Those that match, are ready and uncordoned, and have no taint that the default tolerations do not cover.
    pub usable: usize,
    /// The project's default ones. While they are malformed, every new pod is refused.
    pub tolerations: Result<Vec<Toleration>, Invalid>,
}

/// The placement of every project. Projects with the same selector and default tolerations share one.
#[derive(Clone, Debug, Default)]
pub struct Placements {
    /// Absent when the Scheduler cannot be read.
    default: Option<Text>,
    by_selector: FxHashMap<(Origin, Option<Text>, Option<Text>), Arc<Placement>>,
}

/// For each wanted key and value, the nodes that have it.
type Holders<'a> = FxHashMap<&'a str, FxHashMap<&'a str, FixedBitSet>>;

impl Placements {
    pub fn new<'a>(projects: impl Iterator<Item = &'a Meta>, nodes: &[Arc<Node>], default: Option<Text>) -> Self {
        let mut rules: FxHashMap<Source<'_>, Rule> = FxHashMap::default();
        let inherited = (Origin::Default, default.as_ref(), None);
        for source @ (origin, text, _) in projects.map(|project| source(project, default.as_ref())).chain([inherited]) {
            rules.entry(source).or_insert_with(|| Rule::parse(origin, text.map(|text| &**text)));
        }
        let holders = holders(rules.values(), nodes);
        let mut usable_with: FxHashMap<Vec<Toleration>, FixedBitSet> = FxHashMap::default();
        let place = |(&(origin, text, tolerated), rule): (&Source<'_>, &Rule)| {
            let tolerations = toleration::parse(tolerated.map_or("", |text| text));
            let usable = usable_with.entry(tolerations.clone().unwrap_or_default()).or_insert_with_key(|tolerations| {
                nodes
                    .iter()
                    .enumerate()
                    .filter(|(_, node)| node.is_usable_with(tolerations))
                    .map(|(at, _)| at)
                    .collect()
            });
            let mut matching = FixedBitSet::with_capacity(nodes.len());
            matching.set_range(.., matches!(rule, Rule::Any | Rule::Labels(_)));
            for (key, value) in rule.labels() {
                if let Some(holders) = holders.get(&**key).and_then(|values| values.get(&**value)) {
                    matching.intersect_with(holders);
                }
            }
            let (count, usable) = (matching.count_ones(..), matching.intersection_count(usable));
            let placement =
                Placement { origin, rule: rule.clone(), nodes: matching, matching: count, usable, tolerations };
            ((origin, text.cloned(), tolerated.cloned()), Arc::new(placement))
        };
        let by_selector = rules.iter().map(place).collect();
        Self { default, by_selector }
    }

    pub fn of(&self, project: &Meta) -> Option<&Arc<Placement>> {
        let (origin, text, tolerated) = source(project, self.default.as_ref());
        self.by_selector.get(&(origin, text.cloned(), tolerated.cloned()))
    }
}

/// Where a project's selector comes from, its text, and the text of its default tolerations.
type Source<'a> = (Origin, Option<&'a Text>, Option<&'a Text>);

fn source<'a>(project: &'a Meta, default: Option<&'a Text>) -> Source<'a> {
    let (origin, text) = governing(project, default);
    (origin, text, project.annotations.get(DEFAULTS_KEY))
}

fn holders<'a>(rules: impl Iterator<Item = &'a Rule>, nodes: &[Arc<Node>]) -> Holders<'a> {
    let mut holders = Holders::default();
    for (key, value) in rules.flat_map(Rule::labels) {
        holders.entry(key).or_default().entry(value).or_insert_with(|| FixedBitSet::with_capacity(nodes.len()));
    }
    for (at, node) in nodes.iter().enumerate() {
        for (key, value) in node.meta.labels.iter() {
            if let Some(holders) = holders.get_mut(&**key).and_then(|values| values.get_mut(&**value)) {
                holders.insert(at);
            }
        }
    }
    holders
}
