//! Why a request failed, in a sentence.

use std::time::Duration;

use thiserror::Error;

#[derive(Clone, Debug, PartialEq, Error)]
pub enum Failure {
    #[error("The server could not be reached.")]
    Unreachable,
    #[error("Your sign-in has expired.")]
    SignedOut,
    /// The API server's own answer.
    #[error("{message}")]
    Refused { code: u16, message: String, retry_after: Option<Duration> },
    /// An answer that is no Status: a proxy's, or the server's for a group that it does not have.
    #[error("The server answered {code}. {text}")]
    Http { code: u16, text: String, retry_after: Option<Duration> },
    #[error("The server answered with a web page, not with data.")]
    Page,
    #[error("{0}")]
    NotCollected(String),
    #[error("The cluster did not have that kind.")]
    NotInstalled,
    #[error("The server’s answer could not be read: {0}.")]
    Unreadable(#[from] wire::DecodeError),
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } | Self::Http { code, .. } => Some(*code),
            Self::SignedOut => Some(401),
            Self::NotInstalled => Some(404),
            Self::Unreachable | Self::Page | Self::NotCollected(_) | Self::Unreadable(_) => None,
        }
    }

    /// Whether the API server itself denied the right.
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Refused { code: 403, .. })
    }

    /// Whether the kind is forbidden or not installed.
    pub fn is_refusal(&self) -> bool {
        self.is_forbidden() || self.code() == Some(404)
    }

    /// Whether the same request may well succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self.code(), None | Some(401 | 429 | 500..))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Refused { retry_after, .. } | Self::Http { retry_after, .. } = self { *retry_after } else { None }
    }
}

impl From<wire::Status> for Failure {
    fn from(status: wire::Status) -> Self {
        Self::Refused { code: status.code as u16, message: status.message, retry_after: None }
    }
}

impl From<wasm_bindgen::JsValue> for Failure {
    fn from(_: wasm_bindgen::JsValue) -> Self {
        Self::Unreachable
    }
}
