//! A quota's usage over time, from three or more snapshots of one cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use model::amount::Unit;
use model::compare::{Side, history, longest_series};
use model::meta::names_of;
use model::quota::Gauge;
use model::text::Text;

use crate::features::tones::fullness_tone;
use crate::platform::clock::local_time;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::field::menu;
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::legible;

struct Point {
    id: Text,
    time: i64,
    gauges: Vec<Gauge>,
}

pub fn section(snapshots: Vec<Arc<Side>>) -> Option<AnyView> {
    let series = Some(longest_series(&snapshots)).filter(|series| series.len() > 2)?;
    let names: BTreeSet<Text> =
        series.iter().flat_map(|side| side.cluster.quotas.iter().flat_map(|all| names_of(all))).collect();
    let quota = RwSignal::new(names.first()?.to_string());
    let choices = Signal::stored(names.iter().map(|name| (name.to_string(), legible(name))).collect());
    let table = move |quota: String| {
        let point = |(time, gauges): (i64, _)| Arc::new(Point { id: time.to_string().into(), time, gauges });
        let points: Vec<Arc<Point>> =
            history(series.iter().map(|side| &**side), &quota).into_iter().map(point).collect();
        let resources: BTreeSet<Text> =
            points.iter().flat_map(|point| &point.gauges).map(|gauge| gauge.resource.clone()).collect();
        let time = Column::new(
            "time",
            "Taken",
            (170, 0),
            |it: &Point| Cell::Text(local_time(it.time)),
            |it| Key::Number(it.time as f64),
        );
        let columns = [time].into_iter().chain(resources.into_iter().map(resource_column)).collect();
        local_table("Usage over time", derived(move || points.clone()), columns, |point| &point.id, "time")
    };
    let view = view! {
        <section aria-label="Usage over time">
            <div class="section-head">
                <h2>"Usage over time"</h2>
                <label class="grouping">"of " {menu("Quota".into(), choices, quota.into(), move |name| quota.set(name))}</label>
            </div>
            {keyed(move || Some(quota.get()), table)}
        </section>
    };
    Some(view.into_any())
}

fn resource_column(resource: Text) -> Column<Point> {
    let (title, unit) = (resource.clone(), Unit::of(&resource));
    let gauge = move |point: &Point| point.gauges.iter().find(|gauge| gauge.resource == resource).cloned();
    let used = gauge.clone();
    let used = move |point: &Point| used(point)?.used;
    let meter = |gauge: Gauge| Cell::Meter {
        text: gauge.figures(),
        hint: gauge.exact_figures(),
        fraction: gauge.fullness().pressure().unwrap_or_default(),
        tone: fullness_tone(gauge.fullness()),
        href: None,
    };
    let key = used.clone();
    Column::new(
        &title,
        &title,
        (190, 1),
        move |point| gauge(point).map_or(Cell::Missing, meter),
        move |point| key(point).map_or(Key::Missing, Key::Amount),
    )
    .export(&title, unit, used)
}
