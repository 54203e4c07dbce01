//! A table inside a panel or a page, whose order is not kept in the address.

use std::sync::Arc;

use leptos::prelude::*;
use model::text::Text;

use super::{Column, Progress, Sheet, Table, sorted};
use crate::platform::reactive::derived;
use crate::widgets::table::keyed;

pub struct LocalTable<T: Send + Sync + 'static> {
    pub label: &'static str,
    pub rows: Memo<Vec<Arc<T>>>,
    pub columns: Memo<Vec<Column<T>>>,
    pub name: fn(&T) -> &Text,
    pub default_sort: &'static str,
    pub on_action: Option<Callback<Text>>,
}

impl<T: Send + Sync> LocalTable<T> {
    pub fn view(self) -> AnyView {
        let Self { label, rows, columns, name, default_sort, on_action } = self;
        let sort = RwSignal::new(default_sort.to_owned());
        let sheet = Sheet::new(derived(move || sorted(&rows.read(), &columns.read(), &sort.read())), columns, name);
        draw(label, sheet, sort, on_action)
    }
}

fn draw(label: &'static str, sheet: Sheet, sort: RwSignal<String>, on_action: Option<Callback<Text>>) -> AnyView {
    let export = move |()| {
        view! { <div class="table-foot">{sheet.export_button(label, "link", Progress::Done.into())}</div> }.into_any()
    };
    view! {
        <Table label sheet progress=Progress::Done sort on_sort=move |by| sort.set(by) on_action when_empty=|| () />
        {keyed(move || (sheet.count.get() > 1).then_some(()), export)}
    }
    .into_any()
}

/// One whose columns are fixed, and which has no actions.
pub fn local_table<T: Send + Sync + 'static>(
    label: &'static str,
    rows: Memo<Vec<Arc<T>>>,
    columns: Vec<Column<T>>,
    name: fn(&T) -> &Text,
    default_sort: &'static str,
) -> AnyView {
    LocalTable { label, rows, columns: derived(move || columns.clone()), name, default_sort, on_action: None }.view()
}
