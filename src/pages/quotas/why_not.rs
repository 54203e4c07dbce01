//! Why a project is, or is not, under a quota.

use std::sync::Arc;

use leptos::prelude::*;
use model::meta::Meta;
use model::object::Kind;
use model::quota::marked;
use model::selector::{Condition, Selector, Test};
use model::text::quoted;

use crate::features::availability;
use crate::features::console::Console;
use crate::route::Route;
use crate::widgets::markup::views;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::{self, code, link};

const NAMES_OFFERED: usize = 12;

/// The box to ask in, and the place where the answer goes.
pub fn why_not(Console { store, .. }: Console, selector: Memo<Arc<Selector>>) -> (AnyView, AnyView) {
    let typed = RwSignal::new(String::new());
    let name = Memo::new(move |_| typed.read().trim().to_lowercase());
    let offers = Memo::new(move |_| {
        let (name, projects) = (name.read(), store.projects.objects.read_untracked());
        let holding =
            projects.iter().map(|project| &project.meta.name).filter(|each| !name.is_empty() && each.contains(&*name));
        holding.take(NAMES_OFFERED).map(ToString::to_string).collect::<Vec<_>>()
    });
    let question = view! {
        <input
            type="text"
            list="why-not"
            aria-label="Why not…? Type a project"
            placeholder="Why not…? Type a project"
            spellcheck="false"
            autocomplete="off"
            bind:value=typed
        />
        <datalist id="why-not">
            {move || offers.get().into_iter().map(|name| view! { <option value=name></option> }).collect_view()}
        </datalist>
    };
    let answer = move || {
        let name = Some(name.get()).filter(|name| !name.is_empty())?;
        let Some(project) = store.projects.get(&name) else {
            let missing = || {
                notice(
                    Tone::Quiet,
                    format!("There is no project {}{}", quoted(&name), availability::among_seen(store)),
                    (),
                )
            };
            return availability::absence(Kind::Project, &store.projects.state.load.read())
                .or_else(|| offers.read().is_empty().then(missing));
        };
        let selector = selector.read();
        let (tone, title) =
            if selector.matches(&project.meta) { (Tone::Good, "is selected") } else { (Tone::Plain, "is left out") };
        let lines = selector.conditions().iter().map(|condition| line(condition, &project.meta)).collect_view();
        let body = view! {
            <div class="verdict-lines">{lines}</div>
            {link(Route::object(Kind::Project, &name).href(), "Open the project")}
        };
        Some(notice(tone, format!("{name} {title}"), body))
    };
    (
        question.into_any(),
        view! {
            <div role="status" aria-label="Why not">
                {answer}
            </div>
        }
        .into_any(),
    )
}

fn line(condition: &Condition, project: &Meta) -> impl IntoView + use<> {
    let holds = condition.holds(project);
    let actual = match (project.pairs(condition.space).get(&condition.key), &condition.test) {
        (None, _) => format!("it has no such {}", condition.space.noun()).into_any(),
        (Some(actual), Test::Equals(wanted)) if !holds => view! {
            "it has "
            <code>"\"" {views(text::marked(marked(actual, wanted)))} "\""</code>
        }
        .into_any(),
        (Some(actual), _) => view! {
            "it has "
            {code(actual)}
        }
        .into_any(),
    };
    view! {
        {if holds { status(Tone::Good, "Passes") } else { status(Tone::Bad, "Fails") }}
        <span>{condition.space.noun()} " " {code(&condition.to_string())}</span>
        <span>{actual}</span>
    }
}
