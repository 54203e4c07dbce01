//! Each test starts a real API server. They are one program, so that they are linked once.

mod admission;
mod fit;
mod project_api;
mod quota_status;
mod replacement;
mod support;
mod usage;
