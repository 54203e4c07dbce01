//! Pod templates, and the runtime classes that add to them.

use model::fit::{RuntimeClass, Workload};

use super::common::{AmountEntry, ObjectMeta, TextEntry, amounts, entries, meta, nullable, pairs};
use super::pod::{self, TolerationShape};
use crate::DecodeError;

decode!(Workload, json: WorkloadShape);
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
    }
}

json_shape! {
    #[derive(Default)]
    struct Condition {
        r#type: String,
        status: String,
    }
}

json_shape! {
    #[derive(Default)]
    struct Spec {
        template: Option<Template>,
        /// A CronJob's.
        job_template: Option<Box<JobTemplate>>,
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
    fn into_model(self) -> Result<Workload, DecodeError> {
        let is_finished = self
            .status
            .conditions
            .iter()
            .any(|each| matches!(each.r#type.as_str(), "Complete" | "Failed") && each.status == "True");
        let template = self
            .spec
            .template
            .or(self.spec.job_template.and_then(|job| job.spec.template))
            .and_then(|template| template.spec)
            .map(pod::Spec::into_template);
        Ok(Workload {
            meta: meta(self.metadata.map(ObjectMeta::without_annotations))?,
            is_finished,
            template: template.transpose()?,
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
