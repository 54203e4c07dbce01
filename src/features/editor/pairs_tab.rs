//! The Labels, Annotations and Taints tabs.

use leptos::prelude::*;
use model::change::{Family, Field, Row};
use model::system_keys::is_system;
use model::text::count;

use super::Editor;
use super::add_box::add_box;
use super::pair_row::pair_row;

pub fn tab(editor: Editor, family: Family) -> AnyView {
    let rows = Memo::new(move |_| {
        let mut rows = editor.draft.read().rows(family, &editor.objects.read());
        rows.retain(|row| row.holders > 0 || row.staged.is_some() || is_open(editor, row));
        rows
    });
    let is_folded_away =
        move |row: &Row| row.holders > 0 && row.field.as_pair().is_some_and(|(space, key)| is_system(space, key));
    let is_unfolded = RwSignal::new(false);
    // New keys come first, right under the box that made them.
    let own = Memo::new(move |_| {
        let rows = rows.read();
        let new = rows.iter().filter(|row| row.holders == 0);
        let old = rows.iter().filter(|row| row.holders > 0 && !is_folded_away(row));
        new.chain(old).map(|row| row.field.clone()).collect::<Vec<_>>()
    });
    let system = Memo::new(move |_| {
        let is_shown = |row: &&Row| is_unfolded.get() || row.staged.is_some() || is_open(editor, row);
        rows.read()
            .iter()
            .filter(|row| is_folded_away(row))
            .filter(is_shown)
            .map(|row| row.field.clone())
            .collect::<Vec<_>>()
    });
    let system_count = Memo::new(move |_| rows.read().iter().filter(|row| is_folded_away(row)).count());
    let list = move |fields: Memo<Vec<Field>>| {
        view! {
            <ul class="pairs">
                <For each=move || fields.get() key=Field::clone children=move |field| pair_row(editor, field, rows) />
            </ul>
        }
    };
    let is_arriving = move || family == Family::Taints && editor.console.store.nodes.state.load.read().is_arriving();
    let none = move || if is_arriving() { "Loading…".into() } else { format!("No {}s.", family.noun()) };
    view! {
        {add_box(editor, family)}
        {list(own)}
        {move || rows.read().is_empty().then(|| view! { <p class="faint">{none}</p> })}
        <button
            type="button"
            class="fold"
            hidden=move || system_count.get() == 0
            aria-expanded=move || is_unfolded.get().to_string()
            on:click=move |_| is_unfolded.set(!is_unfolded.get())
        >
            {move || format!("{} set by the system", count(system_count.get()))}
        </button>
        {list(system)}
    }
    .into_any()
}

fn is_open(editor: Editor, row: &Row) -> bool {
    editor.editing.read().as_ref() == Some(&row.field)
}
