//! Tells a snapshot from a live cluster, on every page.

use leptos::prelude::*;
use model::text::counted;
use snapshot::Snapshot;

use crate::features::console::Console;
use crate::features::files;
use crate::platform::clock::local_time;
use crate::route::{Route, Section};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{legible, link};

fn origin(snapshot: &Snapshot) -> String {
    let files = snapshot.title();
    let time = snapshot.time.map_or("of unknown time".into(), |time| format!("taken {}", local_time(time)));
    let extent =
        snapshot.header.quota.as_ref().map(|quota| format!(", for the quota {quota} only")).unwrap_or_default();
    legible(&format!("{files}, {time}{extent}."))
}

pub fn banner(Console { opener, source, navigation, .. }: Console) -> AnyView {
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
        <div role="status">{open} {files::progress(opener.job)}</div>
        <div role="alert" class="refusal">
            {files::refusal(opener.job, "Nothing was opened")}
        </div>
    }
    .into_any()
}
