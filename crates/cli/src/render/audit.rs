//! An audit's report for a terminal, and as JUnit XML.

use maud::{Html, html};
use model::audit::{QuotaReport, Report, Verdict};
use model::enforcement::{self, Enforcement};
use model::text::{counted, reveal};

use super::{BAD, GOOD, Lines, PLAIN, STRONG, WARN};

/// One quota's audit, or its test of enforcement.
struct Case {
    name: String,
    group: &'static str,
    verdict: Verdict,
    words: &'static str,
    details: Vec<String>,
}

fn of_status(report: &QuotaReport) -> Case {
    let findings = report.findings.iter().map(|finding| format!("{}. {}.", finding.title(), finding.comparison()));
    let kinds: std::collections::BTreeSet<_> = report.findings.iter().map(|finding| finding.check.kind).collect();
    let details = findings
        .chain(report.true_usage().map(|usage| format!("Counted afresh. {usage}")))
        .chain(kinds.into_iter().map(|kind| format!("{} {}", kind.meaning(), kind.remedy())))
        .chain(report.unchecked.iter().map(|gap| format!("{}. {}", gap.title(), gap.gap)))
        .chain(report.advice.iter().map(|advice| format!("Advice: {}. {}", advice.title, advice.detail)));
    let verdict = report.verdict();
    Case {
        name: report.quota.meta.name.to_string(),
        group: "status",
        verdict,
        words: verdict.in_words(),
        details: details.collect(),
    }
}

fn of_enforcement(name: &str, test: &Enforcement) -> Case {
    let verdict = match test.verdict {
        enforcement::Verdict::NotEnforced => Verdict::Differs,
        _ if test.is_partial() => Verdict::Partial,
        _ => Verdict::Agrees,
    };
    let untested = test.untested.iter().map(|limit| format!("Not tested: {}. {}", limit.resource, limit.reason));
    let details = [format!("{} {}", test.reason, test.sample).trim().to_owned()].into_iter().chain(untested).collect();
    Case { name: name.into(), group: "enforcement", verdict, words: test.verdict.in_words(), details }
}

fn cases(report: &Report) -> Vec<Case> {
    let unread = |name: &str, reason: &String| Case {
        name: name.into(),
        group: "status",
        verdict: Verdict::Partial,
        words: "Could not be read",
        details: vec![reason.clone()],
    };
    (report.quotas.iter().map(|each| of_status(each)))
        .chain(report.unreadable.iter().map(|(name, reason)| unread(name, reason)))
        .chain(report.unlisted.iter().map(|reason| unread("Some quotas", reason)))
        .chain(report.enforcement.iter().map(|(name, test)| of_enforcement(name, test)))
        .collect()
}

/// The worst come last, next to the prompt.
pub fn text(report: &Report) -> String {
    let (mut lines, mut cases) = (Lines::default(), cases(report));
    cases.sort_by_key(|case| std::cmp::Reverse(case.verdict));
    for case in cases {
        let style = match case.verdict {
            Verdict::Differs => BAD,
            Verdict::Partial => WARN,
            Verdict::Agrees => GOOD,
        };
        lines.add(0, style, &format!("{}: {}", case.name, case.words));
        case.details.iter().for_each(|detail| lines.add(1, PLAIN, detail));
    }
    let tally = [Verdict::Differs, Verdict::Partial, Verdict::Agrees]
        .map(|each| format!("{}: {}.", each.in_words(), report.count(each)));
    let quotas = counted(report.quotas.len() + report.unreadable.len(), "quota");
    lines.head(STRONG, &format!("{quotas}, as of {}. {}", report.time(), tally.join(" ")));
    if !report.enforcement.is_empty() {
        let tested = |verdict| report.enforcement.values().filter(|test| test.verdict == verdict).count();
        lines.add(
            0,
            STRONG,
            &enforcement::Verdict::ALL.map(|each| format!("{}: {}.", each.in_words(), tested(each))).join(" "),
        );
    }
    lines.0
}

/// What was only partly checked is skipped, and never passed.
pub fn junit(report: &Report) -> String {
    let cases = cases(report);
    let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    // XML has no place for these two, even as escapes.
    let safe = |text: &str| reveal(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let details = |case: &Case| -> Html {
        html! { @for line in &case.details { (safe(line)) "\n" } }
    };
    let xml = html! {
        (Html::from_already_escaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into()))
        testsuites {
            testsuite name="shiftmeter audit" timestamp=(report.time()) tests=(cases.len())
                failures=(count(Verdict::Differs)) errors="0" skipped=(count(Verdict::Partial)) {
                @for case in &cases {
                    "\n"
                    testcase classname=(case.group) name=(safe(&case.name)) {
                        @match case.verdict {
                            Verdict::Differs => failure message=(case.words) { (details(case)) },
                            Verdict::Partial => skipped message=(case.words) { (details(case)) },
                            Verdict::Agrees => @if !case.details.is_empty() { system-out { (details(case)) } },
                        }
                    }
                }
            }
        }
        "\n"
    };
    xml.into_string()
}
