//! The audit of every quota.

use leptos::prelude::*;
use model::audit::{Depth, Verdict};
use model::text::count;

use crate::features::audit::{Audit, tables};
use crate::features::console::Console;
use crate::features::tones::verdict_tone;
use crate::store::Demand;
use crate::widgets::message::{Tone, status};

pub fn page(console: Console) -> AnyView {
    let audit = Audit::new(console, |_| Some(Demand::All(Depth::Full)));
    let verdicts = move || {
        let report = audit.report.get()?;
        let tally = |verdict: Verdict| {
            let quotas = report.count(verdict);
            status(
                if quotas == 0 { Tone::Quiet } else { verdict_tone(verdict) },
                format!("{}: {}", verdict.in_words(), count(quotas)),
            )
        };
        Some(
            view! { <p class="verdicts">{[Verdict::Differs, Verdict::Partial, Verdict::Agrees].map(tally)} {audit.time()}</p> },
        )
    };
    view! {
        <section class="page scrolling">
            <div class="page-head">
                <h1>"Audit"</h1>
                <div class="actions">{audit.buttons()}</div>
            </div>
            <p class="description">
                "Works out each quota’s projects and usage from the objects themselves, and compares its status by exact value."
            </p>
            <section role="status">{audit.state()} {verdicts}</section>
            {crate::features::audit::enforcement::of_all(console.store)}
            {tables::all(console, audit.report)}
        </section>
    }
    .into_any()
}
