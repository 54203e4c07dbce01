//! The one table of the resources that Shiftmeter reads whole. Paths, decoders, snapshots and commands come from it.
//!
//! A new read-only kind is a row here, its type in `have_meta!`, its shape in `wire`, and its paths in
//! `deploy/allow-list.map`. A kind that is read only for its selectors needs no shape, and is a row in `readers::table`.

use crate::meta::{HasMeta, Meta};
use crate::readers::table::{READER_KINDS, Source};

/// Calls a macro with every row, so that other crates can build their own tables from this one.
#[macro_export]
macro_rules! with_resources {
    ($then:ident) => {
        $then! {
            // Constant: type = (resource.group, apiVersion, kind, is namespaced, verbs beyond list and watch)
            NODES: $crate::node::Node = ("nodes", "v1", "Node", false, &["get", "patch"]),
            NAMESPACES: $crate::project::Project = ("namespaces", "v1", "Namespace", false, &["get", "patch", "create", "delete"]),
            QUOTAS: $crate::quota::Quota = (
                "clusterresourcequotas.quota.openshift.io", "quota.openshift.io/v1", "ClusterResourceQuota", false,
                &["get", "patch", "create", "delete"]
            ),
            SCHEDULERS: $crate::placement::Scheduler =
                ("schedulers.config.openshift.io", "config.openshift.io/v1", "Scheduler", false, &["get", "patch"]),
            PODS: $crate::pod::Pod = ("pods", "v1", "Pod", true, &["get", "patch"]),
            SERVICES: $crate::usage::Service = ("services", "v1", "Service", true, &[]),
            CLAIMS: $crate::usage::Claim = ("persistentvolumeclaims", "v1", "PersistentVolumeClaim", true, &[]),
            LIMIT_RANGES: $crate::limit_range::LimitRange = ("limitranges", "v1", "LimitRange", true, &[]),
            LOCAL_QUOTAS: $crate::quota::LocalQuota = ("resourcequotas", "v1", "ResourceQuota", true, &[]),
            REPLICA_SETS: $crate::workload::Workload = ("replicasets.apps", "apps/v1", "ReplicaSet", true, &[]),
            STATEFUL_SETS: $crate::workload::Workload = ("statefulsets.apps", "apps/v1", "StatefulSet", true, &[]),
            JOBS: $crate::workload::Workload = ("jobs.batch", "batch/v1", "Job", true, &[]),
            CONTROLLERS: $crate::workload::Workload = ("replicationcontrollers", "v1", "ReplicationController", true, &[]),
            DEPLOYMENTS: $crate::workload::Workload = ("deployments.apps", "apps/v1", "Deployment", true, &[]),
            DAEMON_SETS: $crate::workload::Workload = ("daemonsets.apps", "apps/v1", "DaemonSet", true, &[]),
            CRON_JOBS: $crate::workload::Workload = ("cronjobs.batch", "batch/v1", "CronJob", true, &[]),
            DEPLOYMENT_CONFIGS: $crate::workload::Workload =
                ("deploymentconfigs.apps.openshift.io", "apps.openshift.io/v1", "DeploymentConfig", true, &[]),
            BUDGETS: $crate::drain::Budget = ("poddisruptionbudgets.policy", "policy/v1", "PodDisruptionBudget", true, &[]),
            VOLUMES: $crate::fit::Volume = ("persistentvolumes", "v1", "PersistentVolume", false, &[]),
            RUNTIME_CLASSES: $crate::fit::RuntimeClass =
                ("runtimeclasses.node.k8s.io", "node.k8s.io/v1", "RuntimeClass", false, &[]),
        }
    };
}

macro_rules! declare {
    ($($constant:ident: $type:ty = ($name:expr, $version:expr, $kind:expr, $namespaced:expr, $verbs:expr),)*) => {
        $(
            pub const $constant: Resource =
                Resource { name: $name, api_version: $version, kind: $kind, is_namespaced: $namespaced, verbs: $verbs };


        )*
        pub const RESOURCES: &[Resource] = &[$($constant),*];
    };
}

with_resources!(declare);

