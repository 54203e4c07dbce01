//! The form that renames a key or a value everywhere.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use model::gap::Gap;
use model::labels::LabelKey;
use model::labels::rename::{Rename, Renaming, Step};
use model::meta::Meta;
use model::object::Kind;
use model::readers::{Reader, Readers, Reading, patch};
use model::text::{Text, count, counted};

use super::Labels;
use crate::features::pods::read_all_button;
use crate::features::review::{self, ApplyState, Proposal, Review, object_links};
use crate::platform::reactive::keyed;
use crate::store::{SCHEDULER_NAME, Store};
use crate::widgets::button::copy_button;
use crate::widgets::field::text_field;
use crate::widgets::message::{Tone, notice, skeleton, status};
use crate::widgets::text::{code, legible};

const READERS_SHOWN: usize = 10;
const VALUES_OFFERED: usize = 200;

#[derive(Clone)]
enum Outlook {
    Unasked,
    Loading,
    Refused(String),
    Planned(Rename, Arc<Renaming>),
}

/// Nothing is planned from lists that are partial or stale, since what they lack would be left behind.
fn outlook(store: Store, rename: Rename, readers: &Readers, pods: Result<&model::fit::Occupancy, Gap>) -> Outlook {
    let kinds = if rename.subject == Kind::Node {
        BTreeSet::from([Kind::Node, Kind::Project, Kind::Scheduler])
    } else {
        BTreeSet::from([Kind::Project, Kind::Quota])
    };
    let cluster = store.cluster(&kinds);
    let of_readers = readers.gaps_over(rename.subject).map(|(_, gap)| gap).filter(|gap| gap.is_temporary());
    match cluster.gaps.values().filter(|gap| **gap != Gap::NotInstalled).chain(of_readers).max() {
        Some(Gap::Loading) => Outlook::Loading,
        Some(gap) => Outlook::Refused(format!("Not all that selects by it could be read. {gap}")),
        None if !store.sees_all_projects() || cluster.quota_coverage != Default::default() => {
            Outlook::Refused("A rename needs the whole lists of projects and quotas.".into())
        }
        None => {
            match rename.plan(&cluster, store.schedulers.get(SCHEDULER_NAME).as_ref().map(|it| &it.meta), readers, pods)
            {
                Ok(renaming) => Outlook::Planned(rename, Arc::new(renaming)),
                Err(reason) => Outlook::Refused(reason),
            }
        }
    }
}

