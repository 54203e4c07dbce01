//! A quota's selector, condition by condition.

use leptos::prelude::*;
use model::selector::Condition;
use model::text::{count, counted};
use model::usage::Scope;

use super::detail::Subject;
use super::why_not::why_not;
use crate::features::console::Console;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::code;

pub fn section(
    console @ Console { store, .. }: Console,
    Subject { quota, selected, seen, .. }: Subject,
) -> impl IntoView {
    let selector = Memo::new(move |_| quota.read().selector.clone());
    let (question, answer) = why_not(console, selector);
    let title = move || match selected.get() {
        Some(0) => "Selects no project".into(),
        Some(selected) => format!("Selects {}", counted(selected, "project")),
        None => seen
            .get()
            .map_or("Selector".into(), |seen| format!("Selects {} of the projects that can be seen", count(seen))),
    };
    let condition = move |(at, condition): (usize, &Condition)| {
        let passing =
            store.projects.with_all(|all| all.iter().filter(|project| condition.holds(&project.meta)).count());
        view! {
            <span class="condition">
                {(at > 0).then(|| view! { <strong>"and"</strong> })} <span class="faint">{condition.space.noun()}</span>
                {code(&condition.to_string())}
                {passing
                    .map(|passing| {
                        view! {
                            <span
                                class="faint"
                                title=format!("This condition alone lets {} through", counted(passing, "project"))
                            >
                                {counted(passing, "project")}
                            </span>
                        }
                    })}
            </span>
        }
    };
    let conditions = move || match selector.read().conditions() {
        [] => "No condition: every project is selected.".into_any(),
        conditions => conditions.iter().enumerate().map(condition).collect_view().into_any(),
    };
    let scope = |scope: &Scope| {
        view! {
            <div class="condition">
                <span class="faint">"scope"</span>
                {code(&scope.to_string())}
                <span class="faint">{scope.meaning()}</span>
            </div>
        }
    };
    let faults = move || {
        let selector = selector.read();
        let consequence = if selector.compiles() {
            "It is stored, and is matched literally."
        } else {
            "The selector does not compile, so the quota controller leaves the status as it was."
        };
        let fault = |condition: &Condition| {
            let body = view! {
                {code(&condition.to_string())}
                ": "
                {condition.validate().err()?.to_string()}
                " "
                {consequence}
            };
            Some(notice(Tone::Warn, "OpenShift would refuse this condition", body))
        };
        selector.conditions().iter().filter_map(fault).collect_view()
    };
    view! {
        <section aria-labelledby="selector-title">
            <div class="section-head">
                <h2 id="selector-title">{title}</h2>
                {question}
            </div>
            <div class="card selector">
                <div class="conditions">{conditions}</div>
                {move || quota.read().scopes.iter().map(scope).collect_view()}
            </div>
            {answer}
            {faults}
        </section>
    }
}
