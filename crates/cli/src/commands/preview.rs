//! `shiftmeter preview`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use import::{Choices, File, Outcome, Setting};
use model::change::{Plan, Verb};
use model::gap::Gap;
use model::impact::{Assessment, Cluster, Impact, Severity};
use model::text::counted;
use model::usage::Needs;

use super::Status;
use crate::arguments::SourceOptions;
use crate::files;
use crate::render::preview::Preview;
use crate::source::Source;
use crate::terminal::{print, progress, remark};

const PROBLEMS_SHOWN: usize = 50;

#[derive(Args)]
pub struct Options {
    /// A sheet, a manifest, a folder of them, or - for standard input; may be repeated
    #[arg(short = 'f', long = "filename", required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Take a name in a sheet that nothing has for a new project
    #[arg(long)]
    create_projects: bool,
    /// The form of the preview
    #[arg(short, long, default_value = "text", value_name = "FORMAT")]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
}

pub async fn run(options: Options, source: &SourceOptions) -> Result<Status> {
    let files = files::to_import(&options.files)?;
    let source = Source::open(source).await?;
    let cluster = source.cluster().await?;
    let has_project_api = !matches!(&source, Source::Live(live) if !live.identity.has_project_api);
    let setting = Setting {
        cluster: &cluster,
        creation: if has_project_api { Verb::Request } else { Verb::Create },
        removal_gap: source.snapshot().and_then(snapshot::Snapshot::removal_gap),
    };
    let outcome =
        import::plan(&files, &Choices { creates_projects: options.create_projects, ..Choices::default() }, &setting);
    refuse_problems(&outcome, &files)?;
    let assessment = assess(&source, cluster, outcome.plan.clone()).await;
    let preview = Preview { files: &files, outcome: &outcome, assessment: &assessment };
    print([match options.output {
        Format::Text => preview.text(),
        Format::Markdown => preview.markdown(),
    }])?;
    Ok(Status::of(
        assessment.consequences.iter().any(|each| each.severity == Severity::Danger),
        !preview.gaps().is_empty() || source.has_skipped_files(),
    ))
}

fn refuse_problems(outcome: &Outcome, files: &[File]) -> Result<()> {
    let lines = outcome.problems.iter().map(|note| format!("{}: {}", note.spot.in_words(files), note.text));
    match lines.take(PROBLEMS_SHOWN).collect::<Vec<_>>().as_slice() {
        [] => Ok(()),
        [only] => bail!("{only}"),
        many => {
            many.iter().for_each(|line| remark(line));
            bail!("the files have {}", counted(outcome.problems.len(), "problem"))
        }
    }
}

/// Each step says what the next must read.
async fn assess(source: &Source, cluster: Cluster, plan: Plan) -> Assessment {
    let impact = Impact::new(cluster.clone(), Arc::new(plan));
    let readers = source.readers(&impact.read_subjects()).await;
    let pods = if impact.bears_on_pods() { source.all_pods().await } else { Err(Gap::Loading) };
    progress("Working out the consequences…");
    let nearest = source.inventory(&if pods.is_err() { impact.nearest_pods() } else { Needs::new() }).await;
    let weighing = impact.weigh(&pods, &nearest);
    let mut assessment = impact.assess(&source.inventory(&impact.needs()).await, source.time());
    weighing.add_to(&mut assessment, &Arc::new(source.inventory(&weighing.needs()).await), &|| cluster.clone());
    impact.add_readers(&mut assessment, &readers, pods.ok().as_deref());
    assessment
}
