//! One entry, and the preview of taking it back.

use leptos::prelude::*;
use model::change::Verb;
use model::history::{Entry, Skip, Undo};
use model::object::{Kind, Target};
use model::text::{Text, count};

use crate::features::availability;
use crate::features::console::Console;
use crate::features::diff::{edit_lines, value_in_words};
use crate::features::object_panel::watch_pods;
use crate::features::review::{self, ApplyState, Proposal, Review, object_links};
use crate::platform::browser::local_time;
use crate::store::{Load, Store};
use crate::widgets::panel::Panel;
use crate::widgets::text::{code, legible};

const LINES_SHOWN: usize = 50;

/// None until the list that holds the entry's objects is here.
pub fn of(store: Store, entry: &Entry) -> Option<Undo> {
    let first = &entry.change.objects.first()?.target;
    let is_here = store.load(first.kind) == Load::Complete
        && (first.kind != Kind::Pod || store.pods_project.get() == first.namespace);
    is_here.then(|| entry.undo(|target| store.get(target.kind, &target.name)))
}

pub fn panel(console: Console, id: Text) -> AnyView {
    let Console { store, journal, navigation, .. } = console;
    let undoes = Some(id.clone());
    let entry = Memo::new(move |_| journal.entries.read().iter().find(|entry| entry.id == id).cloned());
    let Some(first) = entry.get_untracked().and_then(|entry| entry.change.objects.first().cloned()) else {
        return ().into_any();
    };
    let (kind, project) = (first.target.kind, first.target.namespace.to_string());
    watch_pods(console, move || (kind == Kind::Pod).then(|| project.clone()));

    let undo = Memo::new(move |_| {
        let entry = entry.get()?;
        let mut undo = of(store, &entry)?;
        // That an undo has put things back is no news.
        let is_undone = journal.is_undone(&entry);
        undo.skipped.retain(|(_, skip)| !(is_undone && matches!(skip, Skip::AlreadyBack(_))));
        Some(undo)
    });
    let change = Memo::new(move |_| undo.get().unwrap_or_default().change);
    let proposal = Proposal {
        change: change.into(),
        apply_state: ApplyState::of(change.into()),
        is_staged: true.into(),
        undoes,
        on_applied: Callback::new(|_| {}),
    };
    let review = Review::new(console, proposal);

    let done = move || {
        let entry = entry.get()?;
        let objects = entry.change.objects.iter().map(|each| each.target.clone()).collect();
        Some(view! {
            {object_links(objects)}
            {edit_lines(&entry.change.distinct_edits(), Some(kind))}
        })
    };
    let undoing = move || match undo.get() {
        _ if first.verb != Verb::Update => {
            view! { <p class="faint">"Creating and deleting cannot be undone."</p> }.into_any()
        }
        None => availability::absence(kind, &store.load(kind)).into_any(),
        Some(undo) if undo.change.objects.is_empty() => view! {
            <p class="faint">"Nothing is left to undo."</p>
            {skipped(&undo)}
        }
        .into_any(),
        Some(undo) => view! {
            {edit_lines(&undo.change.distinct_edits(), Some(kind))}
            {skipped(&undo)}
        }
        .into_any(),
    };
    view! {
        <Panel
            title=Signal::derive(move || {
                entry.get().map(|entry| legible(&entry.objects_in_words())).unwrap_or_default()
            })
            kicker=(move || entry.get().map(|entry| format!("Changed {}", local_time(entry.at)))).into_any()
            actions=().into_any()
            on_close=Callback::new(move |()| navigation.go(navigation.route().closed()))
        >
            <div class="panel-body">
                {done} <section aria-label="Undo">
                    <h3>"Undo"</h3>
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

fn skipped(undo: &Undo) -> Option<AnyView> {
    let line = |(target, skip): &(Target, Skip)| {
        let why = match skip {
            Skip::NotReversible => "this cannot be undone".into_any(),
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
