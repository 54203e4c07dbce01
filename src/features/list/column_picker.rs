//! Makes any label or annotation a column, or what a project holds.

use leptos::html;
use leptos::prelude::*;
use model::footprint::Measure;
use model::meta::Space;
use model::object::Kind;
use model::suggest::{keys_in_use, narrow};
use model::text::{Text, count};
use model::validate;

use crate::features::console::Console;
use crate::route::KeyColumn;
use crate::widgets::popover::Popover;
use crate::widgets::text::legible;

const SHOWN: usize = 40;

pub fn column_picker(console: Console, kind: Kind) -> impl IntoView {
    view! { <Popover label="Columns">{choices(console, kind)}</Popover> }
}

fn choices(console: Console, kind: Kind) -> impl IntoView {
    let search = RwSignal::new(String::new());
    let input = NodeRef::<html::Input>::new();
    input.on_load(|input| _ = input.focus());
    view! {
        <input
            node_ref=input
            type="text"
            aria-label="Find a key"
            placeholder="Find a label or annotation"
            bind:value=search
        />
        <div class="choices">
            {move || (kind == Kind::Project && search.read().is_empty()).then(|| measures(console))}
            {Space::BOTH.map(|space| group(console, kind, space, search))}
        </div>
    }
}

fn measures(Console { navigation, .. }: Console) -> impl IntoView {
    let chosen = navigation.part(|route| route.measures.clone());
    let choice = move |measure: Measure| {
        let toggle = move |_| {
            navigation.adjust(|route| {
                route.measures = Measure::ALL
                    .into_iter()
                    .filter(|each| route.measures.contains(each) != (*each == measure))
                    .collect()
            })
        };
        view! {
            <label>
                <input type="checkbox" prop:checked=move || chosen.read().contains(&measure) on:change=toggle />
                {measure.title()}
            </label>
        }
    };
    view! { <fieldset><legend>"Usage"</legend> {Measure::ALL.into_iter().map(choice).collect_view()}</fieldset> }
}

fn group(
    Console { store, navigation, .. }: Console,
    kind: Kind,
    space: Space,
    search: RwSignal<String>,
) -> impl IntoView {
    let chosen = navigation.part(|route| route.columns.clone());
    let mut keys = untrack(|| store.with_metas(kind, |metas| keys_in_use(metas.map(|meta| meta.pairs(space)))));
    // Columns that are shown come first, whether or not anything has their key.
    for column in chosen.get_untracked().into_iter().filter(|column| column.space == space) {
        let in_use = keys.iter().position(|(key, _)| **key == *column.key).map(|at| keys.remove(at));
        keys.insert(0, in_use.unwrap_or((column.key.into(), 0)));
    }
    let offered = move || {
        let search = search.read();
        let found = narrow(&keys, search.trim(), SHOWN);
        if found.is_empty() && validate::key(space, search.trim()).is_ok() {
            vec![(search.trim().into(), 0)]
        } else {
            found
        }
    };
    let choice = move |(key, holders): (Text, usize)| {
        let column = StoredValue::new(KeyColumn { space, key: key.to_string() });
        let toggle = move |_| {
            navigation.adjust(|route| {
                if route.columns.extract_if(.., |shown| *shown == *column.read_value()).count() == 0 {
                    route.columns.push(column.get_value());
                }
            });
        };
        view! {
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || chosen.read().contains(&column.read_value())
                    on:change=toggle
                />
                <code class="clip" title=legible(&key)>
                    {legible(&key)}
                </code>
                <span class="note" aria-hidden="true">
                    {count(holders)}
                </span>
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{if space == Space::Label { "Labels" } else { "Annotations" }}</legend>
            <For each=offered key=|(key, _)| key.clone() children=choice />
        </fieldset>
    }
}
