//! One folder for each address. No page imports another; what they share is in `features`.

pub mod audit;
pub mod capacity;
pub mod changes;
pub mod compare;
pub mod import;
pub mod labels;
pub mod nodes;
pub mod overview;
pub mod projects;
pub mod quotas;
pub mod snapshot;
