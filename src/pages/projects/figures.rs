//! Feeds the list's usage columns, and says beside the filter how they stand.

use leptos::prelude::*;
use model::footprint::Footprints;

use crate::features::console::Console;
use crate::features::footprints::gap_remarks;
use crate::features::pods::read_all_button;

pub fn follow_figures(Console { store, navigation, .. }: Console, shown: RwSignal<Footprints>) -> AnyView {
    let (footprints, pods) =
        store.footprints(navigation.part(|route| route.measures.iter().map(|each| each.origin()).collect()));
    Effect::new(move || shown.set(footprints.get()));
    on_cleanup(move || _ = shown.try_set(Footprints::default()));
    view! { <span class="pod-figures">{gap_remarks(footprints)} {read_all_button(store, pods)}</span> }.into_any()
}
