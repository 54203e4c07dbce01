//! Where each kind lives on the API server.

use model::object::{Kind, Target};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub const CORE: &str = "/api/v1";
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
    match kind {
        Kind::Node => "/api/v1/nodes".into(),
        Kind::Project => "/api/v1/namespaces".into(),
        Kind::Quota => "/apis/quota.openshift.io/v1/clusterresourcequotas".into(),
        Kind::Pod => namespaced_path(CORE, namespace, "pods"),
        Kind::Scheduler => "/apis/config.openshift.io/v1/schedulers".into(),
    }
}

pub fn object_path(target: &Target) -> String {
    format!("{}/{}", collection_path(target.kind, &target.namespace), segment(&target.name))
}

pub fn local_quotas_path(project: &str) -> String {
    namespaced_path(CORE, project, "resourcequotas")
}
