//! One key: its values, what reads it, and its rename.

use std::sync::Arc;

use leptos::prelude::*;
use model::labels::{LabelKey, near_miss};
use model::object::{Kind, Target};
use model::readers::Subjects;
use model::text::{Text, count, counted};
use rustc_hash::FxHashMap;

use super::{Labels, rename};
use crate::features::availability;
use crate::features::review::object_links;
use crate::features::used_by::{self, Use};
use crate::platform::reactive::{derived, keyed};
use crate::route::{LabelView, Route, Section, TabId};
use crate::widgets::message::{Tone, empty, notice};
use crate::widgets::panel::{Panel, Tab, Tabs};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::{legible, link};

const TABS: [TabId; 3] = [TabId::Values, TabId::UsedBy, TabId::Rename];
const IDLE_SHOWN: usize = 5;

pub(super) fn panel(labels @ Labels { console, subject, .. }: Labels, key: Text) -> AnyView {
    let navigation = console.navigation;
    let (title, key) = (legible(&key), StoredValue::new(key));
    let found = derived(move || {
        labels.keys.read().iter().find(|each| each.key == *key.read_value()).cloned().unwrap_or_default()
    });
    let position = navigation.part(|route| TABS.iter().position(|tab| Some(*tab) == route.tab).unwrap_or(0));
    let select =
        Callback::new(move |at: usize| navigation.go(Route { tab: TABS.get(at).copied(), ..navigation.route() }));
    let close = move |()| {
        let route = navigation.route();
        navigation.go(Route {
            label: LabelView { of_nodes: route.label.of_nodes, ..LabelView::default() },
            tab: None,
            ..route
        });
    };
    let body = move |at: usize| {
        let framed = |content: AnyView| {
            view! { <div class="panel-body" role="tabpanel" aria-labelledby=format!("tab-{at}")>{content}</div> }
                .into_any()
        };
        match at {
            0 => framed(once_listed(labels, move || values(labels, found))),
            1 => framed(once_listed(labels, move || readers(labels, key.get_value()))),
            _ => rename::form(labels, key.get_value(), found, framed),
        }
    };
    let kicker = if subject == Kind::Node { "Node label" } else { "Project label" };
    view! {
        <Panel title=title kicker=kicker.into_any() actions=().into_any() on_close=Callback::new(close)>
            <div class="panel-tabs">
                <Tabs tabs=TABS.map(|id| Tab { title: id.title(), is_marked: false.into() }).into() active=position on_select=select />
            </div>
            {keyed(move || Some(position.get()), body)}
        </Panel>
    }
    .into_any()
}

/// Without the nodes or the projects, it would seem that none has the key.
fn once_listed(
    Labels { console, subject, .. }: Labels,
    view: impl Fn() -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let lack = move || Some(Some(console.store.load(subject)).filter(|load| !load.has_all_rows()));
    keyed(lack, move |lack| lack.and_then(|load| availability::absence(subject, &load)).unwrap_or_else(&view))
}

/// Follows "no": the noun, and how far that is known.
fn none_of(Labels { console, subject, .. }: Labels) -> String {
    format!(
        "{}{}",
        subject.noun(),
        if availability::may_be_unseen(console.store, subject) { availability::AMONG_SEEN } else { "" }
    )
}

fn merge_link(Labels { console, .. }: Labels, value: Option<&Text>, to: &Text) -> AnyView {
    let route = untrack(|| console.navigation.route());
    let label = LabelView { value: value.map(Text::to_string), to: to.to_string(), ..route.label.clone() };
    link(Route { label, tab: Some(TabId::Rename), ..route }.href(), &format!("Merge it into {to}"))
}

fn values(labels @ Labels { subject, .. }: Labels, found: Memo<Arc<LabelKey>>) -> AnyView {
    let remarks = move || {
        let it = found.read();
        let of_key = it
            .meant
            .as_ref()
            .filter(|_| it.holders > 0)
            .map(|meant| notice(Tone::Warn, "This key may be misspelt", merge_link(labels, None, meant)));
        let of_value = |(value, meant): (&Text, &Text)| {
            notice(
                Tone::Warn,
                format!("The value {} may be misspelt", legible(value)),
                merge_link(labels, Some(value), meant),
            )
        };
        let lacking = (!it.lacking.is_empty()).then(|| {
            let title =
                format!("Nearly all their peers have it, but not {}", counted(it.lacking.len(), subject.noun()));
            notice(
                Tone::Quiet,
                title,
                object_links(it.lacking.iter().map(|name| Target::named(subject, name)).collect()),
            )
        });
        (of_key, it.misspelt_values().take(IDLE_SHOWN).map(of_value).collect_view(), lacking)
    };
    let rows = derived(move || found.read().values.iter().cloned().map(Arc::new).collect::<Vec<_>>());
    let table = move |is_empty: bool| {
        let value = move |(value, _): &(Text, usize)| {
            Cell::link(
                value,
                Route { filter: format!("{}={value}", found.read().key), ..Route::to(Section::of(subject)) }.href(),
            )
        };
        let holders = Column::new(
            "holders",
            Section::of(subject).title(),
            (90, 0),
            |(_, holders): &(Text, usize)| Cell::Text(count(*holders)),
            |(_, holders)| Key::count(Some(*holders)),
        );
        let columns = vec![
            Column::new("value", "Value", (160, 1), value, |(value, _)| Key::Text(value.clone())),
            holders.figure(),
        ];
        if is_empty {
            (move || empty(format!("No {} has this key", none_of(labels)), ())).into_any()
        } else {
            local_table("Values", rows, columns, |(value, _)| value, "-holders")
        }
    };
    (remarks, keyed(move || Some(rows.read().is_empty()), table)).into_any()
}

fn readers(labels @ Labels { console, subject, readers, keys }: Labels, key: Text) -> AnyView {
    let rows = derived(move || {
        readers
            .read()
            .as_ref()
            .map(|all| used_by::uses(all, subject, |reading| reading.names(&key)))
            .unwrap_or_default()
    });
    let matches: Memo<FxHashMap<Text, usize>> = Memo::new(move |_| {
        console.store.with_metas(subject, |all| {
            let subjects = Subjects::new(all);
            rows.read().iter().map(|it| (it.id.clone(), subjects.selected_by(&it.reading).count_ones(..))).collect()
        })
    });
    let matched = move |it: &Use| matches.read().get(&it.id).copied();
    let cell = move |it: &Use| match matched(it) {
        Some(0) => Cell::Status(Tone::Warn, "0".into()),
        number => Cell::text(number.map(count)),
    };
    let mut columns = used_by::reader_columns();
    columns.push(Column::new("matches", "Matches", (80, 0), cell, move |it| Key::count(matched(it))).figure());
    let idle = move || {
        let tell = |it: &Arc<Use>| {
            let hint =
                near_miss(&it.reading, &keys.read()).unwrap_or_else(|| format!("It selects {}", it.reading.in_words()));
            notice(Tone::Warn, format!("{} matches no {}", legible(&it.reader.title()), none_of(labels)), hint + ".")
        };
        rows.read().iter().filter(|it| matched(it) == Some(0)).take(IDLE_SHOWN).map(tell).collect_view()
    };
    (idle, used_by::table(readers, subject, rows, columns)).into_any()
}
