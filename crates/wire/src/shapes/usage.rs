//! Services, claims and limit ranges, as far as they matter to quotas and to fit.

use model::limit_range::{Bounds, LimitRange, fill_in};
use model::pod::Resources;
use model::usage::{Claim, Service};

use super::common::{AmountEntry, ObjectMeta, amount, amounts, entries, meta, nullable};
use crate::DecodeError;
use crate::intern::intern;

decode!(Service, json: ServiceShape);
decode!(Claim, json: ClaimShape);
decode!(LimitRange, json: LimitRangeShape);

json_shape! {
    #[derive(Default)]
    struct ServiceShape {
        metadata: Option<ObjectMeta>,
        spec: ServiceSpec,
    }
}

json_shape! {
    #[derive(Default)]
    struct ServiceSpec {
        r#type: String,
        #[serde(deserialize_with = "nullable")]
        ports: Vec<Port>,
        allocate_load_balancer_node_ports: Option<bool>,
    }
}

json_shape! {
    #[derive(Default)]
    struct Port {
        node_port: u32,
    }
}

impl ServiceShape {
    fn into_model(self) -> Result<Service, DecodeError> {
        Ok(Service {
            meta: meta(self.metadata)?,
            kind: intern(&self.spec.r#type),
            ports: self.spec.ports.len(),
            ports_with_node_port: self.spec.ports.iter().filter(|port| port.node_port != 0).count(),
            allocates_node_ports: self.spec.allocate_load_balancer_node_ports.unwrap_or(true),
        })
    }
}

json_shape! {
    #[derive(Default)]
    struct ClaimShape {
        metadata: Option<ObjectMeta>,
        spec: ClaimSpec,
        status: ClaimStatus,
    }
}

json_shape! {
    #[derive(Default)]
    struct ClaimSpec {
        storage_class_name: Option<String>,
        volume_attributes_class_name: Option<String>,
        resources: ClaimResources,
        volume_name: String,
        #[serde(deserialize_with = "nullable")]
        access_modes: Vec<String>,
    }
}

json_shape! {
    #[derive(Default)]
    struct ClaimResources {
        #[serde(with = "entries")]
        requests: Vec<AmountEntry>,
    }
}

json_shape! {
    #[derive(Default)]
    struct ClaimStatus {
        #[serde(with = "entries")]
        allocated_resources: Vec<AmountEntry>,
        current_volume_attributes_class_name: Option<String>,
        modify_volume_status: Modification,
    }
}

json_shape! {
    #[derive(Default)]
    struct Modification {
        target_volume_attributes_class_name: Option<String>,
    }
}

impl ClaimShape {
    fn into_model(self) -> Result<Claim, DecodeError> {
        let Self { metadata, spec, status } = self;
        let classes = [
            spec.volume_attributes_class_name,
            status.current_volume_attributes_class_name,
            status.modify_volume_status.target_volume_attributes_class_name,
        ];
        Ok(Claim {
            meta: meta(metadata)?,
            storage_class: intern(&spec.storage_class_name.unwrap_or_default()),
            volume: intern(&spec.volume_name),
            is_exclusive: spec.access_modes.iter().any(|mode| mode == "ReadWriteOncePod"),
            requested: amount(&spec.resources.requests, "storage")?,
            allocated: amount(&status.allocated_resources, "storage")?,
            attribute_classes: classes
                .iter()
                .flatten()
                .filter(|name| !name.is_empty())
                .map(|name| intern(name))
                .collect(),
        })
    }
}

json_shape! {
    #[derive(Default)]
    struct LimitRangeShape {
        metadata: Option<ObjectMeta>,
        spec: LimitRangeSpec,
    }
}

json_shape! {
    #[derive(Default)]
    struct LimitRangeSpec {
        #[serde(deserialize_with = "nullable")]
        limits: Vec<LimitRangeItem>,
    }
}

json_shape! {
    #[derive(Default)]
    struct LimitRangeItem {
        r#type: String,
        #[serde(with = "entries")]
        default: Vec<AmountEntry>,
        #[serde(with = "entries")]
        default_request: Vec<AmountEntry>,
        #[serde(with = "entries")]
        min: Vec<AmountEntry>,
        #[serde(with = "entries")]
        max: Vec<AmountEntry>,
        #[serde(with = "entries")]
        max_limit_request_ratio: Vec<AmountEntry>,
    }
}

impl LimitRangeShape {
    fn into_model(self) -> Result<LimitRange, DecodeError> {
        let item = |kind: &str| self.spec.limits.iter().find(|item| item.r#type == kind).cloned().unwrap_or_default();
        let bounds = |item: LimitRangeItem| {
            let (min, max) = (amounts(&item.min)?, amounts(&item.max)?);
            amounts(&item.max_limit_request_ratio).map(|max_ratio| Bounds { min, max, max_ratio })
        };
        let (mut requests, mut limits) =
            (amounts(&item("Container").default_request)?, amounts(&item("Container").default)?);
        let (container, pod, claim) =
            (bounds(item("Container"))?, bounds(item("Pod"))?, bounds(item("PersistentVolumeClaim"))?);
        // The server stores a LimitRange so, and a manifest has yet to be stored.
        fill_in(&mut limits, container.max.iter());
        fill_in(&mut requests, limits.iter().chain(container.min.iter()));
        Ok(LimitRange { meta: meta(self.metadata)?, defaults: Resources { requests, limits }, container, pod, claim })
    }
}
