//! The audit of one quota, on that quota's page.

use std::sync::Arc;

use leptos::prelude::*;
use model::audit::{QuotaReport, Verdict};
use model::quota::Quota;

use crate::cluster::SEPARATE_LISTS_LIMIT;
use crate::features::audit::{Audit, tables};
use crate::features::console::Console;
use crate::features::tones::verdict_tone;
use crate::platform::reactive::{keyed, spawn_scoped};
use crate::source::Extent;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::legible;

#[derive(Clone, Copy)]
pub struct QuotaAudit {
    audit: Audit,
    /// The quota, or the number of its projects, has changed since the report.
    is_outdated: Memo<bool>,
}

impl QuotaAudit {
    /// A quota with many projects is audited only when the user asks, since that reads every pod in the cluster.
    pub fn new(console: Console, quota: Memo<Arc<Quota>>, selected: Memo<Option<usize>>) -> Self {
        let is_small = Memo::new(move |_| {
            console.source.api().is_none() || selected.get().is_some_and(|selected| selected <= SEPARATE_LISTS_LIMIT)
        });
        let name = quota.read_untracked().meta.name.clone();
        let audit =
            Audit::new(console, move |is_asked| (is_asked || is_small.get()).then(|| Extent::One(name.clone())));
        let is_outdated = Memo::new(move |_| {
            let has_changed = |report: &Arc<QuotaReport>| {
                report.quota.meta.is_older_than(&quota.read().meta)
                    || selected.get().is_some_and(|now| now != report.selected)
            };
            audit.report.read().iter().flat_map(|report| &report.quotas).any(has_changed)
        });
        let is_due = Memo::new(move |_| is_outdated.get() && is_small.get() && audit.progress.read().is_none());
        Effect::new(move || {
            if is_due.get() {
                spawn_scoped(audit.refresh());
            }
        });
        Self { audit, is_outdated }
    }

    fn report(self) -> Option<Arc<QuotaReport>> {
        self.audit.report.read().as_ref()?.quotas.first().cloned()
    }

    pub fn badge(self) -> Option<(Tone, &'static str)> {
        Some(match self.report()?.verdict() {
            Verdict::Agrees if self.is_outdated.get() => (Tone::Quiet, "Changed since the audit"),
            Verdict::Agrees => (Tone::Good, "Status agrees with audit"),
            verdict => (verdict_tone(verdict), verdict.in_words()),
        })
    }

    pub fn section(self, console: Console) -> impl IntoView {
        let audit = self.audit;
        let remarks = move || {
            let report = self.report()?;
            let summary = match report.verdict() {
                _ if self.is_outdated.get() => Some(status(Tone::Quiet, "The quota has changed since this audit.")),
                Verdict::Agrees => {
                    Some(status(Tone::Good, "Its projects, usage, totals and limits are all as the status says."))
                }
                _ => None,
            };
            let unchecked =
                report.unchecked.iter().map(|gap| notice(Tone::Warn, legible(&gap.title()), gap.reason.clone()));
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
        let is_first_run = Memo::new(move |_| audit.report.read().is_none());
        view! {
            <section aria-labelledby="audit-title">
                <div class="section-head">
                    <h2 id="audit-title">"Audit"</h2>
                    <div class="actions">{audit.time()} {audit.buttons()}</div>
                </div>
                {move || is_first_run.get().then(|| audit.state())}
                {keyed(has_findings, move |()| tables::findings(console, audit.report, false))}
                {remarks}
            </section>
        }
    }
}
