//! The conversation with the API server.

mod access;
mod audit;
mod backoff;
mod count;
mod create;
mod failure;
mod follow;
mod http;
mod identity;
mod inventory;
mod list;
mod paths;
mod read;
mod save;
mod socket;
mod tenant;
mod visible;
mod write;

pub use audit::members_of_each;
pub use failure::Failure;
pub use follow::{follow, follow_nodes};
pub use http::{is_signed_out, own_file};
pub use inventory::SEPARATE_LISTS_LIMIT;
pub use paths::{CORE, collection_path, namespaced_path};
pub use save::Saving;
pub use tenant::{follow_projects, follow_quotas};
pub use write::Outcome;

use crate::platform::config::Config;

#[derive(Clone, Copy)]
pub struct Api {
    pub config: &'static Config,
}

impl Api {
    /// Without `pretty=false` the server indents its JSON for browsers.
    fn url(self, path: &str, query: &str) -> String {
        format!("{}{path}?pretty=false{}{query}", self.config.api_base, if query.is_empty() { "" } else { "&" })
    }
}
