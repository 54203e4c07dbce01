//! Waits that grow, with jitter so that many tabs do not return at once.

use std::time::Duration;

use crate::{Client, Failure, Request};

/// For reads whose caller has its own way to recover later.
pub(crate) const ATTEMPTS: usize = 3;
const LONGEST: Duration = Duration::from_secs(6);

pub(crate) struct Backoff {
    first: Duration,
    next: Duration,
}

impl Backoff {
    pub fn from_millis(first: u64) -> Self {
        Self { first: Duration::from_millis(first), next: Duration::from_millis(first) }
    }

    pub fn reset(&mut self) {
        self.next = self.first;
    }

    /// Never less than the server asked for in `after`.
    pub async fn wait(&mut self, client: &Client, after: Option<&Failure>) {
        let asked = after.and_then(Failure::retry_after).unwrap_or_default().min(Duration::from_secs(600));
        let pause = asked + self.next.mul_f64(0.5 + client.clock.jitter() / 2.0);
        self.next = LONGEST.min(self.next * 2);
        client.clock.sleep(pause).await;
    }
}

impl Client {
    /// Tries a read again while its failure is transient, `attempts` times in all.
    pub(crate) async fn retry<T>(
        &self,
        attempts: usize,
        read: impl AsyncFn() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (mut backoff, mut attempt) = (Backoff::from_millis(300), 0);
        loop {
            attempt += 1;
            match read().await {
                Err(failure) if failure.is_transient() && attempt < attempts => {
                    backoff.wait(self, Some(&failure)).await
                }
                result => return result,
            }
        }
    }

    pub(crate) async fn json_with_retries(
        &self,
        attempts: usize,
        request: Request,
    ) -> Result<serde_json::Value, Failure> {
        self.retry(attempts, async || self.json(request.clone()).await).await
    }
}
