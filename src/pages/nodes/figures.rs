//! Feeds the list's requested columns, and says beside the filter how they stand.

use leptos::prelude::*;
use model::gap::Gap;

use crate::features::console::Console;
use crate::features::pods::read_all_button;
use crate::features::pools::Figures;
use crate::features::requested::NodeFigures;
use crate::features::tones::gap_tone;
use crate::widgets::message::{Tone, status};

pub fn follow_figures(Console { store, .. }: Console, shown: RwSignal<NodeFigures>) -> AnyView {
    let figures = Figures::new(store, true.into());
    Effect::new(move || {
        shown.set(NodeFigures { pods: figures.pods.get(), usage: figures.usage.get().ok().map(|usage| usage.by_name) })
    });
    on_cleanup(move || _ = shown.try_set(NodeFigures { pods: Err(Gap::Loading), usage: None }));
    let gap = Memo::new(move |_| figures.pods.read().as_ref().err().cloned());
    let remark = move || match gap.get()? {
        Gap::Loading => Some(status(Tone::Quiet, "Reading pods…")),
        Gap::Skipped(_) => None,
        gap => Some(status(gap_tone(&gap), "Requests are not known").attr("title", gap.to_string()).into_any()),
    };
    view! { <span class="pod-figures">{remark} {figures.legend()} {read_all_button(store, figures.pods)}</span> }
        .into_any()
}
