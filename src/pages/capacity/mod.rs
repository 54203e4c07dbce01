//! What the nodes offer, what the projects take, and what the quotas allow.

mod groups;
mod pool;
mod quotas;

use leptos::prelude::*;
use model::gap::Gap;
use model::object::Kind;

use crate::features::availability;
use crate::features::console::Console;
use crate::features::pods::{gap_notice, read_all_button};
use crate::features::pools::{self, Figures, Losses};
use crate::platform::reactive::{in_turn, keyed};
use crate::widgets::message::empty;

pub fn page(console @ Console { store, navigation, .. }: Console) -> AnyView {
    let figures = Figures::new(store, true.into());
    let key: Signal<String> = navigation.part(|route| route.grouping.clone()).into();
    let (pools, losses) = (figures.pools(key), Losses::new(figures, true.into()));
    let of_nodes = Memo::new(move |_| figures.with_nodes(|_| ()).err());
    let of_pods = Memo::new(move |_| figures.pods.read().as_ref().err().filter(|gap| **gap != Gap::Loading).cloned());
    let has_pools = Memo::new(move |_| !pools.read().is_empty());
    let missing = move || match (of_nodes.get(), has_pools.get()) {
        // The rest of the page is still of use to a project admin.
        (Some(Gap::Forbidden(_)), _) => {
            Some(view! { <p class="hint">"You are not permitted to list nodes, so no pools are shown."</p> }.into_any())
        }
        (Some(gap), _) => Some(
            availability::absence(Kind::Node, &store.load(Kind::Node)).unwrap_or_else(|| gap_notice("The nodes", &gap)),
        ),
        (None, false) => Some(empty("There are no nodes", ())),
        (None, true) => of_pods.get().map(|gap| gap_notice("The pods", &gap)),
    };
    let open = navigation.part(|route| Some(route.name().to_owned()).filter(|name| !name.is_empty()));
    view! {
        <section class="page scrolling">
            <div class="page-head">
                <h1>"Capacity"</h1>
                {pools::grouping_menu(console, key)}
                <div class="actions verdicts">{figures.legend()} {read_all_button(store, figures.pods)}</div>
            </div>
            {missing}
            {losses.gaps()}
            {keyed(move || has_pools.get().then_some(()), move |()| pools::table(figures, pools, key, losses))}
            {move || (has_pools.get() && open.read().is_none()).then(|| view! { <p class="hint">"Open a pool for its nodes, its projects and what is free."</p> })}
            {keyed(move || open.get().filter(|_| has_pools.get()), move |name| pool::section(navigation, figures, pools, losses, name))}
            {keyed(move || open.read().is_none().then_some(()), move |()| review(console))}
        </section>
    }
    .into_any()
}

fn review(console: Console) -> AnyView {
    in_turn([
        Box::new(move || groups::section(console)),
        Box::new(move || quotas::supply(console.store)),
        Box::new(move || quotas::unused(console)),
    ])
    .into_any()
}
