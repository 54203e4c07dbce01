//! Ctrl-K: a jump to any node, project, quota, Pending pod, label key, pool or action.

use leptos::prelude::*;
use model::filter::Filter;
use model::meta::Meta;
use model::object::Kind;
use model::project::DISPLAY_NAME;
use model::text::counted;
use web_sys::KeyboardEvent;

use crate::features::console::Console;
use crate::features::places::Place;
use crate::platform::dom::first_on_page;
use crate::route::{Form, Route, Section};
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;
use crate::widgets::text::legible;

const SHOWN: usize = 10;
const DRAIN: &str = "drain ";
const KINDS: [Kind; 3] = [Kind::Quota, Kind::Project, Kind::Node];

fn actions() -> impl Iterator<Item = Place> {
    let action = |title: &str, route| Place { title: title.into(), what: "action", route };
    let form = |section, form| Some(Route::to(section).with_form(form));
    let pages = Section::ALL.map(|section| Place { what: "page", ..action(section.title(), Some(Route::to(section))) });
    pages.into_iter().chain([
        action("New project", form(Section::Projects, Form::New)),
        action("New quota", form(Section::Quotas, Form::New)),
        action("Edit the default node selector", form(Section::Projects, Form::DefaultNodeSelector)),
        action("Test enforcement", Some(Route::to(Section::Audit))),
        action("Find blocked rollouts", Some(Route::to(Section::Overview))),
        action("Rename a label", Some(Route::to(Section::Labels))),
        action("Cordon or drain a node", Some(Route::to(Section::Nodes))),
        action("Undo a change", Some(Route::to(Section::Changes))),
        action("Open or save a snapshot", Some(Route::to(Section::Open))),
        action("Show the keys", None),
    ])
}

/// The best few, and how many more there are. A whole name comes first, then one that starts with the text.
fn choices(Console { store, .. }: Console, places: &[Place], query: &str) -> (Vec<Place>, usize) {
    let (query, filter) = (query.trim(), Filter::parse(query));
    let rank = |name: &str| {
        usize::from(!name.eq_ignore_ascii_case(query))
            + usize::from(!name.get(..query.len()).is_some_and(|start| start.eq_ignore_ascii_case(query)))
    };
    let (mut ranks, mut total): ([Vec<Place>; 3], usize) = Default::default();
    let mut offer = |name: &str, choice: &dyn Fn() -> Place| {
        total += 1;
        ranks.get_mut(rank(name)).filter(|rank| rank.len() < SHOWN).into_iter().for_each(|rank| rank.push(choice()));
    };
    for action in actions().filter(|each| {
        matches!(filter, Filter::Words { .. })
            && filter.matches_name(&Meta::default(), |is_wanted| is_wanted(&each.title))
    }) {
        offer(&action.title, &|| action.clone());
    }
    for kind in KINDS.into_iter().filter(|_| !query.is_empty()) {
        store.with_metas(kind, |metas| {
            let has_title = |meta: &Meta, is_wanted: &dyn Fn(&str) -> bool| {
                meta.annotations.get(DISPLAY_NAME).is_some_and(|title| is_wanted(title))
            };
            for meta in metas.filter(|meta| filter.matches_name(meta, |is_wanted| has_title(meta, is_wanted))) {
                offer(&meta.name, &|| Place {
                    title: meta.name.clone(),
                    what: kind.noun(),
                    route: Some(Route::object(kind, &meta.name)),
                });
            }
        });
    }
    let are_words = !query.is_empty() && matches!(filter, Filter::Words { .. });
    for place @ Place { title, what, .. } in places.iter().filter(|_| are_words) {
        if filter.matches_name(&Meta::default(), |is_wanted| is_wanted(title) || is_wanted(what)) {
            offer(title, &|| place.clone());
        }
    }
    if let Some(wanted) = query.to_lowercase().strip_prefix(DRAIN).map(str::trim) {
        for node in store.nodes.objects.read().iter().filter(|node| node.meta.name.contains(wanted)) {
            let title = format!("Drain {}", node.meta.name);
            let route = || Some(Route { shows_drain: true, ..Route::object(Kind::Node, &node.meta.name) });
            offer(&title, &|| Place { title: title.as_str().into(), what: "action", route: route() });
        }
    }
    (ranks.concat().into_iter().take(SHOWN).collect(), total.saturating_sub(SHOWN))
}

