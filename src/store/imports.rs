//! The files that are being imported, and what the user has decided about them. Both outlast the page.

use std::sync::Arc;

use import::{Choices, File};
use leptos::prelude::*;
use snapshot::pick_for_import;

use super::worker::{self, problem, sizes};
use super::{FileJob, Offers};

#[derive(Clone, Copy, Default)]
pub struct Imports {
    pub job: FileJob,
    pub files: RwSignal<Arc<Vec<File>>>,
    pub choices: RwSignal<Choices>,
}

impl Imports {
    /// The files take the place of the earlier ones.
    pub fn start(self, offers: Offers) {
        // Otherwise the old files' plan would stand for new ones that were refused.
        let earlier = self.files.try_update(std::mem::take).unwrap_or_default();
        self.job.start(offers, async move |offers| {
            let picks = pick_for_import(&sizes(&offers)).map_err(problem)?;
            let mut files: Vec<File> =
                picks.read.iter().filter_map(|(at, _)| Some(File::new(&offers.get(*at)?.path))).collect();
            if files.is_empty() {
                return Err(problem(import::NO_FILES.into()));
            }
            let mut add = |at: usize, part| _ = files.get_mut(at).map(|file| file.add(part));
            worker::read(&offers, &picks, &mut add, &|fraction| self.job.report(fraction)).await.map_err(problem)?;
            self.choices.update(|choices| *choices = choices.carried_over(&earlier, &files));
            self.files.set(Arc::new(files));
            Ok(())
        });
    }

    pub fn clear(self) {
        self.job.cancel();
        self.files.set(Arc::default());
    }
}
