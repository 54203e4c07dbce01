//! Keys that mean something to the platform, and changes that cannot be taken back.

use super::Consequence;
use super::Severity::{self, Danger, Note, Warning};
use crate::change::{Change, Edit, Field, ObjectChange, Verb};
use crate::impact::{Cluster, of_kind};
use crate::meta::named;
use crate::node::ROLE_PREFIX;
use crate::object::{Kind, Target};
use crate::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Rule};
use crate::project::{RUN_LEVEL, is_platform, is_privileged_run_level};
use crate::text::{Text, counted};
use crate::usage::{Inventory, Need, Needs};

const SET_BY_KUBELET: [&str; 11] = [
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "kubernetes.io/arch",
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "node.kubernetes.io/instance-type",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
];

/// These two give way to the facts, where the pools and the Machines can be read.
pub const ROLE_MAY_REBOOT: &str = "A role label can reconfigure and reboot a node";
pub const MACHINE_MAY_RESTORE: &str = "A Machine may restore the label";

/// Labels that an operator acts on by name, with no selector that could be read.
const WELL_KNOWN: [(Kind, &str, Effect); 8] = [
    (
        Kind::Project,
        "istio-injection",
        (Note, "This label switches Istio’s sidecars", "With “enabled”, new pods get one."),
    ),
    (
        Kind::Node,
        "k8s.ovn.org/egress-assignable",
        (
            Warning,
            "This label lets a node host egress IPs",
            "Without it they move to another such node, or are left unassigned.",
        ),
    ),
    (
        Kind::Node,
        "cluster.ocs.openshift.io/openshift-storage",
        (Warning, "This label marks nodes for Ceph", "OpenShift Data Foundation places its storage pods by it."),
    ),
    (
        Kind::Node,
        "node.kubernetes.io/exclude-from-external-load-balancers",
        (
            Warning,
            "This label takes a node out of cloud load balancers",
            "Only some versions honour the value “false”.",
        ),
    ),
    (
        Kind::Project,
        "openshift.io/cluster-monitoring",
        (
            Warning,
            "This label picks the project’s monitoring",
            "With “true” it moves from user monitoring to the platform’s.",
        ),
    ),
    (
        Kind::Project,
        "openshift.io/user-monitoring",
        (Warning, "This label switches user monitoring", "With “false” the project’s metrics and alerts stop."),
    ),
    (
        Kind::Project,
        "argocd.argoproj.io/managed-by",
        (Warning, "This label gives an Argo CD admin rights in the project", "Removing it takes them away."),
    ),
    (
        Kind::Project,
        "k8s.ovn.org/primary-user-defined-network",
        (Warning, "This label can be set only when a project is made", "The server refuses to add or remove it later."),
    ),
];

/// Whether the platform or an operator acts on the label by its name.
pub fn is_read_by_name(kind: Kind, key: &str) -> bool {
    WELL_KNOWN.iter().any(|(of, known, _)| *of == kind && *known == key)
        || kind == Kind::Node && SET_BY_KUBELET.contains(&key)
        || kind == Kind::Project && (key == RUN_LEVEL || key.starts_with("pod-security.kubernetes.io/"))
}

type Effect = (Severity, &'static str, &'static str);

fn of_edit(kind: Kind, edit: &Edit, has_machine: bool) -> Option<Effect> {
    let replaces = edit.before.is_some();
    Some(match (kind, &edit.field) {
        (Kind::Node, Field::Label(key)) if key.starts_with(ROLE_PREFIX) => (
            Danger,
            ROLE_MAY_REBOOT,
            "Roles pick a node’s MachineConfigPool. If its pool changes, the node is drained and rebooted.",
        ),
        (Kind::Node, Field::Label(key)) if SET_BY_KUBELET.contains(&&**key) => {
            (Warning, "The kubelet will put this label back", "It sets the label again whenever the node registers.")
        }
        (Kind::Node, Field::Label(_)) if replaces && has_machine => {
            (Note, MACHINE_MAY_RESTORE, "If the node’s Machine has it in its spec, the Machine API copies it back.")
        }
        (Kind::Node, Field::Annotation(key)) if key.starts_with("machineconfiguration.openshift.io/") => (
            Danger,
            "This annotation drives the node’s configuration",
            "Editing it can reboot the node, or leave its pool degraded.",
        ),
        (Kind::Node, Field::Taint { key, .. }) if key.starts_with("node.kubernetes.io/") => (
            Warning,
            "The node controller manages this taint",
            "It adds and removes it to follow the node’s conditions.",
        ),
        (Kind::Project, Field::Label(key)) if &**key == RUN_LEVEL && is_privileged_run_level(edit.after.as_ref()) => (
            Danger,
            "This run level turns off security constraints",
            "Pods in the project escape security context constraints, and cluster quotas no longer limit it.",
        ),
        (Kind::Project, Field::Label(key)) if &**key == RUN_LEVEL && is_privileged_run_level(edit.before.as_ref()) => (
            Warning,
            "Security constraints will apply again",
            "New pods must pass them, and cluster quotas will limit the project.",
        ),
        (Kind::Project, Field::Label(key)) if key.starts_with("pod-security.kubernetes.io/") => (
            Warning,
            "This label sets the project’s pod security",
            "OpenShift’s syncer puts back one that is removed, and stops managing one that someone else has set.",
        ),
        (Kind::Project, Field::Annotation(key)) if key.starts_with("openshift.io/sa.scc.") => (
            Danger,
            "This annotation sets the identity that pods run with",
            "New pods get other user, group or SELinux ids, and may lose access to their volumes.",
        ),
        (Kind::Project, Field::Label(key))
            if [OPENSHIFT_KEY, KUBERNETES_KEY].contains(&&**key) && edit.after.is_some() =>
        {
            (
                Warning,
                "A node selector is an annotation, not a label",
                "As a label it has no effect. Set it on the Placement tab.",
            )
        }
        _ if repeats_selector_key(edit) => (
            Warning,
            "The node selector gives a key twice",
            "Only the last value counts. A node selector cannot offer a choice of values.",
        ),
        (Kind::Pod, Field::Label(_)) if replaces => (
            Note,
            "Selectors may lose this pod",
            "A Service that selects it stops sending it traffic, and its controller makes another.",
        ),
        (_, Field::DefaultNodeSelector) => (
            Note,
            "A new default takes some minutes",
            "It reaches the API servers through their configuration, and acts on new pods only.",
        ),
        (_, Field::Label(key)) => WELL_KNOWN.into_iter().find(|(of, known, _)| *of == kind && *known == &**key)?.2,
        _ => return None,
    })
}

