//! The one table. It draws only the rows in view.

mod body;
mod cell;
mod column;
mod drawing;
mod fixed;
mod head;
mod keys;
mod local;
mod pin;
mod row;
mod selection;
mod sheet;
mod whole_row;

pub use cell::{Cell, Chip};
pub use column::{Column, Heading, Key, sorted};
use drawing::Viewport;
pub use fixed::fixed_table;
use leptos::prelude::*;
use leptos::{ev, html};
pub use local::{LocalTable, local_table};
use model::text::Text;
use pin::Pin;
use row::Clicks;
pub use selection::{Names, Selection};
pub use sheet::{Row, Sheet};
use web_sys::Element;

use crate::platform::dom::{CURRENT_ROW, first_in, focus, width_of};
use crate::platform::reactive::keyed;

/// In pixels, as in style/table.css.
const ROW_HEIGHT: usize = 32;
const SPARE_ROWS: usize = 3;
/// No table is taller than the window less its heading and filter.
const ROWS_TAKEN: usize = 3;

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
    /// The id of a column that must stay in sight, however little room there is.
    #[prop(into, optional)]
    edited: Signal<&'static str>,
    #[prop(optional)] selection: Option<Selection>,
    #[prop(optional_no_strip)] on_action: Option<Callback<Text>>,
    /// What to show in place of rows.
    #[prop(into)]
    when_empty: ViewFn,
) -> impl IntoView {
    let scroller = NodeRef::<html::Div>::new();
    let top_row = RwSignal::new(0);
    let window_rows = || {
        (window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize / ROW_HEIGHT)
            .saturating_sub(ROWS_TAKEN)
    };
    let rows_in_view = RwSignal::new(window_rows());
    let resizing = window_event_listener(ev::resize, move |_| rows_in_view.set(window_rows()));
    on_cleanup(move || resizing.remove());
    let (pin, cursor, whole) = (RwSignal::new(None::<Pin>), RwSignal::new(0), RwSignal::new(None));
    let unpin = move || pin.maybe_update(|pin| pin.take().is_some());
    Effect::new(move || {
        _ = (filter.read(), sort.read());
        unpin();
        cursor.set(0);
        if let Some(scroller) = scroller.get_untracked().filter(|_| top_row.get_untracked() > 0) {
            scroller.set_scroll_top(0);
            top_row.set(0);
        }
    });

    let displacement =
        Memo::new(move |_| pin.read().as_ref()?.displacement(&sheet.names.read()).filter(|_| sheet.count.get() > 0));
    let places =
        Memo::new(move |_| displacement.get().map_or(sheet.count.get(), |shifted| shifted.places(sheet.count.get())));
    let range = Memo::new(move |_| {
        let top = top_row.get().min(places.get().saturating_sub(rows_in_view.get()));
        top.saturating_sub(SPARE_ROWS)..places.get().min(top + rows_in_view.get() + SPARE_ROWS)
    });
    let in_view = Memo::new(move |_| -> Vec<Row> {
        let Some(shifted) = displacement.get() else { return sheet.rows.run(range.get()).collect() };
        let row = |place| shifted.position_at(place).and_then(|at| sheet.rows.run(at..at + 1).next());
        range.get().map(|place| row(place).unwrap_or_else(|| Row::gap(place))).collect()
    });
    let (group, wants_focus) = (NodeRef::<html::Div>::new(), RwSignal::new(false));
    let width = width_of(scroller);
    let headings = Memo::new(move |_| {
        column::fitting(&sheet.headings.read(), width.get(), [edited.get(), column::direction(&sort.read()).0])
    });
    let viewport = Viewport { sheet, headings, places, range, in_view, top_row, cursor, wants_focus, open, selection };
    viewport.keep_drawn(scroller, group);
    let on_click = move |event: ev::MouseEvent| {
        if let Some(row) = keys::row_of(&event_target(&event)).and_then(|(_, place)| viewport.row_at(place)) {
            Clicks { sheet, whole, selection, on_action }.take(&event, row);
        }
    };
    let tracks = move || {
        let track = |heading: &Heading| format!("minmax({}px,{}fr) ", heading.width.0, heading.width.1);
        headings.read().iter().map(track).collect::<String>()
    };
    let least_width = move || format!("{}px", headings.read().iter().map(|each| u32::from(each.width.0)).sum::<u32>());
    let is_empty = Memo::new(move |_| sheet.count.get() == 0);
    let on_scroll = move |event: ev::Event| {
        unpin();
        top_row.set(event_target::<Element>(&event).scroll_top().max(0) as usize / ROW_HEIGHT);
    };
    let on_pointer = move |event: ev::PointerEvent| {
        let place = keys::row_of(&event_target(&event)).map(|(_, place)| place);
        if place != pin.read_untracked().as_ref().map(|pin| pin.place) {
            pin.set(place.and_then(|place| Some(Pin { name: viewport.row_at(place)?.name, place })));
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let Some(scroller) = scroller.get_untracked() else { return };
        let page = (scroller.client_height().max(0) as usize / ROW_HEIGHT).saturating_sub(1).max(1);
        let target: Element = event_target(&event);
        if target == **scroller && event.key().starts_with("Arrow") {
            event.prevent_default();
            return first_in(&scroller, CURRENT_ROW).iter().for_each(focus);
        }
        let Some(destination) = keys::handle(&event, &target, places.get_untracked(), page) else {
            return;
        };
        event.prevent_default();
        let Some(place) = destination else { return };
        unpin();
        match first_in(&scroller, &format!("[data-place='{place}']")) {
            Some(row) => focus(&row),
            None => {
                top_row.set(place.saturating_sub(page / 2));
                cursor.set(place);
                wants_focus.set(true);
            }
        }
    };
    let on_focus = move |event: ev::FocusEvent| {
        keys::row_of(&event_target(&event)).into_iter().for_each(|(_, place)| cursor.set(place))
    };
    let whole_row = move |()| {
        whole_row::dialog(&sheet.headings.get_untracked(), whole.get_untracked().unwrap_or_default(), move || {
            whole.set(None)
        })
    };

    view! {
        <div
            class="table-scroller"
            tabindex="-1"
            node_ref=scroller
            on:scroll=on_scroll
            on:pointermove=on_pointer
            on:pointerleave=move |_| unpin()
            on:keydown=on_key
            on:focusin=on_focus
        >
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
                {head::head(sheet, headings, selection, sort, on_sort)}
                <div role="rowgroup" node_ref=group on:click=on_click></div>
            </div>
            {move || is_empty.get().then(|| when_empty.run())}
        </div>
        {keyed(move || whole.read().is_some().then_some(()), whole_row)}
    }
}
