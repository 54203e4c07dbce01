//! A local cluster: real etcd, kube-apiserver and kube-controller-manager, with stand-ins for what OpenShift adds.

pub mod api;
pub mod cluster;
pub mod controller;
pub mod crds;
pub mod demo;
mod objects;
pub mod project_api;
pub mod workload;
