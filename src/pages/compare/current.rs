//! What the other pages show, as one side of a comparison.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use model::compare::Side;
use model::footprint::Origin;
use model::gap::Gap;
use model::object::Kind;

use crate::features::audit::Audit;
use crate::features::console::Console;
use crate::features::pods::read_all_button;
use crate::platform::clock::local_time;
use crate::store::{Demand, Load};
use crate::widgets::button::button;
use crate::widgets::message::skeleton;

pub fn title(console: Console) -> String {
    console
        .source
        .snapshot()
        .map_or("the live cluster".into(), |snapshot| format!("the open snapshot, {}", snapshot.title()))
}

/// Takes a still picture once all is read, so that a long table does not move while it is being read.
pub fn follow(console @ Console { store, source, .. }: Console, side: RwSignal<Option<Arc<Side>>>) -> AnyView {
    let has_lists = Memo::new(move |_| !store.is_loading_any());
    let is_audited = move || has_lists.get() && store.load(Kind::Quota) == Load::Complete;
    let audit = Audit::new(console, move |_| is_audited().then_some(Demand::All(model::audit::Depth::Full)));
    let origins = [Origin::Pods, Origin::Claims];
    let (footprints, pods) = store.footprints(Memo::new(move |_| origins.into()));
    let is_ready = Memo::new(move |_| {
        let has_footprints = || origins.iter().all(|origin| footprints.read().gap(*origin) != Some(&Gap::Loading));
        has_lists.get() && !audit.is_running() && has_footprints()
    });
    Effect::new(move || {
        let take = || Side {
            title: title(console),
            time: source.snapshot().map_or(Some(store.time()), |snapshot| snapshot.time),
            cluster: store.cluster(&BTreeSet::from(Kind::CLUSTER)),
            audit: audit.report.get(),
            footprints: footprints.get(),
            ..Side::default()
        };
        side.set(is_ready.get().then(|| Arc::new(untrack(take))));
    });
    on_cleanup(move || _ = side.try_set(None));

    let taken = move || {
        let time = side.get()?.time.filter(|_| source.is_live())?;
        Some(view! {
            <p class="verdicts">
                <span class="faint">{format!("The live cluster as of {}", local_time(time))}</span>
                {button("small", "Compare again", move || store.read_again())}
                {read_all_button(store, pods)}
            </p>
        })
    };
    view! { <section role="status">{audit.state()} {taken}</section> {move || side.read().is_none().then(|| skeleton(5))} }.into_any()
}
