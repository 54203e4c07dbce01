//! Narrowing projects by where they may run.

use std::sync::Arc;

use super::{Origin, Placement, Rule, governing, is_flagged};
use crate::meta::{Meta, named};
use crate::node::Node;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlacementFilter {
    InheritsDefault,
    HasOwnSelector,
    AnyNode,
    NoNode,
    Invalid,
    /// A platform project that the default confines.
    Flagged,
    RunsOn(Text),
}

impl PlacementFilter {
    /// Those that name no node.
    pub const GENERAL: [Self; 6] =
        [Self::InheritsDefault, Self::HasOwnSelector, Self::AnyNode, Self::NoNode, Self::Invalid, Self::Flagged];

    /// Its value in an address.
    pub fn id(&self) -> String {
        match self {
            Self::InheritsDefault => "default".into(),
            Self::HasOwnSelector => "own".into(),
            Self::AnyNode => "any".into(),
            Self::NoNode => "none".into(),
            Self::Invalid => "invalid".into(),
            Self::Flagged => "flagged".into(),
            Self::RunsOn(node) => format!("node:{node}"),
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        let on_node = id.strip_prefix("node:").map(|node| Self::RunsOn(node.into()));
        on_node.or_else(|| Self::GENERAL.into_iter().find(|each| each.id() == id))
    }

    /// `placement` is absent until the nodes are known, and `default` while the Scheduler cannot be read.
    pub fn matches(
        &self,
        project: &Meta,
        default: Option<&Text>,
        placement: Option<&Placement>,
        nodes: &[Arc<Node>],
    ) -> bool {
        let (origin, rule) = (governing(project, default).0, || Rule::of(project, default));
        match self {
            Self::InheritsDefault => origin == Origin::Default,
            Self::HasOwnSelector => origin != Origin::Default,
            Self::AnyNode => rule() == Rule::Any,
            Self::Invalid => matches!(rule(), Rule::Invalid { .. }),
            Self::NoNode => {
                placement.is_some_and(|it| it.matching == 0 && matches!(it.rule, Rule::Any | Rule::Labels(_)))
            }
            Self::Flagged => is_flagged(project, default),
            Self::RunsOn(name) => {
                placement.zip(named(nodes, name)).is_some_and(|(it, node)| it.rule.admits(&node.meta))
            }
        }
    }
}
