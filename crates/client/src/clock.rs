//! Time, and the two ways of being considerate with it: to the screen, and to the API server.

use std::pin::pin;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, select};

use crate::Client;

/// The gap between background reads, which keeps an idle console under 30 requests a minute.
const TURN: Duration = Duration::from_secs(4);

pub trait Clock {
    /// Since the epoch. It goes on while the computer sleeps, which timers do not.
    fn now(&self) -> Duration;

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()>;

    /// Lets other work run, such as drawing and input.
    fn yield_now(&self) -> LocalBoxFuture<'static, ()>;

    /// From 0 to 1, to spread retries out.
    fn jitter(&self) -> f64;

    /// Ends once someone may be looking, which is at once unless this is a hidden browser tab.
    fn until_visible(&self) -> LocalBoxFuture<'static, ()>;
}

/// Breaks long work into tasks that fit in a frame.
pub struct Pacer<'a> {
    clock: &'a dyn Clock,
    since: Duration,
}

impl<'a> Pacer<'a> {
    pub fn start(clock: &'a dyn Clock) -> Self {
        Self { clock, since: clock.now() }
    }

    pub async fn pace(&mut self) {
        if self.clock.now().saturating_sub(self.since) > Duration::from_millis(10) {
            self.clock.yield_now().await;
            self.since = self.clock.now();
        }
    }
}

impl Client {
    /// Seconds since the epoch.
    pub(crate) fn seconds(&self) -> i64 {
        self.clock.now().as_secs() as i64
    }

    pub(crate) fn since(&self, then: Duration) -> Duration {
        self.clock.now().saturating_sub(then)
    }

    /// None if the work takes longer than `limit`.
    pub(crate) async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.clock.sleep(limit)).await {
            Either::Left((value, _)) => Some(value),
            Either::Right(_) => None,
        }
    }

    /// Every read that is repeated only because it cannot be watched waits here first, so all share one budget.
    pub async fn wait_for_turn(&self) {
        loop {
            self.clock.until_visible().await;
            let now = self.clock.now();
            let turn = self.next_turn.get().max(now);
            self.next_turn.set(turn + TURN);
            self.clock.sleep(turn - now).await;
            if self.clock.until_visible().now_or_never().is_some() {
                return;
            }
        }
    }
}
