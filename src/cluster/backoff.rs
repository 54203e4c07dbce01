//! Waits that grow, with jitter so that many tabs do not return at once.

use std::time::Duration;

use super::Failure;

pub struct Backoff {
    first: Duration,
    most: Duration,
    next: Duration,
}

/// Tries a read again while its failure is a passing one, `attempts` times in all.
pub async fn retry<T>(attempts: usize, read: impl AsyncFn() -> Result<T, Failure>) -> Result<T, Failure> {
    let mut backoff = Backoff::new(Duration::from_millis(300), Duration::from_secs(6));
    for _ in 1..attempts {
        match read().await {
            Err(failure) if failure.is_transient() => backoff.wait(Some(&failure)).await,
            result => return result,
        }
    }
    read().await
}

impl Backoff {
    pub fn new(first: Duration, most: Duration) -> Self {
        Self { first, most, next: first }
    }

    pub fn for_following() -> Self {
        Self::new(Duration::from_millis(500), Duration::from_secs(6))
    }

    pub fn reset(&mut self) {
        self.next = self.first;
    }

    /// Never less than the server asked for in `after`.
    pub async fn wait(&mut self, after: Option<&Failure>) {
        let asked = after.and_then(Failure::retry_after).unwrap_or_default().min(Duration::from_secs(600));
        let pause = asked + self.next.mul_f64(0.5 + js_sys::Math::random() / 2.0);
        self.next = self.most.min(self.next * 2);
        gloo_timers::future::sleep(pause).await;
    }
}
