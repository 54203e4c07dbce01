//! The Apply button, and a line on how things stand.

use client::Outcome;
use leptos::ev;
use leptos::prelude::*;
use model::change::noun_of;
use model::history::WriteState;
use model::text::{count, counted};

use super::{ApplyState, Review, Step, confirm};
use crate::features::review::Run;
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

    let label = move || match review.plan.read().steps().first().map(|step| step.objects.as_slice()) {
        _ if review.plan.read().has_stages() => format!("{verb} {}", counted(review.plan.read().steps().len(), "step")),
        Some(all @ [_, _, ..]) => format!("{verb} to {}", counted(all.len(), noun_of(all))),
        _ => verb.to_owned(),
    };
    let can_stop =
        Memo::new(move |_| review.is_running() && review.run.read().iter().any(|run| run.is_bulk() && !run.is_stopped));
    let stop = move || review.stop();
    let progress = move || {
        let run = review.run.read();
        let run = run.as_ref().filter(|run| review.is_running() && run.is_bulk())?;
        Some(view! { <progress aria-label="Applying" max=run.total() value=run.count(|_| true)></progress> })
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
        (Step::Writing, Some(run), _) if run.is_bulk() => {
            (Tone::Quiet, format!("Applying: {} of {}", count(run.count(|_| true)), count(run.total())))
        }
        (Step::Writing, ..) => (Tone::Quiet, "Applying…".into()),
        (_, _, ApplyState::Blocked(reason)) => (Tone::Warn, reason),
        (_, Some(run), apply_state)
            if apply_state == ApplyState::Idle || run.count(Outcome::is_success) < run.total() =>
        {
            result(run)
        }
        (_, _, ApplyState::Idle) => return None,
        (_, _, ApplyState::Ready(pending)) => match &*review.evidence.dry_run.read() {
            None => (Tone::Plain, pending),
            Some(Ok(passed)) => {
                let text = match passed.objects < review.plan.read().len() {
                    true => format!("Dry run passed on the first {}", passed.objects),
                    false => "Server dry run passed".into(),
                };
                if passed.warnings.is_empty() { (Tone::Good, text) } else { (Tone::Warn, text + ", with warnings") }
            }
            Some(Err(_)) => (Tone::Bad, "Server dry run failed".into()),
        },
    })
}

fn result(run: &Run) -> (Tone, String) {
    let (succeeded, total, unknown) = (run.count(Outcome::is_success), run.total(), run.in_state(WriteState::Unknown));
    match run.plan.steps().first() {
        _ if succeeded == total && (!run.is_bulk() || run.plan.has_stages()) => (Tone::Good, "Applied".into()),
        // A later step only finishes the projects that the first one made.
        Some(first) if succeeded == total => {
            (Tone::Good, format!("Applied to {}", counted(first.objects.len(), noun_of(&first.objects))))
        }
        _ if unknown > 0 && !run.is_bulk() => (Tone::Warn, "Not known yet".into()),
        _ if unknown > 0 => (
            Tone::Warn,
            format!("Applied to {} of {}; {} not known yet", count(succeeded), count(total), count(unknown)),
        ),
        _ if succeeded == 0 && run.in_state(WriteState::Written) > 0 => (Tone::Warn, "See above".into()),
        _ if succeeded == 0 => (Tone::Bad, "Not applied".into()),
        _ => (Tone::Warn, format!("Applied to {} of {}", count(succeeded), count(total))),
    }
}
