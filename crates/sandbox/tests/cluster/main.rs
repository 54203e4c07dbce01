//! Each test starts a real API server. They are one program, so that they are linked once.

mod admission;
mod fit;
mod probes;
mod project_api;
mod quota_status;
mod replacement;
mod room;
mod support;
mod usage;
