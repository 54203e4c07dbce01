//! Labels and annotations that the platform writes, which the editor folds away.

use crate::meta::Space;

/// A key that ends in `/` or `.` stands for all that start with it.
const LABELS: &[&str] = &[
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/metadata.name",
    "kubernetes.io/os",
    "beta.kubernetes.io/",
    "failure-domain.beta.kubernetes.io/",
    "node.kubernetes.io/instance-type",
    "node.openshift.io/os_id",
    "topology.kubernetes.io/",
    "topology.ebs.csi.aws.com/",
    "pod-security.kubernetes.io/",
    "olm.operatorgroup.uid/",
    "pod-template-hash",
    "pod-template-generation",
    "controller-revision-hash",
    "batch.kubernetes.io/",
    "statefulset.kubernetes.io/",
];

const ANNOTATIONS: &[&str] = &[
    "kubectl.kubernetes.io/last-applied-configuration",
    "machineconfiguration.openshift.io/",
    "machine.openshift.io/machine",
    "cloud.network.openshift.io/",
    "csi.volume.kubernetes.io/",
    "volumes.kubernetes.io/",
    "node.alpha.kubernetes.io/",
    "k8s.ovn.org/",
    "k8s.v1.cni.cncf.io/network-status",
    "openshift.io/sa.scc.",
    "openshift.io/scc",
    "security.openshift.io/MinimallySufficientPodSecurityStandard",
];

/// Labels and annotations by which a tool knows an object as its own. It might prune or overwrite a copy that had them.
const OWNERSHIP: &[&str] = &[
    "app.kubernetes.io/instance",
    "app.kubernetes.io/managed-by",
    "applyset.kubernetes.io/",
    "argocd.argoproj.io/",
    "helm.sh/",
    "meta.helm.sh/",
    "helm.toolkit.fluxcd.io/",
    "kustomize.toolkit.fluxcd.io/",
    "kapp.k14s.io/",
    "apps.open-cluster-management.io/",
    "policy.open-cluster-management.io/",
    "sandbox.shiftmeter.example/",
];

fn is_among(known: &[&str], key: &str) -> bool {
    known.iter().any(|known| if known.ends_with(['/', '.']) { key.starts_with(known) } else { key == *known })
}

pub fn is_system(space: Space, key: &str) -> bool {
    is_among(if space == Space::Label { LABELS } else { ANNOTATIONS }, key)
}

/// Tools keep a whole earlier manifest under these, environment variables and all.
pub fn holds_manifest(key: &str) -> bool {
    key.contains("last-applied") || ["kapp.k14s.io/original", "objectset.rio.cattle.io/applied"].contains(&key)
}

pub fn is_owned_by_tool(space: Space, key: &str) -> bool {
    is_system(space, key) || is_among(OWNERSHIP, key)
}
