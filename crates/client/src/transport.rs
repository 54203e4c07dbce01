//! Requests and answers as plain data, and the trait that carries them.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::stream::LocalBoxStream;
use model::resource::Resource;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Failure;

pub(crate) const JSON: &str = "application/json";
const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// Dropping a future or a stream that it has returned ends that request.
pub trait Transport {
    /// Fails only if no answer comes. A redirect is not followed, since the API never redirects.
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, Failure>>;

    /// Opens a WebSocket, whose messages come until it closes. None if it does not open.
    fn connect(&self, request: Request) -> LocalBoxFuture<'static, Option<LocalBoxStream<'static, String>>>;

    /// Asks the sign-in proxy, and not the API, whether it knows the user. None where there is no way to ask.
    fn has_session(&self) -> LocalBoxFuture<'static, Option<bool>>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub method: &'static str,
    /// From the root of the API.
    pub path: String,
    pub query: Vec<(&'static str, String)>,
    pub accept: &'static str,
    /// Its content type and its text.
    pub body: Option<(&'static str, String)>,
    /// Whether the answer may be large, and is wanted piece by piece.
    pub is_streamed: bool,
}

pub type Body = LocalBoxStream<'static, Result<Vec<u8>, Failure>>;

pub struct Response {
    pub status: u16,
    pub content_type: String,
    pub retry_after: Option<Duration>,
    /// Its `Warning` headers, joined by commas.
    pub warning: String,
    pub body: Body,
}

impl Request {
    /// Without `pretty=false` the server indents its JSON for browsers.
    pub(crate) fn get(path: impl Into<String>) -> Self {
        let query = vec![("pretty", "false".into())];
        Self { method: "GET", path: path.into(), query, accept: JSON, body: None, is_streamed: false }
    }

    pub(crate) fn with_body(method: &'static str, path: impl Into<String>, body: &serde_json::Value) -> Self {
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { JSON };
        Self { method, body: Some((content_type, body.to_string())), ..Self::get(path) }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.query.push((name, value.to_string()));
        self
    }

    pub(crate) fn accepting(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }

    /// The path with its query.
    pub fn target(&self) -> String {
        format!("{}?{}", self.path, form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish())
    }
}

pub(crate) fn segment(name: &str) -> String {
    utf8_percent_encode(name, IN_NAME).to_string()
}

pub(crate) fn group_path(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

/// A collection below a group version's path: in one namespace, or if that is empty, in all.
pub(crate) fn path_below(root: &str, namespace: &str, plural: &str) -> String {
    match namespace {
        "" => format!("{root}/{}", segment(plural)),
        _ => format!("{root}/namespaces/{}/{}", segment(namespace), segment(plural)),
    }
}

pub(crate) fn collection_path(resource: Resource, namespace: &str) -> String {
    path_below(&group_path(resource.api_version), namespace, resource.plural())
}

pub(crate) fn object_path(resource: Resource, namespace: &str, name: &str) -> String {
    format!("{}/{}", collection_path(resource, namespace), segment(name))
}
