//! What was read, what was not collected, and what was skipped.

use std::sync::Arc;

use leptos::prelude::*;
use model::project::Coverage;
use model::quota::QuotaCoverage;
use model::resource::{NAMESPACES, QUOTAS, RESOURCES};
use model::text::{counted, listed};
use snapshot::{Collected, Snapshot};

use crate::features::files::problems;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, fixed_table};
use crate::widgets::text::{facts, legible};

pub fn contents(snapshot: Arc<Snapshot>) -> AnyView {
    let (header, tally) = (&snapshot.header, snapshot.tally());
    let held = tally.iter().map(|(resource, objects, collected)| {
        let extent = match collected {
            _ if snapshot.has_hole_in(resource) => Cell::Status(Tone::Warn, "Some could not be read".into()),
            _ if **resource == *NAMESPACES.name && snapshot.coverage != Coverage::Whole
                || **resource == *QUOTAS.name && snapshot.quota_coverage != QuotaCoverage::Whole =>
            {
                Cell::Status(Tone::Warn, "Only some of the cluster’s".into())
            }
            Collected::Everywhere => Cell::Text("The whole cluster".into()),
            Collected::Projects(projects) if projects.is_empty() => Cell::Status(
                Tone::Quiet,
                if *objects > 0 { "Single objects, not a list" } else { "Not collected" }.into(),
            ),
            Collected::Projects(projects) => Cell::Hinted {
                text: counted(projects.len(), "project"),
                hint: listed(&projects.iter().map(|name| &**name).collect::<Vec<_>>()),
            },
        };
        vec![Cell::Text(resource.to_string()), Cell::Count(*objects), extent]
    });
    let lacking = RESOURCES.iter().filter(|each| !header.collected.contains_key(each.name)).map(|each| {
        let why = if header.not_installed.contains(each.name) { "Not installed" } else { "Not collected" };
        vec![Cell::Text(each.name.into()), Cell::Missing, Cell::Status(Tone::Quiet, why.into())]
    });
    let rows: Vec<Vec<Cell>> = held.chain(lacking).collect();

    let stated = |text: &str| (!text.is_empty()).then(|| legible(text).into_any());
    let paths: Vec<&str> = snapshot.paths.iter().map(String::as_str).collect();
    let passed_over = (snapshot.passed_over > 0).then(|| {
        format!(
            "{}, unread: logs, events, and whatever lies outside the layout of oc adm inspect",
            counted(snapshot.passed_over, "file")
        )
        .into_any()
    });
    let files = if paths.len() > 5 { counted(paths.len(), "file") } else { listed(&paths) };
    let facts = facts(vec![
        ("Read", stated(&files)),
        ("Passed over", passed_over),
        ("No objects in", stated(&listed(&snapshot.without_objects.iter().map(String::as_str).collect::<Vec<_>>()))),
        ("Cluster", stated(&header.cluster)),
        ("Saved by", stated(&header.user)),
    ]);
    let assumption = "A list that oc wrote is taken to be whole: for the cluster if it spans several namespaces, and otherwise for its one namespace.";
    let skipped =
        (!snapshot.problems.is_empty()).then(|| notice(Tone::Warn, "Skipped", problems(snapshot.problems.clone())));
    view! {
        <section aria-label="What was read">
            <h2>"What was read"</h2>
            {facts}
            {skipped}
            {snapshot.has_loose_lists.then(|| view! { <p class="description">{assumption}</p> })}
            {fixed_table(
                "Kinds",
                Signal::stored(rows),
                &[("Kind", 280, 3), ("Objects", 90, 0), ("Collected for", 200, 2)],
                "",
            )}
        </section>
    }
    .into_any()
}
