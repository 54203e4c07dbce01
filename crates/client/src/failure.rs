//! Why a request failed, in a sentence.

use std::time::Duration;

use model::gap::Gap;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("The server could not be reached.")]
    Unreachable,
    #[error("The server did not answer in time.")]
    TimedOut,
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
    #[error("The server’s answer could not be read: {0}.")]
    Unreadable(#[from] wire::DecodeError),
}

impl Failure {
    pub(crate) fn status(code: u16, message: impl Into<String>) -> Self {
        Self::Refused { code, message: message.into(), retry_after: None }
    }

    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } | Self::Http { code, .. } => Some(*code),
            Self::SignedOut => Some(401),
            Self::Unreachable | Self::TimedOut | Self::Page | Self::Unreadable(_) => None,
        }
    }

    /// Whether the API server itself denied the right.
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Refused { code: 403, .. })
    }

    /// Whether the API server itself says that there is no such object.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused { code: 404, .. })
    }

    /// Whether the kind is forbidden or not installed.
    pub fn is_refusal(&self) -> bool {
        self.is_forbidden() || self.code() == Some(404)
    }

    /// Whether the same request may well succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self.code(), None | Some(401 | 429 | 500..))
    }

    /// Whether a write that met this may have been made, or may still be. Only the API server's own 503 says not.
    pub fn leaves_write_unknown(&self) -> bool {
        matches!(self.code(), None | Some(500..)) && !matches!(self, Self::Refused { code: 503, .. })
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        if let Self::Refused { retry_after, .. } | Self::Http { retry_after, .. } = self { *retry_after } else { None }
    }

    /// What it means for the evidence that the read was to give.
    pub fn gap(&self) -> Gap {
        match self.code() {
            Some(403) => Gap::Forbidden(self.to_string()),
            Some(404) => Gap::NotInstalled,
            _ => Gap::Failed(self.to_string()),
        }
    }
}

impl From<wire::Status> for Failure {
    fn from(status: wire::Status) -> Self {
        Self::status(status.code as u16, status.message)
    }
}
