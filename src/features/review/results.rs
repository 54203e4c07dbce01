//! What the server said: of the dry run, and of each object that was written.

use std::sync::Arc;

use leptos::prelude::*;
use model::change::Verb;
use model::object::Target;
use model::text::{Text, count, counted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ApplyState, Review, Run};
use crate::cluster::Outcome;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::code;

pub fn alerts(review: Review) -> impl IntoView {
    let finished = Memo::new(move |_| if review.is_running() { None } else { review.run.get() });
    let dry_run = move || {
        let Some(Err((target, failure))) = review.foresight.dry_run.get().filter(|_| finished.read().is_none()) else {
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
    let is_bulk = move || finished.read().as_ref().is_some_and(|run| run.targets.len() > 1).then_some(());
    view! {
        {dry_run}
        {move || finished.read().as_ref().and_then(|run| failures(review, run))}
        {keyed(is_bulk, move |()| each_result(finished))}
    }
}

fn failures(review: Review, run: &Run) -> Option<AnyView> {
    let noun = run.targets.first()?.kind.noun();
    // In an editor, a conflict blocks the draft and has a question of its own.
    let is_asked = matches!(*review.apply_state.read(), ApplyState::Blocked(_));
    let mut failed =
        run.results.iter().filter(|(_, outcome)| !(outcome.is_success() || is_asked && *outcome == Outcome::Conflict));
    let (target, outcome) = match (failed.next(), run.targets.len() - run.results.len()) {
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
    Some(match (run.targets.len(), failed.count() + 1) {
        (1, _) if outcome.left_a_mark() => notice(Tone::Warn, "The change was not made as asked", reason),
        (1, _) if review.change.read().objects.iter().any(|each| each.verb == Verb::Delete) => {
            notice(Tone::Bad, "It was not deleted", reason)
        }
        (1, _) => notice(Tone::Bad, "The change failed. Your draft is kept.", reason),
        (_, failed) => {
            // The selection may have grown since, and a retry must not reach beyond the run.
            let tried: FxHashSet<Target> = run.targets.iter().cloned().collect();
            let is_within_run = move || review.change.read().objects.iter().all(|each| tried.contains(&each.target));
            let retry = move || {
                (review.is_ready() && is_within_run())
                    .then(|| button("small", "Retry the rest", move || review.request()))
            };
            notice(
                Tone::Bad,
                format!("{} failed. Your draft is kept.", counted(failed, noun)),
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
        let run = finished.get().unwrap_or_default();
        let outcomes: FxHashMap<&Text, &Outcome> =
            run.results.iter().map(|(target, outcome)| (&target.name, outcome)).collect();
        let line = |name: &Text| match outcomes.get(name) {
            Some(outcome) => Line {
                name: name.clone(),
                tone: if outcome.is_success() { Tone::Good } else { Tone::Bad },
                text: outcome.to_string().into(),
            },
            None => Line { name: name.clone(), tone: Tone::Quiet, text: "Not tried.".into() },
        };
        run.targets.iter().map(|target| Arc::new(line(&target.name))).collect::<Vec<_>>()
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
