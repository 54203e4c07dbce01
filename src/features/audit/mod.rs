//! An audit on screen: its progress, its buttons and its tables.

pub mod enforcement;
mod marks;
pub mod tables;
mod view;

pub use marks::{marked_verdict, status_mark, survey};
pub use view::Audit;
