//! Deliberate confirmations: of a dangerous change, and of a deletion.

use leptos::prelude::*;
use model::change::{Change, ObjectChange, Verb, noun_of};
use model::impact::Severity;
use model::object::Target;
use model::text::counted;

use super::preview::{consequence, consequences};
use super::{ApplyState, Proposal, Review, Step, alerts};
use crate::features::console::Console;
use crate::features::diff::edit_lines;
use crate::features::review::preview::unchecked;
use crate::features::rights;
use crate::platform::reactive::keyed;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{code, legible};

pub fn danger_dialog(review: Review) -> AnyView {
    let cancel = move || review.step.set(Step::Editing);
    let dialog = move |()| {
        let plan = review.plan.get_untracked();
        let Some(first) = plan.first() else { return ().into_any() };
        let objects = match plan.len() - plan.evictions() {
            _ if plan.has_stages() => format!("everything in these {}", counted(plan.steps().len(), "step")),
            1 => format!("the {} {}", first.target.kind.noun(), legible(&first.target.name)),
            all => counted(all, noun_of(plan.writes().filter(|write| write.verb != Verb::Evict))),
        };
        let verb = match plan.evictions() {
            0 if plan.writes().all(|write| write.verb.makes_object()) => "Create",
            0 => "Change",
            _ => "Drain",
        };
        let edits = (plan.evictions() == 0).then(|| edit_lines(&plan.distinct_edits(), None));
        let dangers = move || {
            let (assessment, doubt) = (review.evidence.assessment.read(), review.doubt.read());
            let dangers = doubt.iter().chain(&assessment.consequences).filter(|each| each.severity == Severity::Danger);
            let unknowns = assessment.unchecked.iter().filter(|(_, gap)| gap.is_temporary());
            dangers.take(20).map(consequence).chain(unknowns.map(unchecked)).collect_view()
        };
        view! {
            <Dialog title=format!("{verb} {objects}?") on_cancel=cancel>
                <div class="dialog-body">
                    {dangers}
                    {move || super::warnings::view("The server warns", &review.evidence.warnings())}
                    {edits}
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
    class: &'static str,
    target: Signal<Option<Target>>,
    on_deleted: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    let asked = RwSignal::new(None);
    let denial_reason = move || rights::denial_reason_for(console, Verb::Delete, target.get()?);
    view! {
        {rights::unless_denied(
            "Delete…",
            class,
            denial_reason,
            move || button(class, "Delete…", move || asked.set(target.get_untracked())),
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
        plan: Signal::stored(change.into()),
        apply_state: Memo::new(move |_| {
            if *typed.read().trim() == *wanted { ApplyState::Ready(String::new()) } else { ApplyState::Idle }
        }),
        is_staged: false.into(),
        undoes: None,
        on_applied: Callback::new(on_applied),
    };
    let review = Review::new(console, proposal);
    let can_delete = move || review.is_ready() && review.step.get() == Step::Editing;
    // A request that has been sent cannot be taken back, and its result must be seen.
    let cancel = move || {
        if !untrack(|| review.is_running()) {
            close();
        }
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        review.request();
    };
    view! {
        <Dialog title=format!("Delete the {noun} {}?", legible(&name)) on_cancel=cancel>
            <div class="dialog-body">
                {consequences(review)} <p class="faint">"Same as " {move || code(&review.commands())}</p>
            </div>
            <form on:submit=submit>
                <label class="field">
                    <span>"Type its name to confirm"</span>
                    <input type="text" autofocus autocomplete="off" spellcheck="false" bind:value=typed />
                </label>
                <div role="alert">
                    {alerts(review)} {move || review.activity()} {move || review.blockage().map(|reason| status(Tone::Warn, reason))}
                </div>
                <div class="actions">
                    {button("", "Cancel", cancel)}
                    <button type="submit" class="danger" aria-disabled=move || (!can_delete()).to_string()>
                        {format!("Delete {noun}")}
                    </button>
                </div>
            </form>
        </Dialog>
    }
    .into_any()
}
