//! The host's `config.json`. The API's address comes from there, never from the page's own address.

use leptos::prelude::window;
use serde_json::{Map, Value};
use web_sys::Url;

use crate::platform::http::own_file;

#[derive(Debug, Default, PartialEq)]
pub struct Config {
    /// An absolute address with no slash at its end.
    pub api_base: String,
    pub cluster_name: Option<String>,
    pub is_read_only: bool,
    /// Where a user whose sign-in has expired gets a new one.
    pub sign_in: Option<String>,
    pub sign_out: Option<String>,
    /// Answers with a success while the sign-in proxy knows the user.
    pub session_check: Option<String>,
}

impl Config {
    pub async fn load() -> Result<Self, String> {
        let read = async {
            let (text, headers) = own_file("config.json").await?;
            // The local launcher names the kubeconfig's context.
            let context = headers
                .get("Shiftmeter-Context")
                .and_then(|name| Some(form_urlencoded::parse(name.as_bytes()).next()?.0.into_owned()));
            Self::parse(&text).map(|config| Self { cluster_name: config.cluster_name.or(context), ..config })
        };
        read.await.map_err(|reason| format!("Shiftmeter cannot use the config.json beside it. {reason}"))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let members: Map<String, Value> =
            serde_json::from_slice(text.as_bytes()).map_err(|error| format!("It is not a JSON object: {error}."))?;
        let base = |url: Url| url.origin() + url.pathname().trim_end_matches('/');
        let mut config = Self { api_base: on_this_origin("../").map(base).unwrap_or_default(), ..Self::default() };
        for (key, value) in members {
            let wrong = |wanted: &str| format!("{key} is {value}, and must be {wanted}.");
            let address = || {
                value.as_str().and_then(on_this_origin).ok_or_else(|| wrong("an address on the console’s own origin"))
            };
            match key.as_str() {
                "apiBase" => config.api_base = base(address()?),
                "signIn" => config.sign_in = Some(address()?.href()),
                "signOut" => config.sign_out = Some(address()?.href()),
                "sessionCheck" => config.session_check = Some(address()?.href()),
                "clusterName" => {
                    config.cluster_name = Some(value.as_str().ok_or_else(|| wrong("text in quotes"))?.into())
                }
                "readOnly" => {
                    config.is_read_only = value.as_bool().ok_or_else(|| wrong("true or false, without quotes"))?
                }
                _ => {
                    return Err(format!(
                        "There is no setting {key}. The settings are apiBase, clusterName, readOnly, signIn, signOut and sessionCheck."
                    ));
                }
            }
        }
        Ok(config)
    }
}

/// The Content-Security-Policy allows no other.
fn on_this_origin(address: &str) -> Option<Url> {
    let page = window().location();
    Url::new_with_base(address, &page.href().ok()?).ok().filter(|url| page.origin() == Ok(url.origin()))
}
