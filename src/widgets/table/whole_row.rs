//! One row with nothing cut off, to read and to copy.

use leptos::prelude::*;
use model::text::reveal;

use super::{Cell, Heading};
use crate::widgets::button::{button, copy_button};
use crate::widgets::dialog::Dialog;

pub fn dialog(headings: &[Heading], cells: Vec<Cell>, close: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let line = |(heading, cell): (&Heading, Cell)| {
        let hint = match &cell {
            Cell::Hinted { hint, .. }
            | Cell::Meter { hint, .. }
            | Cell::Ticked { hint, .. }
            | Cell::Heat { hint, .. } => Some(reveal(hint).into_owned()),
            _ => None,
        };
        let text = Some(cell.into_text()).filter(|text| !text.is_empty())?;
        Some(view! {
            <dt>{reveal(&heading.title).into_owned()}</dt>
            <dd>
                <span>{reveal(&text).into_owned()} <span class="hint">{hint}</span></span>
                {copy_button("Copy", move || text.clone())}
            </dd>
        })
    };
    let lines: Vec<_> = headings.iter().zip(cells).filter_map(line).collect();
    view! {
        <Dialog title="The whole row" on_cancel=close>
            <dl class="facts dialog-body whole-row">{lines}</dl>
            <div class="actions">{button("", "Close", close)}</div>
        </Dialog>
    }
    .into_any()
}
