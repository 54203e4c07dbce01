//! What a change would do, and the commands that would do the same.

use leptos::prelude::*;
use model::change::Download;
use model::gap::Gap;
use model::impact::unchecked_title;
use model::impact::{Assessment, Consequence, WEIGHED};
use model::object::Target;
use model::text::{count, shorten};

use super::{Review, warnings};
use crate::features::pods::read_all_button;
use crate::features::tones::{gap_tone, severity_tone};
use crate::platform::download::download;
use crate::route::Route;
use crate::widgets::button::{button, copy_button};
use crate::widgets::folded::folded;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::{code, legible, link};

const CONSEQUENCES_AT_FIRST: usize = 10;
const NAMES_AT_FIRST: usize = 10;
const LINKS_AT_FIRST: usize = 6;

const COMMAND_CHARACTERS_SHOWN: usize = 1_200;

pub fn preview(review: Review) -> impl IntoView {
    let has_change = Memo::new(move |_| !review.plan.read().is_empty());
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
                    {move || gist(&review.evidence.assessment.read())}
                </h3>
                <section
                    aria-label="What this changes"
                    aria-busy=move || review.evidence.is_loading().to_string()
                >
                    {move || warnings::view("The server warns", &review.evidence.warnings())}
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
                    {downloads(review)}
                </section>
            }
        })
    }
}

fn downloads(review: Review) -> AnyView {
    let save = move |(text, file, form): (&'static str, &'static str, Download)| {
        button("small", text, move || {
            let yaml = review.plan.read().to_yaml(form, |target| review.console.store.get(target));
            download(file, "application/yaml", &yaml);
        })
    };
    let can_be_downloaded = Memo::new(move |_| review.plan.read().can_be_downloaded());
    let has_patches = Memo::new(move |_| review.plan.read().writes().any(|write| !write.verb.makes_object()));
    (move || {
        can_be_downloaded.get().then(|| {
            view! {
                <div class="actions downloads">
                    {save(("Download manifests", "manifests.yaml", Download::Manifests))}
                    {has_patches.get().then(|| save(("Download kustomize patches", "patches.yaml", Download::Patches)))}
                </div>
            }
        })
    })
    .into_any()
}

pub fn consequences(review: Review) -> impl IntoView {
    let shown = RwSignal::new(CONSEQUENCES_AT_FIRST);
    move || {
        let assessment = review.evidence.assessment.read();
        // A deletion has no later confirmation, so it shows each warning as soon as that is known.
        let all = if assessment.is_loading() && !review.is_deletion() { &[][..] } else { &assessment.consequences };
        let gaps = if assessment.is_loading() { &[][..] } else { &assessment.unchecked };
        let remark = remark(&assessment);
        let hidden = all.len().saturating_sub(shown.get());
        view! {
            {remark.map(|remark| view! { <p class="faint">{remark}</p> })}
            {all.iter().take(shown.get()).map(consequence).collect_view()}
            {(hidden > 0).then(|| button("small", format!("{} more", count(hidden)), move || shown.update(|shown| *shown += 50)))}
            {gaps.iter().map(unchecked).collect_view()}
            {(!gaps.is_empty()).then(|| read_all_button(review.console.store, review.evidence.all_pods))}
            {(!assessment.coverage.is_empty()).then(|| view! { <p class="faint coverage">{assessment.coverage.clone()}</p> })}
        }
    }
}

/// An all-clear names what it rests on.
fn remark(assessment: &Assessment) -> Option<String> {
    let Assessment { consequences, checked, unchecked, .. } = assessment;
    match (consequences.is_empty(), unchecked.is_empty()) {
        _ if assessment.is_loading() => Some("Working out the consequences…".into()),
        (true, true) if checked.iter().any(|what| what == WEIGHED) => {
            Some("No project gains or loses a node, and none joins or leaves a quota. No pod is stranded.".into())
        }
        (true, true) => Some("No project gains or loses a node, and none joins or leaves a quota.".into()),
        (true, false) if !checked.is_empty() => Some(format!("No effect was found on {}.", checked.join(", "))),
        _ => None,
    }
}

pub(super) fn unchecked((what, gap): &(String, Gap)) -> AnyView {
    notice(gap_tone(gap), legible(&unchecked_title(what)), view! { <p>{gap.to_string()}</p> })
}

/// The worst of it, for when the list is out of sight.
fn gist(assessment: &Assessment) -> Option<AnyView> {
    let found = assessment.consequences.iter().map(|each| (severity_tone(each.severity), each.title.clone()));
    let lines = found.chain(assessment.unchecked.iter().map(|(what, gap)| (gap_tone(gap), unchecked_title(what))));
    let (tone, title) =
        lines.clone().min_by_key(|(tone, _)| (*tone).min(Tone::Quiet)).filter(|_| !assessment.is_loading())?;
    let more = Some(lines.count() - 1)
        .filter(|more| *more > 0)
        .map(|more| format!(", and {} more", count(more)))
        .unwrap_or_default();
    Some(view! { <span class="gist">{status(tone, title + &more)}</span> }.into_any())
}

pub fn consequence(consequence: &Consequence) -> AnyView {
    notice(
        severity_tone(consequence.severity),
        consequence.title.clone(),
        view! {
            <p>{consequence.detail.clone()}</p>
            {(!consequence.names.is_empty()).then(|| in_a_row(consequence.names.clone(), NAMES_AT_FIRST, |name| code(name)))}
            {object_links(consequence.objects.clone())}
        },
    )
}

pub fn object_links(objects: Vec<Target>) -> AnyView {
    in_a_row(objects, LINKS_AT_FIRST, |target| link(Route::target(target).href(), &target.full_name()))
}

fn in_a_row<T: Send + 'static>(items: Vec<T>, at_first: usize, one: fn(&T) -> AnyView) -> AnyView {
    let links = folded(items, at_first, move |shown| shown.iter().map(one).collect_view().into_any());
    view! { <div class="links">{links}</div> }.into_any()
}
