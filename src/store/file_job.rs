//! One reading of files at a time: how far it is, and why it failed.

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use snapshot::Problem;

use super::worker::problem;
use crate::platform::picker::Offer;

/// Files that may still be on their way.
pub type Offers = LocalBoxFuture<'static, Result<Vec<Offer>, String>>;

#[derive(Clone, Copy, Default)]
pub struct FileJob {
    /// From 0 to 1, while files are being read.
    pub progress: RwSignal<Option<f32>>,
    /// Why the latest files were not taken.
    pub refusal: RwSignal<Vec<Problem>>,
    task: StoredValue<Option<AbortHandle>>,
}

impl FileJob {
    pub fn cancel(self) {
        self.task.update_value(|task| task.take().iter().for_each(AbortHandle::abort));
        self.progress.set(None);
        self.refusal.set(Vec::new());
    }

    pub(super) fn report(self, fraction: f32) {
        self.progress.set(Some(fraction));
    }

    /// Takes the place of a reading that is still under way.
    pub(super) fn start(
        self,
        offers: Offers,
        read: impl AsyncFnOnce(Vec<Offer>) -> Result<(), Vec<Problem>> + 'static,
    ) {
        self.cancel();
        self.report(0.0);
        let (task, handle) = abortable(async move {
            let result = async { read(offers.await.map_err(problem)?).await }.await;
            self.refusal.set(result.err().unwrap_or_default());
            self.progress.set(None);
        });
        self.task.set_value(Some(handle));
        spawn_local(async { _ = task.await });
    }
}
