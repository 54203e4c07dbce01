//! What is requested of a resource, against what nodes offer and what is in use.

use std::sync::Arc;

use model::amount::Unit;
use model::capacity::UsageByName;
use model::fit::Occupancy;
use model::gap::Gap;
use model::node::Node;
use model::quota::NEAR_LIMIT;
use model::tally;

use crate::widgets::message::Tone;
use crate::widgets::table::{Cell, Column, Key};

pub struct Requested {
    pub resource: String,
    pub offered: i64,
    pub requested: Result<i64, Gap>,
    pub used: Option<i64>,
}

impl Requested {
    fn share(&self, amount: i64) -> f64 {
        if self.offered > 0 { amount as f64 / self.offered as f64 } else { 0.0 }
    }

    pub fn fraction(&self) -> f64 {
        self.requested.as_ref().map_or(0.0, |requested| self.share(*requested))
    }

    pub fn tick(&self) -> Option<f64> {
        self.used.map(|used| self.share(used))
    }

    pub fn tone(&self) -> Tone {
        if self.fraction() >= NEAR_LIMIT { Tone::Warn } else { Tone::Plain }
    }

    /// "3.5 of 8 cores requested, 1.2 in use".
    pub fn in_words(&self) -> String {
        let long = |amount| tally::long(&self.resource, amount);
        let used = self.used.map(|used| format!(", {} in use", tally::rough(&self.resource, used))).unwrap_or_default();
        match &self.requested {
            Ok(requested) => {
                format!("{} of {} requested{used}", tally::short(&self.resource, *requested), long(self.offered))
            }
            Err(Gap::Loading) => format!("{} allocatable", long(self.offered)),
            Err(gap) => format!("{} allocatable. What is requested is not known. {gap}", long(self.offered)),
        }
    }

    pub fn cell(&self) -> Cell {
        match &self.requested {
            _ if self.offered == 0 => Cell::Missing,
            Ok(requested) => Cell::Ticked {
                text: tally::share(&self.resource, *requested, self.offered),
                hint: self.in_words(),
                fraction: self.fraction(),
                tick: self.tick(),
                tone: self.tone(),
            },
            Err(gap) => {
                let unknown = if *gap == Gap::Loading { "…" } else { "?" };
                Cell::Hinted {
                    text: format!("{unknown} of {}", tally::rough(&self.resource, self.offered)),
                    hint: self.in_words(),
                }
            }
        }
    }

    /// By the share that is requested, or while that is not known, by what is offered.
    pub fn key(&self) -> Key {
        match self.requested {
            _ if self.offered == 0 => Key::Missing,
            Ok(_) => Key::Number(self.fraction()),
            Err(_) => Key::Number(self.offered as f64),
        }
    }
}

/// It is exported as what is requested, what is in use and what is offered.
pub fn requested_column<T: 'static>(
    id: &str,
    resource: &'static str,
    width: u16,
    read: impl Fn(&T) -> Option<Requested> + Copy + Send + Sync + 'static,
) -> Column<T> {
    let (noun, unit) = (
        match resource {
            tally::CPU => "CPU",
            tally::MEMORY => "Memory",
            _ => "Pods",
        },
        Unit::of(resource),
    );
    let title = if resource == tally::PODS { noun.into() } else { format!("{noun} requested") };
    let part = |pick: fn(Requested) -> Option<i64>| move |row: &T| Some(tally::quantity(resource, pick(read(row)?)?));
    let (cell, key) = (
        move |row: &T| read(row).map_or(Cell::Pending, |it| it.cell()),
        move |row: &T| read(row).map_or(Key::Missing, |it| it.key()),
    );
    let column = Column::new(id, &title, (width, 1), cell, key).largest_first().export(
        &title,
        unit,
        part(|it| it.requested.ok()),
    );
    let column = if resource == tally::PODS {
        column
    } else {
        column.export(&format!("{noun} in use"), unit, part(|it| it.used))
    };
    // The node list has a column of its own for that.
    if id == resource {
        column.export(&format!("{noun} allocatable"), unit, part(|it| Some(it.offered)))
    } else {
        column
    }
}

/// What the node list knows of pods and of actual use. A later wasm file fills it in.
pub struct NodeFigures {
    pub pods: Result<Arc<Occupancy>, Gap>,
    pub usage: Option<Arc<UsageByName>>,
}

impl NodeFigures {
    pub fn of(&self, node: &Node, resource: &str) -> Requested {
        let usage = self
            .usage
            .as_ref()
            .and_then(|all| all.get(&node.meta.name))
            .filter(|_| [tally::CPU, tally::MEMORY].contains(&resource));
        Requested {
            resource: resource.into(),
            offered: node.allocatable(resource),
            requested: self.pods.as_ref().map(|pods| pods.on(&node.meta.name).taken(resource)).map_err(Gap::clone),
            used: usage.map(|usage| usage.get(resource)),
        }
    }
}
