//! The audit of one quota, on that quota's page.

use std::sync::Arc;

use leptos::prelude::*;
use model::audit::{Depth, QuotaReport, Verdict};
use model::text::Text;
use model::usage::SEPARATE_LISTS_LIMIT;

use crate::features::audit::{Audit, tables};
use crate::features::console::Console;
use crate::features::tones::verdict_tone;
use crate::platform::reactive::keyed;
use crate::store::Demand;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::legible;

#[derive(Clone, Copy)]
pub struct QuotaAudit {
    audit: Audit,
}

impl QuotaAudit {
    /// A quota with many projects is audited only when the user asks, since that reads every pod in the cluster.
    pub fn new(console: Console, name: Text, selected: Memo<Option<usize>>) -> Self {
        let demand = move |is_asked: bool| {
            let (audits, demand) = (console.store.audits, Demand::One(name.clone()));
            let is_cheap =
                !console.source.is_live() || selected.get().is_some_and(|selected| selected <= SEPARATE_LISTS_LIMIT);
            (is_asked || is_cheap || audits.has(&demand) || audits.has(&Demand::All(Depth::Full))).then_some(demand)
        };
        Self { audit: Audit::new(console, demand) }
    }

    fn report(self) -> Option<Arc<QuotaReport>> {
        self.audit.report.read().as_ref()?.quotas.first().cloned()
    }

    pub fn badge(self) -> Option<(Tone, &'static str)> {
        Some(match self.report()?.verdict() {
            Verdict::Agrees => (Tone::Good, "Status agrees with audit"),
            verdict => (verdict_tone(verdict), verdict.in_words()),
        })
    }

    pub fn section(self, console: Console) -> impl IntoView {
        let audit = self.audit;
        let remarks = move || {
            let report = self.report()?;
            let summary = (report.verdict() == Verdict::Agrees)
                .then(|| status(Tone::Good, "Its projects, usage, totals and limits are all as the status says."));
            let unchecked =
                report.unchecked.iter().map(|gap| notice(Tone::Warn, legible(&gap.title()), gap.gap.to_string()));
            let advice = report
                .advice
                .iter()
                .map(|advice| notice(Tone::Quiet, format!("Advice: {}", advice.title), advice.detail.clone()));
            Some(view! {
                {summary}
                {unchecked.collect_view()}
                {advice.collect_view()}
            })
        };
        let has_findings = move || self.report().filter(|report| !report.findings.is_empty()).map(drop);

        view! {
            <section aria-labelledby="audit-title">
                <div class="section-head">
                    <h2 id="audit-title">"Audit"</h2>
                    <div class="actions">{audit.time()} {audit.buttons()}</div>
                </div>
                {audit.state()}
                {keyed(has_findings, move |()| tables::findings(console, audit.report, false))}
                {remarks}
            </section>
        }
    }
}
