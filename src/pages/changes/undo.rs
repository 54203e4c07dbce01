//! One entry, and the preview of taking it back.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use model::change::{Change, Edit, ObjectChange, Verb, distinct_edits, noun_of};
use model::history::{Entry, Skip, Undo, WriteState};
use model::object::Target;
use model::text::{Text, count, counted, quoted};

use crate::features::availability;
use crate::features::console::Console;
use crate::features::diff::{edit_lines, value_in_words};
use crate::features::review::{self, ApplyState, Proposal, Review, object_links};
use crate::pages::changes::removal::removal_button;
use crate::platform::clock::local_time;
use crate::store::Store;
use crate::widgets::message::skeleton;
use crate::widgets::panel::Panel;
use crate::widgets::table::{Cell, fixed_table};
use crate::widgets::text::{code, legible};

const LINES_SHOWN: usize = 50;

/// None unless the lists that hold the entry's objects are here and current.
pub fn of(store: Store, entry: &Entry) -> Option<Undo> {
    let is_here = |step: &Change| {
        step.objects.iter().all(|it| store.state_in(it.target.kind, &it.target.namespace).gap().is_none())
    };
    entry
        .plan
        .steps()
        .iter()
        .all(|step| step.is_eviction() || is_here(step))
        .then(|| entry.undo(|target| store.get(target)))
}

pub fn panel(console: Console, id: Text) -> AnyView {
    let Console { store, journal, navigation, .. } = console;
    let (undoes, ids) = (Some(id.clone()), Signal::stored(vec![id.clone()]));
    let summary = Memo::new(move |_| journal.summary(&id));
    let entry = Memo::new(move |_| journal.entry(&*summary.get()?).map(Arc::new));
    let first = Memo::new(move |_| Some(entry.get()?.plan.first()?.target.clone()));
    Effect::new(move || first.read().iter().for_each(|target| store.watch_list_of(target)));
    let undo = Memo::new(move |_| {
        let entry = entry.get()?;
        let mut undo = of(store, &entry)?;
        // That an undo has put things back is no news.
        let is_undone = journal.undone_writes(&entry.id) > 0;
        undo.skipped.retain(|(_, skip)| !(is_undone && matches!(skip, Skip::AlreadyBack(_))));
        Some(undo)
    });
    let plan = Memo::new(move |_| undo.get().unwrap_or_default().plan);
    let proposal = Proposal {
        plan: plan.into(),
        apply_state: ApplyState::of(plan.into()),
        is_staged: true.into(),
        undoes,
        on_applied: Callback::new(|_| {}),
    };
    let review = Review::new(console, proposal);

    let undoing = move || {
        let Some(Target { kind, namespace, .. }) = first.get() else { return skeleton(3) };
        match undo.get() {
            _ if summary.read().iter().any(|it| !it.is_reversible) => {
                view! { <p class="faint">"Creating and deleting cannot be undone."</p> }.into_any()
            }
            None => availability::absence(kind, &store.state_in(kind, &namespace).load.read())
                .unwrap_or_else(|| skeleton(3)),
            Some(undo) if undo.plan.is_empty() => {
                (view! { <p class="faint">"Nothing is left to undo."</p> }, skipped(store, &undo)).into_any()
            }
            Some(undo) => {
                (edit_lines(&undo.plan.distinct_edits(), Some(noun_of(undo.plan.writes()))), skipped(store, &undo))
                    .into_any()
            }
        }
    };
    let done = move || entry.get().map(|entry| what_happened(&entry));
    let close = move || navigation.go(navigation.route().closed());
    view! {
        <Panel
            title=Signal::derive(move || summary.get().map(|it| legible(&it.objects_in_words())).unwrap_or_default())
            kicker=(move || summary.get().map(|it| format!("Changed {}", local_time(it.at)))).into_any()
            actions=removal_button(journal, "small", "Remove…".into(), ids, close)
            on_close=Callback::new(move |()| close())
        >
            <div class="panel-body">
                {done} <section aria-label="Undo">
                    <h3>"Undo"</h3>
                    {move || summary.get().filter(|it| it.evictions > 0).map(|_| view! { <p class="faint">"The undo of a drain is the uncordon. Evicted pods do not move back."</p> })}
                    {undoing}
                </section> {review::preview(review)}
            </div>
            <div class="panel-alerts" role="alert">
                {review::alerts(review)}
            </div>
            {review::footer(review, "Apply undo", ().into_any(), move || review.request())}
        </Panel>
    }
    .into_any()
}

