//! What in the files did not become part of the plan, and why.

use std::sync::Arc;

use import::{Note, Outcome, Spot};
use leptos::prelude::*;
use model::text::{count, counted};

use crate::features::files::long_list;
use crate::store::Imports;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{code, legible};

pub fn notes(imports: Imports, outcome: Memo<Arc<Outcome>>) -> AnyView {
    let place = move |spot: Spot| legible(&spot.in_words(&imports.files.read_untracked()));
    let leave_out = move |spots: &[Spot]| imports.choices.write().left_out.extend(spots);
    let problems = Memo::new(move |_| outcome.read().problems.clone());
    let problems = move || {
        let all = Some(problems.get()).filter(|all| !all.is_empty())?;
        let spots: Vec<Spot> = all.iter().map(|note| note.spot).collect();
        let line = move |&Note { spot, ref text }: &Note| {
            let leave = button("link", "Leave out", move || leave_out(&[spot]))
                .attr("aria-label", format!("Leave out {}", place(spot)));
            view! { <strong>{place(spot)} ": "</strong> {legible(text)} " " {leave} }.into_any()
        };
        let title = format!("{} to mend or leave out", counted(all.len(), "problem"));
        let leave_all = (spots.len() > 1).then(|| button("small", "Leave out all", move || leave_out(&spots)));
        Some(notice(Tone::Bad, title, (long_list(all, line), leave_all)))
    };
    let left_out = move || {
        let all =
            Some(Vec::from_iter(imports.choices.read().left_out.iter().copied())).filter(|all| !all.is_empty())?;
        let take_back = button("small", "Take them in again", move || imports.choices.write().left_out.clear());
        Some(notice(
            Tone::Quiet,
            format!("{} left out", count(all.len())),
            (long_list(all, move |spot| place(*spot).into_any()), take_back),
        ))
    };
    let caveats = move || {
        let caveat = |text: &String| notice(Tone::Warn, "The plan may be incomplete", text.clone());
        outcome.read().caveats.iter().map(caveat).collect_view()
    };
    let left_alone = Memo::new(move |_| outcome.read().left_alone.clone());
    let left_alone = move || {
        let all = Some(left_alone.get()).filter(|all| !all.is_empty())?;
        let line = move |note: &Note| {
            view! { {code(&note.text)} " " <span class="faint">{place(note.spot)}</span> }.into_any()
        };
        Some(notice(
            Tone::Quiet,
            format!("Left alone: {} of other kinds", counted(all.len(), "document")),
            long_list(all, line),
        ))
    };
    view! {
        <section aria-label="Notes" class="import-notes">
            {problems} {left_out} {unknown(imports, outcome)} {caveats} {left_alone}
        </section>
    }
    .into_any()
}

/// The names that nothing has, and the choice to make projects of them.
fn unknown(imports: Imports, outcome: Memo<Arc<Outcome>>) -> AnyView {
    let unknown = Memo::new(move |_| outcome.read().unknown.clone());
    let list = move || {
        let all = Some(unknown.get()).filter(|all| !all.is_empty())?;
        let line = move |(spot, name): &(Spot, model::text::Text)| {
            view! { {code(name)} " " <span class="faint">{legible(&spot.in_words(&imports.files.read_untracked()))}</span> }.into_any()
        };
        Some(notice(
            Tone::Warn,
            format!("{} not found, and so left alone", counted(all.len(), "name")),
            long_list(all, line),
        ))
    };
    let is_creating = move || imports.choices.read().creates_projects;
    view! {
        {list}
        <div class="choice" hidden=move || !outcome.read().can_create && !is_creating()>
            <label>
                <input type="checkbox" prop:checked=is_creating on:change=move |event| imports.choices.write().creates_projects = event_target_checked(&event) />
                "Create the projects that do not exist"
            </label>
        </div>
    }
    .into_any()
}
