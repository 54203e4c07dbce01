//! How the writes of a drain are going, and what became of those that did not succeed.

use client::Outcome;
use leptos::prelude::*;
use model::change::Verb;
use model::object::Target;
use model::text::{count, counted};

use super::Review;
use super::run::Run;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{code, legible};

const LINES_SHOWN: usize = 8;

pub fn eviction_progress(review: Review) -> AnyView {
    (move || review.run.read().as_ref().map(|run| progress(run, review.is_running()))).into_any()
}

fn progress(run: &Run, is_running: bool) -> AnyView {
    let ended = |wanted: Outcome| {
        run.results().filter(|(write, outcome)| write.verb == Verb::Evict && **outcome == wanted).count()
    };
    let (done, gone, total, evictions) =
        (ended(Outcome::Applied), ended(Outcome::Unneeded), run.total(), run.plan.evictions());
    let stopped = match &run.uncordoned {
        Some(node) => format!("Stopped, since someone uncordoned {}. ", legible(node)),
        None if run.is_stopped && done + gone < evictions => "Stopped. ".into(),
        None => String::new(),
    };
    let gone = if gone > 0 { format!(" {} had gone already.", count(gone)) } else { String::new() };
    let text = match is_running && run.count(|_| true) < total - evictions {
        true => "Cordoning…".into(),
        false => format!("{stopped}Evicted {} of {}.{gone}", count(done), counted(evictions, "pod")),
    };
    let trouble = |tone, what: &str, is_meant: fn(&Outcome) -> bool| {
        let line = |(target, outcome): (&Target, &Outcome)| {
            view! { <li>{code(&target.full_name())} ": " {outcome.to_string()}</li> }
        };
        let lines =
            run.results().map(|(write, outcome)| (&write.target, outcome)).filter(|(_, outcome)| is_meant(outcome));
        let all = run.count(is_meant);
        (all > 0).then(|| {
            notice(
                tone,
                format!("{what}: {}", count(all)),
                view! { <ul>{lines.take(LINES_SHOWN).map(line).collect_view()}</ul> },
            )
        })
    };
    let held = if is_running { "Held back, and tried again every five seconds" } else { "Still held back" };
    view! {
        {is_running.then(|| view! { <progress aria-label="Draining" max=total value=run.count(Outcome::is_success)></progress> })}
        <p>{text}</p>
        {trouble(Tone::Warn, held, |outcome| matches!(outcome, Outcome::Held(_)))}
        {trouble(Tone::Warn, "No answer", |outcome| matches!(outcome, Outcome::Unknown(_)))}
        {trouble(Tone::Bad, "Failed", |outcome| !(outcome.is_success() || matches!(outcome, Outcome::Held(_) | Outcome::Unknown(_))))}
    }
    .into_any()
}