pub(super) fn form(
    labels @ Labels { console, subject, .. }: Labels,
    key: Text,
    found: Memo<Arc<LabelKey>>,
    framed: impl Fn(AnyView) -> AnyView,
) -> AnyView {
    let (store, navigation) = (console.store, console.navigation);
    let (value, to) =
        (navigation.part(|route| route.label.value.clone()), navigation.part(|route| route.label.to.clone()));
    let (readers, pods) =
        (store.readers(Memo::new(move |_| vec![subject])), store.all_pods((subject == Kind::Node).into()));
    let is_writing = navigation.is_writing;
    let may_go_on = has_no_new_users(labels, key.clone(), value);
    let outlook = Memo::new_with_compare(
        move |held: Option<&Outlook>| match (held.filter(|_| is_writing.get()), to.get().trim()) {
            // The plan's own writes would otherwise have it all planned again for each frame.
            (Some(held), _) => held.clone(),
            (_, "") => Outlook::Unasked,
            (_, to) => {
                is_writing.track();
                let rename = Rename { subject, key: key.clone(), value: value.get().map(Text::from), to: to.into() };
                outlook(store, rename, &readers.read(), pods.read().as_deref().map_err(Gap::clone))
            }
        },
        |_, _| true,
    );
    let plan =
        Memo::new(
            move |_| {
                if let Outlook::Planned(_, renaming) = outlook.get() { renaming.plan() } else { Default::default() }
            },
        );
    let review = Review::new(
        console,
        Proposal {
            plan: plan.into(),
            apply_state: ApplyState::of(plan.into()),
            is_staged: true.into(),
            undoes: None,
            on_applied: Callback::new(|_| {}),
        },
    );
    review.may_go_on.set_value(Some(may_go_on));
    let refusal =
        Signal::derive(move || if let Outlook::Refused(reason) = outlook.get() { Some(reason) } else { None });
    let type_name = move |text| {
        review.forget_last_run();
        navigation.adjust(|route| route.label.to = text);
    };
    let name_box =
        move |is_value: bool| text_field(if is_value { "New value" } else { "New key" }, to.into(), refusal, type_name);
    let planned = move || match outlook.get() {
        Outlook::Loading => Some(skeleton(3)),
        Outlook::Planned(rename, renaming) => Some(
            (
                steps(&rename, &renaming),
                kept(&rename, &renaming),
                renaming.postponed.clone().map(|why| {
                    notice(
                        Tone::Plain,
                        format!("The key {} stays for now", legible(&rename.key)),
                        (view! { <p>{why}</p> }, read_all_button(store, pods)),
                    )
                }),
            )
                .into_any(),
        ),
        Outlook::Unasked | Outlook::Refused(_) => None,
    };
    let body = view! {
        <fieldset class="plain" disabled=move || review.is_running()>
            {what_menu(navigation, value, found)}
            {keyed(move || Some(value.read().is_some()), name_box)}
        </fieldset>
        {planned}
        {move || refusal.read().is_some().then(|| read_all_button(store, pods))}
        {review::preview(review)}
    };
    view! {
        {framed(body.into_any())}
        <div class="panel-alerts" role="alert">{review::alerts(review)}</div>
        {review::footer(review, "Apply", ().into_any(), move || review.request())}
    }
    .into_any()
}

/// Whether all that has the old label now, or selects by it, did so in the same way when the writing began. The plan
/// knows of no others: a new holder would drop out of its quota, and a new reader would lose what it selects.
fn has_no_new_users(
    Labels { console, subject, readers, .. }: Labels,
    key: Text,
    value: Memo<Option<String>>,
) -> Callback<(), bool> {
    let (store, is_writing) = (console.store, console.navigation.is_writing);
    let now = Memo::new(move |_| {
        let (readers, value) = (readers.get()?, value.read());
        let of_holders = store.state(subject).gap();
        let mut gaps =
            readers.gaps_over(subject).map(|(_, gap)| gap).chain(readers.own_gaps.values()).chain(&of_holders);
        let reading = readers.over(subject).filter(|(_, reading)| reading.names(&key));
        // The rename itself edits the selectors of quotas, of projects and of the Scheduler.
        let is_ours = |reader: &Reader| Kind::CLUSTER.iter().any(|kind| kind.resource() == reader.kind.resource);
        let selector =
            |(reader, reading): (&Reader, &Reading)| (reader.title(), (!is_ours(reader)).then(|| reading.in_words()));
        let holder = |meta: &Meta| {
            let held = meta.labels.get(&key).filter(|held| value.as_deref().is_none_or(|old| ***held == *old))?;
            Some((meta.name.to_string(), Some(held.to_string())))
        };
        (!gaps.any(Gap::is_temporary)).then(|| {
            store
                .with_metas(subject, |all| all.filter_map(holder).chain(reading.map(selector)).collect::<BTreeSet<_>>())
        })
    });
    let planned_for = StoredValue::new(None);
    Effect::new(move || {
        if !is_writing.get() {
            planned_for.set_value(now.get());
        }
    });
    Callback::new(move |()| now.get().zip(planned_for.get_value()).is_some_and(|(now, before)| now.is_subset(&before)))
}

