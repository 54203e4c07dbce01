//! Projects that the selector leaves out by what looks like a mistake, each with its fix.

use std::sync::Arc;

use leptos::prelude::*;
use model::change::{Change, Edit, ObjectChange, Verb};
use model::impact::{Consequence, Severity};
use model::object::{Kind, Target};
use model::project::Project;
use model::quota::{NearMisses, Slip, marked};
use model::text::{Text, quoted};

use super::detail::Subject;
use crate::features::console::Console;
use crate::features::links::object_column;
use crate::features::review::QuickFix;
use crate::features::rights;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::table::{Cell, Column, Key, LocalTable};

struct Miss {
    project: Target,
    slips: Vec<Slip>,
}

impl Miss {
    /// Nothing unless every slip can be mended.
    fn fix(&self) -> Option<ObjectChange> {
        let edits = self.slips.iter().flat_map(|slip| slip.fix.clone()).collect();
        let change = ObjectChange { target: self.project.clone(), verb: Verb::Update, edits };
        self.slips.iter().all(|slip| !slip.fix.is_empty()).then_some(change)
    }

    fn doubt(&self) -> Option<Consequence> {
        let Slip { actual, wanted, .. } = self.slips.iter().find(|slip| slip.may_be_another)?;
        let detail =
            format!("If it is, this gives the project to {} and takes it from {}.", quoted(wanted), quoted(actual));
        Some(Consequence::new(
            Severity::Danger,
            format!("{} may be another person or team", quoted(actual)),
            detail,
            vec![self.project.clone()],
        ))
    }

    fn side(&self, runs: fn(&Slip) -> Vec<(String, bool)>) -> Cell {
        Cell::Marked(self.slips.iter().map(runs).collect::<Vec<_>>().join(&(", ".to_owned(), false)))
    }

    fn reason(&self) -> String {
        self.slips.iter().map(|slip| slip.reason.as_str()).collect::<Vec<_>>().join("; ")
    }
}

pub fn section(console: Console, Subject { quota, .. }: Subject) -> AnyView {
    let store = console.store;
    let selector = Memo::new(move |_| quota.read().selector.clone());
    let misses = derived(move || {
        let (selector, index) = (selector.read(), store.quota_index.read());
        let mut finder = NearMisses::new(&selector, &index);
        let miss = |project: &Arc<Project>| {
            Some(Arc::new(Miss { slips: finder.of(&project.meta)?, project: Target::of(Kind::Project, &project.meta) }))
        };
        store.projects.objects.read().iter().filter_map(miss).collect::<Vec<_>>()
    });
    let quick_fix = QuickFix::new(console);
    let fix = Callback::new(move |name: Text| {
        if let Some(miss) = misses.get_untracked().iter().find(|miss| miss.project.name == name) {
            quick_fix.apply(Change { objects: miss.fix().into_iter().collect() }, miss.doubt());
        }
    });
    let table = move |()| {
        let table = LocalTable {
            label: "Near misses",
            rows: misses,
            columns: derived(move || columns(console)),
            name: |miss| &miss.project.name,
            default_sort: "name",
            on_action: Some(fix),
        };
        view! {
            <section>
                <h2>"Near misses"</h2>
                {table.view()}
            </section>
        }
        .into_any()
    };
    view! {
        {keyed(move || (!misses.read().is_empty()).then_some(()), table)}
        {quick_fix.view()}
    }
    .into_any()
}

fn columns(console: Console) -> Vec<Column<Miss>> {
    let action = move |miss: &Miss| {
        let Some(change) = miss.fix() else { return Cell::Missing };
        let set = |edit: &Edit| {
            format!("set the {} to {}", edit.field.in_words(), quoted(edit.after.as_deref().unwrap_or("")))
        };
        let hint =
            format!("on {}, {}", miss.project.name, change.edits.iter().map(set).collect::<Vec<_>>().join(" and "));
        Cell::Action { text: "Fix", hint, denial_reason: rights::denial_reason(console, &change) }
    };
    let first = |text: fn(&Slip) -> &Text| move |miss: &Miss| Key::text(miss.slips.first().map(text));
    vec![
        object_column(Kind::Project, "Project", 150, |miss: &Miss| &miss.project.name),
        Column::new(
            "has",
            "It has",
            (200, 2),
            |miss: &Miss| miss.side(|slip| marked(&slip.actual, &slip.wanted)),
            first(|slip| &slip.actual),
        ),
        Column::new(
            "wanted",
            "Wanted",
            (200, 2),
            |miss: &Miss| miss.side(|slip| marked(&slip.wanted, &slip.actual)),
            first(|slip| &slip.wanted),
        ),
        Column::new(
            "why",
            "Why it is left out",
            (220, 2),
            |miss: &Miss| Cell::Text(miss.reason()),
            |miss| Key::Text(miss.reason().into()),
        ),
        Column::new("fix", "Fix", (56, 0), action, |miss| Key::count(miss.fix().map(|change| change.edits.len()))),
    ]
}
