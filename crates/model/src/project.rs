//! Projects, which are views of namespaces.

use crate::meta::Meta;
use crate::text::Text;

pub const DISPLAY_NAME: &str = "openshift.io/display-name";
pub const DESCRIPTION: &str = "openshift.io/description";
pub const REQUESTER: &str = "openshift.io/requester";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub meta: Meta,
    pub phase: Text,
}

impl Project {
    fn stated(&self, key: &str) -> Option<&Text> {
        self.meta.annotations.get(key).filter(|value| !value.is_empty())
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