pub fn palette(
    console: Console,
    close: impl Fn() + Copy + Send + Sync + 'static,
    show_keys: impl Fn() + Copy + Send + 'static,
) -> AnyView {
    let (query, highlighted) = (RwSignal::new(String::new()), RwSignal::new(0));
    let places = RwSignal::new(Vec::<Place>::new());
    let sorts_of_place = Memo::new(move |_| places.read().chunk_by(|a, b| a.what == b.what).count());
    console.lazy.services.once_loaded(move |services| (services.follow_places)(console.store, places));
    // A list that changed under the highlight would send Enter somewhere else, so only a first load is followed.
    let found = Memo::new(move |_| {
        let query = query.get();
        KINDS.into_iter().for_each(|kind| _ = console.store.load(kind));
        // A memo that is only tracked is never worked out, and so never tells of a change.
        _ = sorts_of_place.get();
        untrack(|| choices(console, &places.read(), &query))
    });
    let take = move |at: usize| {
        let Some(choice) = found.read_untracked().0.get(at).cloned() else { return };
        close();
        choice.route.map_or_else(show_keys, |route| console.navigation.go(route));
    };
    let on_key = move |event: KeyboardEvent| {
        let (at, count) = (highlighted.get(), found.read().0.len().max(1));
        match &*event.key() {
            _ if event.is_composing() => return,
            "ArrowDown" => highlighted.set((at + 1) % count),
            "ArrowUp" => highlighted.set((at + count - 1) % count),
            "Enter" => take(at),
            _ => return,
        }
        event.prevent_default();
    };
    Effect::new(move || {
        first_on_page(&format!("#choice-{}", highlighted.get()))
            .iter()
            .for_each(|choice| choice.scroll_into_view_with_bool(false))
    });
    let option = move |(at, Place { title, what, .. }): (usize, Place)| {
        view! {
            <li
                role="option"
                id=format!("choice-{at}")
                aria-selected=move || (highlighted.get() == at).to_string()
                on:click=move |_| take(at)
            >
                <span class="clip">{legible(&title)}</span>
                " "
                <span class="note">{what}</span>
            </li>
        }
    };
    let remark = move || match &*found.read() {
        _ if KINDS.into_iter().any(|kind| console.store.is_loading(kind)) => "Some lists are still loading.".into(),
        (choices, _) if choices.is_empty() => "Nothing matches.".into(),
        (_, more @ 1..) => format!("{} not shown. Type more to narrow them.", counted(*more, "other")),
        _ => String::new(),
    };
    view! {
        <Dialog title="Jump to" on_cancel=close>
            <div class="palette">
                <input
                    type="text"
                    role="combobox"
                    autofocus
                    autocomplete="off"
                    spellcheck="false"
                    aria-label="Jump to"
                    aria-expanded="true"
                    aria-controls="choices"
                    aria-activedescendant=move || {
                        (!found.read().0.is_empty()).then(|| format!("choice-{}", highlighted.get()))
                    }
                    placeholder="A node, project, quota, label, pool, Pending pod or action"
                    on:input=move |event| {
                        highlighted.set(0);
                        query.set(event_target_value(&event));
                    }
                    on:keydown=on_key
                />
                <ul id="choices" role="listbox" aria-label="Matches">
                    {move || found.get().0.into_iter().enumerate().map(option).collect_view()}
                </ul>
                <p class="hint" role="status">
                    {remark}
                </p>
                {button("small close", "Close", close)}
            </div>
        </Dialog>
    }
    .into_any()
}
