//! The part of a project's placement form that edits the tolerations which its new pods are given.

use std::collections::BTreeMap;

use leptos::prelude::*;
use model::change::Field;
use model::placement::Rule;
use model::pod::toleration::{self, DEFAULTS_KEY, Toleration};
use model::text::counted;

use crate::features::editor::Editor;
use crate::widgets::button::{Icon, button, icon_button};
use crate::widgets::field::field_error;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::code;

const OFFERS_LIMIT: usize = 6;

pub fn field() -> Field {
    Field::Annotation(DEFAULTS_KEY.into())
}

/// `rule` is the node selector that the form would give, and `typed` the text that is not yet added.
pub fn section(editor: Editor, rule: Memo<Option<Rule>>, typed: RwSignal<String>) -> AnyView {
    // Absent when the projects differ.
    let stated =
        Memo::new(move |_| editor.outcome(&field()).map(|value| toleration::parse(value.as_deref().unwrap_or(""))));
    let list = move || stated.get().and_then(Result::ok).unwrap_or_default();
    let store = move |all: Vec<Toleration>| editor.set(field(), toleration::encode(&all));
    let add = move |more: Vec<Toleration>| {
        let mut all = untrack(list);
        for each in more {
            all.extend((!all.contains(&each)).then_some(each));
        }
        store(all);
    };
    let error = RwSignal::new(None);
    let take = move || match toleration::parse_typed(&typed.get_untracked()) {
        Ok(more) if more.is_empty() => {}
        Ok(more) => {
            typed.set(String::new());
            add(more);
        }
        Err(reason) => error.set(Some(reason.to_string())),
    };
    let line = move |each: Toleration| {
        let text = each.to_string();
        let remove = move || store(list().into_iter().filter(|other| *other != each).collect());
        view! { <li>{code(&text)} {icon_button(Icon::Close, format!("Remove the toleration {text}"), remove)}</li> }
    };
    let trouble = move || {
        match stated.get() {
        None => Some(view! { <p class="faint">"The selected projects have different ones. What you add here replaces them."</p> }.into_any()),
        Some(Err(reason)) => {
            let body = view! { <p>{reason.to_string()}</p> <div class="actions">{button("small", "Remove them", move || store(Vec::new()))}</div> };
            Some(notice(Tone::Bad, "They are malformed, so every new pod is refused", body))
        }
        Some(Ok(_)) => None,
    }
    };
    let offers = Memo::new(move |_| needed(editor, &rule.get().unwrap_or(Rule::Unknown), &list()));
    let offer = move |(each, nodes): (Toleration, usize)| {
        let (text, title) =
            (format!("Tolerate {each}"), format!("The taint keeps its pods off {}", counted(nodes, "matching node")));
        view! { <button type="button" class="chip" title=title on:click=move |_| add(vec![each.clone()])>{text}</button> }
    };
    view! {
        <section aria-label="Default tolerations" class="tolerations">
            <h3>"Default tolerations"</h3>
            {trouble}
            <ul>{move || list().into_iter().map(line).collect_view()}</ul>
            <input
                type="text"
                class="mono"
                aria-label="Add toleration"
                placeholder="Add: key=value:NoSchedule"
                spellcheck="false"
                autocomplete="off"
                aria-invalid=move || error.read().is_some().to_string()
                prop:value=typed
                on:input=move |event| {
                    error.set(None);
                    typed.set(event_target_value(&event));
                }
                on:change=move |_| take()
            />
            {field_error(move || error.get())}
            <div class="chips">{move || offers.get().into_iter().map(offer).collect_view()}</div>
        </section>
    }
    .into_any()
}

/// For the taints on the nodes that a selector picks. Those that Kubernetes sets on a node in trouble are no pool's.
fn needed(editor: Editor, rule: &Rule, present: &[Toleration]) -> Vec<(Toleration, usize)> {
    let (nodes, mut taints) = (editor.console.store.nodes.objects.read(), BTreeMap::new());
    let picked = nodes.iter().filter(|node| matches!(rule, Rule::Labels(_)) && rule.admits(&node.meta));
    for taint in picked.flat_map(|node| node.repelling_taints()) {
        if !taint.key.starts_with("node.kubernetes.io/") && !present.iter().any(|each| each.tolerates(taint)) {
            taints.entry(taint.to_string()).or_insert_with(|| (Toleration::of(taint), 0)).1 += 1;
        }
    }
    let mut offers: Vec<(Toleration, usize)> = taints.into_values().collect();
    model::order::sort_by(&mut offers, |a, b| b.1.cmp(&a.1));
    offers.truncate(OFFERS_LIMIT);
    offers
}
