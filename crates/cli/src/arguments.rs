//! The command line, and its help.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::{audit, diff, preview, snapshot};

const EXAMPLES: &str = "Examples:
  shiftmeter audit --enforcement -o junit > audit.xml
  shiftmeter audit team-a --from must-gather/
  shiftmeter snapshot > before.json
  shiftmeter preview -f manifests/ -o markdown
  shiftmeter diff before.json

Exit codes:
  0  All is well
  1  A finding, a danger or a difference
  2  It could not run
  3  Nothing was found, but not everything was checked";

/// Audits OpenShift's ClusterResourceQuotas, previews changes and compares snapshots. It never changes the cluster.
#[derive(Parser)]
#[command(name = "shiftmeter", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub source: SourceOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check whether each quota's status is true
    #[command(after_help = "Examples:\n  shiftmeter audit\n  shiftmeter audit team-a team-b --enforcement -o json")]
    Audit(audit::Options),
    /// Write a snapshot to standard output
    #[command(
        after_help = "Examples:\n  shiftmeter snapshot > cluster.json\n  shiftmeter snapshot team-a > team-a.json"
    )]
    Snapshot(snapshot::Options),
    /// Show what sheets or manifests would change, and what would follow
    #[command(
        after_help = "Examples:\n  shiftmeter preview -f teams.csv\n  oc kustomize . | shiftmeter preview -f - -o markdown"
    )]
    Preview(preview::Options),
    /// Compare a snapshot with the cluster, or with another snapshot
    #[command(
        after_help = "Examples:\n  shiftmeter diff before.json\n  shiftmeter diff q1.json q2.json -o html > q2.html"
    )]
    Diff(diff::Options),
    /// Write a completion script for a shell
    #[command(after_help = "Example:\n  source <(shiftmeter completion bash)")]
    Completion { shell: Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct SourceOptions {
    /// The kubeconfig to use, in place of KUBECONFIG and ~/.kube/config
    #[arg(long, global = true, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use, in place of its current one
    #[arg(long, global = true, value_name = "NAME")]
    pub context: Option<String>,
    /// Read a snapshot, a must-gather or the output of `oc get` in place of a cluster; may be repeated
    #[arg(long, global = true, value_name = "PATH", conflicts_with_all = ["kubeconfig", "context"])]
    pub from: Vec<PathBuf>,
}

impl Arguments {
    pub fn read() -> Self {
        let is_plugin = std::env::args_os().next().is_some_and(|name| Path::new(&name).ends_with("oc-shiftmeter"));
        let command = Self::command().bin_name(if is_plugin { "oc shiftmeter" } else { "shiftmeter" });
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }
}

pub fn completion(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "shiftmeter", &mut script);
    String::from_utf8_lossy(&script).into()
}
