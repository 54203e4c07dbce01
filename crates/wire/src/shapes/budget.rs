use model::drain::Budget;

use super::common::{ObjectMeta, meta};
use super::selector::LabelSelector;
use crate::DecodeError;

decode!(Budget, json: BudgetShape);

json_shape! {
    #[derive(Default)]
    struct BudgetShape {
        metadata: Option<ObjectMeta>,
        spec: Spec,
        status: Status,
    }
}

json_shape! {
    #[derive(Default)]
    struct Spec {
        selector: Option<LabelSelector>,
        unhealthy_pod_eviction_policy: Option<String>,
    }
}

json_shape! {
    #[derive(Default)]
    struct Status {
        disruptions_allowed: usize,
        current_healthy: usize,
        desired_healthy: usize,
        expected_pods: usize,
    }
}

impl BudgetShape {
    fn into_model(self) -> Result<Budget, DecodeError> {
        Ok(Budget {
            meta: meta(self.metadata)?,
            selector: self.spec.selector.as_ref().map(LabelSelector::selector),
            always_lets_unready_go: self.spec.unhealthy_pod_eviction_policy.as_deref() == Some("AlwaysAllow"),
            allowed: self.status.disruptions_allowed,
            healthy: self.status.current_healthy,
            desired: self.status.desired_healthy,
            expected: self.status.expected_pods,
        })
    }
}
