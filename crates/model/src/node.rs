//! Nodes.

use std::fmt;

use crate::meta::Meta;
use crate::pod::Toleration;
use crate::tally::Tally;
use crate::text::Text;

pub const ROLE_PREFIX: &str = "node-role.kubernetes.io/";
/// Names a role by its value; `oc get nodes` reads this too.
pub const ROLE_KEY: &str = "kubernetes.io/role";
pub const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub meta: Meta,
    /// Absent while only the node's metadata has been read.
    pub state: Option<NodeState>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeState {
    pub readiness: Readiness,
    pub cordoned: bool,
    pub taints: Vec<Taint>,
    /// The other conditions that are true, such as MemoryPressure.
    pub pressures: Vec<Text>,
    pub kubelet_version: Text,
    pub os_image: Text,
    pub allocatable: Tally,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub kind: Text,
    pub status: Text,
    pub message: Text,
    /// Seconds since the epoch.
    pub since: Option<i64>,
}

/// Whether a condition is trouble when it is true. Add-ons report others, for which true can mean healthy.
pub fn is_pressure(condition: &str) -> bool {
    condition.ends_with("Pressure") || condition == "NetworkUnavailable"
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    NotReady,
    Unknown,
    /// It has no Ready condition, as in a file that leaves statuses out.
    #[default]
    Unstated,
    Ready,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Down,
    /// Cordoned, under pressure, or with no status.
    Impaired,
    Ready,
}

impl Readiness {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Ready => "Ready",
            Self::NotReady => "Not ready",
            Self::Unknown => "Unknown",
            Self::Unstated => "No status",
        }
    }
}

impl NodeState {
    pub fn health(&self) -> Health {
        match self.readiness {
            Readiness::NotReady | Readiness::Unknown => Health::Down,
            Readiness::Ready if !self.cordoned && self.pressures.is_empty() => Health::Ready,
            Readiness::Ready | Readiness::Unstated => Health::Impaired,
        }
    }

    /// All that is wrong with the node, worst first, or "Ready".
    pub fn summary(&self) -> String {
        let unready = (self.readiness != Readiness::Ready).then(|| self.readiness.in_words());
        let pressures = self.pressures.iter().map(|each| &**each);
        let troubles: Vec<&str> =
            unready.into_iter().chain(self.cordoned.then_some("Cordoned")).chain(pressures).collect();
        if troubles.is_empty() { Readiness::Ready.in_words().into() } else { troubles.join(", ") }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taint {
    pub key: Text,
    pub value: Text,
    pub effect: Text,
    /// Seconds since the epoch. Tolerations count from it, so a write must keep it.
    pub added: Option<i64>,
}

const CORDON_KEY: &str = "node.kubernetes.io/unschedulable";

impl Taint {
    /// A controller puts it on a cordoned node. The scheduler goes by it even before then.
    pub fn of_cordon() -> Self {
        Self { key: CORDON_KEY.into(), effect: "NoSchedule".into(), ..Self::default() }
    }

    pub fn is_of_cordon(&self) -> bool {
        &*self.key == CORDON_KEY && &*self.effect == "NoSchedule"
    }
}

/// As `oc adm taint` writes it.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect)
    }
}

/// A role, and the label that gives it.
pub struct Role<'a> {
    pub name: &'a str,
    pub key: &'a Text,
    pub value: &'a Text,
}

impl Node {
    /// Ready, uncordoned, and with no taint that keeps off a pod that has these tolerations.
    pub fn is_usable_with(&self, tolerations: &[Toleration]) -> bool {
        self.is_schedulable()
            && self.repelling_taints().all(|taint| tolerations.iter().any(|each| each.tolerates(taint)))
    }

    /// Ready and uncordoned.
    pub fn is_schedulable(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.readiness == Readiness::Ready && !state.cordoned)
    }

    /// PreferNoSchedule keeps no pod off.
    pub fn repelling_taints(&self) -> impl Iterator<Item = &Taint> {
        self.state.iter().flat_map(|state| &state.taints).filter(|taint| &*taint.effect != "PreferNoSchedule")
    }

    /// What the machine config daemon says of the node, under a key such as `state` or `desiredConfig`.
    pub fn machine_config(&self, key: &str) -> Option<&Text> {
        self.meta.annotations.get(&format!("machineconfiguration.openshift.io/{key}")).filter(|value| !value.is_empty())
    }

    pub fn allocatable(&self, resource: &str) -> i64 {
        self.state.as_ref().map_or(0, |state| state.allocatable.get(resource))
    }

    pub fn roles(&self) -> impl Iterator<Item = Role<'_>> {
        self.meta.labels.iter().filter_map(|(key, value)| {
            let name = if &**key == ROLE_KEY { value } else { key.strip_prefix(ROLE_PREFIX)? };
            (!name.is_empty()).then_some(Role { name, key, value })
        })
    }
}
