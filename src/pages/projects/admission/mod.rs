//! Whether some pods would be admitted into a project, and which of its workloads are refused now.

mod answer;
mod form;

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::admission::blocked::Blocked;
use model::admission::{Answer, allowances};
use model::placement::Rule;
use model::text::{Text, counted};
use model::usage::{Need, Needs};

use crate::features::console::Console;
use crate::features::pods::gap_notice;
use crate::platform::reactive::derived;
use crate::route::{Route, TabId};
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{legible, link};

const BLOCKED_SHOWN: usize = 5;

/// For a project's summary.
pub fn blocked_notice(Console { store, navigation, .. }: Console, project: Text) -> AnyView {
    let blocked = store.blocked(move || Some(BTreeSet::from([project.clone()])));
    let line = move |each: &Blocked| {
        let mut route = Route { tab: Some(TabId::Room), ..navigation.route() };
        (route.question.workload, route.question.replicas) = (each.workload(), None);
        view! { <p>{link(route.href(), &each.workload())} ": " {legible(&each.detail)} "."</p> }
    };
    let view = move || {
        let blocked = blocked.read();
        let title = format!("A quota blocks {}", counted(blocked.found.len(), "workload"));
        let found = (!blocked.found.is_empty())
            .then(|| notice(Tone::Bad, title, blocked.found.iter().take(BLOCKED_SHOWN).map(line).collect_view()));
        (found, blocked.gap.as_ref().filter(|gap| gap.is_failure()).map(|gap| gap_notice("Blocked workloads", gap)))
    };
    view.into_any()
}

pub fn section(console @ Console { store, .. }: Console, name: Text) -> AnyView {
    let name = StoredValue::new(name);
    let needs = Needs::from([Need::LimitRanges, Need::LocalQuotas].map(|need| (need, [name.get_value()].into())));
    let rules = store.inventory(Signal::stored(needs), true.into()).current;
    let over = Memo::new(move |_| {
        let (rules, name) = (rules.read(), name.read_value());
        let local = rules.local_quotas(&name).unwrap_or_default();
        store
            .projects
            .get(&name)
            .map(|project| allowances(&project, &store.quotas_over(&project.meta), local))
            .unwrap_or_default()
    });
    let form = form::Form::new(console, name.get_value(), over);
    let gap = Memo::new(move |_| {
        let gaps = [
            rules.read().gap(),
            store.gap_of_quotas_over(&name.read_value()),
            store.source.snapshot().and_then(|snapshot| snapshot.admission_gap()),
        ];
        gaps.into_iter().flatten().max()
    });
    let has_no_node = Memo::new(move |_| {
        let (project, placements) = (store.projects.get(&name.read_value()), store.placements.read());
        let placement = project.zip(placements.as_ref()).and_then(|(project, all)| all.of(&project.meta));
        placement.is_some_and(|it| matches!(it.rule, Rule::Labels(_)) && it.matching == 0)
    });
    let answer = derived(move || {
        let (rollout, rules, over) = (form.rollout.get()?, rules.read(), over.read());
        let ranges = rules.limit_ranges(&name.read_value()).unwrap_or_default();
        let answer = Answer::new(&rollout, ranges, &over, store.time());
        let (doubts, rolls) = (rollout.doubts(ranges, &over), !rollout.old.is_empty());
        Some(answer::Outlook { answer, rolls, doubts, has_no_node: has_no_node.get() })
    });
    let obstacle = Memo::new(move |_| {
        model::admission::obstacle(
            &store.projects.get(&name.read_value())?.meta,
            store.default_node_selector.read().as_ref(),
        )
    });
    let section = NodeRef::<leptos::html::Section>::new();
    let is_answered = Memo::new(move |_| !form.picked.read().is_empty() && answer.read().is_some());
    Effect::new(move || {
        section.get().filter(|_| is_answered.get()).iter().for_each(|section| section.scroll_into_view())
    });
    let result = move || match (gap.get(), form.gap.get()) {
        _ if obstacle.get().is_some() => obstacle.get().map(|why| notice(Tone::Bad, "The project admits no pod", why)),
        (Some(gap), _) if gap.is_temporary() => Some(gap_notice("The project’s limits", &gap)),
        (_, Some(gap)) => Some(gap_notice("The workload and its pods", &gap)),
        (gap, None) => answer.read().as_ref().map(|outlook| answer::view(console, &name.read_value(), outlook, gap)),
    };
    view! {
        <section node_ref=section class="admission" aria-labelledby="admission-title">
            <h3 id="admission-title">"Would it be admitted?"</h3>
            {form.view()}
            <div role="status">{result}</div>
        </section>
    }
    .into_any()
}
