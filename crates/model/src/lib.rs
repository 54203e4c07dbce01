//! Shiftmeter's rules. Nothing here knows the browser or does I/O, and no cluster data may cause a panic.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

pub mod access;
pub mod amount;
pub mod attention;
pub mod audit;
pub mod capacity;
pub mod change;
pub mod clock;
pub mod drain;
pub mod export;
pub mod filter;
pub mod fit;
pub mod gap;
pub mod history;
pub mod impact;
pub mod labels;
pub mod meta;
pub mod node;
pub mod object;
pub mod order;
pub mod placement;
pub mod pod;
pub mod project;
pub mod quantity;
pub mod quota;
pub mod readers;
pub mod resource;
pub mod selector;
pub mod suggest;
pub mod system_keys;
pub mod tally;
pub mod text;
pub mod usage;
pub mod validate;
