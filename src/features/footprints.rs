//! The columns of what projects hold and use, for the project list and for groups of projects.

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::footprint::{Footprint, Footprints, Grouping, Measure, Origin};
use model::gap::Gap;
use model::meta::Space;
use model::tally;

use crate::features::tones::gap_tone;
use crate::widgets::message::status;
use crate::widgets::table::{Cell, Column, Key};
use crate::widgets::text::legible;

/// What is not known is never drawn or exported as 0.
pub fn measure_column<T: 'static>(
    measure: Measure,
    footprints: Signal<Footprints>,
    read: fn(&T, &Footprints) -> Footprint,
) -> Column<T> {
    let amount = move |row: &T| {
        footprints.with(|all| all.gap(measure.origin()).cloned().map_or_else(|| Ok(read(row, all)), Err))
    };
    let cell = move |row: &T| match amount(row) {
        Ok(it) => Cell::Hinted {
            text: tally::rough(measure.resource(), it.get(measure)),
            hint: measure.unit().exact(it.quantity(measure)),
        },
        Err(Gap::Loading) => Cell::Pending,
        Err(gap) => Cell::Hinted { text: "?".into(), hint: gap.to_string() },
    };
    let key = move |row: &T| amount(row).map_or(Key::Missing, |it| Key::Amount(it.quantity(measure)));
    let width = (measure.title().len() * 7 + 36).max(84) as u16;
    Column::new(&measure.id(), measure.title(), (width, 0), cell, key).amount(measure.unit())
}

/// A word on each figure that is not known. Pods that wait for a click have their button instead.
pub fn gap_remarks(footprints: Memo<Footprints>) -> AnyView {
    let remark = move |(origin, what)| {
        let gap = Memo::new(move |_| footprints.read().gap(origin).cloned());
        move || match gap.get()? {
            Gap::Loading | Gap::Skipped(_) => None,
            Gap::NotInstalled => {
                Some(status(crate::widgets::message::Tone::Quiet, format!("{what} not reported here")))
            }
            gap => Some(status(gap_tone(&gap), format!("{what} not known")).attr("title", gap.to_string()).into_any()),
        }
    };
    [(Origin::Pods, "Requests and limits are"), (Origin::Claims, "Storage is"), (Origin::Metrics, "Actual use is")]
        .map(remark)
        .into_any()
}

/// For a menu: by quota, by each key that is in use, and by what is `chosen` in any case.
pub fn grouping_choices(keys: impl Fn(Space) -> model::suggest::Tally, chosen: &Grouping) -> Vec<(String, String)> {
    let in_use = |space| keys(space).into_iter().map(move |(key, _)| (space, key.to_string()));
    let mut all: BTreeSet<(Space, String)> = Space::BOTH.into_iter().flat_map(in_use).collect();
    all.extend(if let Grouping::Key(space, key) = chosen { Some((*space, key.clone())) } else { None });
    let choice = |(space, key): (Space, String)| {
        (Grouping::Key(space, key.clone()).id(), format!("{} {}", space.noun(), legible(&key)))
    };
    [(Grouping::Quota.id(), "quota".into())].into_iter().chain(all.into_iter().map(choice)).collect()
}
