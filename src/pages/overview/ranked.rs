//! The one list of what needs attention, worst first. Each line leads to its fix.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use leptos::prelude::*;
use model::attention::{Concern, Topic};
use model::impact::Severity;
use model::object::Kind;
use model::text::{Text, count};

use crate::features::pools::route_of;
use crate::features::tones::severity_tone;
use crate::platform::reactive::derived;
use crate::route::{Route, TabId};
use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key, LocalTable};

pub type Concerns = Memo<BTreeMap<Topic, Vec<Concern>>>;

/// A topic with more is folded, so that it cannot push the next one out of sight.
const LINES_AT_FIRST: usize = 3;

struct Line {
    id: Text,
    topic: Topic,
    /// Or else how many are folded.
    concern: Result<Concern, usize>,
}

fn fix(Concern { topic, target, workload, .. }: &Concern) -> Route {
    let tab = match topic {
        Topic::Blocked => return Route::admission_of(&target.name, workload.clone().unwrap_or_default()),
        Topic::FullPool => return route_of(&target.name, ""),
        Topic::BadSelector | Topic::BadTolerations | Topic::NoNode | Topic::Inheriting => Some(TabId::Placement),
        Topic::Pending => Some(TabId::Scheduling),
        Topic::NotReady => Some(TabId::Status),
        _ => None,
    };
    Route { tab, ..Route::target(target) }
}

fn name(Concern { target, workload, .. }: &Concern) -> Text {
    match workload.as_ref().and_then(|workload| workload.split_once('/')) {
        Some((_, workload)) => format!("{}/{workload}", target.name).into(),
        None if target.kind == Kind::Pod => target.full_name().into(),
        None => target.name.clone(),
    }
}

pub fn table(concerns: Concerns) -> AnyView {
    let unfolded = RwSignal::new(BTreeSet::<Text>::new());
    let rows = derived(move || {
        let lines = |(&topic, all): (&Topic, &Vec<Concern>)| {
            let id = Text::from(topic.heading().1);
            let shown = if all.len() <= LINES_AT_FIRST + 1 || unfolded.read().contains(&id) {
                all.len()
            } else {
                LINES_AT_FIRST
            };
            let line = |concern: &Concern| Line {
                id: format!("{id} {} {}", name(concern), concern.workload.as_deref().unwrap_or("")).into(),
                topic,
                concern: Ok(concern.clone()),
            };
            let mut lines: Vec<Line> = all.iter().take(shown).map(line).collect();
            lines.extend((shown < all.len()).then(|| Line { id, topic, concern: Err(all.len() - shown) }));
            lines
        };
        concerns.read().iter().flat_map(lines).map(Arc::new).collect()
    });
    let columns = derived(|| {
        let what = |line: &Line| match line.topic.heading() {
            (Severity::Note, title) => Cell::Status(Tone::Quiet, title.into()),
            (severity, title) => Cell::Status(severity_tone(severity), title.into()),
        };
        let object = |line: &Line| match &line.concern {
            Ok(concern) => Cell::link(&name(concern), fix(concern).href()),
            Err(more) => Cell::Text(format!("and {} more", count(*more))),
        };
        let detail = |line: &Line| match &line.concern {
            Ok(concern) => Cell::text(Some(&concern.detail)),
            Err(_) => Cell::Action { text: "Show all", hint: line.id.to_string(), denial_reason: None },
        };
        vec![
            Column::new("what", "What", (196, 0), what, |line| Key::count(Some(line.topic as usize))),
            Column::new("where", "Where", (190, 1), object, |line| {
                Key::text(line.concern.as_ref().ok().map(name).as_ref())
            }),
            Column::new("detail", "Detail", (240, 6), detail, |line| {
                line.concern.as_ref().map_or(Key::Missing, |it| Key::Text(it.detail.as_str().into()))
            }),
        ]
    });
    let on_action = Some(Callback::new(move |topic| _ = unfolded.write().insert(topic)));
    LocalTable { label: "Needs attention", rows, columns, name: |line| &line.id, default_sort: "what", on_action }
        .view()
}
