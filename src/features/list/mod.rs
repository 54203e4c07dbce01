//! The one list page. A kind supplies its columns, and inherits filtering, sorting and the empty states.

mod column_picker;
mod columns;
mod filter_box;
mod selection;

use std::sync::Arc;

pub use columns::{age_column, label_chip, labels_column, resource_column};
pub use filter_box::filter_box;
use leptos::prelude::*;
use model::filter::Filter;
use model::meta::HasMeta;
use model::object::Kind;
use model::owner;
use model::text::count;

use super::availability;
use crate::features::console::Console;
use crate::platform::reactive::derived;
use crate::route::{Route, Section, TabId};
use crate::store::Collection;
use crate::widgets::message::empty;
use crate::widgets::table::{Column, Progress, Sheet, Table, sorted};
use crate::widgets::text::link;

pub struct List<T: 'static> {
    pub collection: Collection<T>,
    /// Those after the name.
    pub columns: Vec<Column<T>>,
    /// Where the user's own columns go.
    pub key_columns_at: usize,
    /// Those of the user's own that show no label or annotation.
    pub chosen_columns: Callback<(), Vec<Column<T>>>,
    pub default_sort: &'static str,
    /// A filter of the kind's own, besides the filter box.
    pub narrow: Callback<Vec<Arc<T>>, Vec<Arc<T>>>,
    /// Lets through a row that the filter's usual reading leaves out.
    pub also_matches: fn(&Filter, &T) -> bool,
    pub parts: Parts,
}

/// What a kind puts around its table.
pub struct Parts {
    pub kind: Kind,
    /// Other kinds that the columns draw on.
    pub draws_on: &'static [Kind],
    pub actions: AnyView,
    /// Another export of the rows that pass the filter.
    pub second_export: fn(Console, Sheet, Signal<Progress>) -> AnyView,
    pub beside_filter: AnyView,
    pub above_table: AnyView,
    /// Whether some columns still wait for data that is no list of the store's own.
    pub is_filling: Signal<bool>,
}

impl Parts {
    pub fn new(kind: Kind, draws_on: &'static [Kind]) -> Self {
        let nothing = || ().into_any();
        Self {
            kind,
            draws_on,
            actions: nothing(),
            second_export: |_, _, _| ().into_any(),
            beside_filter: nothing(),
            above_table: nothing(),
            is_filling: false.into(),
        }
    }
}

/// The sort in the address, or else the default.
pub fn sort_or(console: Console, default: impl Fn() -> String + Send + Sync + 'static) -> Memo<String> {
    let chosen = console.navigation.part(|route| route.sort.clone());
    Memo::new(move |_| Some(chosen.get()).filter(|sort| !sort.is_empty()).unwrap_or_else(&default))
}

pub fn list_page<T: HasMeta + Send + Sync>(console: Console, list: List<T>) -> AnyView {
    let List {
        collection,
        columns: own_columns,
        key_columns_at,
        chosen_columns,
        default_sort,
        narrow,
        also_matches,
        parts,
    } = list;
    let kind = parts.kind;
    let keys = console.navigation.part(|route| route.columns.clone());
    let name_width = Memo::new(move |_| {
        let longest = collection.objects.read().iter().map(|row| row.meta().name.len()).max().unwrap_or(0);
        (longest * 7 + 52).clamp(160, 320) as u16
    });
    let has_owners =
        Memo::new(move |_| collection.objects.read().iter().any(|row| owner::is_managed(kind, row.meta())));
    let columns = derived(move || {
        let mut columns = own_columns.clone();
        columns.insert(0, columns::name_column(console, name_width.get()));
        let keys = keys.get().into_iter().map(|key| columns::key_column(console, kind, key));
        columns.splice(
            key_columns_at..key_columns_at,
            keys.chain(chosen_columns.run(())).chain(has_owners.get().then(|| columns::owner_column(kind))),
        );
        columns
    });
    let sort = sort_or(console, move || default_sort.into());
    let query = console.navigation.part(|route| route.filter.clone());
    let filter = console.navigation.filter;
    // Sorting comes first, so that typing in the filter does not sort again.
    let in_order = derived(move || narrow.run(sorted(&collection.objects.read(), &columns.read(), &sort.read())));
    let rows = derived(move || {
        let (filter, columns) = (filter.read(), columns.read());
        let matches = |row: &&Arc<T>| {
            also_matches(&filter, row)
                || filter.matches(row.meta(), |is_wanted| columns.iter().any(|each| each.has_text(row, is_wanted)))
        };
        in_order.read().iter().filter(matches).cloned().collect()
    });
    let sheet = Sheet::new(rows, columns, |row| &row.meta().name);
    frame(console, Frame { parts, sheet, sort, query, filter })
}

