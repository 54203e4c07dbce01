//! The things on an object that an edit can set.

use serde::{Deserialize, Serialize};

use super::Value;
use crate::meta::{HasMeta, Space};
use crate::object::{Kind, Object};
use crate::text::Text;
use crate::validate::{self, Invalid};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Label(Text),
    Annotation(Text),
}

impl Field {
    pub fn new(space: Space, key: Text) -> Self {
        match space {
            Space::Label => Self::Label(key),
            Space::Annotation => Self::Annotation(key),
        }
    }

    pub fn space(&self) -> Space {
        match self {
            Self::Label(_) => Space::Label,
            Self::Annotation(_) => Space::Annotation,
        }
    }

    pub fn key(&self) -> &Text {
        match self {
            Self::Label(key) | Self::Annotation(key) => key,
        }
    }

    pub fn read(&self, object: &Object) -> Value {
        object.meta().pairs(self.space()).get(self.key()).cloned()
    }

    /// Why the server would not store `value` here, on an object of this kind.
    pub fn validate(&self, kind: Kind, value: &Value) -> Result<(), Invalid> {
        // The server answers 200 to such an edit, and undoes it.
        if kind == Kind::Project && matches!(self, Self::Label(key) if &**key == "kubernetes.io/metadata.name") {
            return Err(Invalid("The server keeps this label equal to the project’s name.".into()));
        }
        validate::key(self.space(), self.key())?;
        value.as_ref().map_or(Ok(()), |value| validate::value(self.space(), value))
    }
}
