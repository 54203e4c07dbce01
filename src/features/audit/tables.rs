//! An audit's findings, gaps, advice and verdicts.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use model::audit::{Finding, QuotaReport, Report, Unchecked};
use model::object::Kind;

use crate::features::console::Console;
use crate::features::links::object_cell;
use crate::features::tones::verdict_tone;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, fixed_table};

/// The report and each quota's page have them all.
const TRUE_USAGES_SHOWN: usize = 5;

type Latest = Memo<Option<Arc<Report>>>;

type Lines = Signal<Vec<Vec<Cell>>>;

fn lines(report: Latest, of_quota: impl Fn(&QuotaReport) -> Vec<Vec<Cell>> + Send + Sync + 'static) -> Lines {
    derived(move || report.get().unwrap_or_default().quotas.iter().flat_map(|quota| of_quota(quota)).collect()).into()
}

pub fn findings(console: Console, report: Latest, names_quotas: bool) -> AnyView {
    let lines = lines(report, move |report| {
        let line = |finding: &Finding| {
            let check = &finding.check;
            let project = check.project.as_deref().map_or(Cell::Missing, |name| object_cell(Kind::Project, name));
            let quota = names_quotas.then(|| object_cell(Kind::Quota, &report.quota.meta.name));
            let about =
                [Cell::Status(Tone::Bad, check.kind.title().into()), project, Cell::text(check.resource.as_ref())];
            quota.into_iter().chain(about).chain(finding.in_words().map(Cell::Text)).collect()
        };
        report.findings.iter().map(line).collect()
    });
    let headings = [
        ("Quota", 140, 2),
        ("Finding", 140, 1),
        ("Project", 140, 2),
        ("Resource", 130, 2),
        ("Status says", 110, 1),
        ("Should be", 110, 1),
    ];
    let meanings = move || {
        let report = report.get().unwrap_or_default();
        let kinds: BTreeSet<_> =
            report.quotas.iter().flat_map(|quota| &quota.findings).map(|finding| finding.check.kind).collect();
        kinds
            .into_iter()
            .map(|kind| notice(Tone::Plain, kind.title(), format!("{} {}", kind.meaning(), kind.remedy())))
            .collect_view()
    };
    let true_usage = move || {
        let line = |each: &Arc<QuotaReport>| {
            Some(notice(Tone::Plain, format!("Counted afresh: {}", each.quota.meta.name), each.true_usage()?))
        };
        report.get().unwrap_or_default().quotas.iter().filter_map(line).take(TRUE_USAGES_SHOWN).collect_view()
    };
    let caveat = console.source.snapshot().filter(|snapshot| snapshot.has_loose_lists).map(|_| {
        let why = "A list that oc wrote does not say what it was asked for, so it is taken to be whole. A project or a pod that it leaves out shows here as a fault of the status.";
        notice(Tone::Warn, "These findings hold only if the files are complete", why)
    });
    view! {
        {caveat}
        {fixed_table("Findings", lines, headings.split_at(usize::from(!names_quotas)).1, "")}
        {true_usage}
        {meanings}
    }
    .into_any()
}

pub fn all(console: Console, report: Latest) -> impl IntoView {
    let quota = |report: &QuotaReport| object_cell(Kind::Quota, &report.quota.meta.name);
    let gaps = lines(report, move |report| {
        let line = |gap: &Unchecked| {
            vec![
                quota(report),
                Cell::text(Some(&gap.resource)),
                if gap.projects > 0 { Cell::Count(gap.projects) } else { Cell::Missing },
                Cell::Text(gap.gap.to_string()),
            ]
        };
        report.unchecked.iter().map(line).collect()
    });
    let advice = lines(report, move |report| {
        report
            .advice
            .iter()
            .map(|advice| vec![quota(report), Cell::Text(advice.title.clone()), Cell::Text(advice.detail.clone())])
            .collect()
    });
    let verdicts = lines(report, move |report| {
        let verdict = Cell::Status(verdict_tone(report.verdict()), report.verdict().in_words().into());
        vec![vec![quota(report), verdict, Cell::Count(report.selected), Cell::Count(report.findings.len())]]
    });
    let section = |title: &'static str, is_shown: Signal<bool>, content: Callback<(), AnyView>| {
        keyed(
            move || is_shown.get().then_some(()),
            move |()| {
                view! {
                    <section>
                        <h2>{title}</h2>
                        {content.run(())}
                    </section>
                }
                .into_any()
            },
        )
    };
    let listing = move |title, lines: Lines, headings: &'static [(&str, u16, u8)], sort| {
        section(
            title,
            Signal::derive(move || !lines.read().is_empty()),
            Callback::new(move |()| fixed_table(title, lines, headings, sort)),
        )
    };
    let has_findings = Signal::derive(move || {
        report.read().iter().flat_map(|report| &report.quotas).any(|quota| !quota.findings.is_empty())
    });
    let unreadable = move || {
        let report = report.get().unwrap_or_default();
        let named =
            report.unreadable.iter().map(|(name, reason)| (format!("The quota {name} could not be read"), reason));
        let unnamed = report.unlisted.iter().map(|reason| ("Some quotas could not be read".into(), reason));
        named.chain(unnamed).map(|(title, reason)| notice(Tone::Warn, title, reason.clone())).collect_view()
    };
    view! {
        {unreadable}
        {section("Findings", has_findings, Callback::new(move |()| findings(console, report, true)))}
        {listing("Not checked", gaps, &[("Quota", 160, 1), ("Resource", 140, 1), ("Projects", 90, 0), ("Why", 300, 5)], "")}
        {listing("Advice", advice, &[("Quota", 160, 1), ("Advice", 260, 2), ("Detail", 300, 5)], "")}
        {listing(
            "Verdicts",
            verdicts,
            &[("Quota", 160, 2), ("Verdict", 140, 1), ("Projects", 90, 1), ("Findings", 90, 1)],
            "Verdict",
        )}
    }
}
