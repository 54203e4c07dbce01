//! Why a pod does not fit a node.

use std::fmt;

use crate::node::Taint;
use crate::pod::HostPort;
use crate::tally::{self, PODS};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Cordoned,
    Taint(Taint),
    Label {
        key: Text,
        value: Text,
    },
    NodeAffinity,
    Port(HostPort),
    Short {
        resource: Text,
        needs: i64,
        free: i64,
        has: i64,
    },
    MissingClaim(Text),
    /// By the name of its claim.
    Volume(Text),
    NoDomain {
        key: Text,
    },
    Skew {
        key: Text,
        skew: usize,
        allowed: usize,
    },
    NoCompanion {
        key: Text,
    },
    /// The rule is the pod's own, or else the other pod's.
    AntiAffinity {
        key: Text,
        pod: Text,
        is_own_rule: bool,
    },
}

/// The scheduler's filters, in its order. It counts a node under the first that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Cordon,
    Taints,
    Selection,
    Ports,
    Room,
    Volumes,
    Spread,
    Peers,
}

impl Stage {
    pub const ALL: [Self; 8] = [
        Self::Cordon,
        Self::Taints,
        Self::Selection,
        Self::Ports,
        Self::Room,
        Self::Volumes,
        Self::Spread,
        Self::Peers,
    ];

    /// What a node has if it passes, and what is said of it if it fails.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Cordon => ("Not cordoned", "Cordoned"),
            Self::Taints => ("Taints tolerated", "Tainted"),
            Self::Selection => ("Node selector", "Not selected"),
            Self::Ports => ("Host ports free", "Port taken"),
            Self::Room => ("Room", "No room"),
            Self::Volumes => ("Volumes in reach", "No volume"),
            Self::Spread => ("Topology spread", "Uneven"),
            Self::Peers => ("Pod affinity", "Affinity"),
        }
    }
}

impl Reason {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Cordoned => Stage::Cordon,
            Self::Taint(_) => Stage::Taints,
            Self::Label { .. } | Self::NodeAffinity => Stage::Selection,
            Self::Port(_) => Stage::Ports,
            Self::Short { .. } => Stage::Room,
            Self::MissingClaim(_) | Self::Volume(_) => Stage::Volumes,
            Self::NoDomain { .. } | Self::Skew { .. } => Stage::Spread,
            Self::NoCompanion { .. } | Self::AntiAffinity { .. } => Stage::Peers,
        }
    }
}

/// What follows the node's name in a sentence.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |key: &str| match key.rsplit('/').next() {
            Some("hostname") => "on it".into(),
            Some(word @ ("zone" | "region")) => format!("in its {word}"),
            _ => format!("on a node with the same {key}"),
        };
        match self {
            Self::Cordoned => f.write_str("is cordoned"),
            Self::Taint(taint) => write!(f, "has the taint {taint}"),
            Self::Label { key, value } => write!(f, "lacks {key}={value}"),
            Self::NodeAffinity => f.write_str("does not meet the node affinity"),
            Self::Port(port) => write!(f, "has port {port} taken"),
            Self::Short { resource, has, .. } if &**resource == PODS => write!(f, "is at its limit of {has} pods"),
            Self::Short { resource, has: 0, .. } => write!(f, "has no {}", tally::noun(resource)),
            Self::Short { resource, needs, free, .. } => {
                let (mut shown, noun) =
                    ([free, needs].map(|amount| tally::short(resource, *amount)), tally::noun(resource));
                if shown.first() == shown.last() {
                    shown = [free, needs].map(|amount| tally::quantity(resource, *amount).decimal());
                }
                let [free, needs] = shown;
                write!(f, "has {free} {noun} free, of the {needs} needed")
            }
            Self::MissingClaim(claim) => {
                write!(f, "cannot mount the claim {claim}, which is gone or has lost its volume")
            }
            Self::Volume(claim) => write!(f, "cannot reach the volume of the claim {claim}"),
            Self::NoDomain { key } => write!(f, "has no label {key} to spread by"),
            Self::Skew { key, skew, allowed } => {
                write!(f, "would skew the spread over {key} by {skew}, where {allowed} is allowed")
            }
            Self::NoCompanion { key } => write!(f, "has no pod {} that the affinity asks for", place(key)),
            Self::AntiAffinity { key, pod, is_own_rule: true } => {
                write!(f, "has {pod} {}, which this pod avoids", place(key))
            }
            Self::AntiAffinity { key, pod, .. } => write!(f, "has {pod} {}, which keeps this pod away", place(key)),
        }
    }
}
