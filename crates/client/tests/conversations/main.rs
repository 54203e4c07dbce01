//! The client against scripted answers, on a clock that jumps from timer to timer.

mod access;
mod lists;
mod session;
mod tenant;
mod warnings;
mod watches;
mod world;
mod writes;
