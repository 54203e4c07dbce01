//! Results go to standard output, and all else to standard error.

use std::io::{ErrorKind, IsTerminal, Write, stderr};

use anyhow::{Context, Result};
use model::text::reveal;

const CLEAR_LINE: &str = "\r\x1b[K";

fn is_watched() -> bool {
    stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|term| term != "dumb")
}

/// Takes the place of the last such line, and is not shown in a log.
pub fn progress(text: &str) {
    if is_watched() {
        _ = write!(stderr(), "{CLEAR_LINE}{}", reveal(text));
    }
}

pub fn remark(text: &str) {
    progress("");
    _ = writeln!(stderr(), "{}", reveal(text));
}

/// Colours are dropped unless a terminal wants them. A reader that has left, such as `head`, is no failure.
pub fn print(pieces: impl IntoIterator<Item = String>) -> Result<()> {
    progress("");
    let mut stdout = anstream::stdout().lock();
    match pieces.into_iter().try_for_each(|piece| stdout.write_all(piece.as_bytes())).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("could not write the result"),
    }
}
