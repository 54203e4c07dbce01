//! The rights that a change needs, and the choice between writing a Namespace and writing a Project.

use std::fmt;

use crate::change::{Field, ObjectChange, Verb};
use crate::object::{Kind, Target};
use crate::project::DISPLAY_NAME;
use crate::resource::{EVICTIONS, NAMESPACES, PROJECT_REQUESTS, PROJECTS, Resource};
use crate::text::Text;

/// With no name or no namespace, it is for any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permission {
    pub verb: &'static str,
    pub resource: Resource,
    pub namespace: Text,
    pub name: Text,
}

impl Permission {
    pub fn to(verb: Verb, target: &Target) -> Self {
        let resource = match verb {
            Verb::Request => PROJECT_REQUESTS,
            Verb::Evict => EVICTIONS,
            _ => target.kind.resource(),
        };
        let name = if verb.makes_object() { Text::default() } else { target.name.clone() };
        // A binding in a namespace covers that namespace itself.
        let namespace = if target.kind == Kind::Project { name.clone() } else { target.namespace.clone() };
        let verb = match verb {
            Verb::Update => "patch",
            Verb::Create | Verb::Request | Verb::Evict => "create",
            Verb::Delete => "delete",
        };
        Self { verb, resource, namespace, name }
    }

    pub fn everywhere(&self) -> Self {
        Self { namespace: Text::default(), name: Text::default(), ..*self }
    }
}

/// As `oc auth can-i` takes it.
impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.resource.name)
    }
}

/// Where a write is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// The object's own resource, which for a project is its Namespace.
    Own,
    ProjectApi,
}

impl Endpoint {
    pub fn resource(self, kind: Kind) -> Resource {
        if self == Self::ProjectApi { PROJECTS } else { kind.resource() }
    }
}

/// What the server has said of a permission. None until it has.
pub type May<'a> = &'a dyn Fn(&Permission) -> Option<bool>;

impl ObjectChange {
    pub fn permission(&self) -> Permission {
        Permission::to(self.verb, &self.target)
    }

    pub fn fits_project_api(&self) -> bool {
        let has_only_titles = self.edits.iter().all(|edit| edit.field.is_project_title());
        self.target.kind == Kind::Project && !self.verb.makes_object() && has_only_titles
    }

    /// A project is written as a Namespace where the user may, and otherwise through the Project API.
    pub fn endpoint(&self, may: May<'_>) -> Endpoint {
        if self.fits_project_api() && may(&self.permission()) == Some(false) {
            Endpoint::ProjectApi
        } else {
            Endpoint::Own
        }
    }

    /// The least permission that would let the user make this change, if they are known to lack it.
    pub fn missing_permission(&self, has_project_api: bool, may: May<'_>) -> Option<Permission> {
        let endpoint = if has_project_api { self.endpoint(may) } else { Endpoint::Own };
        let own = self.permission();
        let first = if endpoint == Endpoint::ProjectApi { Permission { resource: PROJECTS, ..own } } else { own };
        // What a ProjectRequest cannot carry is set on the Namespace afterwards.
        let has_second_step =
            self.verb == Verb::Request && self.edits.iter().any(|edit| !edit.field.is_project_title());
        let second = has_second_step.then(|| Permission { verb: "patch", resource: NAMESPACES, ..first.everywhere() });
        [first].into_iter().chain(second).find(|permission| may(permission) == Some(false))
    }

    /// The change as the server will store it. The Project API stores a removed display name as an empty one.
    pub fn as_stored_by(&self, endpoint: Endpoint) -> Self {
        let mut change = self.clone();
        let is_kept_empty =
            |field: &Field| endpoint == Endpoint::ProjectApi && *field == Field::Annotation(DISPLAY_NAME.into());
        for edit in change.edits.iter_mut().filter(|edit| is_kept_empty(&edit.field)) {
            edit.after.get_or_insert_default();
        }
        change
    }
}
