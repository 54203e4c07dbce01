//! A snapshot against the cluster, or against another snapshot.

mod current;
mod history;
mod result;

use std::sync::Arc;

use leptos::prelude::*;
use model::compare::Side;

use crate::features::console::Console;
use crate::features::files;
use crate::platform::clock::local_time;
use crate::platform::reactive::{derived, keyed};
use crate::store::Comparisons;
use crate::widgets::button::button;
use crate::widgets::field::menu;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::legible;

pub fn page(console: Console) -> AnyView {
    let comparisons = console.comparisons.get_value();
    let has_files = Memo::new(move |_| !comparisons.snapshots.read().is_empty());
    let choosers = move || files::choosers("Compare", move |offers| comparisons.add(offers));
    let start = move || {
        view! {
            <section class="reading">
                <div class="card drop-card">
                    <p><strong>"Drop snapshots here."</strong> " Each file or folder is one snapshot. Nothing is uploaded."</p>
                    <div class="actions">{choosers()}</div>
                </div>
                <p class="description">
                    "One snapshot is set against the cluster, and two against each other. "
                    "With three or more of one cluster, each quota shows its usage over time. The Snapshot page saves one."
                </p>
            </section>
        }
    };
    view! {
        <section class="page scrolling compare">
            <div class="page-head">
                <h1>"Compare"</h1>
                {move || has_files.get().then(|| view! { <div class="actions">{choosers()} {button("", "Clear", move || comparisons.clear())}</div> })}
            </div>
            <div role="status">{files::progress(comparisons.job)}</div>
            <div role="alert">{files::refusal(comparisons.job, "Nothing was added")}</div>
            {move || (!has_files.get()).then(start)}
            {keyed(move || has_files.get().then_some(()), move |()| body(console, comparisons))}
        </section>
    }
    .into_any()
}

fn body(console: Console, comparisons @ Comparisons { snapshots, chosen, .. }: Comparisons) -> AnyView {
    let is_current = move |at: &usize| *at == snapshots.read().len();
    let wants_current = Memo::new(move |_| chosen.read().iter().any(is_current));
    let current = RwSignal::new(None::<Arc<Side>>);
    let sides = derived(move || {
        let [before, after] = chosen.get().map(|at| snapshots.read().get(at).cloned().or_else(|| current.get()));
        Some([before?, after?]).filter(|[before, after]| !Arc::ptr_eq(before, after))
    });
    let follow = move |has_api| match has_api {
        true => current::follow(console, current),
        false => notice(Tone::Plain, "There is no cluster behind this page", "Add a second snapshot to compare with."),
    };
    let is_same = move || matches!(chosen.get(), [before, after] if before == after);
    view! {
        <div class="sides">
            {side_menu(console, comparisons, "Before", 0)}
            {side_menu(console, comparisons, "After", 1)}
            {button("", "Swap", move || chosen.write().reverse())}
        </div>
        {keyed(move || wants_current.get().then(|| console.has_api.get()), follow)}
        {move || is_same().then(|| notice(Tone::Plain, "Both sides are the same", "Choose another for one of them."))}
        {keyed(move || sides.get().map(|sides| addresses(&sides)), move |_| sides.get_untracked().map(result::result).into_any())}
        {keyed(move || Some(addresses(&snapshots.read())), move |_| history::section(snapshots.get_untracked()).into_any())}
    }
    .into_any()
}

/// A view holds on to its sides, so no other can have their addresses.
fn addresses(sides: &[Arc<Side>]) -> Vec<usize> {
    sides.iter().map(|side| Arc::as_ptr(side).addr()).collect()
}

fn side_menu(
    console: Console,
    Comparisons { snapshots, chosen, .. }: Comparisons,
    label: &'static str,
    end: usize,
) -> AnyView {
    let choices = Signal::derive(move || {
        let title = |side: &Arc<Side>| {
            legible(&side.time.map_or(side.title.clone(), |time| format!("{}, {}", side.title, local_time(time))))
        };
        let titles = snapshots.read().iter().map(title).chain([current::title(console)]).collect::<Vec<_>>();
        titles.into_iter().enumerate().map(|(at, title)| (at.to_string(), title)).collect()
    });
    let shown = Signal::derive(move || chosen.read().get(end).map(ToString::to_string).unwrap_or_default());
    let choose = move |id: String| _ = chosen.write().get_mut(end).map(|at| *at = id.parse().unwrap_or_default());
    view! { <label class="field"><span>{label}</span> {menu(label.into(), choices, shown, choose)}</label> }.into_any()
}
