//! Text from the cluster, shown so that it is what it looks like.

use leptos::prelude::*;
use model::text::{reveal, shorten};

use super::markup::{Markup, element};

const LINE_LIMIT: usize = 400;

/// On one line. Quotes mark a value that is empty, or that starts or ends with a space.
pub fn legible(text: &str) -> String {
    let shown = reveal(&shorten(text, LINE_LIMIT)).into_owned();
    if text.is_empty() || text.starts_with(' ') || text.ends_with(' ') { format!("\"{shown}\"") } else { shown }
}

pub fn code(text: &str) -> AnyView {
    view! { <code>{legible(text)}</code> }.into_any()
}

pub fn link(href: String, text: &str) -> AnyView {
    view! { <a href=href>{legible(text)}</a> }.into_any()
}

/// Names with their values. Those without a value are left out.
pub fn facts(facts: Vec<(&'static str, Option<AnyView>)>) -> AnyView {
    let fact = |(name, value): (&'static str, Option<AnyView>)| {
        Some(view! {
            <dt>{name}</dt>
            <dd>{value?}</dd>
        })
    };
    view! { <dl class="facts">{facts.into_iter().filter_map(fact).collect_view()}</dl> }.into_any()
}

/// Runs of text, of which the marked ones show their spaces too.
pub fn marked(runs: Vec<(String, bool)>) -> Vec<Markup> {
    let run = |(run, is_marked): (String, bool)| match is_marked {
        true => element("mark").saying(reveal(&run).replace(' ', "·")),
        false => Markup::Text(reveal(&shorten(&run, LINE_LIMIT)).into_owned()),
    };
    runs.into_iter().map(run).collect()
}