fn repeats_selector_key(edit: &Edit) -> bool {
    let is_selector = match &edit.field {
        Field::Annotation(key) => [OPENSHIFT_KEY, KUBERNETES_KEY].contains(&&**key),
        field => *field == Field::DefaultNodeSelector,
    };
    edit.after.as_deref().filter(|_| is_selector).is_some_and(|text| {
        matches!(Rule::parse(Origin::Own, Some(text)), Rule::Labels(labels) if labels.len() < text.split(',').count())
    })
}

fn deleted_projects(change: &Change) -> impl Iterator<Item = &Text> {
    of_kind(change, Kind::Project).filter(|write| write.verb == Verb::Delete).map(|write| &write.target.name)
}

pub fn add_needs(needs: &mut Needs, change: &Change) {
    for need in [Need::Pods, Need::Services, Need::Claims] {
        needs.entry(need).or_default().extend(deleted_projects(change).cloned());
    }
}

/// What goes with a project.
fn of_deletion(project: &Text, inventory: &Inventory) -> Vec<Consequence> {
    let detail = "OpenShift’s own components run in it, and the cluster may stop working without them.";
    let platform = is_platform(project)
        .then(|| Consequence::new(Danger, format!("{project} is a platform project"), detail, Vec::new()));
    let contents = inventory.projects.get(project).and_then(|held| {
        let (pods, services, claims) =
            (held.pods.as_ref()?, held.services.as_ref()?.len(), held.claims.as_ref()?.len());
        let title = format!(
            "It holds {}, {} and {}",
            counted(pods.len(), "pod"),
            counted(services, "service"),
            counted(claims, "volume claim")
        );
        let severity = if pods.len() + services + claims > 0 { Warning } else { Note };
        Some(Consequence::new(severity, title, "", pods.iter().map(|pod| Target::of(Kind::Pod, &pod.meta)).collect()))
    });
    platform.into_iter().chain(contents).collect()
}

fn of_verb(change: &ObjectChange) -> Option<Effect> {
    Some(match (change.verb, change.target.kind) {
        (Verb::Update | Verb::Evict, _) => return None,
        (Verb::Delete, Kind::Project) => (
            Danger,
            "Deleting a project cannot be undone",
            "Everything in it is deleted too: pods, secrets and volume claims.",
        ),
        (Verb::Delete, _) => (Danger, "Deleting cannot be undone", "Copy its YAML first if you may want it back."),
        (Verb::Create | Verb::Request, _) => (Note, "Creating has no undo", "To take it back, delete what was made."),
    })
}

pub fn assess(cluster: &Cluster, step: &Change, inventory: &Inventory) -> Vec<Consequence> {
    let mut consequences: Vec<Consequence> = Vec::new();
    for change in &step.objects {
        let node = cluster
            .nodes
            .as_deref()
            .filter(|_| change.target.kind == Kind::Node)
            .and_then(|all| named(all, &change.target.name));
        let has_machine = node.is_some_and(|node| node.meta.annotations.get("machine.openshift.io/machine").is_some());
        let of_edits = change.edits.iter().filter_map(|edit| of_edit(change.target.kind, edit, has_machine));
        for (severity, title, detail) in of_edits.chain(of_verb(change)) {
            match consequences.iter_mut().find(|known| known.title == title) {
                Some(known) if known.objects.last() == Some(&change.target) => {}
                Some(known) => known.objects.push(change.target.clone()),
                None => consequences.push(Consequence::new(severity, title, detail, vec![change.target.clone()])),
            }
        }
    }
    // With one object, the panel's title names it already.
    if step.objects.len() == 1 {
        consequences.iter_mut().for_each(|consequence| consequence.objects.clear());
    }
    deleted_projects(step).flat_map(|project| of_deletion(project, inventory)).chain(consequences).collect()
}
