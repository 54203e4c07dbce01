//! What a change would do, and the commands that would do the same.

use leptos::prelude::*;
use model::impact::Consequence;
use model::object::{Kind, Target};
use model::text::{count, shorten};

use super::Review;
use crate::features::tones::severity_tone;
use crate::route::Route;
use crate::widgets::button::{button, copy_button};
use crate::widgets::message::{notice, status};
use crate::widgets::text::link;

const CONSEQUENCES_AT_FIRST: usize = 8;
const LINKS_AT_FIRST: usize = 6;
const LINKS_PER_PAGE: usize = 200;
const COMMAND_CHARACTERS_SHOWN: usize = 1_200;

pub fn preview(review: Review) -> impl IntoView {
    let has_change = Memo::new(move |_| !review.change.read().objects.is_empty());
    let commands = Memo::new(move |_| review.commands());
    let reveal = |event: web_sys::MouseEvent| {
        let heading = event_target::<web_sys::Element>(&event).closest("h3").ok().flatten();
        heading.and_then(|heading| heading.next_element_sibling()).iter().for_each(web_sys::Element::scroll_into_view);
    };
    move || {
        has_change.get().then(|| {
            view! {
                // Stays in sight while the consequences are below the fold.
                <h3 class="pinned" on:click=reveal>
                    "What this changes"
                    {move || gist(&review.foresight.consequences.read())}
                </h3>
                <section
                    aria-label="What this changes"
                    aria-busy=move || (!review.foresight.is_complete.get()).to_string()
                >
                    {consequences(review)}
                </section>
                <section aria-label="Same as">
                    <div class="section-head">
                        <h3>"Same as"</h3>
                        {copy_button("Copy command", move || commands.get_untracked())}
                    </div>
                    <div class="code-block">
                        <pre>{move || shorten(&commands.read(), COMMAND_CHARACTERS_SHOWN).into_owned()}</pre>
                    </div>
                </section>
            }
        })
    }
}

pub(super) fn consequences(review: Review) -> impl IntoView {
    let shown = RwSignal::new(CONSEQUENCES_AT_FIRST);
    move || {
        let all = review.foresight.consequences.read();
        let remark = match (review.foresight.is_complete.get(), all.is_empty()) {
            (false, _) => Some("Working out the consequences…"),
            (true, true) => Some("No project gains or loses a node, and none joins or leaves a quota."),
            (true, false) => None,
        };
        let hidden = all.len().saturating_sub(shown.get());
        view! {
            {remark.map(|remark| view! { <p class="faint">{remark}</p> })}
            {all.iter().take(shown.get()).map(consequence).collect_view()}
            {(hidden > 0)
                .then(|| button(
                    "small",
                    format!("{} more", count(hidden)),
                    move || shown.update(|shown| *shown += 50),
                ))}
        }
    }
}

/// The worst consequence, for when the list is out of sight.
fn gist(consequences: &[Consequence]) -> Option<AnyView> {
    let (worst, rest) = consequences.split_first()?;
    let more = if rest.is_empty() { String::new() } else { format!(", and {} more", count(rest.len())) };
    Some(
        view! { <span class="gist">{status(severity_tone(worst.severity), format!("{}{more}", worst.title))}</span> }
            .into_any(),
    )
}

pub fn consequence(consequence: &Consequence) -> AnyView {
    notice(
        severity_tone(consequence.severity),
        consequence.title.clone(),
        view! {
            <p>{consequence.detail.clone()}</p>
            {object_links(consequence.objects.clone())}
        },
    )
}

/// The first few, and more on demand.
pub fn object_links(objects: Vec<Target>) -> AnyView {
    let shown = RwSignal::new(LINKS_AT_FIRST);
    let one = |target: &Target| match target.kind {
        Kind::Pod => link(Route::target(target).href(), &format!("{}/{}", target.namespace, target.name)),
        _ => link(Route::target(target).href(), &target.name),
    };
    let links = move || {
        let hidden = objects.len().saturating_sub(shown.get());
        let more = move || shown.update(|shown| *shown += LINKS_PER_PAGE);
        view! {
            {objects.iter().take(shown.get()).map(one).collect_view()}
            {(hidden > 0).then(|| button("link", format!("and {} more", count(hidden)), more))}
        }
    };
    view! { <div class="links">{links}</div> }.into_any()
}
