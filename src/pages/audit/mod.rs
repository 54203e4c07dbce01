//! The audit: of all quotas on a page of its own, and of one on that quota's page.

mod run;
mod tables;

use std::sync::Arc;

use leptos::prelude::*;
use model::audit::Verdict;
use model::object::Kind;
use model::quota::{Breakdown, Quota, Standing};
use model::text::{count, counted};

pub use run::Audit;

use super::{Console, availability};
use crate::cluster::Extent;
use crate::reactive::keyed;
use crate::store::Load;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::legible;

/// A quota with more projects is audited only when the user asks, since that reads every pod in the cluster.
const UNASKED_PROJECTS_LIMIT: usize = 24;

pub fn page(console: Console) -> AnyView {
    let audit = Audit::new(console, |_| Some(Extent::All));
    let absence = move || {
        let load = console.store.load(Kind::Quota);
        matches!(load, Load::Forbidden(_) | Load::NotInstalled)
            .then(|| availability::absence(Kind::Quota, &load))
            .flatten()
    };
    let verdicts = move || {
        let report = audit.report.get()?;
        let tally = |verdict: Verdict| {
            let quotas = report.count(verdict);
            status(
                if quotas == 0 { Tone::Quiet } else { run::tone(verdict) },
                format!("{}: {}", verdict.in_words(), count(quotas)),
            )
        };
        Some(
            view! { <p class="verdicts">{[Verdict::Differs, Verdict::Partial, Verdict::Agrees].map(tally)} {audit.time()}</p> },
        )
    };
    view! {
        <section class="page scrolling">
            <div class="page-head"><h1>"Audit"</h1> <div class="actions">{audit.buttons()}</div></div>
            <p class="description">"Works out each quota’s projects and usage from the objects themselves, and compares its status by exact value."</p>
            <section role="status">{move || absence().unwrap_or_else(|| audit.state().into_any())} {verdicts}</section>
            {tables::all(audit.report)}
        </section>
    }
    .into_any()
}

/// Runs again when the quota's spec or membership changes.
pub fn of_quota(console: Console, quota: Memo<Arc<Quota>>, breakdown: Memo<Breakdown>) -> Audit {
    let subject = Memo::new(move |_| {
        let (quota, breakdown) = (quota.get(), breakdown.read());
        let selected = breakdown.members.iter().filter(|member| member.standing != Standing::NoLongerSelected);
        let is_known = console.store.projects.load.read().has_all_rows();
        is_known.then(|| {
            (
                quota.meta.name.clone(),
                quota.spec_edits(),
                selected.map(|member| member.name.clone()).collect::<Vec<_>>(),
            )
        })
    });
    Audit::new(console, move |is_asked| {
        // A large quota's membership is always changing, and must not keep restarting an audit that was asked for.
        let is_small = subject
            .with_untracked(|it| it.as_ref().is_none_or(|(.., members)| members.len() <= UNASKED_PROJECTS_LIMIT));
        let (name, _, members) = if is_asked && !is_small { subject.get_untracked() } else { subject.get() }?;
        (is_asked || members.len() <= UNASKED_PROJECTS_LIMIT).then_some(Extent::One(name))
    })
}

pub fn section(audit: Audit) -> impl IntoView {
    let remarks = move || {
        let report = audit.report.get()?.quotas.first()?.clone();
        let agrees = (report.verdict() == Verdict::Agrees)
            .then(|| status(Tone::Good, "Its projects, usage, totals and limits are all as the status says."));
        let unchecked = report.unchecked.iter().map(|gap| {
            notice(
                Tone::Warn,
                format!("Not checked: {}, in {}", legible(&gap.resource), counted(gap.projects, "project")),
                gap.reason.clone(),
            )
        });
        let advice = report
            .advice
            .iter()
            .map(|advice| notice(Tone::Quiet, format!("Advice: {}", advice.title), advice.detail.clone()));
        Some(view! { {agrees} {unchecked.collect_view()} {advice.collect_view()} })
    };
    let has_findings =
        move || audit.report.read().iter().any(|report| report.count(Verdict::Differs) > 0).then_some(());
    view! {
        <section aria-labelledby="audit-title">
            <div class="section-head"><h2 id="audit-title">"Audit"</h2> <div class="actions">{audit.time()} {audit.buttons()}</div></div>
            {audit.state()}
            {keyed(has_findings, move |()| tables::findings(audit.report, false))}
            {remarks}
        </section>
    }
}
