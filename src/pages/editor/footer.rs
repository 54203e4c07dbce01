//! Apply, and what came of it.

use leptos::prelude::*;
use model::meta::Space;
use model::object::Target;
use model::text::{count, counted};

use super::Editor;
use crate::cluster::Outcome;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::code;

pub fn footer(editor: Editor) -> impl IntoView {
    let label = move || match (editor.objects.read().len(), editor.plan.read().change.objects.len()) {
        (..=1, _) | (_, 0) => "Apply".to_owned(),
        (_, changed) => format!("Apply to {}", counted(changed, editor.kind.noun())),
    };
    let can_discard = Memo::new(move |_| editor.has_draft() && !editor.is_running());
    view! {
        <footer>
            <span role="status">{move || state(editor)}</span>
            {move || can_discard.get().then(|| button("", "Discard", move || editor.discard()))}
            // Not `disabled`, which would drop the focus once a change is applied.
            <button
                type="button"
                class="primary"
                title="Ctrl+Enter"
                aria-disabled=move || (!editor.can_apply()).to_string()
                on:click=move |_| editor.apply()
            >
                {label}
            </button>
        </footer>
    }
}

fn state(editor: Editor) -> Option<AnyView> {
    let (plan, noun) = (editor.plan.read(), editor.kind.noun());
    let has_bad_text = |space| editor.entry(space).shows_error.get() && editor.entry(space).parsed.read().is_err();
    let (tone, text) = match &*editor.run.read() {
        Some(run) if !run.is_over && run.total == 1 => (Tone::Quiet, "Applying…".into()),
        Some(run) if !run.is_over => {
            (Tone::Quiet, format!("Applying: {} of {}", count(run.results.len()), count(run.total)))
        }
        _ if !plan.conflicts.is_empty() => (Tone::Warn, "Choose a value first".into()),
        Some(run) if run.total == 1 && run.applied() == 1 => (Tone::Good, "Applied".into()),
        Some(run) if run.applied() == run.total => (Tone::Good, format!("Applied to {}", counted(run.total, noun))),
        Some(run) if run.applied() == 0 => (Tone::Bad, "Not applied".into()),
        Some(run) => (Tone::Warn, format!("Applied to {} of {}", count(run.applied()), count(run.total))),
        None if !plan.problems.is_empty() => (Tone::Bad, "Fix the error first".into()),
        None => match (Space::BOTH.into_iter().find(|space| has_bad_text(*space)), editor.edits.read().len()) {
            (Some(space), _) => (Tone::Bad, format!("Fix the new {} first", space.noun())),
            (None, 0) => return None,
            (None, edits) => (Tone::Plain, format!("{} pending", counted(edits, "change"))),
        },
    };
    Some(status(tone, text))
}

pub fn failures(editor: Editor) -> impl IntoView {
    let failed = Memo::new(move |_| {
        let run = editor.run.read();
        // A conflict has a question of its own.
        let is_failure = |(_, outcome): &&(Target, Outcome)| !matches!(outcome, Outcome::Applied | Outcome::Conflict);
        run.iter()
            .filter(|run| run.is_over)
            .flat_map(|run| run.results.iter().filter(is_failure).cloned())
            .collect::<Vec<_>>()
    });
    let line = |(target, outcome): (Target, Outcome)| view! { <p>{code(&target.name)} ": " {outcome.to_string()}</p> };
    let too_large =
        move || editor.plan.read().problems.iter().find(|(field, _)| field.is_none()).map(|(_, why)| why.to_string());
    view! {
        {move || too_large().map(|reason| notice(Tone::Bad, "Too large to store", reason))}
        {move || {
            let failed = failed.get();
            (!failed.is_empty()).then(|| notice(Tone::Bad, "The change failed. Your draft is kept.", failed.into_iter().map(line).collect_view()))
        }}
    }
}
