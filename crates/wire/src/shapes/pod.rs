use model::pod::{Container, ContainerRole, Pod, Resources, Toleration};

use super::common::{AmountEntry, ObjectMeta, amounts, entries, meta, nullable};
use crate::DecodeError;
use crate::intern::intern;

decode!(Pod, both: PodShape);

shape! {
    struct PodShape {
        #[prost(message, optional, tag = "1")]
        metadata: Option<ObjectMeta>,
        #[prost(message, optional, tag = "2")]
        spec: Option<Spec>,
        #[prost(message, optional, tag = "3")]
        status: Option<Status>,
    }
}

shape! {
    struct Spec {
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        containers: Vec<ContainerShape>,
        #[prost(int64, optional, tag = "5")]
        active_deadline_seconds: Option<i64>,
        #[prost(string, tag = "10")]
        node_name: String,
        #[prost(message, optional, tag = "18")]
        affinity: Option<Affinity>,
        #[prost(message, repeated, tag = "20")]
        #[serde(deserialize_with = "nullable")]
        init_containers: Vec<ContainerShape>,
        #[prost(message, repeated, tag = "22")]
        #[serde(deserialize_with = "nullable")]
        tolerations: Vec<TolerationShape>,
        #[prost(string, tag = "24")]
        priority_class_name: String,
        #[prost(message, repeated, tag = "32")]
        #[serde(with = "entries")]
        overhead: Vec<AmountEntry>,
        #[prost(message, optional, tag = "40")]
        resources: Option<Requirements>,
    }
}

shape! {
    struct ContainerShape {
        #[prost(string, tag = "1")]
        name: String,
        #[prost(message, optional, tag = "8")]
        resources: Option<Requirements>,
        #[prost(string, tag = "24")]
        restart_policy: String,
    }
}

shape! {
    struct Requirements {
        #[prost(message, repeated, tag = "1")]
        #[serde(with = "entries")]
        limits: Vec<AmountEntry>,
        #[prost(message, repeated, tag = "2")]
        #[serde(with = "entries")]
        requests: Vec<AmountEntry>,
    }
}

shape! {
    struct TolerationShape {
        #[prost(string, tag = "1")]
        key: String,
        #[prost(string, tag = "2")]
        operator: String,
        #[prost(string, tag = "3")]
        value: String,
        #[prost(string, tag = "4")]
        effect: String,
        #[prost(int64, optional, tag = "5")]
        toleration_seconds: Option<i64>,
    }
}

shape! {
    struct Affinity {
        #[prost(message, optional, tag = "2")]
        pod_affinity: Option<Terms>,
        #[prost(message, optional, tag = "3")]
        pod_anti_affinity: Option<Terms>,
    }
}

shape! {
    struct Terms {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "nullable")]
        required_during_scheduling_ignored_during_execution: Vec<Term>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        preferred_during_scheduling_ignored_during_execution: Vec<WeightedTerm>,
    }
}

shape! {
    struct WeightedTerm {
        #[prost(message, optional, tag = "2")]
        pod_affinity_term: Option<Term>,
    }
}

shape! {
    struct Term {
        #[prost(string, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        namespaces: Vec<String>,
        #[prost(message, optional, tag = "4")]
        namespace_selector: Option<Present>,
    }
}

shape! {
    struct Present {}
}

shape! {
    struct Status {
        #[prost(string, tag = "1")]
        phase: String,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "nullable")]
        conditions: Vec<Condition>,
        #[prost(message, repeated, tag = "8")]
        #[serde(deserialize_with = "nullable")]
        container_statuses: Vec<ContainerStatus>,
        #[prost(message, repeated, tag = "10")]
        #[serde(deserialize_with = "nullable")]
        init_container_statuses: Vec<ContainerStatus>,
    }
}

shape! {
    struct Condition {
        #[prost(string, tag = "1")]
        r#type: String,
        #[prost(string, tag = "5")]
        reason: String,
    }
}

shape! {
    struct ContainerStatus {
        #[prost(string, tag = "1")]
        name: String,
        #[prost(message, repeated, tag = "10")]
        #[serde(with = "entries")]
        allocated_resources: Vec<AmountEntry>,
        #[prost(message, optional, tag = "11")]
        resources: Option<Requirements>,
    }
}

impl PodShape {
    fn into_model(self) -> Result<Pod, DecodeError> {
        let (spec, status) = (self.spec.unwrap_or_default(), self.status.unwrap_or_default());
        let init = spec.init_containers.iter().map(|each| {
            let role = if each.restart_policy == "Always" { ContainerRole::Sidecar } else { ContainerRole::Init };
            container(each, role, &status.init_container_statuses)
        });
        let app = spec.containers.iter().map(|each| container(each, ContainerRole::App, &status.container_statuses));
        let is_infeasible = |each: &Condition| each.r#type == "PodResizePending" && each.reason == "Infeasible";
        Ok(Pod {
            deletion_grace_seconds: self.metadata.as_ref().and_then(|meta| meta.deletion_grace_period_seconds),
            meta: meta(self.metadata)?,
            phase: intern(&status.phase),
            node: intern(&spec.node_name),
            containers: init.chain(app).collect::<Result<_, _>>()?,
            resources: resources(spec.resources.as_ref())?.unwrap_or_default(),
            overhead: amounts(&spec.overhead)?,
            priority_class: intern(&spec.priority_class_name),
            tolerations: spec.tolerations.iter().map(toleration).collect(),
            has_deadline: spec.active_deadline_seconds.is_some(),
            has_cross_namespace_affinity: spec.affinity.is_some_and(crosses_namespaces),
            resize_is_infeasible: status.conditions.iter().any(is_infeasible),
        })
    }
}

fn resources(stated: Option<&Requirements>) -> Result<Option<Resources>, DecodeError> {
    stated
        .map(|stated| Ok(Resources { requests: amounts(&stated.requests)?, limits: amounts(&stated.limits)? }))
        .transpose()
}

fn container(shape: &ContainerShape, role: ContainerRole, all: &[ContainerStatus]) -> Result<Container, DecodeError> {
    let status = all.iter().find(|status| status.name == shape.name);
    Ok(Container {
        role,
        resources: resources(shape.resources.as_ref())?.unwrap_or_default(),
        actual: resources(status.and_then(|status| status.resources.as_ref()))?,
        allocated: amounts(status.map_or(&[], |status| &status.allocated_resources))?,
    })
}

fn toleration(shape: &TolerationShape) -> Toleration {
    let value = (shape.operator != "Exists").then(|| intern(&shape.value));
    Toleration { key: intern(&shape.key), value, effect: intern(&shape.effect), seconds: shape.toleration_seconds }
}

fn crosses_namespaces(affinity: Affinity) -> bool {
    let mut terms = [affinity.pod_affinity, affinity.pod_anti_affinity].into_iter().flatten().flat_map(|terms| {
        let preferred = terms.preferred_during_scheduling_ignored_during_execution.into_iter();
        let required = terms.required_during_scheduling_ignored_during_execution.into_iter();
        required.chain(preferred.filter_map(|weighted| weighted.pod_affinity_term))
    });
    terms.any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
}
