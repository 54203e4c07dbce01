//! An audit on screen: its progress, its buttons and its tables.

mod run;
pub mod tables;

pub use run::Audit;
