//! Keys that mean something to the platform, and changes that cannot be taken back.

use super::Severity::{self, Danger, Note, Warning};
use super::{Consequence, Outlook, named};
use crate::change::{Edit, Field, ObjectChange, Verb};
use crate::node::ROLE_PREFIX;
use crate::object::Kind;
use crate::project::{RUN_LEVEL, is_privileged_run_level};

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

type Effect = (Severity, &'static str, &'static str);

fn of_edit(kind: Kind, edit: &Edit, has_machine: bool) -> Option<Effect> {
    let replaces = edit.before.is_some();
    Some(match (kind, &edit.field) {
        (Kind::Node, Field::Label(key)) if key.starts_with(ROLE_PREFIX) => (
            Danger,
            "A role label can reconfigure and reboot a node",
            "Roles pick a node’s MachineConfigPool. If its pool changes, the node is drained and rebooted.",
        ),
        (Kind::Node, Field::Label(key)) if SET_BY_KUBELET.contains(&&**key) => {
            (Warning, "The kubelet will put this label back", "It sets the label again whenever the node registers.")
        }
        (Kind::Node, Field::Label(_)) if replaces && has_machine => (
            Note,
            "A Machine may restore the label",
            "If the node’s Machine has it in its spec, the Machine API copies it back.",
        ),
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
        _ => return None,
    })
}

fn of_verb(change: &ObjectChange) -> Option<Effect> {
    Some(match (change.verb, change.target.kind) {
        (Verb::Update, _) => return None,
        (Verb::Delete, Kind::Project) => (
            Danger,
            "Deleting a project cannot be undone",
            "Everything in it is deleted too: pods, secrets and volume claims.",
        ),
        (Verb::Delete, _) => (Danger, "Deleting cannot be undone", "Copy its YAML first if you may want it back."),
        (Verb::Create | Verb::Request, _) => (Note, "Creating has no undo", "To take it back, delete what was made."),
    })
}

pub fn assess(outlook: &Outlook<'_>) -> Vec<Consequence> {
    let mut consequences: Vec<Consequence> = Vec::new();
    for change in &outlook.change.objects {
        let node = outlook
            .known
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
    if outlook.change.objects.len() == 1 {
        consequences.iter_mut().for_each(|consequence| consequence.objects.clear());
    }
    consequences
}
