//! The rights that a change needs.

use std::fmt;

use crate::change::{Field, ObjectChange, Verb};
use crate::object::{Kind, Target};
use crate::project::{DESCRIPTION, DISPLAY_NAME};
use crate::text::Text;

const PROJECT_GROUP: &str = "project.openshift.io";

/// With no name or no namespace, it is for any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permission {
    pub verb: &'static str,
    pub group: &'static str,
    pub resource: &'static str,
    pub namespace: Text,
    pub name: Text,
}

impl Permission {
    pub fn to(verb: Verb, target: &Target) -> Self {
        let (group, resource) = match (verb, target.kind) {
            (Verb::Request, _) => (PROJECT_GROUP, "projectrequests"),
            (_, kind) => kind.api_resource(),
        };
        let name = if verb.makes_object() { Text::default() } else { target.name.clone() };
        // A binding in a namespace covers that namespace itself.
        let namespace = if target.kind == Kind::Project { name.clone() } else { target.namespace.clone() };
        let verb = match verb {
            Verb::Update => "patch",
            Verb::Create | Verb::Request => "create",
            Verb::Delete => "delete",
        };
        Self { verb, group, resource, namespace, name }
    }

    pub fn everywhere(&self) -> Self {
        Self { namespace: Text::default(), name: Text::default(), ..*self }
    }
}

/// As `oc auth can-i` takes it.
impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}{}", self.verb, self.resource, if self.group.is_empty() { "" } else { "." }, self.group)
    }
}

impl ObjectChange {
    pub fn permission(&self) -> Permission {
        Permission::to(self.verb, &self.target)
    }

    /// What serves instead, if the Project API can make this change.
    pub fn project_api_permission(&self) -> Option<Permission> {
        let is_title =
            |field: &Field| matches!(field, Field::Annotation(key) if [DISPLAY_NAME, DESCRIPTION].contains(&&**key));
        let is_possible = self.target.kind == Kind::Project
            && !self.verb.makes_object()
            && self.edits.iter().all(|edit| is_title(&edit.field));
        is_possible.then(|| Permission { group: PROJECT_GROUP, resource: "projects", ..self.permission() })
    }

    /// The Project API stores a removed display name as an empty one.
    pub fn as_project_api_stores_it(&self) -> Self {
        let mut change = self.clone();
        for edit in change.edits.iter_mut().filter(|edit| edit.field == Field::Annotation(DISPLAY_NAME.into())) {
            edit.after.get_or_insert_default();
        }
        change
    }
}
