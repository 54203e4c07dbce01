//! Where each kind lives on the API server.

use model::object::{Kind, Target};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub const CORE: &str = "/api/v1";
pub const PROJECTS: &str = "/apis/project.openshift.io/v1/projects";
const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

pub fn segment(name: &str) -> String {
    utf8_percent_encode(name, IN_NAME).to_string()
}

/// A namespaced resource of the group at `root`: in one namespace, or with none, in all.
pub fn namespaced_path(root: &str, namespace: &str, resource: &str) -> String {
    match namespace {
        "" => format!("{root}/{}", segment(resource)),
        _ => format!("{root}/namespaces/{}/{}", segment(namespace), segment(resource)),
    }
}

pub fn collection_path(kind: Kind, namespace: &str) -> String {
    let (group, resource) = kind.api_resource();
    namespaced_path(&if group.is_empty() { CORE.into() } else { format!("/apis/{group}/v1") }, namespace, resource)
}

pub fn object_path(target: &Target) -> String {
    format!("{}/{}", collection_path(target.kind, &target.namespace), segment(&target.name))
}

pub fn applied_quotas_path(project: &str) -> String {
    namespaced_path("/apis/quota.openshift.io/v1", project, "appliedclusterresourcequotas")
}

/// Where a change to the object is sent.
pub fn write_path(target: &Target, takes_project_api: bool) -> String {
    if takes_project_api { format!("{PROJECTS}/{}", segment(&target.name)) } else { object_path(target) }
}
