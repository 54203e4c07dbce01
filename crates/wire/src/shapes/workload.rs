//! Workloads, the events of their failures, and the runtime classes that add to their pods.

use model::fit::RuntimeClass;
use model::workload::{FailedCreation, Share, Strategy, Workload};
use serde_json::Value;

use super::common::{AmountEntry, ObjectMeta, TextEntry, amounts, entries, meta, nullable, pairs};
use super::pod::{self, TolerationShape};
use crate::DecodeError;

decode!(Workload, json: WorkloadShape);
decode!(FailedCreation, json: EventShape);
decode!(RuntimeClass, json: RuntimeClassShape);

json_shape! {
    #[derive(Default)]
    struct WorkloadShape {
        metadata: Option<ObjectMeta>,
        spec: Spec,
        #[serde(deserialize_with = "nullable")]
        status: Status,
    }
}

json_shape! {
    #[derive(Default)]
    struct Status {
        #[serde(deserialize_with = "nullable")]
        conditions: Vec<Condition>,
        replicas: usize,
        updated_replicas: usize,
        /// A DaemonSet's.
        desired_number_scheduled: Option<usize>,
        current_number_scheduled: usize,
        updated_number_scheduled: usize,
        /// A Job's.
        active: usize,
        succeeded: usize,
    }
}

json_shape! {
    #[derive(Default)]
    struct Condition {
        r#type: String,
        status: String,
        message: String,
    }
}

json_shape! {
    #[derive(Default)]
    struct Spec {
        template: Option<Template>,
        /// A CronJob's.
        job_template: Option<Box<JobTemplate>>,
        replicas: Option<usize>,
        #[serde(alias = "updateStrategy", deserialize_with = "nullable")]
        strategy: StrategyShape,
        /// A Job's.
        parallelism: Option<usize>,
        completions: Option<usize>,
        #[serde(deserialize_with = "nullable")]
        suspend: bool,
    }
}

json_shape! {
    #[derive(Default)]
    struct StrategyShape {
        r#type: String,
        #[serde(deserialize_with = "nullable")]
        rolling_update: RollingUpdate,
    }
}

json_shape! {
    #[derive(Default)]
    struct RollingUpdate {
        max_surge: Value,
        max_unavailable: Value,
    }
}

fn share(value: &Value) -> Option<Share> {
    match value {
        Value::String(text) => text.strip_suffix('%')?.parse().ok().map(Share::Percent),
        number => number.as_u64()?.try_into().ok().map(Share::Pods),
    }
}

json_shape! {
    #[derive(Default)]
    struct JobTemplate {
        spec: Spec,
    }
}

json_shape! {
    #[derive(Default)]
    struct Template {
        spec: Option<pod::Spec>,
    }
}

impl WorkloadShape {
    /// Each kind has its own fields for this, and lacks the others'.
    fn wanted(&self) -> usize {
        let Self { spec, status, .. } = self;
        let to_complete = match spec.completions {
            _ if spec.suspend => 0,
            Some(completions) => completions.saturating_sub(status.succeeded),
            None if status.succeeded > 0 => 0,
            None => usize::MAX,
        };
        status.desired_number_scheduled.or(spec.replicas).unwrap_or(spec.parallelism.unwrap_or(1).min(to_complete))
    }

    fn into_model(self) -> Result<Workload, DecodeError> {
        let (wanted, Self { metadata, spec, status }) = (self.wanted(), self);
        let holding = |kind: &str| status.conditions.iter().find(|each| each.r#type == kind && each.status == "True");
        let template = spec.template.or(spec.job_template.and_then(|job| job.spec.template));
        let RollingUpdate { max_surge, max_unavailable } = &spec.strategy.rolling_update;
        Ok(Workload {
            controller: metadata.as_ref().and_then(ObjectMeta::controller),
            meta: meta(metadata.map(ObjectMeta::without_annotations))?,
            is_finished: ["Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"]
                .into_iter()
                .any(|kind| holding(kind).is_some()),
            template: template.and_then(|template| template.spec).map(pod::Spec::into_template).transpose()?,
            wanted,
            present: status.replicas.max(status.current_number_scheduled).max(status.active),
            updated: status.updated_replicas.max(status.updated_number_scheduled),
            strategy: Strategy {
                is_recreate: spec.strategy.r#type == "Recreate",
                max_surge: share(max_surge),
                max_unavailable: share(max_unavailable),
            },
            failure: holding("ReplicaFailure").map(|condition| condition.message.as_str().into()),
            // Snapshots keep a condition's message, and not its reason.
            replica_set_failure: status
                .conditions
                .iter()
                .find(|each| {
                    each.r#type == "Progressing" && each.message.starts_with("Failed to create new replica set")
                })
                .map(|condition| condition.message.as_str().into()),
        })
    }
}

json_shape! {
    #[derive(Default)]
    struct EventShape {
        metadata: Option<ObjectMeta>,
        involved_object: Reference,
        message: String,
    }
}

json_shape! {
    #[derive(Default)]
    struct Reference {
        kind: String,
        uid: String,
    }
}

impl EventShape {
    fn into_model(self) -> Result<FailedCreation, DecodeError> {
        let Reference { kind, uid } = self.involved_object;
        Ok(FailedCreation {
            meta: meta(self.metadata)?,
            kind: kind.into(),
            uid: uid.into(),
            message: self.message.into(),
        })
    }
}

json_shape! {
    #[derive(Default)]
    struct RuntimeClassShape {
        metadata: Option<ObjectMeta>,
        #[serde(deserialize_with = "nullable")]
        overhead: Overhead,
        #[serde(deserialize_with = "nullable")]
        scheduling: Scheduling,
    }
}

json_shape! {
    #[derive(Default)]
    struct Overhead {
        #[serde(with = "entries")]
        pod_fixed: Vec<AmountEntry>,
    }
}

json_shape! {
    #[derive(Default)]
    struct Scheduling {
        #[serde(with = "entries")]
        node_selector: Vec<TextEntry>,
        #[serde(deserialize_with = "nullable")]
        tolerations: Vec<TolerationShape>,
    }
}

impl RuntimeClassShape {
    fn into_model(self) -> Result<RuntimeClass, DecodeError> {
        Ok(RuntimeClass {
            meta: meta(self.metadata)?,
            node_selector: pairs(&self.scheduling.node_selector),
            tolerations: self.scheduling.tolerations.iter().map(TolerationShape::toleration).collect(),
            overhead: amounts(&self.overhead.pod_fixed)?,
        })
    }
}
