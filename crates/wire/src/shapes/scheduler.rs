use model::placement::Scheduler;
use model::text::Text;

use super::common::{ObjectMeta, meta};
use crate::DecodeError;

decode!(Scheduler, json: SchedulerShape);

json_shape! {
    #[derive(Default)]
    struct SchedulerShape {
        metadata: Option<ObjectMeta>,
        spec: Spec,
    }
}

json_shape! {
    #[derive(Default)]
    struct Spec {
        default_node_selector: Text,
    }
}

impl SchedulerShape {
    fn into_model(self) -> Result<Scheduler, DecodeError> {
        Ok(Scheduler { meta: meta(self.metadata)?, default_node_selector: self.spec.default_node_selector })
    }
}
