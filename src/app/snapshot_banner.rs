//! Tells a snapshot from a live cluster, on every page.

use leptos::prelude::*;
use model::text::counted;
use snapshot::Snapshot;

use crate::features::console::Console;
use crate::platform::clock::local_time;
use crate::route::{Route, Section};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{legible, link};

fn origin(snapshot: &Snapshot) -> String {
    let folder = |path: &String| path.split_once('/').map(|(folder, _)| folder.to_owned());
    let files = match snapshot.paths.as_slice() {
        [only] if !only.contains('/') => only.clone(),
        [first, rest @ ..] if rest.iter().all(|each| folder(each) == folder(first)) && first.contains('/') => {
            folder(first).unwrap_or_default()
        }
        all => counted(all.len(), "file"),
    };
    let time = snapshot.time.map_or("of unknown time".into(), |time| format!("taken {}", local_time(time)));
    let extent =
        snapshot.header.quota.as_ref().map(|quota| format!(", for the quota {quota} only")).unwrap_or_default();
    legible(&format!("{files}, {time}{extent}."))
}

pub fn banner(Console { opener, source, navigation, .. }: Console) -> AnyView {
    let is_reading = Memo::new(move |_| opener.progress.read().is_some());
    let reading = move || {
        is_reading.get().then(|| {
            view! {
                <div class="banner snapshot">
                    <strong>"Reading files…"</strong>
                    <progress aria-label="Reading files" value=move || opener.progress.get()></progress>
                    {button("small", "Cancel", move || opener.cancel())}
                </div>
            }
        })
    };
    let open = source.snapshot().map(|snapshot| {
        let close = move || {
            navigation.before_leaving(move |may_leave| {
                if may_leave {
                    opener.close()
                }
            })
        };
        let skipped =
            (!snapshot.problems.is_empty()).then(|| status(Tone::Warn, counted(snapshot.problems.len(), "problem")));
        view! {
            <div class="banner snapshot">
                <strong>"Snapshot, not a live cluster:"</strong>
                {origin(&snapshot)}
                {skipped}
                {link(Route::to(Section::Open).href(), "What was read")}
                {button("small", "Close snapshot", close)}
            </div>
        }
    });
    view! {
        <div role="status">{open} {reading}</div>
        <div role="alert" class="refusal">
            {crate::pages::snapshot::refusal(opener)}
        </div>
    }
    .into_any()
}
