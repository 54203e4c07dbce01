use model::capacity::Metrics;
use model::tally::Tally;

use super::common::{AmountEntry, ObjectMeta, amounts, entries, meta, nullable};
use crate::DecodeError;

decode!(Metrics, json: MetricsShape);

json_shape! {
    #[derive(Default)]
    struct MetricsShape {
        metadata: Option<ObjectMeta>,
        #[serde(with = "entries")]
        usage: Vec<AmountEntry>,
        /// A pod's.
        #[serde(deserialize_with = "nullable")]
        containers: Vec<MetricsShape>,
    }
}

impl MetricsShape {
    fn into_model(self) -> Result<Metrics, DecodeError> {
        let mut usage = Tally::of(&amounts(&self.usage)?);
        for container in &self.containers {
            usage.add(&Tally::of(&amounts(&container.usage)?));
        }
        Ok(Metrics { meta: meta(self.metadata)?, usage })
    }
}
