//! A report as one page that needs no other file, runs no script and loads nothing.

use std::collections::BTreeSet;

use maud::{Html, html};

use super::{QuotaReport, Report, Verdict};
use crate::enforcement::{self, Enforcement};
use crate::order;
use crate::project::Coverage;
use crate::quota::{Breakdown, Split};
use crate::text::{Text, counted, reveal};

const COLOURS: [&str; 6] = ["#2d5be8", "#0f9d8c", "#8d4fc7", "#d63f9a", "#2c97cf", "#7d8f1c"];
const OTHERS: &str = "#949cac";

impl Report {
    pub fn to_html(&self) -> String {
        let mut quotas: Vec<&QuotaReport> = self.quotas.iter().map(|each| &**each).collect();
        order::sort_by_key(&mut quotas, |each| each.verdict());
        let page = html! {

                    table {
                        tr { th { "Cluster" } td { (reveal(&self.cluster)) } }
                        tr { th { "User" } td { (reveal(&self.user)) } }
                        tr { th { "Time" } td { (self.time()) } }
                        @for verdict in [Verdict::Differs, Verdict::Partial, Verdict::Agrees] {
                            tr { th { (verdict.in_words()) } td { (counted(self.count(verdict), "quota")) } }
                        }
                        @for verdict in enforcement::Verdict::ALL.into_iter().filter(|_| !self.enforcement.is_empty()) {
                            @let quotas = self.enforcement.values().filter(|test| test.verdict == verdict).count();
                            tr { th { (verdict.in_words()) } td { (counted(quotas, "quota")) } }
                        }
                    }
                    @for (name, reason) in &self.unreadable {
                        p .partial { (reveal(name)) " could not be read: " (reveal(reason)) }
                    }
                    @for reason in &self.unlisted { p .partial { "Some quotas could not be read. " (reveal(reason)) } }
                    @for quota in quotas {
                        (section(quota))
                        @if let Some(test) = self.enforcement.get(&quota.quota.meta.name) { (enforcement(test)) }
            }
        };
        crate::export::html_page("Quota audit", &self.time(), page)
    }
}

fn section(report: &QuotaReport) -> Html {
    let (quota, verdict) = (&report.quota, report.verdict());
    let breakdown = Breakdown::new(quota, None, Coverage::Whole);
    let kinds: BTreeSet<_> = report.findings.iter().map(|finding| finding.check.kind).collect();
    let text = |text: &Option<Text>| reveal(text.as_deref().unwrap_or("–")).into_owned();
    html! {
        h2 { (reveal(&quota.meta.name)) ": " span class=(format!("{verdict:?}").to_lowercase()) { (verdict.in_words()) } }
        p {
            "Selects " (counted(report.selected, "project"))
            @for condition in quota.selector.conditions() { "; " (condition.space.noun()) " " code { (reveal(&condition.to_string())) } }
            @for scope in &quota.scopes { "; scope " code { (reveal(&scope.to_string())) } }
        }
        table { @for split in &breakdown.splits { (gauge(split, &breakdown.leaders, report.correction(&split.gauge.resource))) } }
        @if !kinds.is_empty() {
            table {
                tr { th { "Finding" } th { "Project" } th { "Resource" } th { "Status says" } th { "Should be" } }
                @for finding in &report.findings {
                    tr {
                        td .differs { (finding.check.kind.title()) } td { (text(&finding.check.project)) } td { (text(&finding.check.resource)) }
                        @for side in finding.in_words() { td { (side) } }
                    }
                }
            }
        }
        @if let Some(usage) = report.true_usage() { p { strong { "Counted afresh. " } (reveal(&usage)) } }
        @for kind in kinds { p { strong { (kind.title()) ". " } (kind.meaning()) " " (kind.remedy()) } }
        @for gap in &report.unchecked {
            p { strong .partial { (reveal(&gap.title())) ". " } (reveal(&gap.gap.to_string())) }
        }
        @for advice in &report.advice { p { strong { "Advice: " (reveal(&advice.title)) ". " } (reveal(&advice.detail)) } }
    }
}

fn enforcement(test: &Enforcement) -> Html {
    let class = match test.verdict {
        enforcement::Verdict::NotEnforced => "differs",
        _ if test.is_partial() => "partial",
        _ => "agrees",
    };
    html! {
        p {
            strong { "Enforcement: " span class=(class) { (test.verdict.in_words()) } ". " }
            (reveal(&test.reason)) " " (reveal(&test.sample)) " Tested at " (test.time) "."
        }
        @for probe in &test.probes {
            details {
                summary { (probe.outcome.in_words()) " in " (reveal(&probe.project)) ": " (reveal(&probe.resource)) }
                p { (reveal(&probe.asked)) ". " (reveal(&probe.reason)) }
                p { code { (probe.request.method) " " (reveal(&probe.request.path)) } }
                p { code { (reveal(&probe.request.body.to_string())) } }
                p { code { @if let Some(code) = probe.answer.code { (code) " " } (reveal(&probe.answer.message)) } }
            }
        }
        @for limit in &test.untested {
            p { strong { "Not tested: " (reveal(&limit.resource)) ". " } (reveal(&limit.reason)) }
        }
    }
}

fn gauge(split: &Split, leaders: &[Text], correction: Option<String>) -> Html {
    let gauge = &split.gauge;
    html! {
        tr {
            td { code { (reveal(&gauge.resource)) } }
            td {
                div .bar {
                    @for slice in split.slices(leaders) {
                        @let colour = slice.series.and_then(|at| COLOURS.get(at)).unwrap_or(&OTHERS);
                        span style=(format!("width:{:.2}%;background:{colour}", slice.fraction * 100.0)) {}
                    }
                }
                small { (reveal(&split.slices(leaders).map(|slice| slice.label).collect::<Vec<_>>().join("; "))) }
            }
            td { (reveal(&gauge.figures())) }
            td { (gauge.verdict()) @if let Some(correction) = correction { ", " span .differs { (reveal(&correction)) } } }
        }
    }
}
