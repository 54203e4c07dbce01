//! A change that one click applies. It passes through the same review, so a dangerous one still asks.

use leptos::prelude::*;
use model::change::{Change, Plan};
use model::impact::Consequence;

use super::{ApplyState, Proposal, Review, alerts, confirm, preview};
use crate::features::console::Console;
use crate::features::review::Applied;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::legible;

#[derive(Clone, Copy)]
pub struct QuickFix {
    plan: RwSignal<Plan>,
    fixed: RwSignal<Option<String>>,
    review: Review,
}

impl QuickFix {
    pub fn new(console: Console) -> Self {
        let (plan, fixed) = (RwSignal::new(Plan::default()), RwSignal::new(None));
        let on_applied = move |applied: Applied| {
            fixed.set(applied.plan.first().map(|only| legible(&only.target.name)));
            plan.set(Plan::default());
        };
        let proposal = Proposal {
            plan: plan.into(),
            apply_state: ApplyState::of(plan.into()),
            is_staged: false.into(),
            undoes: None,
            on_applied: Callback::new(on_applied),
        };
        Self { plan, fixed, review: Review::new(console, proposal) }
    }

    /// With a `doubt`, it asks first.
    pub fn apply(self, change: Change, doubt: Option<Consequence>) {
        if self.review.step.get_untracked() == super::Step::Editing {
            self.fixed.set(None);
            self.plan.set(change.into());
            self.review.doubt.set(doubt);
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
                {move || self.review.activity()}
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
