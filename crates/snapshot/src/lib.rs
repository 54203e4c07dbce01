//! A cluster in files. `pick` chooses among them by path, `read` takes each apart, and a `Collector` makes a
//! `Snapshot` of the parts. `write` makes Shiftmeter's own file. docs/snapshots.md describes the formats.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod cluster;
mod collector;
mod contents;
mod coverage;
mod header;
mod part;
mod pick;
#[cfg(feature = "read")]
mod read;
mod resource;
mod write;

pub use cluster::take_list;
pub use collector::Collector;
pub use contents::{Problem, Snapshot};
pub use header::{Collected, Header};
pub use part::{LENT_BYTES, Message, Part};
pub use pick::{FILE_LIMIT, Picks, Place, pick, pick_for_import};
#[cfg(feature = "read")]
pub use read::{Source, read, read_source};
pub use write::write;
