//! The test of enforcement on screen: its button, its verdicts and its probes.

use std::sync::Arc;

use client::Step;
use leptos::prelude::*;
use model::enforcement::{Attempt, Enforcement, Outcome, Verdict};
use model::gap::Gap;
use model::object::Kind;
use model::quota::Quota;
use model::text::{Text, count, reveal};

use crate::features::links::{object_cell, object_column};
use crate::features::rights::unless_denied;
use crate::platform::clock::local_time;
use crate::platform::reactive::{derived, keyed};
use crate::store::Store;
use crate::widgets::button::{button, copy_button};
use crate::widgets::dialog::Dialog;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::table::{Cell, Column, Key, LocalTable, fixed_table};
use crate::widgets::text::legible;

const BUTTON: &str = "Test enforcement";
const METHOD: &str = "The test asks the server, by dry run, for the smallest thing that the spec and the true usage forbid. It makes nothing.";

/// Worst first. A verdict of enforced is shown as one of the last three.
const STANDINGS: [Standing; 5] = [NOT_ENFORCED, INCONCLUSIVE, IN_DOUBT, IN_PART, ENFORCED];
const NOT_ENFORCED: Standing = (Tone::Bad, Verdict::NotEnforced.in_words());
const INCONCLUSIVE: Standing = (Tone::Warn, Verdict::Inconclusive.in_words());
const IN_DOUBT: Standing = (Tone::Warn, "Enforced, but in doubt");
const IN_PART: Standing = (Tone::Warn, "Enforced, partly tested");
const ENFORCED: Standing = (Tone::Good, Verdict::Enforced.in_words());