macro_rules! have_meta {
    ($($type:ty),*) => {
        $(impl HasMeta for $type {
            fn meta(&self) -> &Meta {
                &self.meta
            }
        })*
    };
}

have_meta!(crate::node::Node, crate::project::Project, crate::placement::Scheduler, crate::pod::Pod);
have_meta!(crate::quota::Quota, crate::quota::LocalQuota, crate::usage::Service, crate::usage::Claim);
have_meta!(crate::limit_range::LimitRange, crate::drain::Budget, crate::capacity::Metrics);
have_meta!(crate::readers::Selecting, crate::workload::Workload, crate::fit::Volume, crate::fit::RuntimeClass);

have_meta!(crate::workload::FailedCreation);

/// The rows above, and the kinds that are read only for their selectors.
pub fn all() -> impl DoubleEndedIterator<Item = Resource> + Clone {
    let selecting = READER_KINDS.iter().filter(|kind| matches!(kind.source, Source::Paths(..)));
    RESOURCES.iter().copied().chain(selecting.map(|kind| kind.resource))
}

/// The kinds that make pods from a template, other than DaemonSets.
pub const WORKLOADS: [Resource; 4] = [REPLICA_SETS, STATEFUL_SETS, JOBS, CONTROLLERS];

/// Only the Events with the reason FailedCreate are read. They expire, so no snapshot holds them.
pub const FAILED_CREATIONS: Resource =
    Resource { name: "events", api_version: "v1", kind: "Event", is_namespaced: true, verbs: &[] };

/// The only subresource that the console uses.
pub const EVICTIONS: Resource = Resource {
    name: "pods/eviction",
    api_version: "policy/v1",
    kind: "Eviction",
    is_namespaced: true,
    verbs: &["create"],
};

/// OpenShift's view of the namespaces, for a user who may not list those.
pub const PROJECTS: Resource = Resource {
    name: "projects.project.openshift.io",
    api_version: "project.openshift.io/v1",
    kind: "Project",
    is_namespaced: false,
    verbs: &["get", "patch", "delete"],
};
pub const PROJECT_REQUESTS: Resource =
    Resource { name: "projectrequests.project.openshift.io", kind: "ProjectRequest", verbs: &["create"], ..PROJECTS };
/// OpenShift's view of the quotas over one project. It cannot be watched.
pub const APPLIED_QUOTAS: Resource = Resource {
    name: "appliedclusterresourcequotas.quota.openshift.io",
    kind: "AppliedClusterResourceQuota",
    is_namespaced: true,
    verbs: &["get"],
    ..QUOTAS
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    /// As `resource.group`.
    pub name: &'static str,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub is_namespaced: bool,
    /// What the console does to single objects.
    pub verbs: &'static [&'static str],
}

impl Resource {
    /// Projects serve as namespaces, and applied quotas as quotas. OpenShift 3 had its kinds in no group.
    pub fn named(name: &str) -> Option<Self> {
        let views = [(PROJECTS, NAMESPACES), (APPLIED_QUOTAS, QUOTAS)];
        let mut all = all().map(|each| (each, each)).chain(views);
        all.find(|(each, _)| each.name == name || each.plural() == name).map(|(_, resource)| resource)
    }

    /// Whether it is read only for fit, drain or its selectors. An audit just counts it, and a tenant's snapshot lacks it.
    pub fn is_auxiliary(self) -> bool {
        ![NODES, NAMESPACES, PROJECTS, QUOTAS, SCHEDULERS, PODS, SERVICES, CLAIMS, LIMIT_RANGES, LOCAL_QUOTAS]
            .iter()
            .any(|each| each.name == self.name)
    }

    /// Whether every cluster serves it, in the version that the table names.
    pub fn is_built_in(self) -> bool {
        ["", "apps", "batch", "policy", "node.k8s.io", "storage.k8s.io", "networking.k8s.io"].contains(&self.group())
    }

    pub fn plural(self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(plural, _)| plural)
    }

    /// Empty for the core group.
    pub fn group(self) -> &'static str {
        self.name.split_once('.').map_or("", |(_, group)| group)
    }
}
