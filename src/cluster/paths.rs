//! Where each kind lives on the API server.

use model::object::{Kind, Target};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

pub fn collection_path(kind: Kind, namespace: &str) -> String {
    match kind {
        Kind::Node => "/api/v1/nodes".into(),
        Kind::Project => "/api/v1/namespaces".into(),
        Kind::Quota => "/apis/quota.openshift.io/v1/clusterresourcequotas".into(),
        Kind::Pod => format!("/api/v1/namespaces/{}/pods", utf8_percent_encode(namespace, IN_NAME)),
    }
}

pub fn object_path(target: &Target) -> String {
    format!("{}/{}", collection_path(target.kind, &target.namespace), utf8_percent_encode(&target.name, IN_NAME))
}
