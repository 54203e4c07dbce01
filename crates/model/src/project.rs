//! Projects, which are views of namespaces.

use crate::meta::Meta;
use crate::placement::OPENSHIFT_KEY;
use crate::text::Text;

pub const DISPLAY_NAME: &str = "openshift.io/display-name";
pub const DESCRIPTION: &str = "openshift.io/description";
pub const REQUESTER: &str = "openshift.io/requester";
pub const RUN_LEVEL: &str = "openshift.io/run-level";
/// The server keeps this label equal to the namespace's name.
pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

const NEVER_LIMITED: [&str; 6] =
    ["default", "kube-system", "kube-public", "openshift", "openshift-infra", "openshift-node"];

pub fn is_platform(name: &str) -> bool {
    matches!(name, "default" | "openshift") || name.starts_with("openshift-") || name.starts_with("kube-")
}

pub fn is_privileged_run_level(level: Option<&Text>) -> bool {
    level.is_some_and(|level| matches!(&**level, "0" | "1"))
}

/// How much of the cluster's projects a list holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    #[default]
    Whole,
    /// Those that the user may see, or that were collected. Nothing follows from a project's absence.
    Partial,
    /// Those that bear on one quota, which is enough to audit it.
    OfQuota,
}

impl Coverage {
    /// The projects, unless a quota's members are sure to be among them.
    pub fn only_seen<T>(self, projects: &[T]) -> Option<&[T]> {
        (self == Self::Partial).then_some(projects)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub meta: Meta,
    pub phase: Text,
}

impl Project {
    fn stated(&self, key: &str) -> Option<&Text> {
        self.meta.annotations.get(key).filter(|value| !value.is_empty())
    }

    /// Where it is not, a cluster quota still counts the project's usage.
    pub fn is_quota_enforced(&self) -> bool {
        !NEVER_LIMITED.contains(&&*self.meta.name) && !is_privileged_run_level(self.meta.labels.get(RUN_LEVEL))
    }

    pub fn display_name(&self) -> Option<&Text> {
        self.stated(DISPLAY_NAME)
    }

    pub fn description(&self) -> Option<&Text> {
        self.stated(DESCRIPTION)
    }

    pub fn requester(&self) -> Option<&Text> {
        self.stated(REQUESTER)
    }
}

/// The annotations that people know by another name than their key.
pub const NAMED_ANNOTATIONS: [(&str, &str); 3] =
    [("display name", DISPLAY_NAME), ("description", DESCRIPTION), ("node selector", OPENSHIFT_KEY)];
