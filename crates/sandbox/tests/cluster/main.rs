//! Each test starts a real API server. They are one program, so that they are linked once.

mod admission;
mod project_api;
mod quota_status;
mod support;
mod usage;
