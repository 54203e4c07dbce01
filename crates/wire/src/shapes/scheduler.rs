use model::placement::Scheduler;
use model::text::Text;
use serde::Deserialize;

use super::common::{ObjectMeta, meta};
use crate::DecodeError;

decode!(Scheduler, json: SchedulerShape);

#[derive(Default, Deserialize)]
#[serde(default)]
struct SchedulerShape {
    metadata: Option<ObjectMeta>,
    spec: Spec,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    default_node_selector: Text,
}

impl SchedulerShape {
    fn into_model(self) -> Result<Scheduler, DecodeError> {
        Ok(Scheduler { meta: meta(self.metadata)?, default_node_selector: self.spec.default_node_selector })
    }
}
