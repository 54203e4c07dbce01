//! A status that cannot be trusted is marked wherever its figures are drawn.

use crate::features::console::Console;
use leptos::prelude::*;
use model::audit::Depth;
use model::quota::{Gauge, Quota};

use crate::features::tones::fullness_tone;
use crate::store::{Demand, Store};
use crate::widgets::message::Tone;

pub struct StatusMark {
    /// "truly 6 of 5".
    pub words: String,
    pub hint: &'static str,
}

impl StatusMark {
    pub fn after(&self, figures: &str) -> String {
        format!("{figures}, {}", self.words)
    }
}

pub fn status_mark(store: Store, quota: &Quota, resource: &str) -> Option<StatusMark> {
    if !quota.selector.compiles() {
        let hint = "The selector does not compile, so the quota controller leaves the status as it was.";
        return Some(StatusMark { words: "invalid selector".into(), hint });
    }
    let words = store.audits.correction(&quota.meta.name, resource)?;
    Some(StatusMark { words, hint: "The audit has found that this quota’s status is not true." })
}

/// For a view that draws statuses. It keeps the cheapest audit going, which reads nothing unless a status differs.
pub fn survey(Console { store, lazy, .. }: Console) {
    // Neither the audit nor the download of its code may slow the lists down.
    let is_due = store.has_settled();
    Effect::new(move || _ = is_due.get().then(|| lazy.services.start_loading()));
    store.audits.want(move || is_due.get().then_some(Demand::All(Depth::Status)));
}

/// Words on a gauge, in its own tone, unless the status behind it is marked.
pub fn marked_verdict(store: Store, quota: &Quota, gauge: &Gauge, words: String) -> (Tone, String) {
    match status_mark(store, quota, &gauge.resource) {
        Some(mark) => (Tone::Bad, mark.after(&words)),
        None => (fullness_tone(gauge.fullness()), words),
    }
}
