use model::capacity::NodeMetrics;
use model::tally::Tally;

use super::common::{AmountEntry, ObjectMeta, amounts, entries, meta};
use crate::DecodeError;

decode!(NodeMetrics, json: MetricsShape);

json_shape! {
    #[derive(Default)]
    struct MetricsShape {
        metadata: Option<ObjectMeta>,
        #[serde(with = "entries")]
        usage: Vec<AmountEntry>,
    }
}

impl MetricsShape {
    fn into_model(self) -> Result<NodeMetrics, DecodeError> {
        Ok(NodeMetrics { meta: meta(self.metadata)?, usage: Tally::of(&amounts(&self.usage)?) })
    }
}
