//! A change that one click applies. It passes through the same review, so a dangerous one still asks.

use leptos::prelude::*;
use model::change::Change;

use super::{ApplyState, Proposal, Review, alerts, confirm, preview};
use crate::features::console::Console;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::legible;

#[derive(Clone, Copy)]
pub struct QuickFix {
    change: RwSignal<Change>,
    fixed: RwSignal<Option<String>>,
    review: Review,
}

impl QuickFix {
    pub fn new(console: Console) -> Self {
        let (change, fixed) = (RwSignal::new(Change::default()), RwSignal::new(None));
        let on_applied = move |applied: Change| {
            fixed.set(applied.objects.first().map(|only| legible(&only.target.name)));
            change.set(Change::default());
        };
        let proposal = Proposal {
            change: change.into(),
            apply_state: ApplyState::of(change.into()),
            is_staged: false.into(),
            undoes: None,
            on_applied: Callback::new(on_applied),
        };
        Self { change, fixed, review: Review::new(console, proposal) }
    }

    pub fn apply(self, change: Change) {
        if !untrack(|| self.review.is_running()) {
            self.fixed.set(None);
            self.change.set(change);
            self.review.request();
        }
    }

    pub fn view(self) -> AnyView {
        let done = move |name| {
            view! { <p>{status(Tone::Good, format!("Fixed {name}. "))} {self.review.undo_link()}</p> }
        };
        view! {
            <div role="status" class="quick-fix">
                {move || self.fixed.get().map(done)}
                {alerts(self.review)}
            </div>
            {move || {
                self
                    .review
                    .blockage()
                    .map(|reason| {
                        view! { <div class="card what-if">{status(Tone::Quiet, reason)} {preview(self.review)}</div> }
                    })
            }}
            {confirm::danger_dialog(self.review)}
        }
        .into_any()
    }
}
