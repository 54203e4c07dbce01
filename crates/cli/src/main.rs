//! The `shiftmeter` command. It holds no rule of its own: docs/command.md describes it.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod arguments;
mod commands;
mod connection;
mod files;
mod render;
mod source;
mod terminal;
mod transport;

use std::process::ExitCode;

use anyhow::Result;
use arguments::{Arguments, Command};
use commands::Status;
use source::Source;

const COULD_NOT_RUN: u8 = 2;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    ExitCode::from(run(Arguments::read()).await.map_or_else(
        |error| {
            terminal::remark(&format!("error: {error:#}"));
            COULD_NOT_RUN
        },
        |status| status as u8,
    ))
}

async fn run(Arguments { command, source }: Arguments) -> Result<Status> {
    match command {
        Command::Audit(options) => commands::audit::run(options, &Source::open(&source).await?).await,
        Command::Snapshot(options) => commands::snapshot::run(options, &Source::open(&source).await?).await,
        Command::Preview(options) => commands::preview::run(options, &source).await,
        Command::Diff(options) => commands::diff::run(options, &source).await,
        Command::Completion { shell } => terminal::print([arguments::completion(shell)]).map(|()| Status::Clear),
    }
}
