//! The frame around the pages, and the only part that knows them all.

mod drop_zone;
mod keys;
mod lazy;
mod leave_question;
mod loading;
mod palette;
mod shell;
mod sidebar;
mod snapshot_banner;

pub use shell::Shell;
