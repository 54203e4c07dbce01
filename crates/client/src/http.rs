//! Sends a request, and turns every answer but a success into a `Failure`.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use model::text::{Text, shorten};
use wire::{DecodeError, Encoding, Status};

use crate::session::Session;
use crate::{Client, Failure, Request, Response, parse_warnings};

/// A little longer than the API server's own limit on a request.
const SILENCE_LIMIT: Duration = Duration::from_secs(65);

impl Response {
    pub(crate) fn is_page(&self) -> bool {
        self.content_type.contains("html")
    }

    pub(crate) fn encoding(&self) -> Encoding {
        if self.content_type.contains("protobuf") { Encoding::Protobuf } else { Encoding::Json }
    }
}

impl Client {
    pub(crate) async fn send(&self, request: Request) -> Result<Response, Failure> {
        let sending = async {
            self.check_session().await?;
            self.transport.send(request).await
        };
        let response = self.within(SILENCE_LIMIT, sending).await.unwrap_or(Err(Failure::TimedOut));
        let response = response.inspect_err(|_| self.connection_lost_at.set(self.clock.now()))?;
        if self.asks_for_sign_in(&response).await {
            self.set_session(Session::SignedOut);
            return Err(Failure::SignedOut);
        }
        let (code, retry_after, is_page) = (response.status, response.retry_after, response.is_page());
        match code {
            200..300 if is_page => Err(Failure::Page),
            200..300 => {
                self.set_session(Session::SignedIn);
                Ok(response)
            }
            _ => {
                let (encoding, body) = (response.encoding(), self.read_body(response).await.unwrap_or_default());
                let text =
                    if is_page { String::new() } else { shorten(String::from_utf8_lossy(&body).trim(), 300).into() };
                Err(match Status::from_body(encoding, &body) {
                    Some(status) => Failure::Refused { code, message: status.message, retry_after },
                    None => Failure::Http { code, text, retry_after },
                })
            }
        }
    }

    pub(crate) async fn next_chunk(&self, response: &mut Response) -> Result<Option<Vec<u8>>, Failure> {
        // Most chunks are here already, and need no timer.
        match response.body.next().now_or_never() {
            Some(chunk) => chunk.transpose(),
            None => self.within(SILENCE_LIMIT, response.body.next()).await.ok_or(Failure::TimedOut)?.transpose(),
        }
    }

    async fn read_body(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(mut chunk) = self.next_chunk(&mut response).await? {
            body.append(&mut chunk);
        }
        Ok(body)
    }

    pub(crate) async fn bytes(&self, request: Request) -> Result<Vec<u8>, Failure> {
        self.read_body(self.send(request).await?).await
    }

    /// The body, and what the server warns of.
    pub(crate) async fn bytes_and_warnings(&self, request: Request) -> Result<(Vec<u8>, Vec<Text>), Failure> {
        let response = self.send(request).await?;
        let warnings = parse_warnings(&response.warning);
        Ok((self.read_body(response).await?, warnings))
    }

    pub(crate) async fn json(&self, request: Request) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::from_slice(&self.bytes(request).await?).map_err(DecodeError::from)?)
    }
}
