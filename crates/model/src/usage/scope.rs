//! Scopes, which narrow a quota to some pods or claims.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Claim;
use crate::meta::Space;
use crate::pod::Pod;
use crate::selector::{Condition, Test};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub name: Text,
    pub test: Test,
    /// An entry of `scopes`, whose test is `Exists`, rather than of `scopeSelector`.
    pub is_plain: bool,
}

impl Scope {
    /// Only the scopes that name a class look at the operator.
    pub fn takes_pod(&self, pod: &Pod) -> bool {
        match &*self.name {
            "Terminating" => pod.has_deadline,
            "NotTerminating" => !pod.has_deadline,
            "BestEffort" => pod.size.is_best_effort(),
            "NotBestEffort" => !pod.size.is_best_effort(),
            "CrossNamespacePodAffinity" => pod.has_cross_namespace_affinity,
            "PriorityClass" => self.test.passes(Some(&*pod.priority_class).filter(|class| !class.is_empty())),
            _ => false,
        }
    }

    pub fn takes_claim(&self, claim: &Claim) -> bool {
        &*self.name == "VolumeAttributesClass"
            && match claim.attribute_classes.as_slice() {
                [] => self.test.passes(None),
                classes => classes.iter().any(|class| self.test.passes(Some(class))),
            }
    }

    pub fn meaning(&self) -> &'static str {
        match &*self.name {
            "Terminating" => "Only pods that have activeDeadlineSeconds count.",
            "NotTerminating" => "Only pods that have no activeDeadlineSeconds count.",
            "BestEffort" => "Only pods with no cpu or memory request or limit count.",
            "NotBestEffort" => "Only pods with a cpu or memory request or limit count.",
            "CrossNamespacePodAffinity" => "Only pods whose affinity names namespaces count.",
            "PriorityClass" => "Only pods whose priority class fits count.",
            "VolumeAttributesClass" => "Only claims whose volume attributes class fits count.",
            _ => "There is no such scope, so nothing counts.",
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let condition = Condition { space: Space::Label, key: self.name.clone(), test: self.test.clone() };
        condition.fmt(f)
    }
}