/// An option's value is `=` and the label's value, or empty for the key.
fn what_menu(
    navigation: crate::route::Navigation,
    value: Memo<Option<String>>,
    found: Memo<Arc<LabelKey>>,
) -> impl IntoView {
    let values = Memo::new(move |_| {
        found
            .read()
            .values
            .iter()
            .take(VALUES_OFFERED)
            .map(|(value, _)| value.to_string())
            .chain(value.get())
            .collect::<BTreeSet<String>>()
    });
    let option = move |own: Option<String>| {
        let (id, text) = own.as_ref().map_or((String::new(), "The key".into()), |own| {
            (format!("={own}"), format!("The value {}", legible(own)))
        });
        view! { <option value=id prop:selected=move || value.get() == own>{text}</option> }
    };
    let choose = move |event| {
        navigation.adjust(|route| {
            (route.label.value, route.label.to) =
                (event_target_value(&event).strip_prefix('=').map(str::to_owned), String::new())
        })
    };
    view! {
        <label class="field">
            <span>"What to rename"</span>
            <select on:change=choose>{move || [None].into_iter().chain(values.get().into_iter().map(Some)).map(option).collect_view()}</select>
        </label>
    }
}

fn steps(rename: &Rename, renaming: &Renaming) -> AnyView {
    if renaming.steps.is_empty() {
        return view! { <p class="faint">"There is nothing more to write."</p> }.into_any();
    }
    let step = |Step { action, key, change }: &Step| {
        let objects = change.objects.first().map(|first| counted(change.objects.len(), first.target.kind.noun()));
        let title = view! { <span>{legible(action)} {key.as_ref().map(|key| (" ", code(key)))}</span> };
        view! { <li>{title} <span class="faint">{objects}</span></li> }
    };
    let promise = if rename.subject == Kind::Node {
        "Every project keeps its nodes at every step."
    } else {
        "Every project stays under its quotas at every step."
    };
    view! {
        <h3>"Steps"</h3>
        <ol class="steps" aria-label="Steps">{renaming.steps.iter().map(step).collect_view()}</ol>
        <p>{status(Tone::Good, promise)}</p>
    }
    .into_any()
}

fn kept(rename: &Rename, renaming: &Renaming) -> Option<AnyView> {
    let line = |reader: &Reader| {
        let fix = match patch::command(reader, rename) {
            Some(command) if renaming.is_ready_for_patches => copy_button("Copy patch", move || command.clone()),
            Some(_) => view! { <span class="faint">"Its patch follows this Apply"</span> }.into_any(),
            None => view! { <span class="faint">"No patch can do it"</span> }.into_any(),
        };
        view! { <li>{code(&reader.title())} {fix}</li> }
    };
    let commands = (renaming.kept_for.len() > READERS_SHOWN && renaming.is_ready_for_patches).then(|| {
        let (all, rename) = (renaming.kept_for.clone(), rename.clone());
        let more = format!("And {} more. ", count(all.len() - READERS_SHOWN));
        view! { <p>{more} {copy_button("Copy all patches", move || all.iter().filter_map(|reader| patch::command(reader, &rename)).collect::<Vec<_>>().join("\n"))}</p> }
    });
    let when =
        if rename.value.is_some() { "Patch them to take both values" } else { "Once the new key is there, patch them" };
    let body = view! {
        {object_links(renaming.keeping.clone())}
        <p>{format!("These select by it, and Shiftmeter does not edit them. {when}, and then rename again.")}</p>
        <ul class="steps" aria-label="Readers to patch">{renaming.kept_for.iter().take(READERS_SHOWN).map(line).collect_view()}</ul>
        {commands}
        {(renaming.merged_with > 0).then(|| view! { <p>{format!("Once patched, they also treat in the same way the {} with the new label already.", counted(renaming.merged_with, rename.subject.noun()))}</p> })}
    };
    (!renaming.keeping.is_empty()).then(|| {
        notice(
            Tone::Warn,
            format!("The old label stays on {}", counted(renaming.keeping.len(), rename.subject.noun())),
            body,
        )
    })
}
