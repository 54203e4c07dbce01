//! The conversation with the API server.

mod audit;
mod backoff;
mod census;
mod count;
mod create;
mod failure;
mod follow;
mod http;
mod identity;
mod list;
mod paths;
mod read;
mod socket;
mod write;

use serde::Deserialize;
use web_sys::Url;

pub use audit::{AuditProgress, Extent};
pub use census::SEPARATE_LISTS_LIMIT;
pub use failure::Failure;
pub use follow::{follow, follow_nodes};
pub use paths::{collection_path, local_quotas_path};
pub use write::Outcome;

use http::Request;

#[derive(Clone, Copy)]
pub struct Api {
    /// An absolute address with no slash at its end.
    base: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Config {
    api_base: Option<String>,
}

impl Api {
    /// The API's address comes from the host's `config.json`, never from the page's own address.
    pub async fn from_config() -> Result<Self, String> {
        let unusable = |reason: String| format!("Shiftmeter cannot use the config.json beside it: {reason}");
        let text = async { Request::file("config.json").send().await?.text().await };
        let text = text.await.map_err(|failure| unusable(failure.to_string()))?;
        let config: Config = serde_json::from_slice(text.as_bytes()).map_err(|error| unusable(error.to_string()))?;
        let page = leptos::prelude::window().location().href().unwrap_or_default();
        let base = Url::new_with_base(config.api_base.as_deref().unwrap_or("../"), &page);
        let base = base.map_err(|_| unusable("apiBase is not an address.".into()))?;
        Ok(Self { base: format!("{}{}", base.origin(), base.pathname().trim_end_matches('/')).leak() })
    }

    /// Without `pretty=false` the server indents its JSON for browsers.
    fn url(self, path: &str, query: &str) -> String {
        format!("{}{path}?pretty=false{}{query}", self.base, if query.is_empty() { "" } else { "&" })
    }
}
