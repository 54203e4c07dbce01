//! The one table. It draws only the rows in view.

mod cell;
mod column;
mod fixed;
mod head;
mod local;
mod row;
mod selection;
mod slots;

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::{ev, html};
use model::export::to_csv;
use model::text::Text;

pub use cell::{Cell, Chip};
pub use column::{Column, Heading, Key, sorted};
pub use fixed::fixed_table;
pub use local::{LocalTable, local_table};
pub use selection::{Names, Selection};

use slots::Slots;

use crate::browser::download;
use crate::reactive::derived;

/// In pixels, as in table.css.
const ROW_HEIGHT: usize = 32;
const SPARE_ROWS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: Text,
    pub cells: Vec<Cell>,
}

/// Rows of any type, as the table sees them.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub headings: Memo<Vec<Heading>>,
    pub count: Memo<usize>,
    pub rows: Callback<Range<usize>, Vec<Row>>,
    /// Of all rows, in order.
    pub names: Memo<Vec<Text>>,
}

impl Sheet {
    /// Downloads every row that passes the filter, in the order and with the columns that are shown.
    pub fn export_button(self, label: &str, class: &'static str) -> AnyView {
        let file = format!("{}.csv", label.to_lowercase().replace(' ', "-"));
        let export = move |_| {
            let titles = self.headings.get_untracked().into_iter().map(|heading| heading.title).collect();
            let rows = untrack(|| self.rows.run(0..self.count.get()))
                .into_iter()
                .map(|row| row.cells.into_iter().map(Cell::into_text).collect());
            download(&file, "text/csv", &to_csv([titles].into_iter().chain(rows)));
        };
        view! {
            <button type="button" class=class aria-label=format!("Export {label} as CSV") on:click=export>
                "Export"
            </button>
        }
        .into_any()
    }

    pub fn new<T: Send + Sync + 'static>(
        rows: Memo<Vec<Arc<T>>>,
        columns: Memo<Vec<Column<T>>>,
        name: fn(&T) -> &Text,
    ) -> Self {
        let draw = move |range: Range<usize>| {
            let (rows, columns) = (rows.read(), columns.read());
            let row = |row: &Arc<T>| Row {
                name: name(row).clone(),
                cells: columns.iter().map(|column| (column.cell)(row)).collect(),
            };
            rows.iter().take(range.end).skip(range.start).map(row).collect()
        };
        Self {
            headings: Memo::new(move |_| columns.read().iter().map(|column| column.heading.clone()).collect()),
            count: Memo::new(move |_| rows.read().len()),
            rows: Callback::new(draw),
            names: derived(move || rows.read().iter().map(|row| name(row).clone()).collect()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    RowsArriving,
    ColumnsArriving,
    Done,
}

#[component]
pub fn Table(
    label: &'static str,
    sheet: Sheet,
    #[prop(into)] progress: Signal<Progress>,
    #[prop(into)] sort: Signal<String>,
    #[prop(into)] on_sort: Callback<(String,)>,
    /// The name of the row whose panel is open.
    #[prop(into, optional)]
    open: Signal<String>,
    /// The table scrolls to its top when this changes.
    #[prop(into, optional)]
    filter: Signal<String>,
    #[prop(optional)] selection: Option<Selection>,
    #[prop(optional_no_strip)] on_action: Option<Callback<Text>>,
    /// What to show in place of rows.
    #[prop(into)]
    when_empty: ViewFn,
) -> impl IntoView {
    let scroller = NodeRef::<html::Div>::new();
    let top_row = RwSignal::new(0);
    let window_rows =
        || window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize / ROW_HEIGHT;
    let rows_in_view = RwSignal::new(window_rows());
    let resizing = window_event_listener(ev::resize, move |_| rows_in_view.set(window_rows()));
    on_cleanup(move || resizing.remove());
    Effect::new(move || {
        _ = (filter.read(), sort.read());
        if let Some(scroller) = scroller.get_untracked().filter(|_| top_row.get_untracked() > 0) {
            scroller.set_scroll_top(0);
            top_row.set(0);
        }
    });

    let range = Memo::new(move |_| {
        let top = top_row.get().min(sheet.count.get().saturating_sub(rows_in_view.get()));
        top.saturating_sub(SPARE_ROWS)..top + rows_in_view.get() + SPARE_ROWS
    });
    let in_view = Memo::new(move |_| sheet.rows.run(range.get()));
    let slots = Memo::new(move |before: Option<&Slots>| {
        slots::assign(
            before.map_or(&[], Vec::as_slice),
            &in_view.read().iter().map(|row| row.name.clone()).collect::<Vec<_>>(),
        )
    });
    let order = Memo::new(move |_| slots.read().iter().map(|(slot, _)| *slot).collect::<Vec<_>>());
    let tracks = move || {
        let track = |heading: &Heading| format!("minmax({}px,{}fr) ", heading.width.0, heading.width.1);
        sheet.headings.read().iter().map(track).collect::<String>()
    };
    let least_width =
        move || format!("{}px", sheet.headings.read().iter().map(|each| u32::from(each.width.0)).sum::<u32>());
    let pixels = |rows: usize| format!("{}px", rows * ROW_HEIGHT);
    let is_empty = Memo::new(move |_| sheet.count.get() == 0);
    let on_scroll = move |event: ev::Event| {
        top_row.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize / ROW_HEIGHT);
    };

    view! {
        <div class="table-scroller" node_ref=scroller on:scroll=on_scroll>
            <div
                class="table"
                role="table"
                aria-label=label
                aria-rowcount=move || match progress.get() {
                    Progress::RowsArriving => "-1".into(),
                    _ => (sheet.count.get() + 1).to_string(),
                }
                aria-busy=move || (progress.get() != Progress::Done).to_string()
                style=("--tracks", tracks)
                style:min-width=least_width
            >
                {head::head(sheet, selection, sort, on_sort)}
                <div
                    role="rowgroup"
                    style:height=move || pixels(sheet.count.get())
                    style:padding-top=move || pixels(range.read().start)
                >
                    <For
                        each=move || order.get()
                        key=|slot| *slot
                        children=move |slot| row::row(
                            slot,
                            row::Surroundings {
                                sheet,
                                range,
                                in_view,
                                slots,
                                open,
                                selection,
                                on_action,
                            },
                        )
                    />
                </div>
            </div>
            {move || is_empty.get().then(|| when_empty.run())}
        </div>
    }
}
