//! Choosing files, and how their reading goes.

use leptos::prelude::*;
use snapshot::Problem;
use web_sys::HtmlInputElement;

use crate::platform::picker::chosen;
use crate::store::{FileJob, Offers};
use crate::widgets::button::button;
use crate::widgets::folded::folded;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{code, legible};

const LINES_AT_FIRST: usize = 10;

/// One button for files and one for a folder. `subject` starts their labels.
pub fn choosers(subject: &str, take: impl Fn(Offers) + Copy + 'static) -> AnyView {
    let chooser = |(noun, text, is_folder): (&str, &'static str, bool)| {
        let on_change = move |event| {
            let input: HtmlInputElement = event_target(&event);
            if let Some(offers) = input.files().map(|files| chosen(&files)).filter(|offers| !offers.is_empty()) {
                take(Box::pin(async { Ok(offers) }));
            }
            // Choosing the same files again must count as a change.
            input.set_value("");
        };
        let input = view! { <input type="file" multiple aria-label=format!("{subject} {noun}") on:change=on_change /> };
        view! {
            <span class="button chooser" class:first=!is_folder>
                <span aria-hidden="true">{text}</span>
                {input.attr("webkitdirectory", is_folder)}
            </span>
        }
    };
    [("files", "Choose files…", false), ("folder", "Choose a folder…", true)].map(chooser).into_any()
}

/// The first few, and more on demand.
pub fn long_list<T: Send + 'static>(items: Vec<T>, line: impl Fn(&T) -> AnyView + Send + 'static) -> AnyView {
    folded(items, LINES_AT_FIRST, move |shown| {
        view! { <ul>{shown.iter().map(|item| view! { <li>{line(item)}</li> }).collect_view()}</ul> }.into_any()
    })
}

pub fn problems(problems: Vec<Problem>) -> AnyView {
    long_list(problems, |Problem { path, line, reason }| {
        let place = (!path.is_empty()).then(|| (code(path), line.map(|line| format!(", line {line}")), ": "));
        (place, legible(reason)).into_any()
    })
}

pub fn progress(job: FileJob) -> AnyView {
    let is_reading = Memo::new(move |_| job.progress.read().is_some());
    let banner = move || {
        view! {
            <div class="banner snapshot">
                <strong>"Reading files…"</strong>
                <progress aria-label="Reading files" value=move || job.progress.get()></progress>
                {button("small", "Cancel", move || job.cancel())}
            </div>
        }
    };
    (move || is_reading.get().then(banner)).into_any()
}

pub fn refusal(job: FileJob, title: &'static str) -> AnyView {
    let refusal =
        move |all| notice(Tone::Bad, title, (problems(all), button("small", "Dismiss", move || job.cancel())));
    (move || Some(job.refusal.get()).filter(|all| !all.is_empty()).map(refusal)).into_any()
}
