//! What the server said: of the dry run, and of each object that was written.

use std::sync::Arc;

use client::Outcome;
use leptos::prelude::*;
use model::change::{ObjectChange, Verb, noun_of};
use model::history::WriteState;
use model::object::Target;
use model::text::{Text, count, counted};
use rustc_hash::FxHashSet;

use super::{ApplyState, Review};
use crate::features::review::Run;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::code;

pub fn alerts(review: Review) -> impl IntoView {
    let finished = Memo::new(move |_| if review.is_running() { None } else { review.run.get() });
    let dry_run = move || {
        let Some(Err((target, failure))) = review.evidence.dry_run.get().filter(|_| finished.read().is_none()) else {
            return None;
        };
        let title = if failure.is_transient() { "The dry run got no answer" } else { "The server would refuse this" };
        Some(notice(
            Tone::Bad,
            title,
            view! {
                {code(&target.name)}
                ": "
                {failure.to_string()}
            },
        ))
    };
    let is_bulk = move || finished.read().as_ref().is_some_and(Run::is_bulk).then_some(());
    view! {
        {dry_run}
        {move || finished.read().as_ref().and_then(|run| failures(review, run))}
        {move || finished.read().as_ref().and_then(|run| super::warnings::view("The server warned", &run.warnings))}
        {keyed(is_bulk, move |()| each_result(finished))}
    }
}

fn failures(review: Review, run: &Run) -> Option<AnyView> {
    let noun = if run.plan.has_stages() { "write" } else { noun_of(run.plan.writes()) };
    // In an editor, a conflict blocks the draft and has a question of its own.
    let is_asked = matches!(*review.apply_state.read(), ApplyState::Blocked(_));
    let mut failed =
        run.results().filter(|(_, outcome)| !(outcome.is_success() || is_asked && **outcome == Outcome::Conflict));
    let (ObjectChange { target, verb, .. }, outcome) = match (failed.next(), run.total() - run.count(|_| true)) {
        (Some(first), _) => first,
        (None, 0) => return None,
        (None, left) => {
            return Some(notice(
                Tone::Warn,
                format!("Stopped with {} left", counted(left, noun)),
                "Apply again to go on.",
            ));
        }
    };
    let reason = view! { <p>{code(&target.name)} ": " {outcome.to_string()}</p> };
    let (failed, unknown) = (failed.count() + 1, run.in_state(WriteState::Unknown));
    let still_looking = "The console keeps looking, and the change is listed under Changes.";
    Some(match (run.is_bulk(), outcome.state()) {
        (false, WriteState::Written) => notice(Tone::Warn, "The change was not made as asked", reason),
        (false, WriteState::Unknown) => {
            notice(Tone::Warn, "It is not known yet whether the change was made", (reason, still_looking))
        }
        (false, _) if *verb == Verb::Delete => notice(Tone::Bad, "It was not deleted", reason),
        (false, _) => notice(Tone::Bad, "The change failed. Your draft is kept.", reason),
        (true, _) => {
            // The selection may have grown since, and a retry must not reach beyond the run.
            let tried: FxHashSet<Target> = run.plan.writes().map(|write| write.target.clone()).collect();
            let is_within_run = move || review.plan.read().writes().all(|each| tried.contains(&each.target));
            let parts = [(failed - unknown, "failed"), (unknown, "got no answer")]
                .into_iter()
                .filter(|(objects, _)| *objects > 0);
            let title = parts.map(|(objects, what)| format!("{} {what}. ", counted(objects, noun))).collect::<String>();
            let retry = move || {
                (review.is_ready() && is_within_run())
                    .then(|| button("small", "Retry the rest", move || review.request()))
            };
            notice(
                Tone::Bad,
                title + "Your draft is kept.",
                view! {
                    {reason}
                    <div class="actions">{retry}</div>
                },
            )
        }
    })
}

struct Line {
    name: Text,
    tone: Tone,
    text: Text,
}

fn each_result(finished: Memo<Option<Run>>) -> AnyView {
    let lines = derived(move || {
        let line = |(write, outcome): (&ObjectChange, &Option<Outcome>)| {
            let tone = match outcome {
                None => Tone::Quiet,
                Some(Outcome::Unknown(_)) => Tone::Warn,
                Some(outcome) => {
                    if outcome.is_success() {
                        Tone::Good
                    } else {
                        Tone::Bad
                    }
                }
            };
            Arc::new(Line {
                name: write.target.name.clone(),
                tone,
                text: outcome.as_ref().map_or("Not tried.".into(), |it| it.to_string().into()),
            })
        };
        finished.read().iter().flat_map(|run| run.plan.writes().zip(&run.outcomes)).map(line).collect::<Vec<_>>()
    });
    let table = move || {
        let result = |line: &Line| Cell::Status(line.tone, line.text.to_string());
        let columns = vec![
            Column::text("name", "Name", (170, 1), |line: &Line| Some(&line.name)),
            Column::new("result", "Result", (190, 1), result, |line| Key::Ranked(line.tone as u8, line.text.clone())),
        ];
        local_table("Results", lines, columns, |line| &line.name, "result")
    };
    view! {
        <details aria-live="off">
            <summary class="fold">{move || format!("Result for each of {}", count(lines.read().len()))}</summary>
            {table()}
        </details>
    }
    .into_any()
}