type Standing = (Tone, &'static str);

/// Admission goes by the status, so a quota that was enforced may no longer be once its status is untrue.
fn standing(store: Store, quota: &Text, test: &Enforcement) -> Standing {
    let is_untrue = || store.audits.of(quota).is_some_and(|report| report.verdict() == model::audit::Verdict::Differs);
    match test.verdict {
        Verdict::NotEnforced => NOT_ENFORCED,
        Verdict::Inconclusive => INCONCLUSIVE,
        Verdict::Enforced if is_untrue() => IN_DOUBT,
        Verdict::Enforced if test.is_partial() => IN_PART,
        Verdict::Enforced => ENFORCED,
    }
}

fn time(test: &Enforcement) -> String {
    model::clock::parse(&test.time).map(local_time).unwrap_or_default()
}

pub fn badge(store: Store, quota: &Quota) -> Option<(Tone, &'static str)> {
    let test = store.enforcements.of(quota)?;
    Some(standing(store, &quota.meta.name, &test)).filter(|(tone, _)| *tone != Tone::Warn)
}

/// The heading, the button and the progress of a test of one quota, or of all.
fn frame(store: Store, only: Option<Text>, body: AnyView) -> AnyView {
    let only = StoredValue::new(only);
    let step = Memo::new(move |_| {
        let running = store.enforcements.running.read();
        let running = running.as_ref()?;
        let whose = running
            .quota
            .as_ref()
            .filter(|_| running.quota != only.get_value())
            .map(|name| format!("Testing {name}. "))
            .unwrap_or_default();
        Some(
            whose
                + &match running.step {
                    None => "Waiting for the quotas and the projects…".into(),
                    Some(Step::Counting) => "Counting the true usage…".into(),
                    Some(Step::Probing(done, all)) => format!("Tested {} of {}…", count(done), count(all)),
                    Some(Step::Confirming) => "Confirming what was accepted…".into(),
                },
        )
    });
    let denial = move || match store.audit_gap() {
        _ if !store.source.is_live() => Some("A snapshot has no server to ask".into()),
        Some(gap @ (Gap::Forbidden(_) | Gap::NotInstalled)) => Some(gap.to_string()),
        _ => None,
    };
    let start = move || button("", BUTTON, move || store.test_enforcement(only.get_value()));
    let progress = move |()| {
        view! { <p class="verdicts"><progress aria-label="Test of enforcement"></progress> {step} {button("link", "Stop the test", move || store.stop_enforcement())}</p> }.into_any()
    };
    view! {
        <section aria-labelledby="enforcement-title">
            <div class="section-head">
                <h2 id="enforcement-title">"Enforcement"</h2>
                <div class="actions">{unless_denied(BUTTON, "", denial, start)}</div>
            </div>
            <div role="status">{keyed(move || step.read().is_some().then_some(()), progress)}</div>
            {body}
        </section>
    }
    .into_any()
}

pub fn of_all(store: Store) -> AnyView {
    let tests = Memo::new(move |_| store.tested_quotas());
    let line = move |(name, test): (&Text, &Arc<Enforcement>)| {
        let (tone, words) = standing(store, name, test);
        vec![
            object_cell(Kind::Quota, name),
            Cell::Status(tone, words.into()),
            Cell::Text(format!("{} {}", test.reason, test.sample).trim().into()),
            Cell::Text(time(test)),
        ]
    };
    let lines = derived(move || tests.read().iter().map(line).collect::<Vec<_>>());
    let tally = move |meant @ (tone, words): Standing| {
        move || {
            let quotas = tests.read().iter().filter(|(name, test)| standing(store, name, test) == meant).count();
            (quotas > 0 || ![IN_DOUBT, IN_PART].contains(&meant))
                .then(|| status(if quotas == 0 { Tone::Quiet } else { tone }, format!("{words}: {}", count(quotas))))
        }
    };
    let untested = move || {
        let quotas = store.quotas.objects.read().len().saturating_sub(tests.read().len());
        (quotas > 0).then(|| status(Tone::Quiet, format!("Not tested: {}", count(quotas))))
    };
    let body = move |has_tests| {
        match has_tests {
        false => view! { <p class="faint">{METHOD}</p> }.into_any(),
        true => view! {
            <p class="verdicts tallies">{STANDINGS.map(tally)} {untested}</p>
            {fixed_table("Enforcement", lines.into(), &[("Quota", 160, 1), ("Verdict", 190, 0), ("Why", 250, 5), ("Tested", 170, 0)], "Verdict")}
        }
        .into_any(),
    }
    };
    frame(store, None, keyed(move || Some(!tests.read().is_empty()), body))
}

pub fn of_quota(store: Store, quota: Memo<Arc<Quota>>) -> AnyView {
    let test = Memo::new(move |_| store.enforcements.of(&quota.read()));
    let shown = Memo::new(move |_| Some(standing(store, &quota.read().meta.name, test.read().as_ref()?)));
    let body = move || match test.get().zip(shown.get()) {
        None => view! { <p class="faint">"Not tested. " {METHOD}</p> }.into_any(),
        Some((test, shown @ (tone, words))) => {
            let untested = test.untested.iter().filter(|_| !test.probes.is_empty());
            let body = view! {
                <p>{reveal(&test.reason).into_owned()} " " {reveal(&test.sample).into_owned()}</p>
                {untested.map(|limit| view! { <p>{legible(&format!("Not tested: {}. {}", limit.resource, limit.reason))}</p> }).collect_view()}
                <p>"Tested " {time(&test)}</p>
                {(shown == IN_DOUBT).then(|| view! { <p>"The audit finds its status untrue, so this may no longer hold. Test it again."</p> })}
            };
            (notice(tone, words, body), (!test.probes.is_empty()).then(|| probes(&test.probes))).into_any()
        }
    };
    frame(store, Some(quota.read_untracked().meta.name.clone()), body.into_any())
}

fn probes(attempts: &[Attempt]) -> AnyView {
    type Line = (Text, Attempt);
    let lines: Vec<Arc<Line>> = attempts
        .iter()
        .map(|each| Arc::new((format!("{} in {}", each.resource, each.project).into(), each.clone())))
        .collect();
    let (rows, open) = (derived(move || lines.clone()), RwSignal::new(None::<Text>));
    let columns = derived(|| {
        let outcome = |(_, attempt): &Line| {
            let tone = match attempt.outcome {
                Outcome::Accepted => Tone::Bad,
                Outcome::Inconclusive => Tone::Warn,
                Outcome::Exempt => Tone::Quiet,
                Outcome::Refused => Tone::Good,
            };
            Cell::Status(tone, attempt.outcome.in_words().into())
        };
        let text = |id, title, width, read: fn(&Attempt) -> &str| {
            Column::new(
                id,
                title,
                width,
                move |(_, it): &Line| Cell::text(Some(read(it))),
                move |(_, it)| Key::Text(read(it).into()),
            )
        };
        vec![
            object_column(Kind::Project, "Project", 140, |(_, attempt): &Line| &attempt.project),
            text("limit", "Limit", (130, 1), |it| &it.resource),
            Column::new("outcome", "Outcome", (170, 0), outcome, |(_, it)| Key::count(Some(it.outcome as usize))),
            text("asked", "Probe", (240, 3), |it| &it.asked).expendable(1),
            text("reason", "Why", (220, 3), |it| &it.reason).expendable(2),
            Column::new(
                "request",
                "Request",
                (84, 0),
                |(id, _): &Line| Cell::Action { text: "Show", hint: id.to_string(), denial_reason: None },
                |_| Key::Missing,
            ),
        ]
    });
    let dialog = move |id: Text| {
        let Some(line) = rows.read_untracked().iter().find(|line| line.0 == id).cloned() else { return ().into_any() };
        let Attempt { request, answer, reason, .. } = &line.1;
        let body = format!("{:#}", request.body);
        let (sent, code) = (
            format!("{} {}\n{body}", request.method, request.path),
            answer.code.map(|code| format!("{code} ")).unwrap_or_default(),
        );
        let (answer, reason) = (code + &reveal(&answer.message), reason.clone());
        view! {
            <Dialog title=format!("The probe of {}", legible(&id)) on_cancel=move || open.set(None)>
                <div class="dialog-body exchange" tabindex="0">
                    <p>{reason}</p>
                    <h3>"Answer"</h3> <pre>{answer}</pre>
                    <h3>"Request"</h3> <pre>{sent}</pre>
                </div>
                <div class="actions">{copy_button("Copy the probe", move || body.clone())} {button("", "Close", move || open.set(None))}</div>
            </Dialog>
        }
        .into_any()
    };
    let on_action = Some(Callback::new(move |id| open.set(Some(id))));
    (
        LocalTable { label: "Probes", rows, columns, name: |line| &line.0, default_sort: "outcome", on_action }.view(),
        keyed(move || open.get(), dialog),
    )
        .into_any()
}