struct Frame {
    parts: Parts,
    sheet: Sheet,
    sort: Memo<String>,
    query: Memo<String>,
    filter: Memo<Filter>,
}

fn frame(console: Console, Frame { parts, sheet, sort, query, filter }: Frame) -> AnyView {
    let Parts { kind, draws_on, actions, second_export, beside_filter, above_table, is_filling } = parts;
    let selection = selection::selection(console);
    let Console { store, navigation, .. } = console;
    let title = Section::of(kind).title();
    let progress = Memo::new(move |_| match availability::progress(store, kind, draws_on) {
        Progress::Done if is_filling.get() => Progress::ColumnsArriving,
        progress => progress,
    });
    let total = Memo::new(move |_| store.count(kind));
    let tally = move || {
        total.get().map(|total| match sheet.count.get() {
            shown if shown == total => count(total),
            shown => format!("{} of {}", count(shown), count(total)),
        })
    };
    let when_empty = move || {
        availability::absence(kind, &store.load(kind)).unwrap_or_else(|| match total.get() {
            Some(0) => empty(format!("There are no {}s", kind.noun()), "Any that is made will appear here at once."),
            _ => no_match(kind, &navigation.route(), &filter.read()),
        })
    };
    view! {
        <section class="page list">
            <div class="page-head">
                <h1>{title}</h1>
                <span class="tally" role="status">
                    {tally}
                </span>
                <div class="actions">
                    {column_picker::column_picker(console, kind)} {sheet.export_button(title, "", progress.into())}
                    {second_export(console, sheet, progress.into())} {actions}
                </div>
            </div>
            <div class="filters">
                {filter_box(console, "Text, or a selector: tier=prod,team in (a,b)")} {beside_filter}
            </div>
            {move || filter_box::explanation(&filter.read())}
            {availability::coverage_note(store, kind)}
            {availability::unreadable_notice(kind, store.state(kind))}
            {above_table}
            <Table
                label=title
                sheet
                progress
                sort
                on_sort=move |sort| navigation.adjust(|route| route.sort = sort)
                open=navigation.part(|route| route.name().to_owned())
                filter=query
                edited=navigation.part(edited_column)
                selection
                when_empty
            />
        </section>
        {console.lazy.panels.view(
            move || !selection.names.read().is_empty(),
            move |panels| (panels.bulk)(console, kind, sheet, selection),
        )}
    }
    .into_any()
}

/// The id of the column that shows what the panel's open tab edits.
fn edited_column(route: &Route) -> &'static str {
    match route.tab {
        Some(TabId::Taints) => "taints",
        Some(TabId::Placement) => "runs",
        Some(TabId::Details | TabId::Annotations) => "display-name",
        Some(TabId::Room) => "quotas",
        Some(TabId::Pods) => "cpu-requested",
        _ => "labels",
    }
}

fn no_match(kind: Kind, route: &Route, filter: &Filter) -> AnyView {
    let with_filter = |filter: String| Route { filter, runs: None, ..route.clone() }.href();
    let as_text = matches!(filter, Filter::Selector(_)).then(|| {
        let quoted = with_filter(format!("\"{}\"", route.filter.trim()));
        view! { <p>"It was read as a label selector. " {link(quoted, "Search for it as text")}</p> }
    });
    let body = view! {
        {as_text}
        <p>{link(with_filter(String::new()), "Clear the filter")}</p>
    };
    empty(format!("No {} matches this filter", kind.noun()), body)
}
