//! The question before a draft, or a write in progress, is left behind.

use leptos::prelude::*;

use crate::platform::reactive::keyed;
use crate::route::Navigation;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;

pub fn leave_question(navigation: Navigation) -> AnyView {
    let answer = move |may_leave| {
        if let Some(then) = navigation.question.try_update(Option::take).flatten() {
            then(may_leave);
        }
    };
    // A write may finish while the question is open, and leave nothing to ask about.
    Effect::new(move || {
        if navigation.question.read().is_some() && !navigation.must_ask() {
            answer(true);
        }
    });
    let dialog = move |is_writing| {
        let [title, text, stay, leave] = match is_writing {
            true => [
                "A change is being applied",
                "Leaving stops it part of the way. What is written stays, and is listed under Changes.",
                "Let it finish",
                "Stop and leave",
            ],
            false => [
                "Discard your edits?",
                "The panel has edits that are not applied.",
                "Keep editing",
                "Discard and leave",
            ],
        };
        view! {
            <Dialog title on_cancel=move || answer(false)>
                <p>{text}</p>
                <div class="actions">
                    {button("", stay, move || answer(false))} {button("danger", leave, move || answer(true))}
                </div>
            </Dialog>
        }
        .into_any()
    };
    keyed(move || navigation.question.read().is_some().then(|| navigation.is_writing.get()), dialog)
}
