//! Each kind that selects nodes or projects by label: where its selectors lie, what an absent one means, and what
//! happens when a match changes. A new kind is a row here, and its paths in `deploy/allow-list.map`.

use crate::impact::Severity::{self, Danger, Note, Warning};
use crate::object::Kind::{self, Node, Project};
use crate::resource::{self, Resource};
use crate::text::count;

#[derive(Debug)]
pub struct ReaderKind {
    pub resource: Resource,
    pub source: Source,
}

#[derive(Debug)]
pub enum Source {
    /// Its objects are decoded into `Selecting`. The paths beside the rules are those of its `facts`.
    Paths(&'static [Rule], &'static [&'static str]),
    /// Its objects are `Workload`s, whose pod spec lies at this JSON pointer.
    Template(&'static str),
    /// Its objects have a type of their own.
    Own(&'static Effect),
}

/// A path is parted by dots, and `[]` stands for each item of a list.
#[derive(Debug)]
pub struct Rule {
    pub path: &'static str,
    pub form: Form,
    pub absent: Absent,
    pub effect: &'static Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    LabelSelector,
    Map,
    /// A StorageClass's terms.
    Topologies,
    /// An entry of a Tuned's `recommend`.
    Recommendation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absent {
    Everything,
    /// No label decides what it selects: nothing, its own namespace, or what another field says.
    NoReader,
    LinuxWorkers,
}

/// What follows the reader's name in a sentence about the nodes or projects that join it, or leave it.
#[derive(Debug)]
pub struct Effect {
    pub subject: Kind,
    pub join: (Severity, &'static str),
    pub leave: (Severity, &'static str),
    pub when: &'static str,
    /// What it means that it is left with no node, if that is a danger.
    pub stranded: &'static str,
}

const fn effect(
    subject: Kind,
    join: (Severity, &'static str),
    leave: (Severity, &'static str),
    when: &'static str,
) -> Effect {
    Effect { subject, join, leave, when, stranded: "" }
}

const fn placing(stranded: &'static str, when: &'static str) -> Effect {
    Effect { stranded, ..effect(Node, (Note, "gains"), (Note, "loses"), when) }
}

const AT_ONCE: &str = "This takes effect at once.";
const NEW_PODS: &str = "Running pods stay. This acts on new ones.";
const NEXT_REQUEST: &str = "This acts from the next request on.";

pub static DAEMON: Effect = effect(
    Node,
    (Note, "starts a pod on"),
    (Danger, "loses"),
    "Its pods are made and deleted at once, whatever their budgets say.",
);
pub static WORKLOAD: Effect = placing("has nowhere to put its next pod", NEW_PODS);
pub static AFFINITY: Effect = effect(
    Project,
    (Warning, "will count the pods of"),
    (Warning, "will no longer count the pods of"),
    "Its pod affinity selects projects by label. This acts on new pods.",
);
pub static TOPOLOGY: Effect = effect(
    Node,
    (Note, "can spread to"),
    (Warning, "can no longer spread to"),
    "It groups nodes by this key. This acts on new pods.",
);
pub static VOLUME: Effect =
    placing("can no longer be mounted", "A volume’s node affinity cannot be edited. Running pods keep their mounts.");
pub static RUNTIME: Effect = placing("is left with no node", NEW_PODS);
pub static POOL: Effect = effect(
    Node,
    (Danger, "gains"),
    (Danger, "loses"),
    "A node that changes pool is reconfigured at once, usually with a drain and a reboot.",
);
pub static TUNING: Effect =
    effect(Node, (Warning, "tunes"), (Warning, "no longer tunes"), "The node is tuned again at once.");
pub static QUOTA: Effect = effect(Project, (Note, "takes in"), (Note, "loses"), AT_ONCE);
pub static PLACEMENT: Effect = placing("is left with no node", NEW_PODS);
static STORAGE: Effect = placing("can make volumes for no node", "This acts on new volumes.");
pub static ROUTER_PODS: Effect = placing("has nowhere to put its next router", NEW_PODS);
static PERFORMANCE: Effect = effect(
    Node,
    (Danger, "applies to"),
    (Danger, "no longer applies to"),
    "It acts through a Tuned and a pool, so the node is likely to reboot.",
);
static FIREWALL: Effect =
    effect(Node, (Danger, "changes its project’s access to"), (Danger, "changes its project’s access to"), AT_ONCE);
static INGRESS: Effect =
    effect(Project, (Danger, "lets in traffic from"), (Danger, "no longer lets in traffic from"), AT_ONCE);
static EGRESS: Effect =
    effect(Project, (Danger, "lets out traffic to"), (Danger, "no longer lets out traffic to"), AT_ONCE);
static GOVERNED: Effect =
    effect(Project, (Danger, "governs the traffic of"), (Danger, "no longer governs the traffic of"), AT_ONCE);
static PEER: Effect = effect(
    Project,
    (Danger, "applies a rule to traffic with"),
    (Danger, "no longer applies a rule to traffic with"),
    AT_ONCE,
);
static NODE_PEER: Effect = Effect { subject: Node, ..PEER };
static SOURCE_ADDRESS: Effect = effect(
    Project,
    (Danger, "gives its egress IP to"),
    (Danger, "takes its egress IP from"),
    "Their source address changes at once, unless another EgressIP has them.",
);
static NETWORK: Effect = effect(
    Project,
    (Danger, "attaches"),
    (Danger, "detaches"),
    "A network is attached at once, and removed once no pod uses it.",
);
static ROUTES: Effect = effect(
    Project,
    (Danger, "serves the routes of"),
    (Danger, "drops the routes of"),
    "This takes effect at once. A dropped route’s status may still say admitted.",
);
static WEBHOOK: Effect =
    effect(Project, (Warning, "will be asked about"), (Warning, "will no longer be asked about"), NEXT_REQUEST);
static POLICY: Effect = effect(
    Project,
    (Warning, "will judge"),
    (Warning, "will no longer judge"),
    "This acts on this very edit, and on all after it.",
);
static OPERATORS: Effect = effect(
    Project,
    (Warning, "points its operators at"),
    (Warning, "takes its operators from"),
    "An operator fails if its install modes do not allow the new set.",
);
static MONITORING: Effect =
    effect(Project, (Note, "starts to monitor"), (Warning, "stops monitoring"), "Scrapes and alerts start or stop.");

const fn kind(
    name: &'static str,
    api_version: &'static str,
    kind: &'static str,
    is_namespaced: bool,
    rules: &'static [Rule],
    facts: &'static [&'static str],
) -> ReaderKind {
    ReaderKind {
        resource: Resource { name, api_version, kind, is_namespaced, verbs: &[] },
        source: Source::Paths(rules, facts),
    }
}

/// A label selector, which is no reader when it is absent.
const fn at(path: &'static str, effect: &'static Effect) -> Rule {
    Rule { path, form: Form::LabelSelector, absent: Absent::NoReader, effect }
}

const fn or_all(rule: Rule) -> Rule {
    Rule { absent: Absent::Everything, ..rule }
}

const TEMPLATE: Source = Source::Template("/spec/template/spec");
static ADMIN_POLICY: [Rule; 7] = [
    at("spec.subject.namespaces", &GOVERNED),
    at("spec.subject.pods.namespaceSelector", &GOVERNED),
    at("spec.ingress[].from[].namespaces", &PEER),
    at("spec.ingress[].from[].pods.namespaceSelector", &PEER),
    at("spec.egress[].to[].namespaces", &PEER),
    at("spec.egress[].to[].pods.namespaceSelector", &PEER),
    at("spec.egress[].to[].nodes", &NODE_PEER),
];
static WEBHOOKS: [Rule; 1] = [or_all(at("webhooks[].namespaceSelector", &WEBHOOK))];

pub const POOLS: &str = "machineconfigpools.machineconfiguration.openshift.io";
pub const MACHINES: &str = "machines.machine.openshift.io";
pub const MACHINE_SETS: &str = "machinesets.machine.openshift.io";
pub const POLICIES: &str = "validatingadmissionpolicies.admissionregistration.k8s.io";
pub const BINDINGS: &str = "validatingadmissionpolicybindings.admissionregistration.k8s.io";
pub const OPERATOR_GROUPS: &str = "operatorgroups.operators.coreos.com";
pub const GATEWAYS: &str = "gateways.gateway.networking.k8s.io";

#[rustfmt::skip]
pub static READER_KINDS: [ReaderKind; 28] = [
    ReaderKind { resource: resource::DAEMON_SETS, source: TEMPLATE },
    ReaderKind { resource: resource::DEPLOYMENTS, source: TEMPLATE },
    ReaderKind { resource: resource::STATEFUL_SETS, source: TEMPLATE },
    ReaderKind { resource: resource::DEPLOYMENT_CONFIGS, source: TEMPLATE },
    ReaderKind { resource: resource::JOBS, source: TEMPLATE },
    ReaderKind { resource: resource::CRON_JOBS, source: Source::Template("/spec/jobTemplate/spec/template/spec") },
    ReaderKind { resource: resource::VOLUMES, source: Source::Own(&VOLUME) },
    ReaderKind { resource: resource::RUNTIME_CLASSES, source: Source::Own(&RUNTIME) },
    kind("storageclasses.storage.k8s.io", "storage.k8s.io/v1", "StorageClass", false,
        &[Rule { form: Form::Topologies, ..at("allowedTopologies", &STORAGE) }], &[]),
    kind(POOLS, "machineconfiguration.openshift.io/v1", "MachineConfigPool", false,
        &[at("spec.nodeSelector", &POOL)], &["spec.paused"]),
    kind("ingresscontrollers.operator.openshift.io", "operator.openshift.io/v1", "IngressController", true,
        &[Rule { absent: Absent::LinuxWorkers, ..at("spec.nodePlacement.nodeSelector", &ROUTER_PODS) },
          or_all(at("spec.namespaceSelector", &ROUTES))], &[]),
    kind("tuneds.tuned.openshift.io", "tuned.openshift.io/v1", "Tuned", true,
        &[Rule { form: Form::Recommendation, ..at("spec.recommend[]", &TUNING) }], &[]),
    kind("performanceprofiles.performance.openshift.io", "performance.openshift.io/v2", "PerformanceProfile", false,
        &[Rule { form: Form::Map, ..at("spec.nodeSelector", &PERFORMANCE) }], &[]),
    kind("egressfirewalls.k8s.ovn.org", "k8s.ovn.org/v1", "EgressFirewall", true,
        &[at("spec.egress[].to.nodeSelector", &FIREWALL)], &[]),
    kind(MACHINES, "machine.openshift.io/v1beta1", "Machine", true, &[], &["spec.metadata.labels"]),
    kind(MACHINE_SETS, "machine.openshift.io/v1beta1", "MachineSet", true, &[], &["spec.template.spec.metadata.labels"]),
    kind("networkpolicies.networking.k8s.io", "networking.k8s.io/v1", "NetworkPolicy", true,
        &[at("spec.ingress[].from[].namespaceSelector", &INGRESS), at("spec.egress[].to[].namespaceSelector", &EGRESS)], &[]),
    kind("adminnetworkpolicies.policy.networking.k8s.io", "policy.networking.k8s.io/v1alpha1", "AdminNetworkPolicy", false,
        &ADMIN_POLICY, &[]),
    kind("baselineadminnetworkpolicies.policy.networking.k8s.io", "policy.networking.k8s.io/v1alpha1",
        "BaselineAdminNetworkPolicy", false, &ADMIN_POLICY, &[]),
    kind("egressips.k8s.ovn.org", "k8s.ovn.org/v1", "EgressIP", false, &[at("spec.namespaceSelector", &SOURCE_ADDRESS)], &[]),
    kind("clusteruserdefinednetworks.k8s.ovn.org", "k8s.ovn.org/v1", "ClusterUserDefinedNetwork", false,
        &[at("spec.namespaceSelector", &NETWORK)], &[]),
    kind("validatingwebhookconfigurations.admissionregistration.k8s.io", "admissionregistration.k8s.io/v1",
        "ValidatingWebhookConfiguration", false, &WEBHOOKS, &[]),
    kind("mutatingwebhookconfigurations.admissionregistration.k8s.io", "admissionregistration.k8s.io/v1",
        "MutatingWebhookConfiguration", false, &WEBHOOKS, &[]),
    kind(POLICIES, "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", false,
        &[or_all(at("spec.matchConstraints.namespaceSelector", &POLICY))], &[]),
    kind(BINDINGS, "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", false,
        &[or_all(at("spec.matchResources.namespaceSelector", &POLICY))], &["spec.policyName"]),
    kind(OPERATOR_GROUPS, "operators.coreos.com/v1", "OperatorGroup", true,
        &[or_all(at("spec.selector", &OPERATORS))], &["spec.targetNamespaces"]),
    kind(GATEWAYS, "gateway.networking.k8s.io/v1", "Gateway", true,
        &[at("spec.listeners[].allowedRoutes.namespaces.selector", &ROUTES)], &["spec.listeners[].allowedRoutes.namespaces.from"]),
    kind("prometheuses.monitoring.coreos.com", "monitoring.coreos.com/v1", "Prometheus", true,
        &[at("spec.serviceMonitorNamespaceSelector", &MONITORING), at("spec.podMonitorNamespaceSelector", &MONITORING),
          at("spec.probeNamespaceSelector", &MONITORING), at("spec.ruleNamespaceSelector", &MONITORING)], &[]),
];

/// The readers that the console can edit. Previews judge them by rules of their own.
pub static QUOTAS: ReaderKind = ReaderKind { resource: resource::QUOTAS, source: Source::Own(&QUOTA) };
pub static PROJECTS: ReaderKind = ReaderKind { resource: resource::PROJECTS, source: Source::Own(&PLACEMENT) };
pub static DEFAULT: ReaderKind = ReaderKind { resource: resource::SCHEDULERS, source: Source::Own(&PLACEMENT) };

impl ReaderKind {
    pub fn named(name: &str) -> Option<&'static Self> {
        READER_KINDS.iter().find(|kind| kind.resource.name == name)
    }

    pub fn selects(&self) -> bool {
        !matches!(self.source, Source::Paths([], _))
    }

    /// Machines select nothing, but they put nodes' labels back.
    pub fn reads(&self, subject: Kind) -> bool {
        match self.source {
            Source::Paths([], _) => subject == Node,
            Source::Paths(rules, _) => rules.iter().any(|rule| rule.effect.subject == subject),
            Source::Template(_) => true,
            Source::Own(effect) => effect.subject == subject,
        }
    }

    /// The kind of object that the console edits to change this selector, if it can.
    pub fn edited_as(&self) -> Option<Kind> {
        [(&QUOTAS, Kind::Quota), (&PROJECTS, Project), (&DEFAULT, Kind::Scheduler)]
            .into_iter()
            .find(|(kind, _)| std::ptr::eq(*kind, self))
            .map(|(_, kind)| kind)
    }

    /// "1 NetworkPolicy", "2 NetworkPolicies".
    pub fn counted(&self, number: usize) -> String {
        let noun = match self.edited_as() {
            Some(Kind::Scheduler) => return "the default".into(),
            Some(kind) => kind.noun(),
            None => self.resource.kind,
        };
        match (number, noun.strip_suffix("cy")) {
            (1, _) => format!("1 {noun}"),
            (_, Some(stem)) => format!("{} {stem}cies", count(number)),
            _ => format!("{} {noun}{}", count(number), if noun.ends_with('s') { "es" } else { "s" }),
        }
    }
}
