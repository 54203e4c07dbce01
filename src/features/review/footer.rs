//! The Apply button, and a line on how things stand.

use leptos::ev;
use leptos::prelude::*;
use model::text::{count, counted};

use super::{ApplyState, Review, Run, Step, confirm};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};

/// `others` are the buttons before it.
pub fn footer(review: Review, verb: &'static str, others: AnyView, apply: impl Fn() + Copy + 'static) -> impl IntoView {
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            apply();
        }
    });
    on_cleanup(move || shortcut.remove());

    let label = move || match review.change.read().objects.as_slice() {
        all @ [first, _, ..] => format!("{verb} to {}", counted(all.len(), first.target.kind.noun())),
        _ => verb.to_owned(),
    };
    let can_stop = Memo::new(move |_| {
        review.is_running() && review.run.read().iter().any(|run| run.targets.len() > 1 && !run.is_stopped)
    });
    let stop = move || review.run.update(|run| run.iter_mut().for_each(|run| run.is_stopped = true));
    let progress = move || {
        let run = review.run.read();
        let run = run.as_ref().filter(|run| review.is_running() && run.targets.len() > 1)?;
        Some(view! { <progress aria-label="Applying" max=run.targets.len() value=run.results.len()></progress> })
    };
    view! {
        <footer>
            {progress} <span role="status">{move || state(review).map(|(tone, text)| status(tone, text))}</span>
            {move || can_stop.get().then(|| button("", "Stop", stop))} {move || review.undo_link()} {others}
            // Not `disabled`, which would drop the focus once a change is applied.
            <button
                type="button"
                class="primary"
                title="Ctrl+Enter"
                aria-disabled=move || (!review.is_ready() || review.step.get() != Step::Editing).to_string()
                on:click=move |_| apply()
            >
                {label}
            </button>
        </footer>
        {confirm::danger_dialog(review)}
    }
}

fn state(review: Review) -> Option<(Tone, String)> {
    Some(match (review.step.get(), &*review.run.read(), review.apply_state.get()) {
        (Step::Waiting, ..) => (Tone::Quiet, "Checking the consequences…".into()),
        (Step::Writing, Some(Run { targets, results, .. }), _) if targets.len() > 1 => {
            (Tone::Quiet, format!("Applying: {} of {}", count(results.len()), count(targets.len())))
        }
        (Step::Writing, ..) => (Tone::Quiet, "Applying…".into()),
        (_, _, ApplyState::Blocked(reason)) => (Tone::Warn, reason),
        (_, Some(run), apply_state) if apply_state == ApplyState::Idle || run.succeeded() < run.targets.len() => {
            result(run)
        }
        (_, _, ApplyState::Idle) => return None,
        (_, _, ApplyState::Ready(pending)) => match *review.foresight.dry_run.read() {
            None => (Tone::Plain, pending),
            Some(Ok(tried)) if tried < review.change.read().objects.len() => {
                (Tone::Good, format!("Dry run passed on the first {tried}"))
            }
            Some(Ok(_)) => (Tone::Good, "Server dry run passed".into()),
            Some(Err(_)) => (Tone::Bad, "Server dry run failed".into()),
        },
    })
}

fn result(run: &Run) -> (Tone, String) {
    let (succeeded, total) = (run.succeeded(), run.targets.len());
    match run.targets.first() {
        _ if succeeded == 1 && total == 1 => (Tone::Good, "Applied".into()),
        Some(first) if succeeded == total => (Tone::Good, format!("Applied to {}", counted(total, first.kind.noun()))),
        _ if total == 1 && run.results.iter().any(|(_, outcome)| outcome.left_a_mark()) => {
            (Tone::Warn, "See above".into())
        }
        _ if succeeded == 0 => (Tone::Bad, "Not applied".into()),
        _ => (Tone::Warn, format!("Applied to {} of {}", count(succeeded), count(total))),
    }
}
