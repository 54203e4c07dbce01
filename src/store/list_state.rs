//! How whole and how current a list is.

use client::Freshness;
use leptos::prelude::*;
use model::gap::Gap;
use model::resource::Resource;
use model::text::Text;
use wire::Unreadable;

use crate::platform::reactive::set_if_changed;

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    Loading,
    /// Every object's metadata is here, and the rest is on its way.
    NamesOnly,
    Complete,
    Forbidden(String),
    NotInstalled,
    /// The snapshot lacks the list. It may hold some of its objects.
    NotCollected(String),
    /// The first list failed, and is being tried again.
    Failed(String),
}

impl Load {
    /// Whether the collection has all the objects that there are.
    pub fn has_all_rows(&self) -> bool {
        matches!(self, Self::NamesOnly | Self::Complete)
    }

    pub fn is_arriving(&self) -> bool {
        matches!(self, Self::Loading | Self::NamesOnly | Self::Failed(_))
    }
}

impl From<Gap> for Load {
    fn from(gap: Gap) -> Self {
        match gap {
            Gap::NotInstalled => Self::NotInstalled,
            Gap::Skipped(reason) | Gap::NotCollected(reason) => Self::NotCollected(reason),
            Gap::Forbidden(reason) => Self::Forbidden(reason),
            Gap::Failed(reason) => Self::Failed(reason),
            Gap::Loading => Self::Loading,
        }
    }
}

#[derive(Clone, Copy)]
pub struct ListState {
    pub load: RwSignal<Load>,
    pub freshness: RwSignal<Freshness>,
    /// The objects that are left out of the list.
    pub unreadable: RwSignal<Vec<Unreadable>>,
    /// Whether the list holds only what concerns the user's own projects.
    pub is_narrowed: RwSignal<bool>,
    /// The projects whose part of the list has not caught up with a change to them.
    pub awaiting: RwSignal<Vec<Text>>,
}

impl ListState {
    pub(super) fn new() -> Self {
        Self {
            load: RwSignal::new(Load::Loading),
            freshness: RwSignal::new(Freshness::Live),
            unreadable: RwSignal::default(),
            is_narrowed: RwSignal::new(false),
            awaiting: RwSignal::default(),
        }
    }

    /// Why no conclusion may rest on the list now.
    pub fn gap(self) -> Option<Gap> {
        Some(match (self.load.get(), self.freshness.get()) {
            (Load::Forbidden(reason), _) => Gap::Forbidden(reason),
            (Load::NotInstalled, _) => Gap::NotInstalled,
            (Load::NotCollected(reason), _) => Gap::NotCollected(reason),
            (Load::Failed(reason), _) | (_, Freshness::Stale { reason, .. }) => Gap::Failed(reason),
            (Load::Loading | Load::NamesOnly, _) | (_, Freshness::Paused) => Gap::Loading,
            (Load::Complete, Freshness::Live | Freshness::Polled { .. }) => return None,
        })
    }

    /// The same, or that one of its objects could not be read.
    pub fn gap_or_hole(self, resource: Resource) -> Option<Gap> {
        self.gap().or_else(|| Some(Gap::Failed(self.unreadable.read().first()?.describe(resource))))
    }

    pub(super) fn set_freshness(self, freshness: Freshness) {
        match freshness {
            Freshness::Stale { reason, .. } if !self.load.read_untracked().has_all_rows() => {
                set_if_changed(self.load, Load::Failed(reason))
            }
            freshness => set_if_changed(self.freshness, freshness),
        }
    }
}
