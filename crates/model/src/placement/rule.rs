//! Which node selector governs a project, and what it says.

use std::fmt;

use crate::meta::{Meta, Pairs, Space};
use crate::project::is_platform;
use crate::text::{Text, quoted};
use crate::validate::{self, Invalid};

pub const OPENSHIFT_KEY: &str = "openshift.io/node-selector";
pub const KUBERNETES_KEY: &str = "scheduler.alpha.kubernetes.io/node-selector";

/// The cluster's scheduling configuration, whose one object is named `cluster`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scheduler {
    pub meta: Meta,
    pub default_node_selector: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Kubernetes,
    Own,
    Default,
}

impl Origin {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Kubernetes => "Kubernetes’ annotation",
            Self::Own => "its own annotation",
            Self::Default => "the cluster default",
        }
    }
}

/// The first that is present wins, even if empty. `default` is absent when it cannot be read.
pub fn governing<'a>(project: &'a Meta, default: Option<&'a Text>) -> (Origin, Option<&'a Text>) {
    let annotated = |origin, key| Some((origin, Some(project.annotations.get(key)?)));
    annotated(Origin::Kubernetes, KUBERNETES_KEY)
        .or_else(|| annotated(Origin::Own, OPENSHIFT_KEY))
        .unwrap_or((Origin::Default, default.filter(|_| !project.is_placeholder)))
}

/// A platform project that the default confines. OpenShift 4 exempts none by its name.
pub fn is_flagged(project: &Meta, default: Option<&Text>) -> bool {
    is_platform(&project.name)
        && matches!(governing(project, default), (Origin::Default, Some(text)) if !text.trim().is_empty())
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Unknown,
    Any,
    Labels(Pairs),
    /// Every new pod is refused.
    Invalid {
        text: Text,
        reason: Invalid,
    },
}

impl Rule {
    /// The one that governs the project.
    pub fn of(project: &Meta, default: Option<&Text>) -> Self {
        let (origin, text) = governing(project, default);
        Self::parse(origin, text.map(|text| &**text))
    }

    pub fn parse(origin: Origin, text: Option<&str>) -> Self {
        let Some(text) = text else { return Self::Unknown };
        // Kubernetes' parser, unlike OpenShift's, does not take blanks for nothing.
        if text.is_empty() || origin != Origin::Kubernetes && trim(text).is_empty() {
            return Self::Any;
        }
        match text.split(',').map(pair).collect() {
            Ok(labels) => Self::Labels(labels),
            Err(reason) => Self::Invalid { text: text.into(), reason },
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = (&Text, &Text)> {
        let labels = if let Self::Labels(labels) = self { Some(labels) } else { None };
        labels.into_iter().flat_map(Pairs::iter)
    }

    /// Each wanted label that the node does not have.
    pub fn unmet<'a>(&'a self, node: &'a Meta) -> impl Iterator<Item = (&'a Text, &'a Text)> {
        self.labels().filter(|(key, value)| node.labels.get(key) != Some(value))
    }

    pub fn admits(&self, node: &Meta) -> bool {
        matches!(self, Self::Any | Self::Labels(_)) && self.unmet(node).next().is_none()
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\r', '\n'])
}

fn pair(text: &str) -> Result<(&str, Text), Invalid> {
    let Some((key, value)) = text.split_once('=').filter(|(key, value)| !key.ends_with('!') && !value.contains('='))
    else {
        let found = if trim(text).is_empty() { "an empty condition".into() } else { quoted(trim(text)) };
        return Err(Invalid(format!("A node selector is key=value pairs with commas between them; this has {found}.")));
    };
    validate::key(Space::Label, trim(key))?;
    validate::value(Space::Label, trim(value))?;
    Ok((trim(key), trim(value).into()))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("unknown"),
            Self::Any => f.write_str("any node"),
            Self::Labels(_) => {
                f.write_str(&self.labels().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(","))
            }
            Self::Invalid { text, .. } => f.write_str(text),
        }
    }
}
