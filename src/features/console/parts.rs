//! Everything but the three lists is in further wasm files. The first file calls them only through these functions, which
//! `app::lazy` fills in.

use leptos::prelude::*;
use model::footprint::Footprints;
use model::object::Kind;
use snapshot::Snapshot;

use super::Console;
use crate::features::lazy::Part;
use crate::features::places::Place;
use crate::features::requested::NodeFigures;
use crate::route::{Navigation, Section};
use crate::store::{Offers, Store};
use crate::widgets::table::{Selection, Sheet};

type View = fn(Console) -> AnyView;

#[derive(Clone, Copy)]
pub struct Parts {
    /// It loads with each of the others.
    pub services: Part<Services>,
    pub panels: Part<Panels>,
    pub pages: Part<Pages>,
    pub files: Part<Files>,
}

/// What works behind the lists.
pub struct Services {
    /// Starts the change log, the audit and the store's upkeep.
    pub start: fn(Console),
    pub node_figures: fn(Console, RwSignal<NodeFigures>) -> AnyView,
    pub project_figures: fn(Console, RwSignal<Footprints>) -> AnyView,
    pub follow_places: fn(Store, RwSignal<Vec<Place>>),
    pub leave_question: fn(Navigation) -> AnyView,
    pub toasts: fn() -> AnyView,
}

/// What opens beside the nodes and the projects.
pub struct Panels {
    pub node: View,
    pub project: View,
    pub bulk: fn(Console, Kind, Sheet, Selection) -> AnyView,
}

pub struct Pages {
    pub page: fn(Console, Section) -> AnyView,
    pub quota_page: fn(Console, String) -> AnyView,
    pub quota_form: View,
}

/// The pages that read files.
pub struct Files {
    pub page: fn(Console, Section) -> AnyView,
    pub snapshot_banner: View,
    /// Files that were dropped on that section's page.
    pub take: fn(Console, Section, Offers),
    pub fill_store: fn(Store, &Snapshot),
}