/// The objects and their edits, by what came of each write.
fn what_happened(entry: &Entry) -> AnyView {
    let is_whole = entry.states.iter().all(|state| *state == WriteState::Written);
    let group = |(state, title): (WriteState, &'static str)| {
        let writes: Vec<&ObjectChange> = entry.writes_in(state).filter(|write| write.verb != Verb::Evict).collect();
        // A node that was cordoned already was never to be written.
        let writes: Vec<&ObjectChange> = writes
            .into_iter()
            .filter(|write| write.edits.is_empty() || write.edits.iter().any(|edit| edit.before != edit.after))
            .collect();
        let (noun, edits) = (noun_of(writes.iter().copied()), distinct_edits(writes.iter().copied()));
        let mut objects: Vec<Target> = writes.iter().map(|write| write.target.clone()).collect();
        let mut seen = BTreeSet::new();
        objects.retain(|each| seen.insert((each.kind, each.name.clone())));
        (!objects.is_empty()).then(|| {
            view! {
                <section aria-label=title>
                    {(!is_whole).then(|| view! { <h3>{format!("{title}: {}", counted(objects.len(), noun))}</h3> })}
                    {object_links(objects.clone())}
                    {edit_lines(&edits, Some(noun))}
                    {edits.iter().any(|each| each.old_values > 1).then(|| old_values(&writes))}
                </section>
            }
        })
    };
    let evictions = |(state, title): (WriteState, &'static str)| {
        let pods: Vec<Target> = entry
            .writes_in(state)
            .filter(|write| write.verb == Verb::Evict)
            .map(|write| write.target.clone())
            .collect();
        (!pods.is_empty()).then(|| view! { <section aria-label=title><h3>{format!("{title}: {}", counted(pods.len(), "pod"))}</h3> {object_links(pods)}</section> })
    };
    (
        [(WriteState::Written, "Written"), (WriteState::Unknown, "Not known"), (WriteState::NotWritten, "Not written")]
            .map(group),
        [
            (WriteState::Written, "Evicted"),
            (WriteState::Unknown, "Perhaps evicted"),
            (WriteState::NotWritten, "Not evicted, or gone by then"),
        ]
        .map(evictions),
    )
        .into_any()
}

fn old_values(writes: &[&ObjectChange]) -> AnyView {
    let line = |target: &Target, edit: &Edit| {
        let before = edit.before.as_ref().map(|value| edit.field.show(value));
        vec![
            Cell::Text(target.name.to_string()),
            Cell::Text(edit.field.in_words()),
            before.map_or(Cell::Missing, |text| Cell::Text(quoted(&text))),
        ]
    };
    let lines = writes.iter().flat_map(|write| write.edits.iter().map(|edit| line(&write.target, edit))).collect();
    fixed_table(
        "Old values",
        Signal::stored(lines),
        &[("Object", 130, 1), ("Field", 110, 1), ("Old value", 110, 1)],
        "",
    )
}

fn skipped(store: Store, undo: &Undo) -> Option<AnyView> {
    let line = |(target, skip): &(Target, Skip)| {
        let why = match skip {
            Skip::NotReversible => "this cannot be undone".into_any(),
            Skip::Unknown => "it is not known whether the change was made there".into_any(),
            Skip::Deleted if availability::may_be_unseen(store, target.kind) => {
                "it is deleted, or no longer yours to see".into_any()
            }
            Skip::Deleted => "it has been deleted".into_any(),
            Skip::Replaced => "it was deleted, and another made under its name".into_any(),
            Skip::AlreadyBack(edit) => format!("the {} is back as it was", legible(&edit.field.in_words())).into_any(),
            Skip::ChangedSince(edit, now) => view! {
                {format!("the {} has changed again, to ", legible(&edit.field.in_words()))}
                {value_in_words(&edit.field, now)}
            }
            .into_any(),
        };
        view! { <li>{code(&target.name)} ": " {why}</li> }
    };
    let more = undo
        .skipped
        .len()
        .checked_sub(LINES_SHOWN + 1)
        .map(|more| view! { <li>{format!("and {} more", count(more + 1))}</li> });
    let lines = undo.skipped.iter().take(LINES_SHOWN).map(line).collect_view();
    (!undo.skipped.is_empty()).then(|| {
        view! {
            <h3>"Left alone"</h3>
            <ul class="skipped">{lines} {more}</ul>
        }
        .into_any()
    })
}
