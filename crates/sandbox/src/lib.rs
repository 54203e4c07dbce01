//! A local cluster: real etcd, API server, controllers and scheduler, with stand-ins for kubelets and for OpenShift.

pub mod admission;
pub mod api;
pub mod cluster;
pub mod controller;
pub mod crds;
pub mod demo;
pub mod generated;
pub mod kubelet;
pub mod mirror;
mod objects;
pub mod openshift_api;
pub mod rest;

/// The stand-ins leave a quota's status, or a pod, alone while it has this annotation.
pub const FROZEN: &str = "sandbox.shiftmeter.example/frozen";
