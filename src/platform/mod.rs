//! The browser: its network, clock, storage, document and files. Nothing here knows what the console shows.

pub mod browser;
pub mod clock;
pub mod config;
pub mod database;
pub mod dom;
pub mod download;
pub mod focus;
pub mod http;
pub mod picker;
pub mod reactive;
