//! One module for each subcommand.

pub mod audit;
pub mod diff;
pub mod preview;
pub mod snapshot;

/// How a command that could run has ended. Each number is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clear = 0,
    Found = 1,
    Partial = 3,
}

impl Status {
    fn of(has_found: bool, is_partial: bool) -> Self {
        match (has_found, is_partial) {
            (true, _) => Self::Found,
            (false, true) => Self::Partial,
            (false, false) => Self::Clear,
        }
    }
}
