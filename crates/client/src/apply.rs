//! Writes a plan, step by step and a few objects at a time.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::{StreamExt, stream};
use model::change::{ObjectChange, Plan};
use model::object::{Object, Target};
use model::text::Text;

use crate::{Client, Outcome};

/// What a browser allows to one host over HTTP/1.1.
const WRITES_AT_ONCE: usize = 6;

pub struct WriteResult {
    /// As it was sent, which may differ from what was planned in ways that only the server could tell.
    pub change: ObjectChange,
    pub outcome: Outcome,
    /// The latest version of the object that was seen on the way.
    pub latest: Option<Object>,
    /// What the server warned of when it took the write.
    pub warnings: Vec<Text>,
}

/// Keeps the record of a plan as it is written. Positions count the plan's writes in order.
pub trait Recorder {
    /// The caller's latest version of an object, which spares a read.
    fn known(&self, target: &Target) -> Option<Object>;

    /// The write is not sent until this has ended, so that a crash cannot hide it. It may stop the plan there.
    fn before_write(&self, at: usize) -> LocalBoxFuture<'_, ControlFlow<()>>;

    /// An eviction that is held is told of again at each try.
    fn after_write(&self, at: usize, result: WriteResult);

    /// Asked while evictions wait, so that a stop need not wait with them.
    fn is_stopped(&self) -> bool;
}

impl Client {
    /// A step starts only if every write of the one before it has succeeded.
    pub async fn apply<'p>(&self, plan: &'p Plan, recorder: &dyn Recorder) {
        let (mut start, succeeded) = (0, Cell::new(0));
        for step in plan.steps() {
            let mut due: Vec<(usize, &ObjectChange)> = (start..).zip(&step.objects).collect();
            while !due.is_empty() {
                let held = RefCell::new(Vec::new());
                let announced = stream::iter(due)
                    .take_while(|&(at, _)| async move { recorder.before_write(at).await.is_continue() });
                let write = async |(at, change): (usize, &'p ObjectChange)| {
                    let result = self.write(change, recorder.known(&change.target)).await;
                    succeeded.update(|count| count + usize::from(result.outcome.is_success()));
                    held.borrow_mut().extend(matches!(result.outcome, Outcome::Held(_)).then_some((at, change)));
                    recorder.after_write(at, result);
                };
                announced.for_each_concurrent(WRITES_AT_ONCE, write).await;
                due = held.into_inner();
                if !due.is_empty() && self.pause_for_budgets(recorder).await.is_break() {
                    return;
                }
            }
            start += step.objects.len();
            if succeeded.get() < start {
                return;
            }
        }
    }

    /// Five seconds, as `oc adm drain` waits.
    async fn pause_for_budgets(&self, recorder: &dyn Recorder) -> ControlFlow<()> {
        let since = self.clock.now();
        while !recorder.is_stopped() {
            if self.since(since) >= Duration::from_secs(5) {
                return ControlFlow::Continue(());
            }
            self.clock.sleep(Duration::from_millis(200)).await;
        }
        ControlFlow::Break(())
    }
}
