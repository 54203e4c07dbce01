//! The browser: its network, clock, storage, document and files. Nothing here knows what the console shows.

pub mod browser;
pub mod config;
pub mod dom;
pub mod download;
pub mod focus;
pub mod picker;
pub mod reactive;
