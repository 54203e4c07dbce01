//! Deliberate confirmations: of a dangerous change, and of a deletion.

use leptos::prelude::*;
use model::change::{Change, ObjectChange, Verb};
use model::impact::Severity;
use model::object::Target;
use model::text::counted;

use super::preview::{consequence, consequences};
use super::{ApplyState, Proposal, Review, Step, alerts};
use crate::features::console::Console;
use crate::features::diff::edit_lines;
use crate::features::rights;
use crate::platform::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{code, legible};

pub fn danger_dialog(review: Review) -> AnyView {
    let cancel = move || review.step.set(Step::Editing);
    let dialog = move |()| {
        let objects = match review.change.read_untracked().objects.as_slice() {
            [only] => format!("the {} {}", only.target.kind.noun(), legible(&only.target.name)),
            all => all.first().map(|first| counted(all.len(), first.target.kind.noun())).unwrap_or_default(),
        };
        let edits = edit_lines(&review.change.read_untracked().distinct_edits(), None);
        let dangers = move || {
            let all = review.foresight.consequences.read();
            all.iter().filter(|each| each.severity == Severity::Danger).take(20).map(consequence).collect_view()
        };
        view! {
            <Dialog title=format!("Change {objects}?") on_cancel=cancel>
                <div class="dialog-body">
                    {edits}
                    {dangers}
                </div>
                <div class="actions">
                    <button type="button" autofocus on:click=move |_| cancel()>
                        "Cancel"
                    </button>
                    {button("danger", "Confirm change", move || review.write())}
                </div>
            </Dialog>
        }
        .into_any()
    };
    keyed(move || (review.step.get() == Step::Confirming).then_some(()), dialog)
}

pub fn delete_button(
    console: Console,
    target: Signal<Option<Target>>,
    on_deleted: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    let asked = RwSignal::new(None);
    let denial_reason = move || rights::denial_reason_for(console, Verb::Delete, target.get()?);
    view! {
        {rights::unless_denied(
            "Delete…",
            "small",
            denial_reason,
            move || button("small", "Delete…", move || asked.set(target.get_untracked())),
        )}
        {keyed(move || asked.get(), move |target| delete_dialog(console, target, move || asked.set(None), on_deleted))}
    }
    .into_any()
}

fn delete_dialog(
    console: Console,
    target: Target,
    close: impl Fn() + Copy + Send + Sync + 'static,
    on_deleted: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let (noun, name) = (target.kind.noun(), target.name.clone());
    let (typed, wanted) = (RwSignal::new(String::new()), name.clone());
    let change = Change { objects: vec![ObjectChange { target, verb: Verb::Delete, edits: Vec::new() }] };
    let on_applied = move |_| {
        close();
        on_deleted();
    };
    let proposal = Proposal {
        change: Signal::stored(change),
        apply_state: Memo::new(move |_| {
            if *typed.read().trim() == *wanted { ApplyState::Ready(String::new()) } else { ApplyState::Idle }
        }),
        is_staged: false.into(),
        undoes: None,
        on_applied: Callback::new(on_applied),
    };
    let review = Review::new(console, proposal);
    let can_delete = move || review.is_ready() && !review.is_running();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if can_delete() {
            review.write();
        }
    };
    view! {
        <Dialog title=format!("Delete the {noun} {}?", legible(&name)) on_cancel=close>
            <div class="dialog-body">
                {consequences(review)} <p class="faint">"Same as " {move || code(&review.commands())}</p>
            </div>
            <form on:submit=submit>
                <label class="field">
                    <span>"Type its name to confirm"</span>
                    <input type="text" autofocus autocomplete="off" spellcheck="false" bind:value=typed />
                </label>
                <div role="alert">
                    {alerts(review)} {move || review.blockage().map(|reason| status(Tone::Warn, reason))}
                </div>
                <div class="actions">
                    {button("", "Cancel", close)}
                    <button type="submit" class="danger" aria-disabled=move || (!can_delete()).to_string()>
                        {format!("Delete {noun}")}
                    </button>
                </div>
            </form>
        </Dialog>
    }
    .into_any()
}
