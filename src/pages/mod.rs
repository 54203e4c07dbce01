//! The pages. They draw what the store holds by the model's rules, and have no rules of their own.

mod audit;
mod availability;
mod changes;
mod editor;
mod links;
mod list;
mod loading;
mod nodes;
mod object_panel;
mod overview;
mod placement;
mod projects;
mod quotas;
mod review;
mod rights;
mod shell;
mod sidebar;
mod yaml;

pub use shell::Shell;

use crate::cluster::Api;
use crate::journal::Journal;
use crate::navigation::Navigation;
use crate::store::Store;

/// What every page needs.
#[derive(Clone, Copy)]
pub struct Console {
    pub api: Api,
    pub store: Store,
    pub journal: Journal,
    pub navigation: Navigation,
}
