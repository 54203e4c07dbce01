//! Opens files as a snapshot. Until that succeeds, whatever was open stays open.

use std::sync::Arc;

use leptos::prelude::*;
use snapshot::Snapshot;

use super::worker::read_snapshot;
use super::{FileJob, Offers};
use crate::platform::browser::session_storage;

/// Set while a snapshot is open, so that a reload does not pass off the live cluster as that snapshot.
const WAS_OPEN_KEY: &str = "shiftmeter.snapshot";

#[derive(Clone, Copy)]
pub struct Opener {
    /// With a number that tells each opening from the last.
    pub open: RwSignal<Option<(usize, Arc<Snapshot>)>>,
    pub job: FileJob,
    pub was_closed_by_reload: RwSignal<bool>,
}

impl Opener {
    pub fn new() -> Self {
        let was_open = session_storage().is_some_and(|storage| matches!(storage.get_item(WAS_OPEN_KEY), Ok(Some(_))));
        let opener =
            Self { open: RwSignal::new(None), job: FileJob::default(), was_closed_by_reload: RwSignal::new(was_open) };
        opener.show(None);
        opener
    }

    fn show(self, snapshot: Option<Snapshot>) {
        _ = session_storage().map(|storage| {
            if snapshot.is_some() { storage.set_item(WAS_OPEN_KEY, "") } else { storage.remove_item(WAS_OPEN_KEY) }
        });
        self.open.update(|open| {
            *open = snapshot.map(|snapshot| (open.as_ref().map_or(0, |(number, _)| number + 1), Arc::new(snapshot)))
        });
    }

    pub fn close(self) {
        self.job.cancel();
        self.show(None);
    }

    pub fn start(self, offers: Offers) {
        self.was_closed_by_reload.set(false);
        self.job.start(offers, async move |offers| {
            self.show(Some(read_snapshot(&offers, &|fraction| self.job.report(fraction)).await?));
            Ok(())
        });
    }
}
