//! Whether the user is signed in, as the API's answers show it.

use crate::{Client, Failure, Response};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Session {
    /// The API has not answered yet.
    #[default]
    Unknown,
    SignedIn,
    SignedOut,
}

impl Client {
    pub(crate) fn set_session(&self, session: Session) {
        self.session.set(session);
        (self.on_session)(session == Session::SignedOut);
    }

    /// openshift/oauth-proxy clears its cookie with each refusal, even a newer one from a sign-in in another tab. So
    /// while the user is signed out, nothing goes to the API until the proxy says that there is a session again.
    pub(crate) async fn check_session(&self) -> Result<(), Failure> {
        let is_lacking = self.session.get() == Session::SignedOut && self.transport.has_session().await == Some(false);
        if is_lacking { Err(Failure::SignedOut) } else { Ok(()) }
    }

    pub(crate) async fn asks_for_sign_in(&self, response: &Response) -> bool {
        match response.status {
            // oauth2-proxy redirects, and openshift/oauth-proxy sends its sign-in page with a 403.
            300..=399 | 401 => true,
            // A static host with no API behind it may send such a page too.
            403 if response.is_page() => {
                self.session.get() != Session::Unknown || self.transport.has_session().await.is_some()
            }
            _ => false,
        }
    }
}
