//! The pages. They draw what the store holds by the model's rules, and have no rules of their own.

mod availability;
mod editor;
mod list;
mod nodes;
mod object_panel;
mod projects;
mod quotas;
mod shell;
mod sidebar;
mod yaml;

pub use shell::Shell;

use crate::cluster::Api;
use crate::navigation::Navigation;
use crate::store::Store;

/// What every page needs.
#[derive(Clone, Copy)]
pub struct Console {
    pub api: Api,
    pub store: Store,
    pub navigation: Navigation,
}
