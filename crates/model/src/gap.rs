//! Why some evidence is missing. Each cause is a value of its own, so that no view can show one as another.

use serde::{Serialize, Serializer};

/// In rising order of how much it should hold a conclusion back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Gap {
    /// The server has no such resource, so nothing on it counts or reads one.
    #[error("The cluster does not have that kind.")]
    NotInstalled,
    /// Left out on purpose: it costs too much, or its rules are not known.
    #[error("{0}")]
    Skipped(String),
    #[error("{0}")]
    NotCollected(String),
    #[error("{0}")]
    Forbidden(String),
    /// The read failed, or what it gave is out of date. It is being tried again.
    #[error("{0}")]
    Failed(String),
    #[error("It is still being read.")]
    Loading,
}

impl Gap {
    /// Whether the evidence is still expected, so that a conclusion should wait for it or ask.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Loading)
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

/// Reports give the reason in words.
impl Serialize for Gap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
