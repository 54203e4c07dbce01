//! The workloads whose pods this quota is refusing.

use leptos::prelude::*;
use model::admission::blocked::Blocked;
use model::object::Kind;

use super::detail::Subject;
use crate::features::availability::among_seen;
use crate::features::links::object_cell;
use crate::features::pods::gap_notice;
use crate::platform::reactive::keyed;
use crate::route::Route;
use crate::store::Store;
use crate::widgets::table::{Cell, fixed_table};

pub fn section(store: Store, Subject { quota, .. }: Subject) -> AnyView {
    let own = Memo::new(move |_| quota.with(|quota| (quota.meta.name.clone(), quota.selector.clone())));
    let blocked = store.blocked(move || {
        let (_, selector) = own.get();
        store.projects.with_all(|all| {
            all.iter().filter(|each| selector.matches(&each.meta)).map(|each| each.meta.name.clone()).collect()
        })
    });
    let line = |each: &Blocked| {
        let workload = Cell::link(&each.workload(), Route::admission_of(&each.project, each.workload()).href());
        vec![
            workload,
            object_cell(Kind::Project, &each.project),
            Cell::Count(each.missing),
            Cell::Text(each.detail.clone()),
        ]
    };
    let lines = Memo::new(move |_| {
        blocked
            .read()
            .found
            .iter()
            .filter(|each| each.is_cluster_quota && each.quota == own.read().0)
            .map(line)
            .collect::<Vec<_>>()
    });
    let table = move |()| {
        fixed_table(
            "Blocked workloads",
            lines.into(),
            &[("Workload", 170, 1), ("Project", 140, 1), ("Pods missing", 110, 0), ("Why", 320, 5)],
            "",
        )
    };
    let remark = move || match blocked.get().gap {
        Some(model::gap::Gap::Loading) => Some(view! { <p class="faint">"Looking for refused pods…"</p> }.into_any()),
        Some(gap) => Some(gap_notice("Blocked workloads", &gap)),
        None => lines.read().is_empty().then(|| {
            view! { <p class="faint">{format!("No workload{} is blocked by this quota.", among_seen(store))}</p> }
                .into_any()
        }),
    };
    view! {
        <section aria-labelledby="blocked-title">
            <h2 id="blocked-title">"Blocked workloads"</h2>
            {keyed(move || (!lines.read().is_empty()).then_some(()), table)}
            {remark}
        </section>
    }
    .into_any()
}
