//! Waits that grow, with jitter so that many tabs do not return at once.

use std::time::Duration;

use super::Failure;

pub struct Backoff {
    first: Duration,
    most: Duration,
    next: Duration,
}

impl Backoff {
    pub fn new(first: Duration, most: Duration) -> Self {
        Self { first, most, next: first }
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
