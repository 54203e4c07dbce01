//! `shiftmeter diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use client::side_of;
use model::compare::{Comparison, Side};
use model::footprint::Grouping;
use model::meta::Space;

use super::Status;
use crate::arguments::SourceOptions;
use crate::source::Source;
use crate::terminal::{print, progress};
use crate::transport::SystemClock;
use crate::{files, render};

#[derive(Args)]
pub struct Options {
    /// The earlier snapshot: a file or a folder
    old: PathBuf,
    /// The later one. Without it, the cluster
    new: Option<PathBuf>,
    /// The label that tells each project's team [default: team, or failing that, the requester]
    #[arg(long, value_name = "KEY")]
    team_label: Option<String>,
    /// The form of the comparison
    #[arg(short, long, default_value = "text", value_name = "FORMAT")]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    Html,
}

pub async fn run(options: Options, source: &SourceOptions) -> Result<Status> {
    ensure!(options.new.is_none() || source.from.is_empty(), "give the later snapshot as NEW or with --from, not both");
    // Each snapshot is let go before the next is read.
    let (before, old_is_partial) = side(Source::Files(files::snapshot(&[options.old])?.into())).await?;
    let (after, new_is_partial) = match options.new {
        Some(path) => side(Source::Files(files::snapshot(&[path])?.into())).await?,
        None => side(Source::open(source).await?).await?,
    };
    let teams = options.team_label.map_or_else(|| after.usual_teams(), |key| Grouping::Key(Space::Label, key));
    let comparison = Comparison::new(&before, &after, &teams);
    print([match options.output {
        Format::Text => render::comparison::text(&comparison, [&before, &after]),
        Format::Csv => comparison.to_csv(),
        Format::Html => comparison.to_html(&before, &after),
    }])?;
    let is_partial = !comparison.uncompared.is_empty() || old_is_partial || new_is_partial;
    Ok(Status::of(comparison.significant().next().is_some(), is_partial))
}

/// With whether some of its files were skipped.
async fn side(source: Source) -> Result<(Side, bool)> {
    let side = match &source {
        Source::Files(snapshot) => side_of(snapshot, &SystemClock).await,
        Source::Live(live) => live.client.side(&progress).await.map_err(|failure| live.explain(failure))?,
    };
    Ok((side, source.has_skipped_files()))
}
