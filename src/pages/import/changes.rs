//! Every edit of the plan, as a table.

use std::sync::Arc;

use import::Outcome;
use leptos::prelude::*;
use model::change::Line;
use model::text::counted;

use crate::features::diff::value_column;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::table::{Cell, Column, Key, local_table};

pub fn section(outcome: Memo<Arc<Outcome>>) -> AnyView {
    let lines = derived(move || outcome.read().plan.lines().map(Arc::new).collect::<Vec<_>>());
    let table = move |()| {
        let object = |line: &Line| Cell::Text(format!("{} {}", line.target.kind.noun(), line.target.name));
        let columns = vec![
            Column::new("name", "Object", (150, 2), object, |line: &Line| Key::Text(line.target.name.clone())),
            Column::text("what", "What", (130, 3), |line: &Line| Some(&line.what)),
            value_column("Now", |line: &Line| &line.before),
            value_column("Becomes", |line: &Line| &line.after),
        ];
        local_table("Planned changes", lines, columns, |line| &line.target.name, "")
    };
    let unchanged = move || {
        Some(outcome.read().unchanged)
            .filter(|all| *all > 0)
            .map(|all| format!("{} as the files say already", counted(all, "object")))
    };
    view! {
        <section aria-label="Changes">
            <div class="section-head"><h2>"Changes"</h2> <span class="faint">{unchanged}</span></div>
            {move || lines.read().is_empty().then(|| view! { <p class="faint">"There is nothing to change."</p> })}
            {keyed(move || (!lines.read().is_empty()).then_some(()), table)}
        </section>
    }
    .into_any()
}
