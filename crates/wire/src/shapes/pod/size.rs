//! A pod's requests and limits.

use std::cell::RefCell;
use std::mem::take;
use std::sync::Arc;

use model::pod::{Container, ContainerRole, Resources, Size};

use super::{ContainerShape, Spec, Status};
use crate::DecodeError;
use crate::intern::Parts;
use crate::shapes::common::{AmountEntry, amounts, entries};

shape! {
    pub struct Requirements {
        #[prost(message, repeated, tag = "1")]
        #[serde(with = "entries")]
        limits: Vec<AmountEntry>,
        #[prost(message, repeated, tag = "2")]
        #[serde(with = "entries")]
        requests: Vec<AmountEntry>,
    }
}

shape! {
    pub struct ContainerStatus {
        #[prost(string, tag = "1")]
        name: String,
        #[prost(message, repeated, tag = "10")]
        #[serde(with = "entries")]
        allocated_resources: Vec<AmountEntry>,
        #[prost(message, optional, tag = "11")]
        resources: Option<Requirements>,
    }
}

/// All that a `Size` is made from. It has no names, so that different workloads can share one.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SizeShape {
    containers: Vec<(ContainerRole, Option<Requirements>, ContainerStatus)>,
    resources: Option<Requirements>,
    overhead: Vec<AmountEntry>,
    resize_is_infeasible: bool,
}

thread_local! {
    static SIZES: RefCell<Parts<SizeShape, Size>> = RefCell::default();
}

impl SizeShape {
    pub fn take(spec: &mut Spec, mut status: Status) -> Self {
        let part = |container: &mut ContainerShape, role, statuses: &mut [ContainerStatus]| {
            let status = statuses.iter_mut().find(|status| status.name == container.name).map(take).unwrap_or_default();
            (role, container.resources.take(), ContainerStatus { name: String::new(), ..status })
        };
        let init = spec.init_containers.iter_mut().map(|each| {
            let role = if each.is_sidecar() { ContainerRole::Sidecar } else { ContainerRole::Init };
            part(each, role, &mut status.init_container_statuses)
        });
        let app = spec.containers.iter_mut().map(|each| part(each, ContainerRole::App, &mut status.container_statuses));
        Self {
            containers: init.chain(app).collect(),
            resources: spec.resources.take(),
            overhead: take(&mut spec.overhead),
            resize_is_infeasible: status
                .conditions
                .iter()
                .any(|each| each.r#type == "PodResizePending" && each.reason == "Infeasible"),
        }
    }

    pub fn shared(self) -> Result<Arc<Size>, DecodeError> {
        SIZES.with_borrow_mut(|sizes| sizes.share(self, Self::size))
    }

    fn size(&self) -> Result<Size, DecodeError> {
        let container = |(role, stated, status): &(ContainerRole, Option<Requirements>, ContainerStatus)| {
            Ok(Container {
                role: *role,
                resources: resources(stated)?.unwrap_or_default(),
                actual: resources(&status.resources)?,
                allocated: amounts(&status.allocated_resources)?,
            })
        };
        let size = Size {
            containers: self.containers.iter().map(container).collect::<Result<_, DecodeError>>()?,
            resources: resources(&self.resources)?.unwrap_or_default(),
            overhead: amounts(&self.overhead)?,
            resize_is_infeasible: self.resize_is_infeasible,
            ..Size::default()
        };
        Ok(size.tallied())
    }
}

fn resources(stated: &Option<Requirements>) -> Result<Option<Resources>, DecodeError> {
    stated
        .as_ref()
        .map(|stated| Ok(Resources { requests: amounts(&stated.requests)?, limits: amounts(&stated.limits)? }))
        .transpose()
}
